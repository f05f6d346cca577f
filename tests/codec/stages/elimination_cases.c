/* Repetition elimination: marking, compaction, expansion, compressed bitmaps and matches. */
#include "tests/codec/stages/case.h"

static void each_masked_case(void (*check)(void), uint32_t last_width) {
    for (uint32_t width = 1; width <= last_width; width *= 2) {
        for (uint32_t i = 0; i < COUNT_OF(edge_counts) * MASK_SHAPES; i++) {
            start_case(width, edge_counts[i / MASK_SHAPES], i % MASK_SHAPES);
            fill_elements(64);
            fill_mask((mask_shape)(i % MASK_SHAPES));
            check();
        }
    }
}

/* Unmarked elements differ from the marked in one bit, which may be in any byte. */
static void check_marking(stage_name stage) {
    uint32_t wanted[COUNT_OF(call.mask)];
    if (stage == STAGE_MARK_REPEATS && is_masked(0)) {
        call.mask[0]--;
        call.with.masked--;
    }
    call.with.value = original[0];
    for (uint32_t i = 0; i < call.with.count; i++) {
        uint64_t like = stage == STAGE_MARK_REPEATS && i ? call.elements[i - 1] : call.with.value;
        call.elements[i] = like ^ (uint64_t)!is_masked(i) << random_bits(6) % (8 * call.with.width);
    }
    memcpy(wanted, call.mask, sizeof wanted);
    memset(call.mask, 0x5A, (call.with.count + 63) / 64 * 8);
    CHECK_EQ(run(stage), call.with.masked);
    CHECK_BYTES(call.mask, wanted, sizeof wanted);
}

static void check_equal(void) {
    check_marking(STAGE_MARK_EQUAL);
}

static void check_repeats(void) {
    check_marking(STAGE_MARK_REPEATS);
}

static void marking_finds_the_constant_and_the_repeats(void) {
    each_masked_case(check_equal, 8);
    each_masked_case(check_repeats, 8);
}

static void check_compaction(void) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < call.with.count; i++) {
        if (!is_masked(i))
            expected[kept++] = original[i];
    }
    run(STAGE_COMPACT);
    check_elements(expected, kept);
    for (uint32_t i = 0; i < call.with.count; i++)
        expected[i] = is_masked(i) ? 0 : original[i];
    run(STAGE_EXPAND);
    check_elements(expected, call.with.count);
}

static void compaction_keeps_order_and_expansion_undoes_it(void) {
    each_masked_case(check_compaction, 8);
}

/* Returns the block's size. A layer is added while the bitmap is long and the layer pays. */
static uint32_t reference_bitmap(uint8_t *block, lcz_bitmap_header *header) {
    uint8_t bytes[sizeof call.mask];
    uint32_t size = (call.with.count + 63) / 64 * 8;
    uint32_t used = 0;
    memcpy(bytes, call.mask, size);
    for (; header->depth < LCZ_MAX_BITMAP_DEPTH && size >= 96; header->depth++) {
        uint8_t marks[sizeof bytes / 8] = {0};
        const uint32_t marks_size = (size + 63) / 64 * 8;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < size; i++) {
            if (bytes[i] != (i && bytes[i - 1] >= 128 ? 255 : 0)) {
                block[used + kept++] = bytes[i];
                marks[i / 8] |= (uint8_t)(1 << i % 8);
            }
        }
        if (kept + marks_size >= size)
            break;
        used += header->kept[header->depth] = kept;
        memcpy(bytes, marks, size = marks_size);
    }
    memset(block + used + size, 0, 16);
    memcpy(block + used, bytes, size);
    return used + size;
}

static uint32_t depths_seen;

static void check_bitmap(void) {
    uint8_t block[2 * sizeof call.mask];
    uint32_t wanted[COUNT_OF(call.mask)];
    lcz_bitmap_header header = {0};
    const uint32_t size = lcz_padded_size(reference_bitmap(block, &header));
    depths_seen |= call.with.count == STAGE_MAX_COUNT ? 1U << header.depth : 0;
    memcpy(wanted, call.mask, sizeof wanted);
    CHECK(run(STAGE_ENCODE_BITMAP));
    CHECK_EQ(call.payload_size, sizeof header + size);
    CHECK_BYTES(call.payload, &header, sizeof header);
    CHECK_BYTES(call.payload + sizeof header, block, size);

    memset(call.mask, 0x5A, (call.with.count + 63) / 64 * 8);
    CHECK_EQ(run(STAGE_DECODE_BITMAP), call.with.masked);
    CHECK_BYTES(call.mask, wanted, sizeof wanted);

    header.kept[0]++;
    memcpy(call.payload, &header, sizeof header);
    memset(call.payload + call.payload_size, 0, 16);
    if (header.depth <= 1 && is_masked(0) == is_masked(call.with.count - 1))
        CHECK_EQ(run(STAGE_DECODE_BITMAP), UINT32_MAX);
}

static void bitmaps_shrink_until_a_layer_does_not_pay(void) {
    each_masked_case(check_bitmap, 1);
    CHECK_EQ(depths_seen, 1 << 0 | 1 << 1 | 1 << 2);
}

static void check_matches(uint32_t repeated) {
    uint32_t matched = 0;
    CHECK_LE(repeated - repeated / 8, call.with.masked = run(STAGE_FIND_MATCHES));
    for (uint32_t i = 0; i < call.with.count; i++) {
        if (!is_masked(i))
            continue;
        CHECK(call.values[i] >= 1 && call.values[i] <= i);
        CHECK_EQ(original[i], original[i - call.values[i]]);
        call.values[matched++] = call.values[i];
        call.elements[i] = 0;
    }
    CHECK(run(STAGE_COPY_MATCHES));
    check_elements(original, call.with.count);
    for (uint32_t wrong = 0; wrong < 2 && matched; wrong++) {
        call.values[matched / 2] = wrong * call.with.count;
        CHECK(!run(STAGE_COPY_MATCHES));
    }
}

static void matches_point_at_equal_elements_and_are_copied_in_order(void) {
    static const uint8_t shortest[] = {1, 2, 5};
    EACH_WIDTH (width, 4) {
        for (uint32_t i = 0; i < COUNT_OF(edge_counts) * 3; i++) {
            const uint32_t count = edge_counts[i / 3];
            uint32_t repeated = 0;
            start_case(width, count, i % 3);
            call.with.field.match_run = shortest[i % 3];
            fill_elements(64);
            /* Short distances overlap their own run. */
            for (uint32_t at = 40; at + 20 < count; at += 50, repeated += 20) {
                const uint64_t distance = 1 + test_random_below(&dice, at % 100 == 40 ? 7 : at);
                for (uint32_t j = at; j < at + 20; j++)
                    call.elements[j] = call.elements[j - distance];
            }
            keep_elements();
            check_matches(repeated);
        }
    }
}

void test_elimination(void) {
    RUN_TEST(marking_finds_the_constant_and_the_repeats);
    RUN_TEST(compaction_keeps_order_and_expansion_undoes_it);
    RUN_TEST(bitmaps_shrink_until_a_layer_does_not_pay);
    RUN_TEST(matches_point_at_equal_elements_and_are_copied_in_order);
}
