/* Continued and concatenated frames, cuts and skippable records. */
#include <errno.h>

#include "format/footer.h"
#include "format/skippable.h"
#include "tests/stream/harness.h"

static void check_both_readers(lcz_context *context, bytes packed, bytes original) {
    bytes out = {0};
    CHECK_OK(decode_seeking(context, packed, &out));
    CHECK_SAME(out, original);
    check_restores(context, packed, original);
    free(out.data);
}

/* One short chunk first, so that the frame fills up in the middle of a span. */
static void a_full_frame_is_continued(void) {
    const size_t size = (size_t)LCZ_FRAME_MAX_CHUNKS * 4 * KIB + 9999;
    bytes original = {calloc(size, 1), size, size}, first = {0};
    CHECK(original.data != NULL);
    for (size_t at = 0; at < size; at += 7001)
        original.data[at] = (uint8_t)(at | 1);
    for (int threads = 1; threads <= 3; threads += 2) {
        lcz_context *context = new_context(threads);
        CHECK_OK(lcz_set(context, LCZ_PARAM_CHUNK_SIZE, 4 * KIB));
        CHECK_OK(lcz_set(context, LCZ_PARAM_GPU_DECODABLE, 1));
        bytes packed = {0};
        lcz_writer *writer = NULL;
        CHECK_OK(lcz_writer_open(context, append_sink, &packed, &writer));
        CHECK_OK(lcz_writer_write(writer, original.data, 5));
        CHECK_OK(lcz_writer_cut(writer));
        CHECK_OK(lcz_writer_write(writer, original.data + 5, size - 5));
        CHECK_OK(lcz_writer_finish(writer));
        lcz_writer_close(writer);
        CHECK_EQ(lcz_get_stat(context, LCZ_STAT_FRAMES), 2);
        CHECK_EQ(chunk_info(packed, 1).offset, 5);
        check_both_readers(context, packed, original);
        free(packed.data);

        packed = compressed(context, original);
        CHECK_EQ(lcz_get_stat(context, LCZ_STAT_FRAMES), 2);
        if (first.data) {
            CHECK_SAME(packed, first);
            check_restores(context, packed, original);
        }
        free(first.data);
        first = packed;
        lcz_context_destroy(context);
    }
    free(first.data);
    free(original.data);
}

static void concatenated_streams_read_as_one(void) {
    static const size_t edges[] = {0, 0, 1000, 1000, 1001, 300 * KIB, 300 * KIB};
    bytes original = sample(1, 300 * KIB), joined = {0};
    lcz_context *context = new_context(2);
    for (size_t i = 0; i + 1 < COUNT(edges); i++) {
        bytes packed = compressed(context, slice(original, edges[i], edges[i + 1]));
        append(&joined, packed.data, packed.size);
        free(packed.data);
    }
    check_both_readers(context, joined, original);
    CHECK_EQ(lcz_get_stat(context, LCZ_STAT_FRAMES), COUNT(edges) - 1);
    lcz_context_destroy(context);
    free(joined.data);
    free(original.data);
}

static int reads_left;

static int read_while_allowed(void *user, void *data, size_t size, uint64_t offset) {
    memcpy(data, slice(*(const bytes *)user, offset, offset + size).data, size);
    return reads_left-- > 0 ? 0 : EACCES;
}

static void check_opens_in_few_reads(lcz_context *context, bytes joined, size_t size) {
    lcz_seekable *seekable = NULL;
    reads_left = 50;
    CHECK_EQ(
        lcz_seekable_open_callback(context, read_while_allowed, &joined, joined.size, &seekable),
        LCZ_ERROR_READ);
    CHECK_SAYS(context, strerror(EACCES));
    reads_left = 100;
    CHECK_OK(
        lcz_seekable_open_callback(context, read_while_allowed, &joined, joined.size, &seekable));
    CHECK_EQ(lcz_seekable_size(seekable), size);
    lcz_seekable_close(seekable);
}

static void many_tiny_streams_read_as_one(void) {
    lcz_context *context = new_context(2);
    bytes piece = sample(2, 3), packed = compressed(context, piece), joined = {0}, original = {0};
    for (int i = 0; i < 50000; i++) {
        append(&joined, packed.data, packed.size);
        append(&original, piece.data, piece.size);
    }
    check_both_readers(context, joined, original);
    check_opens_in_few_reads(context, joined, original.size);
    CHECK_OK(through_files(lcz_decompress_fd, context, joined, &packed));
    CHECK_SAME(packed, original);
    lcz_context_destroy(context);
    free(original.data);
    free(joined.data);
    free(packed.data);
    free(piece.data);
}

