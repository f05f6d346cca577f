/* Compressing with a base, and every way of reading the result. */
#include <errno.h>
#include <unistd.h>

#include "codec/pipelines.h"
#include "tests/stream/refusal.h"
#include "tests/support/data.h"
#include "tests/support/successors.h"

enum { CHUNK = 32 * KIB };

static lcz_base *base;

static bytes weights(size_t type, size_t size, size_t head, uint64_t seed, double drift) {
    bytes data = {test_alloc(size), size, size};
    test_fill_weights(data.data, size, head, test_weight_types[type], seed, drift);
    return data;
}

static bytes data_of(const char *kind, uint64_t seed, size_t size) {
    bytes data = {test_alloc(size), size, size};
    test_fill(kind, seed, data.data, size);
    return data;
}

/* Bytes without data stand for no base. */
static void use_base(bytes contents) {
    CHECK_OK(lcz_set_base(context, NULL));
    lcz_base_close(base);
    base = NULL;
    if (contents.data)
        CHECK_OK(lcz_base_open_memory(context, contents.data, contents.size, &base));
    CHECK_OK(lcz_set_base(context, base));
}

static size_t size_with(bytes old, bytes data) {
    use_base(old);
    bytes packed = compressed(context, data);
    check_restores(context, packed, data);
    free(packed.data);
    return packed.size;
}

static void check_first_chunk_says(bytes packed, const char *words, bool says) {
    char text[256];
    lcz_seekable *seekable = NULL;
    CHECK_OK(lcz_seekable_open_memory(NULL, packed.data, packed.size, &seekable));
    CHECK_OK(lcz_seekable_describe_chunk(seekable, 0, text, sizeof text));
    CHECK_EQ(strstr(text, words) != NULL, says);
    lcz_seekable_close(seekable);
}

/* A drift of 1/64 leaves about 6 bits less to store, less the cost of changes of sign. */
static void weights_of_every_type_and_alignment_shrink_by_their_likeness(void) {
    for (size_t i = 0; i < 2 * COUNT(test_weight_types); i++) {
        const test_weight_type type = test_weight_types[i / 2];
        const size_t size = 3 * CHUNK + 1001, head = i % 2 ? type.width - 1 : 0;
        TEST_CASE(i, "%s after %zu bytes", type.name, head);
        bytes old = weights(i / 2, size, head, 1, 0), data = weights(i / 2, size, head, 1, 1. / 64);
        const size_t alone = size_with((bytes){0}, data);
        CHECK_LE(size_with(old, data) * type.width + size * 4 / 8, alone * type.width);
        bytes packed = compressed(context, data);
        check_first_chunk_says(packed, "less the base at 0", true);
        check_first_chunk_says(packed, "sorted", type.fraction_bits > 0);
        free(packed.data);
        free(old.data);
        free(data.data);
    }
}

static void widened_floats_keep_their_low_zeros(void) {
    bytes old = weights(0, 4 * CHUNK, 0, 1, 0), data = weights(0, 4 * CHUNK, 0, 1, 1. / 64);
    for (size_t at = 0; at < data.size; at += 4) {
        memset(old.data + at, 0, 2);
        memset(data.data + at, 0, 2);
    }
    const size_t alone = size_with((bytes){0}, data);
    CHECK_LE(size_with(old, data), alone * 2 / 3);
    free(old.data);
    free(data.data);
}

static void an_unrelated_base_costs_at_most_half_a_percent(void) {
    for (size_t i = 0; i < test_data_count(); i++) {
        const test_data kind = test_data_at(i);
        TEST_CASE(i, "%s", kind.name);
        /* The seed changes only the noise of some kinds, so the base comes from further on. */
        bytes old = data_of(kind.name, 1, 9 * CHUNK), data = data_of(kind.name, 2, 4 * CHUNK);
        const size_t alone = size_with((bytes){0}, data);
        CHECK_LE(size_with(slice(old, 5 * CHUNK, old.size), data), alone + alone / 200);
        free(old.data);
        free(data.data);
    }
}

/* Lines of one length, which differ from seed to seed in one reading of each `period`. */
static bytes table_of(uint64_t seed, size_t period, size_t size) {
    enum { LINE = 45 };
    bytes table = data_of("random/1", seed, size), common = data_of("random/1", 0, size);
    for (size_t at = 0; at < size; at += LINE) {
        const uint8_t *reading = (at / LINE % period ? common : table).data + at;
        char line[64];
        snprintf(line, sizeof line, "2024-01-01T%08zu,station%03zu,%8.2f,%s\n", at / LINE,
                 at / LINE % 50, reading[0] % 16 / 7., reading[1] % 2 ? "ok  " : "warn");
        memcpy(table.data + at, line, size - at < LINE ? size - at : LINE);
    }
    free(common.data);
    return table;
}

