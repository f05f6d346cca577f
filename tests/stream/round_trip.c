/* Every way in and out gives the same bytes, whatever the size, threads and splitting. */
#include "stream/amounts.h"
#include "tests/stream/harness.h"
#include "tests/support/data.h"

static bytes written(lcz_context *context, bytes original, uint64_t seed) {
    test_random random = {seed};
    bytes packed = {0};
    lcz_writer *writer = NULL;
    CHECK_OK(lcz_writer_open(context, append_sink, &packed, &writer));
    for (size_t at = 0, step = 0; at < original.size; at += step) {
        step = lcz_at_most(test_random_below(&random, 1U << test_random_below(&random, 23)),
                           original.size - at);
        CHECK_OK(lcz_writer_write(writer, original.data + at, step));
    }
    CHECK_OK(lcz_writer_finish(writer));
    lcz_writer_close(writer);
    return packed;
}

static void check_all_ways(lcz_context *context, bytes original, bytes expected, uint64_t seed) {
    bytes out = compressed(context, original);
    CHECK_SAME(out, expected);
    free(out.data);
    out = written(context, original, seed);
    CHECK_SAME(out, expected);
    CHECK_OK(through_files(lcz_compress_fd, context, original, &out));
    CHECK_SAME(out, expected);
    CHECK_OK(through_pipes(lcz_compress_fd, context, original, seed, seed % 2, &out));
    CHECK_SAME(out, expected);
    CHECK_EQ(lcz_get_stat(context, LCZ_STAT_ORIGINAL_BYTES), original.size);
    CHECK_EQ(lcz_get_stat(context, LCZ_STAT_COMPRESSED_BYTES), expected.size);

    check_restores(context, expected, original);
    CHECK_OK(decode_reader(context, expected, 1 + expected.size / (1 + seed % 9), &out));
    CHECK_SAME(out, original);
    CHECK_OK(through_files(lcz_decompress_fd, context, expected, &out));
    CHECK_SAME(out, original);
    CHECK_OK(through_pipes(lcz_decompress_fd, context, expected, seed, seed % 2, &out));
    CHECK_SAME(out, original);
    CHECK_EQ(lcz_get_stat(context, LCZ_STAT_ORIGINAL_BYTES), original.size);
    CHECK_EQ(lcz_get_stat(context, LCZ_STAT_COMPRESSED_BYTES), expected.size);
    free(out.data);
}

static void sizes_around_every_boundary_agree(void) {
    static const size_t boundaries[] = {1, 16, 64 * KIB, 128 * KIB, SPAN, 2 * SPAN};
    bytes data = sample(1, 2 * SPAN + 1);
    lcz_context *serial = new_context(1), *parallel = new_context(3);
    for (size_t i = 0; i < 3 * COUNT(boundaries); i++) {
        bytes original = slice(data, 0, boundaries[i / 3] + i % 3 - 1);
        TEST_CASE(i, "%zu bytes", original.size);
        bytes expected = compressed(serial, original);
        uint64_t size = 0;
        CHECK_OK(lcz_decompressed_size(NULL, expected.data, expected.size, &size));
        CHECK_EQ(size, original.size);
        check_all_ways(i % 2 ? serial : parallel, original, expected, i);
        free(expected.data);
    }
    lcz_context_destroy(serial);
    lcz_context_destroy(parallel);
    free(data.data);
}

static void threads_and_memory_limits_change_no_byte(void) {
    static const int64_t settings[][2] = {{1, 0}, {2, 0}, {7, 0}, {0, 0}, {7, 1}, {7, 9 * MIB}};
    bytes original = sample(2, 9 * SPAN + 12345);
    lcz_context *context = new_context(1);
    bytes expected = compressed(context, original);
    CHECK(expected.size > 4 * MIB); /* large enough for the workers to read it */
    for (size_t i = 0; i < COUNT(settings); i++) {
        TEST_CASE(i, "%d threads, %d bytes", (int)settings[i][0], (int)settings[i][1]);
        CHECK_OK(lcz_set(context, LCZ_PARAM_THREADS, settings[i][0]));
        CHECK_OK(lcz_set(context, LCZ_PARAM_MEMORY, settings[i][1]));
        CHECK_OK(lcz_set(context, LCZ_PARAM_VERIFY, i == 2));
        check_all_ways(context, original, expected, i);
    }
    lcz_context_destroy(context);
    free(expected.data);
    free(original.data);
}

static void every_level_and_chunk_size_round_trips(void) {
    bytes original = sample(3, 700 * KIB + 3);
    lcz_context *context = new_context(2);
    for (int i = 0; i < 19; i++) {
        TEST_CASE(3, "setting %d", i);
        CHECK_OK(lcz_set(context, LCZ_PARAM_LEVEL, i < 9 ? i + 1 : 2));
        CHECK_OK(lcz_set(context, LCZ_PARAM_CHUNK_SIZE, i < 9 ? 0 : 4 * KIB << (i - 9)));
        CHECK_OK(lcz_set(context, LCZ_PARAM_GPU_DECODABLE, i % 3 == 0));
        bytes packed = compressed(context, original);
        check_restores(NULL, packed, original);
        free(packed.data);
    }
    lcz_context_destroy(context);
    free(original.data);
}

