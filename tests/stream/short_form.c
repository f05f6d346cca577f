/* When a stream gets the short form, and that it then serves as any other. */
#include "format/short_form.h"
#include "tests/stream/refusal.h"
#include "tests/support/data.h"

static bytes data_of(const char *kind, size_t size) {
    bytes data = {test_alloc(size), size, size};
    test_fill(kind, 1, data.data, size);
    return data;
}

static bytes written(bytes original, size_t step, lcz_status (*before_finish)(lcz_writer *)) {
    bytes packed = {0};
    lcz_writer *writer = NULL;
    CHECK_OK(lcz_writer_open(context, append_sink, &packed, &writer));
    for (size_t at = 0; at < original.size; at += step)
        CHECK_OK(lcz_writer_write(writer, original.data + at,
                                  step < original.size - at ? step : original.size - at));
    if (before_finish)
        CHECK_OK(before_finish(writer));
    CHECK_OK(lcz_writer_finish(writer));
    lcz_writer_close(writer);
    return packed;
}

static void check_every_writer(size_t size, bool is_short) {
    bytes original = data_of("smooth/2", size), packed = compressed(context, original);
    CHECK_EQ(lcz_is_short_head(packed.data), is_short);
    CHECK(lcz_get_stat(context, LCZ_STAT_FRAMES) == 1 &&
          lcz_get_stat(context, LCZ_STAT_COMPRESSED_BYTES) == packed.size);
    check_restores(context, packed, original);
    bytes others[4] = {written(original, 7, NULL), written(original, 10 * KIB, NULL)};
    CHECK_OK(through_files(lcz_compress_fd, context, original, &others[2]));
    CHECK_OK(through_pipes(lcz_compress_fd, context, original, size, true, &others[3]));
    for (size_t i = 0; i < COUNT(others); i++) {
        CHECK_SAME(others[i], packed);
        free(others[i].data);
    }
    free(packed.data);
    free(original.data);
}

static void every_writer_gives_it_to_one_chunk_of_up_to_32_kib(void) {
    static const struct {
        size_t size, chunk_size;
        bool is_short;
    } streams[] = {{1, 0, true},
                   {1000, 0, true},
                   {32 * KIB, 0, true},
                   {32 * KIB + 1, 0, false},
                   {32 * KIB + 1, MIB, false},
                   {4 * KIB + 1, 4 * KIB, false},
                   {4 * KIB, 4 * KIB, true},
                   {2 * KIB, 0, true}};
    for (size_t i = 0; i < COUNT(streams); i++) {
        TEST_CASE(1, "%zu bytes in chunks of %zu", streams[i].size, streams[i].chunk_size);
        CHECK_OK(lcz_set(context, LCZ_PARAM_CHUNK_SIZE, (int64_t)streams[i].chunk_size));
        check_every_writer(streams[i].size, streams[i].is_short);
    }
}

static void it_adds_32_bytes_and_fits_a_buffer_of_just_that(void) {
    bytes original = data_of("random/1", 1000);
    uint8_t *out = test_alloc(1040);
    size_t size = 0;
    CHECK_EQ(lcz_compress(NULL, original.data, 1000, out, 1039, &size), LCZ_ERROR_OUTPUT_FULL);
    CHECK_OK(lcz_compress(NULL, original.data, 1000, out, 1040, &size));
    CHECK_EQ(size, 32 + 1008);
    check_restores(context, (bytes){out, size, size}, original);
    free(out);
    free(original.data);
}

static void a_flushed_stream_cannot_take_it(void) {
    bytes original = data_of("smooth/2", 100), packed = written(original, 100, lcz_writer_flush);
    CHECK_EQ(packed.data[8], LCZ_FORMAT_VERSION);
    check_restores(context, packed, original);
    free(packed.data);
    free(original.data);
}

/* Streams of both forms, joined. The first two are equal, and the last holds one of its kind. */
enum { STREAMS = 6, LONG_STREAM = 3 };
static bytes joined, joined_original;
static size_t starts[STREAMS + 1], offsets[STREAMS + 1];

static void join_streams(void) {
    bytes noise = data_of("random/1", 40);
    bytes parts[STREAMS] = {data_of("smooth/2", 300), data_of("smooth/2", 300),
                            data_of("zeros/1", 50),   data_of("smooth/4", 200),
                            data_of("text/1", 512),   compressed(context, noise)};
    for (size_t i = 0; i < STREAMS; i++) {
        bytes packed = written(parts[i], KIB, i == LONG_STREAM ? lcz_writer_flush : NULL);
        append(&joined, packed.data, packed.size);
        append(&joined_original, parts[i].data, parts[i].size);
        starts[i + 1] = joined.size;
        offsets[i + 1] = joined_original.size;
        free(packed.data);
        free(parts[i].data);
    }
    free(noise.data);
}

static void joined_streams_decode_and_seek(void) {
    bytes out = {0};
    uint64_t size = 0;
    check_restores(context, joined, joined_original);
    CHECK_OK(decode_seeking(context, joined, &out));
    CHECK_SAME(out, joined_original);
    CHECK_OK(through_pipes(lcz_decompress_fd, context, joined, 1, true, &out));
    CHECK_SAME(out, joined_original);
    CHECK_EQ(lcz_get_stat(context, LCZ_STAT_FRAMES), STREAMS);
    CHECK_OK(lcz_decompressed_size(NULL, joined.data, joined.size, &size));
    CHECK_EQ(size, joined_original.size);
    for (size_t i = 0; i < STREAMS; i++) {
        lcz_chunk_info info = chunk_info(joined, i);
        CHECK(info.offset == offsets[i] && info.size == offsets[i + 1] - offsets[i]);
        CHECK_EQ(info.checksum, XXH3_64bits(joined_original.data + info.offset, info.size));
        CHECK(i == LONG_STREAM || (info.compressed_offset == starts[i] &&
                                   info.compressed_size == starts[i + 1] - starts[i]));
    }
    free(out.data);
}