typedef struct {
    uint32_t kind;
    uint64_t offset, stream_offset;
    size_t size;
} record;

/* The last stands after the second stream's frame. Each holds the start of `original`. */
static const record records[] = {
    {7, 0, 0, 0},         {8, 1000, 0, LCZ_RECORD_MAX_SIZE}, {9, 1000, 0, 17},
    {10, 3 * MIB, 0, 16}, {11, 3 * MIB + 50, 3 * MIB, 1},    {12, 3 * MIB + 50, 3 * MIB, 5}};

static void write_stream(lcz_context *context, bytes original, size_t first, size_t last,
                         bytes *packed) {
    lcz_writer *writer = NULL;
    CHECK_OK(lcz_writer_open(context, append_sink, packed, &writer));
    for (size_t i = first, at = records[first].stream_offset; i <= last; at = records[i++].offset) {
        CHECK_OK(lcz_writer_write(writer, original.data + at, records[i].offset - at));
        CHECK_OK(lcz_writer_record(writer, records[i].kind, original.data, records[i].size));
    }
    CHECK_EQ(lcz_writer_record(writer, 1, original.data, LCZ_RECORD_MAX_SIZE + 1),
             LCZ_ERROR_ARGUMENT);
    CHECK_OK(lcz_writer_finish(writer));
    lcz_writer_close(writer);
}

typedef struct {
    bytes original, out;
    size_t seen;
} listener;

static int check_record(void *user, uint32_t kind, uint64_t offset, const void *data, size_t size) {
    listener *listener = user;
    CHECK(listener->seen < COUNT(records));
    const record *expected = &records[listener->seen++];
    CHECK(kind == expected->kind && offset == expected->offset && size == expected->size);
    CHECK_EQ(listener->out.size, offset);
    CHECK_BYTES(data, listener->original.data, size);
    return 0;
}

static void check_records_by_seeking(bytes packed, bytes original) {
    uint8_t *data = test_alloc(LCZ_RECORD_MAX_SIZE);
    lcz_seekable *seekable = NULL;
    lcz_record_info info = {.struct_size = sizeof info};
    CHECK_OK(lcz_seekable_open_memory(NULL, packed.data, packed.size, &seekable));
    CHECK_EQ(lcz_seekable_record_count(seekable), COUNT(records));
    for (size_t i = 0; i < COUNT(records); i++) {
        CHECK_OK(lcz_seekable_read_record(seekable, i, &info, data, records[i].size));
        CHECK(info.kind == records[i].kind && info.offset == records[i].offset);
        CHECK(info.size == records[i].size && info.stream_offset == records[i].stream_offset);
        CHECK_BYTES(data, original.data, info.size);
    }
    CHECK_EQ(lcz_seekable_read_record(seekable, 2, &info, data, 16), LCZ_ERROR_OUTPUT_FULL);
    CHECK_EQ(lcz_seekable_read_record(seekable, COUNT(records), &info, NULL, 0),
             LCZ_ERROR_ARGUMENT);
    CHECK_EQ(lcz_seekable_chunks_decoded(seekable), 0);
    lcz_seekable_close(seekable);
    free(data);
}

static void skippable_records_keep_their_place(void) {
    listener listener = {sample(3, 3 * MIB + 50), {0}, 0};
    bytes packed = {0};
    lcz_context *context = new_context(3);
    write_stream(context, listener.original, 0, 3, &packed);
    write_stream(context, listener.original, 4, 4, &packed);
    uint8_t loose[3 * LCZ_SKIPPABLE_EDGE_BYTES];
    memcpy(loose + LCZ_SKIPPABLE_EDGE_BYTES, listener.original.data, 5);
    lcz_skippable_enclose(loose, (lcz_skippable){12, 5});
    append(&packed, loose, sizeof loose);

    check_restores(context, packed, listener.original);
    check_records_by_seeking(packed, listener.original);
    lcz_on_record(context, check_record, &listener);
    CHECK_OK(decode_reader(context, packed, MIB, &listener.out));
    CHECK_EQ(listener.seen, COUNT(records));
    CHECK_SAME(listener.out, listener.original);
    lcz_context_destroy(context);
    free(packed.data);
    free(listener.out.data);
    free(listener.original.data);
}

int main(void) {
    RUN_TEST(a_full_frame_is_continued);
    RUN_TEST(concatenated_streams_read_as_one);
    RUN_TEST(many_tiny_streams_read_as_one);
    RUN_TEST(skippable_records_keep_their_place);
    return 0;
}