static void exact_buffers_suffice_and_smaller_ones_are_refused(void) {
    static const char *const kinds[] = {"random/1", "alternating/1", "constant/4"};
    static const size_t sizes[] = {0, 1, 33, 4 * KIB + 1, SPAN + 1};
    enum { GUARD = 64 };
    lcz_context *context = new_context(2);
    CHECK_OK(lcz_set(context, LCZ_PARAM_CHUNK_SIZE, 4 * KIB));
    for (size_t i = 0; i < COUNT(kinds) * COUNT(sizes); i++) {
        size_t size = sizes[i % COUNT(sizes)];
        TEST_CASE(i, "%s, %zu bytes", kinds[i / COUNT(sizes)], size);
        bytes original = {test_alloc(size), size, size}, restored = {0};
        test_fill(kinds[i / COUNT(sizes)], i, original.data, size);
        bytes packed = compressed(context, original);
        const size_t rooms[] = {lcz_compress_bound(context, size), packed.size, packed.size - 1};
        for (size_t r = 0; r < COUNT(rooms); r++) {
            uint8_t *dst = test_alloc(rooms[r] + GUARD), guard[GUARD];
            size_t used = 0;
            memcpy(dst + rooms[r], memset(guard, 0xA5, GUARD), GUARD);
            CHECK_EQ(lcz_compress(context, original.data, size, dst, rooms[r], &used),
                     r < 2 ? LCZ_OK : LCZ_ERROR_OUTPUT_FULL);
            CHECK_EQ(used, r < 2 ? packed.size : 0);
            CHECK_BYTES(dst, packed.data, used);
            CHECK_BYTES(dst + rooms[r], guard, GUARD);
            free(dst);
        }
        if (size > 0)
            CHECK_EQ(decode_buffer(context, packed, size - 1, &restored), LCZ_ERROR_OUTPUT_FULL);
        free(restored.data);
        free(packed.data);
        free(original.data);
    }
    lcz_context_destroy(context);
}

static void the_output_limit_holds_on_a_stream(void) {
    bytes original = sample(4, 3 * MIB), out = {0};
    lcz_context *context = new_context(2);
    bytes packed = compressed(context, original);
    CHECK_OK(lcz_set(context, LCZ_PARAM_MAX_OUTPUT, 3 * MIB - 1));
    CHECK_EQ(decode_reader(context, packed, MIB, &out), LCZ_ERROR_OUTPUT_FULL);
    CHECK(out.size >= SPAN && out.size < 3 * MIB);
    CHECK_OK(lcz_set(context, LCZ_PARAM_MAX_OUTPUT, 3 * MIB));
    CHECK_OK(decode_reader(context, packed, MIB, &out));
    lcz_context_destroy(context);
    free(out.data);
    free(packed.data);
    free(original.data);
}

/* The text lies in the second span, within one chunk of level 7. */
static void text_among_numbers_is_cut_out_of_a_long_chunk(void) {
    enum { PIECE = 128 * KIB, SIZE = SPAN + 5 * PIECE };
    const bytes original = {memset(test_alloc(SIZE), 0, SIZE), SIZE, SIZE};
    test_fill("smooth/4", 1, original.data + SPAN, 5 * PIECE);
    test_fill("text/1", 2, original.data + SPAN + PIECE, 2 * PIECE);
    lcz_context *context = new_context(2);
    CHECK_OK(lcz_set(context, LCZ_PARAM_LEVEL, 6));
    const bytes lower = compressed(context, original);
    CHECK_OK(lcz_set(context, LCZ_PARAM_LEVEL, 7));
    const bytes packed = compressed(context, original);
    CHECK_LE(packed.size, lower.size + lower.size / 50);
    CHECK_EQ(chunk_info(packed, 1).size, PIECE);
    CHECK_EQ(chunk_info(packed, 2).size, 2 * PIECE);
    CHECK_EQ(chunk_info(packed, 3).size, 2 * PIECE);
    check_all_ways(context, original, packed, 1);
    lcz_context_destroy(context);
    free(lower.data);
    free(packed.data);
    free(original.data);
}

int main(void) {
    RUN_TEST(sizes_around_every_boundary_agree);
    RUN_TEST(threads_and_memory_limits_change_no_byte);
    RUN_TEST(every_level_and_chunk_size_round_trips);
    RUN_TEST(text_among_numbers_is_cut_out_of_a_long_chunk);
    RUN_TEST(exact_buffers_suffice_and_smaller_ones_are_refused);
    RUN_TEST(the_output_limit_holds_on_a_stream);
    return 0;
}