static void text_takes_a_similar_base_only_where_that_beats_zstd(void) {
    /* Which of them the samples take for a gain is a matter of chance. */
    for (uint64_t seed = 2; seed < 10; seed++) {
        const size_t period = seed < 9 ? 1 : 16;
        TEST_CASE(seed, "one reading in %zu differs", period);
        bytes old = table_of(1, period, 8 * CHUNK), data = table_of(seed, period, 8 * CHUNK);
        const size_t alone = size_with((bytes){0}, data);
        CHECK_LE(size_with(old, data), period == 1 ? alone : alone / 2);
        free(old.data);
        free(data.data);
    }
}

/* At level 7 a chunk has 1 MiB. The first equals the base, and the second has text among numbers.
 */
static void a_long_chunk_without_the_base_is_still_cut_around_text(void) {
    enum { PIECE = 128 * KIB };
    bytes data = data_of("smooth/4", 1, MIB + 5 * PIECE), old = data_of("random/1", 1, data.size);
    test_fill("text/1", 2, data.data + MIB + PIECE, 2 * PIECE);
    memcpy(old.data, data.data, MIB);
    CHECK_OK(lcz_set(context, LCZ_PARAM_LEVEL, 7));
    use_base(old);
    bytes packed = compressed(context, data);
    CHECK_EQ(chunk_info(packed, 0).pipeline, LCZ_PIPELINE_BASED);
    CHECK_EQ(chunk_info(packed, 2).pipeline, LCZ_PIPELINE_ZSTD);
    CHECK_EQ(chunk_info(packed, 2).size, 2 * PIECE);
    check_restores(context, packed, data);
    CHECK_OK(lcz_set(context, LCZ_PARAM_LEVEL, 5));
    free(packed.data);
    free(old.data);
    free(data.data);
}

static void unchanged_chunks_are_joined_and_text_still_gets_zstd(void) {
    bytes old = weights(0, 20 * CHUNK, 0, 1, 0), data = weights(0, 20 * CHUNK, 0, 1, 0);
    data.data[7 * CHUNK + 5] ^= 1;
    test_fill("text/1", 1, data.data + 12 * CHUNK, 2 * CHUNK);
    use_base(old);
    bytes packed = compressed(context, data);
    static const uint32_t chunks[][2] = {{7, LCZ_PIPELINE_BASED},
                                         {1, LCZ_PIPELINE_BASED},
                                         {4, LCZ_PIPELINE_BASED},
                                         {2, LCZ_PIPELINE_ZSTD},
                                         {6, LCZ_PIPELINE_BASED}};
    CHECK_EQ(lcz_get_stat(context, LCZ_STAT_CHUNKS), COUNT(chunks));
    for (size_t i = 0; i < COUNT(chunks); i++) {
        const lcz_chunk_info info = chunk_info(packed, i);
        CHECK(info.size == chunks[i][0] * CHUNK && info.pipeline == chunks[i][1]);
        CHECK(info.pipeline == LCZ_PIPELINE_ZSTD || info.compressed_size <= (i == 1 ? 256 : 64));
    }
    check_first_chunk_says(packed, "equal to the base at 0", true);
    check_restores(context, packed, data);
    free(packed.data);
    free(old.data);
    free(data.data);
}

/* The rest of the tests share these. */
static bytes old, data, packed;

static lcz_status recover(lcz_context *with, int in, int out) {
    return lcz_recover_fd(with, in, out, NULL, NULL);
}

static lcz_status repair(lcz_context *with, int in, int out) {
    return lcz_repair_fd(with, in, out, NULL, NULL);
}

/* Whatever comes out before the failure is right. */
static void check_every_reader(lcz_status expected) {
    bytes out = {0};
    for (int way = 0; way < 4; way++) {
        TEST_CASE(way, "reader");
        CHECK_EQ(way == 0   ? decode_seeking(context, packed, &out)
                 : way == 1 ? decode_reader(context, packed, 9999, &out)
                 : way == 2 ? through_files(lcz_decompress_fd, context, packed, &out)
                            : decode_buffer(context, packed, data.size, &out),
                 expected);
        check_prefix(out, data);
        CHECK_EQ(out.size == data.size, expected == LCZ_OK);
    }
    /* A recovery goes past the chunks that the base does not fit, if any other is good. */
    lcz_status status = through_files(recover, context, packed, &out);
    CHECK(status == expected || (expected == LCZ_ERROR_WRONG_BASE && status == LCZ_ERROR_CORRUPT));
    if (status == expected)
        check_prefix(out, data);
    CHECK_EQ(out.size == data.size, status == LCZ_OK || status == LCZ_ERROR_CORRUPT);
    for (size_t i = 0; i < out.size; i++)
        CHECK(out.data[i] == data.data[i] || out.data[i] == 0);
    free(out.data);
}