static void their_chunks_are_copied_into_one_stream(void) {
    bytes packed = {0};
    lcz_seekable *seekable = NULL;
    lcz_writer *writer = NULL;
    CHECK_OK(lcz_seekable_open_memory(NULL, joined.data, joined.size, &seekable));
    CHECK_OK(lcz_writer_open(context, append_sink, &packed, &writer));
    CHECK_OK(lcz_writer_copy(writer, seekable, 0, joined_original.size));
    CHECK_OK(lcz_writer_finish(writer));
    lcz_writer_close(writer);
    lcz_seekable_close(seekable);
    CHECK_EQ(lcz_get_stat(context, LCZ_STAT_CHUNKS), STREAMS);
    check_restores(context, packed, joined_original);
    free(packed.data);
}

typedef struct {
    lcz_loss kind;
    uint64_t offset, size;
    unsigned count;
} losses;
static losses lost;

static int note_loss(void *user, lcz_loss kind, uint64_t offset, uint64_t size) {
    (void)user;
    lost = (losses){kind, offset, size, lost.count + 1};
    return 0;
}

static lcz_status recover(lcz_context *with, int in, int out) {
    lost.count = 0;
    return lcz_recover_fd(with, in, out, note_loss, NULL);
}

static lcz_status repair(lcz_context *with, int in, int out) {
    return lcz_repair_fd(with, in, out, NULL, NULL);
}

static void repair_leaves_whole_streams_as_they_are(void) {
    bytes out = {0};
    CHECK_OK(through_files(repair, context, joined, &out));
    CHECK_SAME(out, joined);
    free(out.data);
}

/* Stream `victim` is lost: with zeros in its place if its size is known. */
static void check_loss_of(size_t victim, bool size_is_known) {
    size_t start = offsets[victim], end = offsets[victim + 1];
    bytes expected = {0}, out = {0};
    append(&expected, joined_original.data, size_is_known ? end : start);
    if (size_is_known)
        memset(expected.data + start, 0, end - start);
    append(&expected, joined_original.data + end, joined_original.size - end);
    CHECK_EQ(through_files(recover, context, joined, &out), LCZ_ERROR_CORRUPT);
    CHECK_SAME(out, expected);
    CHECK(lost.count == 1 && lost.offset == start);
    CHECK_EQ(lost.kind, size_is_known ? LCZ_LOSS_ZEROED : LCZ_LOSS_UNKNOWN);
    CHECK_EQ(through_files(repair, context, joined, &out), LCZ_ERROR_CORRUPT);
    check_restores(context, out, expected);
    free(expected.data);
    free(out.data);
}

static void damage_costs_one_stream_and_is_listed(void) {
    for (size_t victim = 0; victim < STREAMS; victim++) {
        size_t start = starts[victim], size = starts[victim + 1] - start;
        /* Without its header, the last one leaves the stream in its payload to pass for real. */
        size_t first = victim == STREAMS - 1 ? LCZ_SHORT_HEAD_BYTES : 0;
        for (size_t at = first; at < size && victim != LONG_STREAM; at++) {
            TEST_CASE(1, "byte %zu of stream %zu", at, victim);
            bool in_sizes = at >= size - 8 && at < size - 4;
            joined.data[start + at] ^= 4;
            check_refused(joined, joined_original);
            check_loss_of(victim, at >= LCZ_SHORT_HEAD_BYTES && !in_sizes);
            joined.data[start + at] ^= 4;
        }
    }
}

static void a_lone_stream_without_its_header_is_listed_as_lost(void) {
    bytes out = {0};
    joined.data[9] ^= 1;
    CHECK_EQ(through_files(recover, context, slice(joined, 0, starts[1]), &out), LCZ_ERROR_CORRUPT);
    CHECK(out.size == 0 && lost.count == 1 && lost.kind == LCZ_LOSS_UNKNOWN);
    joined.data[9] ^= 1;
    free(out.data);
}

static void streams_appended_to_a_cut_one_are_recovered(void) {
    for (size_t cut = LCZ_SHORT_HEAD_BYTES; cut < starts[1]; cut++) {
        TEST_CASE(1, "cut at %zu", cut);
        bytes file = {0}, out = {0};
        append(&file, joined.data, cut);
        append(&file, joined.data + starts[2], joined.size - starts[2]);
        CHECK_EQ(through_files(recover, context, file, &out), LCZ_ERROR_CORRUPT);
        CHECK(lost.count == 1 && lost.offset == 0);
        CHECK_SAME(slice(out, lost.size, out.size),
                   slice(joined_original, offsets[2], joined_original.size));
        free(file.data);
        free(out.data);
    }
}

int main(void) {
    context = new_context(1);
    RUN_TEST(every_writer_gives_it_to_one_chunk_of_up_to_32_kib);
    RUN_TEST(it_adds_32_bytes_and_fits_a_buffer_of_just_that);
    RUN_TEST(a_flushed_stream_cannot_take_it);
    join_streams();
    RUN_TEST(joined_streams_decode_and_seek);
    RUN_TEST(their_chunks_are_copied_into_one_stream);
    RUN_TEST(repair_leaves_whole_streams_as_they_are);
    RUN_TEST(damage_costs_one_stream_and_is_listed);
    RUN_TEST(a_lone_stream_without_its_header_is_listed_as_lost);
    RUN_TEST(streams_appended_to_a_cut_one_are_recovered);
    free(joined.data);
    free(joined_original.data);
    lcz_context_destroy(context);
    return 0;
}
