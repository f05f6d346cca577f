/* Misplaced, forged and foreign structures are reported, and only true bytes are delivered before.
 */
#include "format/chunk_header.h"
#include "format/footer.h"
#include "tests/stream/refusal.h"
#include "tests/support/data.h"

/* Joins the pieces between `edges` in the order of the digits in `order`. */
static bytes rearranged(bytes packed, const size_t *edges, const char *order) {
    bytes result = {0};
    for (; *order; order++) {
        bytes piece = slice(packed, edges[*order - '0'], edges[*order - '0' + 1]);
        append(&result, piece.data, piece.size);
    }
    return result;
}

static void check_orders_refused(bytes packed, bytes original, const size_t *edges,
                                 const char *const *orders, size_t count) {
    for (size_t i = 0; i < count; i++) {
        TEST_CASE(i, "order %s", orders[i]);
        bytes damaged = rearranged(packed, edges, orders[i]);
        lcz_status status = check_refused(damaged, original);
        CHECK(status == LCZ_ERROR_CORRUPT || status == LCZ_ERROR_TRUNCATED);
        free(damaged.data);
    }
}

/* The chunks are equal in content, so only their positions tell them apart. */
static void swapped_dropped_and_repeated_chunks_are_reported(void) {
    static const char *const orders[] = {"02134", "01324", "0234",   "0134",
                                         "0124",  "01134", "011234", "012334"};
    bytes piece = sample(3, 300), original = {0};
    for (int i = 0; i < 3; i++)
        append(&original, piece.data, piece.size);
    bytes packed = in_steps(original, piece.size, 0);
    size_t record = chunk_info(packed, 0).compressed_size;
    const size_t edges[] = {0, 16, 16 + record, 16 + 2 * record, 16 + 3 * record, packed.size};
    check_orders_refused(packed, original, edges, orders, COUNT(orders));
    free(packed.data);
    free(original.data);
    free(piece.data);
}

static void find_frame_edges(bytes packed, size_t *edges, size_t frames) {
    edges[frames] = packed.size;
    while (frames-- > 0) {
        lcz_footer footer;
        CHECK(!lcz_footer_read(packed.data + edges[frames + 1] - LCZ_FOOTER_BYTES, &footer));
        edges[frames] = edges[frames + 1] - footer.frame_size;
    }
    CHECK_EQ(edges[0], 0);
}

/* Frames 1 and 3 hold only skippable records. */
static void swapped_dropped_and_repeated_frames_are_reported(void) {
    static const char *const orders[] = {"123",  "023",   "013",   "012",   "0",
                                         "0213", "01123", "01223", "01233", "00123"};
    bytes original = sample(4, 600);
    bytes packed = in_steps(original, 300, 2 * LCZ_FRAME_MAX_SKIPPABLES);
    size_t edges[5];
    find_frame_edges(packed, edges, 4);
    check_orders_refused(packed, original, edges, orders, COUNT(orders));
    free(packed.data);
    free(original.data);
}

static void a_chunk_from_another_stream_is_reported(void) {
    bytes original = sample(5, 600), other = sample(5, 600);
    other.data[0] ^= 1;
    CHECK_OK(lcz_set(context, LCZ_PARAM_GPU_DECODABLE, 1));
    bytes packed = in_steps(original, 300, 0), donor = in_steps(other, 300, 0);
    CHECK_OK(lcz_set(context, LCZ_PARAM_GPU_DECODABLE, 0));
    lcz_chunk_info to = chunk_info(packed, 1), from = chunk_info(donor, 1);
    CHECK_EQ(to.checksum, from.checksum);
    memcpy(packed.data + to.compressed_offset, donor.data + from.compressed_offset,
           to.compressed_size);
    CHECK_EQ(check_refused(packed, original), LCZ_ERROR_CORRUPT);
    CHECK_SAYS(context, "another stream");
    free(donor.data);
    free(packed.data);
    free(other.data);
    free(original.data);
}

