/* libarchive's read callbacks, over a seekable handle or a reader. */
#include <lcz/archive.h>
#include <stdlib.h>

#include "stream/amounts.h"
#include "stream/archive/failure.h"

/* Reads start small after each jump and then double, so that a look at one header does not decode
 * the chunks behind it. */
enum { FIRST_READ_BYTES = 512, LARGEST_READ_BYTES = 1 << 20, NEAR_END_BYTES = 16 << 20 };

typedef struct {
    const lcz_context *context;
    lcz_reader *reader;

    lcz_seekable *seekable;
    uint64_t start, size, position;
    size_t next_read;

    size_t capacity;
    char buffer[];
} input;

static la_ssize_t read_stream(struct archive *archive, void *user, const void **data) {
    input *in = user;
    size_t got = 0;
    lcz_status status = lcz_reader_read(in->reader, in->buffer, in->capacity, &got);
    *data = in->buffer;
    return status ? lcz_archive_fail(archive, status, lcz_message(in->context)) : (la_ssize_t)got;
}

/* The seekable reader decodes ahead of a sequential run, and does not know where the range ends.
 * An empty read elsewhere ends the run. */
static void stop_reading_ahead(const input *in) {
    size_t got = 0;
    (void)lcz_seekable_pread(in->seekable, NULL, 0, in->start, &got);
}

/* Good bytes go first: the failure behind them comes again, if libarchive reads that far. */
static la_ssize_t read_range(struct archive *archive, void *user, const void **data) {
    input *in = user;
    if (in->size - in->position < NEAR_END_BYTES)
        stop_reading_ahead(in);
    size_t got = 0, wanted = lcz_at_most(in->size - in->position, in->next_read);
    lcz_status status =
        lcz_seekable_pread(in->seekable, in->buffer, wanted, in->start + in->position, &got);
    if (status && got == 0) {
        char cause[256];
        return lcz_archive_fail(archive, status,
                                lcz_seekable_message(in->seekable, cause, sizeof cause));
    }
    in->position += got;
    in->next_read = lcz_at_most(2 * in->next_read, LARGEST_READ_BYTES);
    *data = in->buffer;
    return (la_ssize_t)got;
}

/* A jump stops at the end, which is how libarchive learns that an archive is cut short. */
static void jump(input *in, uint64_t position) {
    in->position = position < in->size ? position : in->size;
    in->next_read = FIRST_READ_BYTES;
}

static la_int64_t skip_range(struct archive *archive, void *user, la_int64_t distance) {
    (void)archive;
    input *in = user;
    uint64_t before = in->position;
    jump(in, before + (uint64_t)distance);
    return (la_int64_t)(in->position - before);
}

static la_int64_t seek_range(struct archive *archive, void *user, la_int64_t offset, int whence) {
    input *in = user;
    uint64_t origin = whence == SEEK_END ? in->size : whence == SEEK_CUR ? in->position : 0;
    if (offset < -(la_int64_t)origin)
        return lcz_archive_fail(archive, LCZ_ERROR_ARGUMENT, "a seek before the start");
    jump(in, origin + (uint64_t)offset);
    return (la_int64_t)in->position;
}

static int close_input(struct archive *archive, void *user) {
    (void)archive;
    free(user);
    return ARCHIVE_OK;
}

static int open_input(struct archive *archive, const input *settings) {
    input *in = malloc(sizeof *in + settings->capacity);
    if (!in)
        return lcz_archive_fail(archive, LCZ_ERROR_MEMORY, "");
    *in = *settings;
    if (archive_read_set_callback_data(archive, in) != ARCHIVE_OK) {
        free(in);
        return ARCHIVE_FATAL;
    }
    archive_read_set_close_callback(archive, close_input);
    archive_read_set_read_callback(archive, in->seekable ? read_range : read_stream);
    if (in->seekable) {
        archive_read_set_skip_callback(archive, skip_range);
        archive_read_set_seek_callback(archive, seek_range);
    }
    return archive_read_open1(archive);
}

int lcz_archive_read_open_range(struct archive *archive, lcz_seekable *seekable, uint64_t offset,
                                uint64_t size) {
    if (!archive || !seekable)
        return lcz_archive_fail(archive, LCZ_ERROR_ARGUMENT, "");
    uint64_t total = lcz_seekable_size(seekable), rest = offset < total ? total - offset : 0;
    size = size < rest ? size : rest;
    return open_input(archive, &(input){.seekable = seekable,
                                        .start = offset,
                                        .size = size,
                                        .next_read = FIRST_READ_BYTES,
                                        .capacity = lcz_at_most(size, LARGEST_READ_BYTES)});
}

int lcz_archive_read_open(struct archive *archive, lcz_seekable *seekable) {
    return lcz_archive_read_open_range(archive, seekable, 0, UINT64_MAX);
}

int lcz_archive_read_open_stream(struct archive *archive, const lcz_context *context,
                                 lcz_reader *reader) {
    if (!archive || !reader)
        return lcz_archive_fail(archive, LCZ_ERROR_ARGUMENT, "");
    return open_input(
        archive, &(input){.context = context, .reader = reader, .capacity = LARGEST_READ_BYTES});
}
