/* Reads start small after each jump and then double, so that a look at one header costs little. */
#include "cli/archive/feed.h"

#include "cli/archive/member.h"
#include "cli/room.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { FIRST_READ_BYTES = 512, LARGEST_READ_BYTES = 512 << 10 };

static uint64_t lesser(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

feed feed_in_order(feed_filler fill, void *user) {
    return (feed){.fill = fill, .user = user, .limit = UINT64_MAX, .next_read = LARGEST_READ_BYTES};
}

feed feed_seeking(feed_filler fill, void *user, uint64_t offset, uint64_t end) {
    return (feed){.fill = fill,
                  .user = user,
                  .can_seek = true,
                  .position = offset,
                  .limit = end,
                  .next_read = FIRST_READ_BYTES,
                  .start = offset,
                  .end = offset};
}

void feed_close(feed *in) {
    free(in->buffer);
}

bool feed_fail(feed *in, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!*in->cause)
        vsnprintf(in->cause, sizeof in->cause, format, arguments);
    va_end(arguments);
    return false;
}

static void read_more(feed *in) {
    size_t wanted = (size_t)lesser(in->next_read, in->limit - in->end), got = 0;
    if (in->end - in->start + wanted > in->capacity &&
        in->position > in->start + FEED_RECALL_BYTES) {
        uint64_t kept = in->position - FEED_RECALL_BYTES;
        memmove(in->buffer, in->buffer + (kept - in->start), (size_t)(in->end - kept));
        in->start = kept;
    }
    size_t held = (size_t)(in->end - in->start);
    if (!make_room(&in->buffer, &in->capacity, held + wanted, 1))
        feed_fail(in, "out of memory");
    else if (in->fill(in, in->buffer + held, wanted, &got))
        in->ended = got == 0;
    in->end += got;
    in->next_read = (size_t)lesser(2 * in->next_read, LARGEST_READ_BYTES);
}

size_t feed_peek(feed *in, size_t wanted, const char **data) {
    while (in->end < lesser(in->position + wanted, in->limit) && !in->ended && !*in->cause)
        read_more(in);
    uint64_t end = lesser(in->end, in->limit);
    *data = end > in->position ? feed_recall(in, in->position) : "";
    return end > in->position ? (size_t)(end - in->position) : 0;
}

const char *feed_recall(const feed *in, uint64_t offset) {
    return offset >= in->start && offset < in->end ? in->buffer + (offset - in->start) : NULL;
}

void feed_move(feed *in, uint64_t position) {
    in->position = position;
    if (!in->can_seek || (position >= in->start && position <= in->end))
        return;
    in->start = in->end = position;
    in->next_read = FIRST_READ_BYTES;
    in->ended = false;
    in->cause[0] = '\0';
}

void feed_skip_zeros(feed *in) {
    const char *data = NULL;
    for (size_t size = 0, zeros = 0; zeros == size && (size = feed_peek(in, 1, &data)) > 0;) {
        for (zeros = 0; zeros < size && data[zeros] == 0;)
            zeros++;
        in->position += zeros;
    }
}

uint64_t feed_consumed(const feed *in, struct archive *archive) {
    la_int64_t consumed = archive_filter_count(archive) > 0 ? archive_filter_bytes(archive, -1) : 0;
    return lesser(in->origin + (uint64_t)consumed, in->lent);
}

static la_ssize_t on_read(struct archive *archive, void *user, const void **data) {
    feed *in = user;
    in->position = feed_consumed(in, archive);
    size_t unconsumed = (size_t)(in->lent - in->position);
    const char *bytes = NULL;
    size_t size = feed_peek(in, unconsumed + 1, &bytes) - unconsumed;
    *data = bytes + unconsumed;
    in->lent += size;
    if (size == 0 && !*in->cause && in->epilogue) {
        size = strlen(*data = in->epilogue);
        in->epilogue = NULL;
    }
    if (size > 0 || !*in->cause)
        return (la_ssize_t)size;
    archive_set_error(archive, EIO, "cannot read");
    return ARCHIVE_FATAL;
}

/* A jump stops at the end, which is how libarchive learns that an archive is cut short. */
static la_int64_t on_seek(struct archive *archive, void *user, la_int64_t offset, int whence) {
    feed *in = user;
    uint64_t from = whence == SEEK_END ? in->limit : whence == SEEK_CUR ? in->lent : in->origin;
    if (offset < -(la_int64_t)(from - in->origin)) {
        archive_set_error(archive, EINVAL, "it points to a place before its start");
        return ARCHIVE_FATAL;
    }
    in->lent = lesser(from + (uint64_t)offset, in->limit);
    feed_move(in, in->lent);
    return (la_int64_t)(in->lent - in->origin);
}

static la_int64_t on_skip(struct archive *archive, void *user, la_int64_t distance) {
    feed *in = user;
    uint64_t before = in->lent;
    on_seek(archive, in, distance, SEEK_CUR);
    return (la_int64_t)(in->lent - before);
}

int feed_lend(feed *in, struct archive *archive) {
    in->origin = in->lent = in->position;
    if (in->can_seek)
        archive_read_set_seek_callback(archive, on_seek);
    return archive_read_open2(archive, in, NULL, on_read, in->can_seek ? on_skip : NULL, NULL);
}

void feed_take_back(feed *in, struct archive *archive) {
    uint64_t consumed = feed_consumed(in, archive);
    archive_read_free(archive);
    in->epilogue = NULL;
    feed_move(in, consumed);
}

const char *feed_cause(const feed *in, struct archive *archive) {
    return *in->cause ? in->cause : archive_cause(archive);
}
