/* libarchive checks no gzip trailer, and fails at any padding after Zstandard, so those two are
 * undone here. It does the rest, as a reader of its own, which can be read to the end. */
#include "cli/archive/layer.h"

#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { MAGIC_BYTES = 4 };

static bool starts_with(feed *in, const char *magic, size_t size) {
    const char *data = NULL;
    return feed_peek(in, size, &data) >= size && memcmp(data, magic, size) == 0;
}

static bool at_gzip(feed *in) {
    return starts_with(in, "\x1F\x8B\x08", 3);
}

/* pzstd starts with a skippable frame. */
static bool at_zstd(feed *in) {
    const char *data = NULL;
    return feed_peek(in, MAGIC_BYTES, &data) >= MAGIC_BYTES &&
           (memcmp(data, "\x28\xB5\x2F\xFD", MAGIC_BYTES) == 0 ||
            ((data[0] & 0xF0) == 0x50 && memcmp(data + 1, "\x2A\x4D\x18", 3) == 0));
}

typedef struct {
    const char *in;
    char *out;
    size_t in_size, out_size;
    size_t taken, given;
} step;

/* Both return the cause of a failure, or NULL. */
static const char *step_gzip(layer *undone, step *now) {
    z_stream *stream = undone->gzip;
    stream->next_in = (const Bytef *)now->in;
    stream->avail_in = (uInt)now->in_size;
    stream->next_out = (Bytef *)now->out;
    stream->avail_out = (uInt)now->out_size;
    int result = inflate(stream, Z_NO_FLUSH);
    now->taken = now->in_size - stream->avail_in;
    now->given = now->out_size - stream->avail_out;
    if (!(undone->in_stream = result != Z_STREAM_END))
        result = inflateReset(stream);
    return result == Z_OK || result == Z_BUF_ERROR ? NULL
           : stream->msg                           ? stream->msg
                                                   : zError(result);
}

static const char *step_zstd(layer *undone, step *now) {
    ZSTD_inBuffer in = {now->in, now->in_size, 0};
    ZSTD_outBuffer out = {now->out, now->out_size, 0};
    size_t result = ZSTD_decompressStream(undone->zstd, &out, &in);
    now->taken = in.pos;
    now->given = out.pos;
    undone->in_stream = result != 0;
    return ZSTD_isError(result) ? ZSTD_getErrorName(result) : NULL;
}

/* As gzip does, it takes streams one after another, with any zeros between them. */
static bool fill_from_streams(feed *bytes, char *data, size_t capacity, size_t *got) {
    layer *undone = bytes->user;
    feed *outer = undone->outer;
    while (*got == 0) {
        if (!undone->in_stream) {
            feed_skip_zeros(outer);
            if (!(undone->gzip ? at_gzip : at_zstd)(outer))
                return !*outer->cause || feed_fail(bytes, "%s", outer->cause);
        }
        step now = {.out = data, .out_size = capacity};
        now.in_size = feed_peek(outer, 1, &now.in);
        const char *cause = (undone->gzip ? step_gzip : step_zstd)(undone, &now);
        if (!cause && undone->in_stream && now.taken == 0 && now.given == 0)
            cause = "truncated";
        if (cause)
            return *outer->cause
                       ? feed_fail(bytes, "%s", outer->cause)
                       : feed_fail(bytes, "bad %s data: %s", undone->gzip ? "gzip" : "zstd", cause);
        feed_move(outer, outer->position + now.taken);
        *got = now.given;
    }
    return true;
}

/* libarchive's LZ4 filter swallows what it finds in place of the next frame's magic number, if that
 * many bytes are left. With these after the input they always are, and they end no frame. */
static const char lz4_epilogue[] = "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF";

static const char lz4_magic[] = "\x04\x22\x4D\x18";

static bool at_lz4(feed *in) {
    return starts_with(in, lz4_magic, MAGIC_BYTES) ||
           starts_with(in, "\x02\x21\x4C\x18", MAGIC_BYTES);
}

static bool ends_empty_lz4_frame(const feed *in, uint64_t end) {
    enum { LEAST_BYTES = 11, MOST_BYTES = 27, HAS_DICTIONARY = 1, HAS_SUM = 4, HAS_SIZE = 8 };
    for (unsigned size = LEAST_BYTES; size <= MOST_BYTES && end <= in->lent; size += 4) {
        const char *frame = feed_recall(in, end - size);
        if (!frame || memcmp(frame, lz4_magic, MAGIC_BYTES) != 0)
            continue;
        unsigned flags = (unsigned char)frame[MAGIC_BYTES];
        if (size == LEAST_BYTES + 4 * (flags & HAS_DICTIONARY) + (flags & (HAS_SUM | HAS_SIZE)))
            return true;
    }
    return false;
}