static void an_index_that_lies_with_valid_checks_is_reported(void) {
    static const lcz_index_entry shifts[] = {{1, 0}, {0, 16}, {0, 1}, {300, 0}, {0, 1U << 31}};
    bytes original = sample(6, 900);
    for (size_t i = 0; i < COUNT(shifts); i++) {
        TEST_CASE(6, "shift %zu", i);
        bytes packed = in_steps(original, 300, 0);
        uint8_t *end = packed.data + packed.size - LCZ_FOOTER_BYTES;
        lcz_footer footer;
        CHECK(!lcz_footer_read(end, &footer));
        uint8_t *index = packed.data + lcz_footer_index_offset(&footer);
        lcz_index_entry entry = lcz_index_entry_read(index, 1);
        footer.index_check -= lcz_index_term(1, entry);
        entry.raw_offset += shifts[i].raw_offset;
        entry.record_offset += shifts[i].record_offset;
        footer.index_check += lcz_index_term(1, entry);
        lcz_index_entry_write(index, 1, entry);
        lcz_footer_write(end, &footer);
        CHECK_EQ(check_refused(packed, original), LCZ_ERROR_CORRUPT);
        CHECK_SAYS(context, "index");
        free(packed.data);
    }
    free(original.data);
}

/* The seekable reader does not verify the digest, so it may only give the right bytes. */
static void a_footer_that_lies_with_a_valid_check_is_reported(void) {
    bytes original = sample(6, 900), packed = in_steps(original, 300, 1), out = {0};
    uint8_t *footer = packed.data + packed.size - LCZ_FOOTER_BYTES;
    for (size_t bit = 0; bit < 8 * (LCZ_FOOTER_BYTES - LCZ_END_MARKER_DISTANCE); bit++, cases++) {
        TEST_CASE(6, "bit %zu of byte %zu", bit % 8, bit / 8);
        footer[bit / 8] ^= (uint8_t)(1 << bit % 8);
        lcz_seal(footer, LCZ_FOOTER_BYTES);
        CHECK(decode_buffer(context, packed, original.size, &out) != LCZ_OK);
        CHECK(decode_reader(context, packed, 100, &out) != LCZ_OK);
        if (decode_seeking(context, packed, &out) == LCZ_OK)
            CHECK(bit / 64 == 1 && out.size == original.size);
        check_prefix(out, original);
        footer[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    free(out.data);
    free(packed.data);
    free(original.data);
}

static void trailing_garbage_is_reported_after_the_data(void) {
    bytes original = sample(7, 500), packed = compressed(context, original), out = {0};
    const size_t size = packed.size;
    uint8_t garbage[3][2 * LCZ_FOOTER_BYTES] = {{0}};
    test_fill("random/1", 7, garbage[1], sizeof garbage[1]);
    memcpy(garbage[2], packed.data + size - LCZ_FOOTER_BYTES, LCZ_FOOTER_BYTES);
    for (size_t i = 0; i < sizeof garbage; i++) {
        size_t kind = i % COUNT(garbage), length = 1 + i / COUNT(garbage);
        TEST_CASE(7, "%zu bytes of kind %zu", length, kind);
        packed.size = size;
        append(&packed, garbage[kind], length);
        CHECK_EQ(check_refused(packed, original), LCZ_ERROR_CORRUPT);
        CHECK_SAYS(context, "trailing garbage");
        CHECK_EQ(decode_buffer(context, packed, original.size, &out), LCZ_ERROR_CORRUPT);
        CHECK_SAME(out, original);
        bool all_zeros = memcmp(garbage[kind], garbage[0], length) == 0;
        CHECK_EQ(lcz_get_stat(context, LCZ_STAT_TRAILING_ZEROS), all_zeros ? length : 0);
    }
    free(out.data);
    free(packed.data);
    free(original.data);
}

static void later_versions_are_unsupported_not_corrupt(void) {
    /* The version, a required flag, and a chunk's pipeline: {byte, its structure, the latter's
     * size}. */
    static const uint32_t places[][3] = {{8, 0, 16}, {9, 0, 16}, {20, 16, 48}};
    bytes original = sample(8, 500);
    for (size_t i = 0; i < COUNT(places); i++) {
        bytes packed = in_steps(original, original.size, 0);
        packed.data[places[i][0]] |= 0x80;
        lcz_seal(packed.data + places[i][1], places[i][2]);
        CHECK_EQ(check_refused(packed, original), LCZ_ERROR_UNSUPPORTED);
        free(packed.data);
    }
    bytes packed = in_steps(original, original.size, 0);
    packed.data[10] |= 0x80; /* an optional flag */
    lcz_seal(packed.data, LCZ_FRAME_HEADER_BYTES);
    check_restores(context, packed, original);
    free(packed.data);
    free(original.data);
}

static void other_formats_are_named(void) {
    static const char *const cases[][2] = {{"\x1F\x8B\x08", "gzip"},
                                           {"\x28\xB5\x2F\xFD", "zstd"},
                                           {"\xFD\x37zXZ", "xz"},
                                           {"\x8CLCZ\n\x1A\n", "text mode"},
                                           {"plain text, long enough", "no magic"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        bytes input = {0};
        append(&input, cases[i][0], strlen(cases[i][0]) + 1);
        CHECK_EQ(check_refused(input, (bytes){0}), LCZ_ERROR_NOT_LCZ);
        CHECK_SAYS(context, cases[i][1]);
        free(input.data);
    }
}

static void threads_deliver_exactly_the_chunks_before_the_damage(void) {
    bytes original = sample(9, 9 * SPAN), out = {0};
    lcz_context *parallel = new_context(4);
    bytes packed = compressed(parallel, original);
    lcz_chunk_info bad = chunk_info(packed, 40);
    for (uint64_t chunk = 41; bad.compressed_size == LCZ_CHUNK_HEADER_BYTES; chunk++)
        bad = chunk_info(packed, chunk);
    char place[40];
    snprintf(place, sizeof place, "offset %" PRIu64, bad.compressed_offset);
    CHECK_EQ(
        through_files(lcz_decompress_fd, parallel, slice(packed, 0, packed.size - 99999), &out),
        LCZ_ERROR_TRUNCATED);
    CHECK(out.size > 8 * SPAN);
    check_prefix(out, original);
    packed.data[bad.compressed_offset + LCZ_CHUNK_HEADER_BYTES] ^= 1;
    for (int way = 0; way < 3; way++) {
        CHECK_EQ(way == 0   ? decode_buffer(parallel, packed, original.size, &out)
                 : way == 1 ? through_files(lcz_decompress_fd, parallel, packed, &out)
                            : through_pipes(lcz_decompress_fd, parallel, packed, 9, true, &out),
                 LCZ_ERROR_CORRUPT);
        CHECK_SAME(out, slice(original, 0, bad.offset));
        CHECK_SAYS(parallel, place);
    }
    lcz_context_destroy(parallel);
    free(out.data);
    free(packed.data);
    free(original.data);
}

int main(void) {
    context = new_context(1);
    RUN_TEST(swapped_dropped_and_repeated_chunks_are_reported);
    RUN_TEST(swapped_dropped_and_repeated_frames_are_reported);
    RUN_TEST(a_chunk_from_another_stream_is_reported);
    RUN_TEST(an_index_that_lies_with_valid_checks_is_reported);
    RUN_TEST(a_footer_that_lies_with_a_valid_check_is_reported);
    RUN_TEST(trailing_garbage_is_reported_after_the_data);
    RUN_TEST(later_versions_are_unsupported_not_corrupt);
    RUN_TEST(other_formats_are_named);
    RUN_TEST(threads_deliver_exactly_the_chunks_before_the_damage);
    printf("%zu damaged files, each through three readers\n", cases);
    lcz_context_destroy(context);
    return 0;
}