static void threads_and_writes_do_not_change_the_bytes(void) {
    bytes out = {0};
    CHECK_OK(lcz_set(context, LCZ_PARAM_THREADS, 3));
    CHECK_OK(lcz_set(context, LCZ_PARAM_VERIFY, 1));
    CHECK_OK(through_pipes(lcz_compress_fd, context, data, 1, true, &out));
    CHECK_SAME(out, packed);
    CHECK_OK(through_files(lcz_compress_fd, context, data, &out));
    CHECK_SAME(out, packed);
    CHECK_OK(lcz_set(context, LCZ_PARAM_VERIFY, 0));
    check_every_reader(LCZ_OK);
    free(out.data);
}

static void a_base_may_be_an_lcz_file_or_have_a_path(void) {
    bytes packed_old = compressed(NULL, old);
    for (int i = 0; i < 2; i++) {
        char path[40];
        const int fd = file_of(i ? packed_old : old);
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
        use_base((bytes){0});
        CHECK_OK(lcz_base_open(context, path, &base));
        CHECK_OK(lcz_set_base(context, base));
        close(fd);
        bytes again = compressed(context, data);
        CHECK_SAME(again, packed);
        check_every_reader(LCZ_OK);
        free(again.data);
    }
    free(packed_old.data);
}

static void a_missing_or_wrong_base_is_named(void) {
    use_base((bytes){0});
    check_every_reader(LCZ_ERROR_NO_BASE);
    CHECK_SAYS(context, "missing base");
    use_base(slice(old, 0, old.size - 1));
    check_every_reader(LCZ_ERROR_WRONG_BASE);
    old.data[SPAN + 77] ^= 1;
    use_base(old);
    check_every_reader(LCZ_ERROR_WRONG_BASE);
    CHECK_SAYS(context, "wrong base");
    old.data[SPAN + 77] ^= 1;
}

static void a_base_that_cannot_serve_is_blamed(void) {
    bytes packed_old = compressed(NULL, old), out = {0};
    lcz_base *unopened = NULL;
    use_base(packed);
    check_every_reader(LCZ_ERROR_WRONG_BASE);
    CHECK_EQ(through_files(lcz_compress_fd, context, data, &out), LCZ_ERROR_WRONG_BASE);
    CHECK_SAYS(context, "a base of its own");
    CHECK_EQ(out.size, 0);
    packed_old.data[packed_old.size / 2] ^= 1;
    use_base(packed_old);
    check_every_reader(LCZ_ERROR_WRONG_BASE);
    CHECK_SAYS(context, "in the base: corrupt data");
    CHECK_EQ(lcz_base_open_memory(context, packed_old.data, 999, &unopened), LCZ_ERROR_WRONG_BASE);
    CHECK_SAYS(context, "in the base: truncated");
    CHECK_EQ(lcz_base_open(context, "no such base", &unopened), LCZ_ERROR_READ);
    CHECK(unopened == NULL && lcz_get_stat(context, LCZ_STAT_ERRNO) == ENOENT);
    use_base(old);
    free(packed_old.data);
    free(out.data);
}

static void damage_costs_one_chunk(void) {
    bytes damaged = {0}, expected = {0}, out = {0};
    append(&damaged, packed.data, packed.size);
    append(&expected, data.data, data.size);
    damaged.data[chunk_info(packed, 5).compressed_offset - 3] ^=
        1; /* in the tail of the one before */
    memset(expected.data + 4 * CHUNK, 0, CHUNK);
    CHECK_EQ(through_files(recover, context, damaged, &out), LCZ_ERROR_CORRUPT);
    CHECK_SAME(out, expected);
    CHECK_EQ(through_files(repair, context, damaged, &out), LCZ_ERROR_CORRUPT);
    check_restores(context, out, expected);
    free(damaged.data);
    free(expected.data);
    free(out.data);
}