/* The filter also stops at an empty frame, and then swallows nothing. */
static uint64_t end_of_lz4(const layer *undone) {
    uint64_t stop = undone->outer->origin + (uint64_t)archive_filter_bytes(undone->other, -1);
    return ends_empty_lz4_frame(undone->outer, stop) ? stop : stop - MAGIC_BYTES;
}

static bool fill_from_libarchive(feed *bytes, char *data, size_t capacity, size_t *got) {
    const layer *undone = bytes->user;
    la_ssize_t size = archive_read_data(undone->other, data, capacity);
    *got = size > 0 ? (size_t)size : 0;
    if (size < 0 || *undone->outer->cause)
        return feed_fail(bytes, "%s", feed_cause(undone->outer, undone->other));
    return size > 0 || !undone->is_lz4 || end_of_lz4(undone) <= undone->outer->lent ||
           feed_fail(bytes, "bad lz4 data: truncated");
}

static bool has_filter(struct archive *archive, int code) {
    for (int i = 0; i < archive_filter_count(archive); i++)
        if (archive_filter_code(archive, i) == code)
            return true;
    return false;
}

static struct archive *new_raw_reader(void) {
    static int (*const filters[])(struct archive *) = {
        archive_read_support_filter_bzip2, archive_read_support_filter_compress,
        archive_read_support_filter_grzip, archive_read_support_filter_lrzip,
        archive_read_support_filter_lz4,   archive_read_support_filter_lzip,
        archive_read_support_filter_lzma,  archive_read_support_filter_lzop,
        archive_read_support_filter_rpm,   archive_read_support_filter_uu,
        archive_read_support_filter_xz,    archive_read_support_format_raw,
    };
    struct archive *archive = archive_read_new();
    for (size_t i = 0; archive && i < sizeof filters / sizeof *filters; i++) {
        if (filters[i](archive) == ARCHIVE_FATAL) {
            archive_read_free(archive);
            return NULL;
        }
    }
    return archive;
}

static bool open_other(layer *undone, feed *outer) {
    struct archive *raw = new_raw_reader();
    if (!raw)
        return feed_fail(outer, "out of memory");
    struct archive_entry *entry = NULL;
    undone->is_lz4 = at_lz4(outer);
    outer->epilogue = undone->is_lz4 ? lz4_epilogue : NULL;
    if (feed_lend(outer, raw) != ARCHIVE_OK || archive_read_next_header(raw, &entry) != ARCHIVE_OK)
        feed_fail(outer, "%s", feed_cause(outer, raw));
    if (*outer->cause || archive_filter_count(raw) == 1) {
        feed_take_back(outer, raw);
        return false;
    }
    undone->other = raw;
    undone->is_rpm = has_filter(raw, ARCHIVE_FILTER_RPM);
    undone->bytes.fill = fill_from_libarchive;
    return true;
}

static bool open_gzip(layer *undone) {
    const int gzip_wrapper = 16;
    undone->gzip = calloc(1, sizeof *undone->gzip);
    if (undone->gzip && inflateInit2(undone->gzip, MAX_WBITS + gzip_wrapper) == Z_OK)
        return true;
    free(undone->gzip);
    return false;
}

bool layer_open(layer *undone, feed *outer) {
    *undone = (layer){.bytes = feed_in_order(fill_from_streams, undone), .outer = outer};
    if (at_gzip(outer))
        return open_gzip(undone) || feed_fail(outer, "out of memory");
    if (at_zstd(outer))
        return (undone->zstd = ZSTD_createDCtx()) || feed_fail(outer, "out of memory");
    return open_other(undone, outer);
}

static void close_other(const layer *undone) {
    feed *outer = undone->outer;
    uint64_t end = undone->is_lz4 && undone->bytes.ended ? end_of_lz4(undone)
                                                         : feed_consumed(outer, undone->other);
    feed_take_back(outer, undone->other);
    feed_move(outer, end);
}

void layer_close(layer *undone) {
    if (undone->other)
        close_other(undone);
    if (undone->gzip)
        inflateEnd(undone->gzip);
    free(undone->gzip);
    ZSTD_freeDCtx(undone->zstd);
    feed_close(&undone->bytes);
}
