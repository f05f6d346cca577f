/* Bit packing, against a reference that places one bit at a time. */
#include "tests/codec/stages/case.h"

uint32_t low_bit_place(const lcz_low_layout *pieces, uint32_t bits, uint32_t element,
                       uint32_t bit) {
    if (bit < bits / 8 * 8)
        return 8 * (pieces->planes + bit / 8 * 32 + element) + bit % 8;
    bit %= 8;
    if (bit < (bits & 4))
        return 8 * (pieces->nibbles + element % 16) + element / 16 * 4 + bit;
    bit -= bits & 4;
    if (bit < (bits & 2))
        return 8 * (pieces->pairs + element % 8) + element / 8 * 2 + bit;
    return 8 * (pieces->singles + element % 4) + element / 4;
}

void skip_pieces(lcz_low_layout *pieces, uint32_t bits) {
    pieces->planes += bits / 8 * 32;
    pieces->nibbles += bits & 4 ? 16 : 0;
    pieces->pairs += bits & 2 ? 8 : 0;
    pieces->singles += bits & 1 ? 4 : 0;
}

lcz_low_layout first_pieces(const uint8_t *bits, uint32_t groups) {
    lcz_low_layout sizes = {0};
    for (uint32_t group = 0; group < groups; group++)
        skip_pieces(&sizes, bits[group]);
    const uint32_t pairs = sizes.planes + sizes.nibbles;
    const uint32_t singles = pairs + sizes.pairs;
    return (lcz_low_layout){0, sizes.planes, pairs, singles, singles + sizes.singles};
}

/* Makes elements whose residuals need exactly the given bits, and packs those into `low`. */
static uint32_t make_packed(const uint8_t *grades, uint8_t *low) {
    const uint32_t count = call.with.count;
    lcz_low_layout pieces = first_pieces(grades, group_count(count));
    memset(low, 0, pieces.end);
    for (uint32_t first = 0; first < count; first += 32) {
        const uint32_t bits = grades[first / 32];
        const uint32_t size = min_u32(count - first, 32);
        const uint64_t widest = test_random_below(&dice, size);
        const bool alone = random_bits(1);
        for (uint32_t i = 0; i < size; i++) {
            uint64_t residual = random_bits(bits) >> (alone && i != widest);
            residual |= i == widest && bits ? (uint64_t)1 << (bits - 1) : 0;
            for (uint32_t bit = 0; bit < bits; bit++) {
                const uint32_t place = low_bit_place(&pieces, bits, i, bit);
                low[place / 8] |= (uint8_t)((residual >> bit & 1) << place % 8);
            }
            residual = call.with.zigzag ? from_zigzag(residual) : residual;
            call.elements[first + i] = wrap(residual + call.with.value);
        }
        skip_pieces(&pieces, bits);
    }
    return pieces.end;
}

/* `form`: plain, with a bias and zigzag, or with a bias alone. */
static void check_packing(const uint8_t *grades, uint32_t form) {
    static uint8_t low[STAGE_CAPACITY];
    call.with.zigzag = form == 1;
    call.with.value = form > 0 ? wrap(random_bits(64)) : 0;
    const uint32_t size = make_packed(grades, low);
    keep_elements();
    memset(call.payload, 0xA5, size + 64);
    run(STAGE_PACK);
    CHECK_BYTES(call.grades, grades, group_count(call.with.count));
    CHECK_EQ(call.payload_size, size);
    CHECK_BYTES(call.payload, low, size);
    for (uint32_t i = 0; i < 64; i++)
        CHECK_EQ(call.payload[size + i], 0xA5);
    run(STAGE_UNPACK);
    check_elements(original, call.with.count);
}

static void every_bit_width_packs_as_the_layout_says(void) {
    uint8_t grades[3];
    EACH_WIDTH (width, 1) {
        for (uint32_t i = 0; i < 3 * (8 * width + 1); i++) {
            start_case(width, 65 + i * 7 % 32, i);
            memset(grades, (int)(i / 3), sizeof grades);
            check_packing(grades, i % 3);
        }
    }
}

static void groups_of_mixed_widths_share_the_arrays_of_pieces(void) {
    uint8_t grades[COUNT_OF(call.grades)];
    EACH_WIDTH (width, 1) {
        for (uint32_t i = 0; i < 3 * COUNT_OF(edge_counts); i++) {
            start_case(width, edge_counts[i / 3], i % 3);
            for (uint32_t group = 0; group < sizeof grades; group++)
                grades[group] = (uint8_t)test_random_below(&dice, 8 * width + 1);
            check_packing(grades, i % 3);
        }
    }
}

void test_packing(void) {
    RUN_TEST(every_bit_width_packs_as_the_layout_says);
    RUN_TEST(groups_of_mixed_widths_share_the_arrays_of_pieces);
}