static void every_flip_is_damage_and_not_a_wrong_base(void) {
    const bytes original = slice(data, 0, 400);
    bytes small = compressed(context, original);
    CHECK_EQ(chunk_info(small, 0).pipeline, LCZ_PIPELINE_BASED);
    /* The short form leaves its checksum to decoding, which cannot tell it from the base. */
    for (size_t at = 8; at < small.size; at++) {
        TEST_CASE(at, "byte");
        small.data[at] ^= 16;
        const bool in_checksum = at >= small.size - 16 && at < small.size - 8;
        CHECK_EQ(check_refused(small, original),
                 in_checksum ? LCZ_ERROR_WRONG_BASE : LCZ_ERROR_CORRUPT);
        small.data[at] ^= 16;
    }
    free(small.data);
}

static void a_writer_follows_the_offsets_that_it_is_given(void) {
    enum { PART = 40000 };
    static const size_t starts[] = {1000000, 4, 4 + PART, 300000};
    bytes stream = {0}, all = {0};
    lcz_writer *writer = NULL;
    CHECK_OK(lcz_writer_open(context, append_sink, &stream, &writer));
    CHECK_EQ(lcz_set_base(context, NULL), LCZ_ERROR_ARGUMENT);
    for (size_t i = 0; i < COUNT(starts); i++) {
        CHECK_OK(lcz_set(context, LCZ_PARAM_BASE_OFFSET, (int64_t)starts[i]));
        CHECK_OK(lcz_writer_write(writer, old.data + starts[i], PART));
        append(&all, old.data + starts[i], PART);
    }
    CHECK_OK(lcz_writer_finish(writer));
    lcz_writer_close(writer);
    CHECK_EQ(lcz_get_stat(context, LCZ_STAT_CHUNKS), 3);
    CHECK_LE(stream.size, 400);
    check_restores(context, stream, all);

    /* Data with a new header of one chunk. */
    all.size = 0;
    append(&all, data.data + SPAN, CHUNK);
    append(&all, old.data, 5 * CHUNK);
    CHECK_OK(lcz_set(context, LCZ_PARAM_BASE_OFFSET, -CHUNK));
    CHECK_LE(size_with(old, all), CHUNK);
    CHECK_OK(lcz_set(context, LCZ_PARAM_BASE_OFFSET, 0));
    free(stream.data);
    free(all.data);
}

static void a_copy_needs_only_its_writers_base(void) {
    lcz_seekable *seekable = NULL;
    CHECK_OK(lcz_seekable_open_memory(context, packed.data, packed.size, &seekable));
    for (int has_base = 0; has_base < 2; has_base++) {
        bytes copy = {0};
        lcz_writer *writer = NULL;
        lcz_context *with = has_base ? context : new_context(1);
        CHECK_OK(lcz_writer_open(with, append_sink, &copy, &writer));
        CHECK_OK(lcz_writer_copy(writer, seekable, CHUNK, 3 * CHUNK));
        CHECK_OK(lcz_writer_finish(writer));
        lcz_writer_close(writer);
        CHECK_EQ(chunk_info(copy, 0).pipeline == LCZ_PIPELINE_BASED, has_base);
        check_restores(with, copy, slice(data, CHUNK, 4 * CHUNK));
        if (!has_base)
            lcz_context_destroy(with);
        free(copy.data);
    }
    lcz_seekable_close(seekable);
}

int main(void) {
    CHECK_OK(lcz_context_create(&context));
    RUN_TEST(weights_of_every_type_and_alignment_shrink_by_their_likeness);
    RUN_TEST(widened_floats_keep_their_low_zeros);
    RUN_TEST(an_unrelated_base_costs_at_most_half_a_percent);
    RUN_TEST(text_takes_a_similar_base_only_where_that_beats_zstd);
    RUN_TEST(a_long_chunk_without_the_base_is_still_cut_around_text);
    RUN_TEST(unchanged_chunks_are_joined_and_text_still_gets_zstd);
    old = weights(0, SPAN + 5 * CHUNK, 0, 1, 0);
    data = weights(0, SPAN + 5 * CHUNK, 0, 1, 1. / 64);
    use_base(old);
    packed = compressed(context, data);
    RUN_TEST(threads_and_writes_do_not_change_the_bytes);
    RUN_TEST(a_base_may_be_an_lcz_file_or_have_a_path);
    RUN_TEST(a_missing_or_wrong_base_is_named);
    RUN_TEST(a_base_that_cannot_serve_is_blamed);
    RUN_TEST(damage_costs_one_chunk);
    RUN_TEST(every_flip_is_damage_and_not_a_wrong_base);
    RUN_TEST(a_writer_follows_the_offsets_that_it_is_given);
    RUN_TEST(a_copy_needs_only_its_writers_base);
    use_base((bytes){0});
    lcz_context_destroy(context);
    free(old.data);
    free(data.data);
    free(packed.data);
    return 0;
}
