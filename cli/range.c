/* Restores part of a stream: by seeking in a file, and by decoding up to it in a pipe. */
#include "cli/range.h"

#include "cli/failures.h"
#include "cli/messages.h"
#include "cli/padding.h"
#include "cli/parameters.h"
#include "cli/salvage.h"
#include "cli/transfer.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BUFFER_BYTES = 4 * LCZ_CHUNK_MAX_SIZE };

typedef struct {
    const settings *chosen;
    const source *in;
    const target *out;
    char *buffer;
    uint64_t written;
} range_copy;

static size_t buffer_part(uint64_t size) {
    return size < BUFFER_BYTES ? (size_t)size : BUFFER_BYTES;
}

static size_t next_size(const range_copy *copy) {
    return buffer_part(copy->chosen->range_length - copy->written);
}

static bool deliver(range_copy *copy, size_t size) {
    copy->written += size;
    return copy->out->fd < 0 ||
           check_write(write_all(copy->out->fd, copy->buffer, size), copy->out->name);
}

static bool copy_by_seeking(range_copy *copy) {
    lcz_context *context = copy->chosen->context;
    const char *name = copy->in->name;
    /* Reading ahead would decode chunks past a short range for nothing. */
    if (copy->chosen->range_length <= BUFFER_BYTES &&
        !set_number(context, name, LCZ_PARAM_THREADS, 1))
        return false;
    lcz_seekable *file = NULL;
    lcz_status status = open_seekable(copy->chosen, copy->in, &file);
    if (!check_status(context, status, name, name)) {
        suggest_salvage(copy->chosen, copy->in, status, "--repair");
        return false;
    }

    bool ok = true;
    for (size_t got = 1; ok && got > 0 && next_size(copy) > 0;) {
        status = lcz_seekable_pread(file, copy->buffer, next_size(copy),
                                    copy->chosen->range_offset + copy->written, &got);
        ok = deliver(copy, got) && check_seekable(file, status, name);
    }
    if (ok)
        say(SAY_DETAIL, name,
            "decoded %" PRIu64 " of %" PRIu64 " chunks, on cpu (ranges do not use the GPU)",
            lcz_seekable_chunks_decoded(file), lcz_seekable_chunk_count(file));
    lcz_seekable_close(file);
    return ok;
}

static bool copy_by_reading(range_copy *copy) {
    lcz_context *context = copy->chosen->context;
    lcz_reader *reader = NULL;
    lcz_status status = lcz_reader_open_fd(context, copy->in->fd, &reader);
    size_t got = 1;
    for (uint64_t skip = copy->chosen->range_offset; !status && got > 0 && skip > 0; skip -= got)
        status = lcz_reader_read(reader, copy->buffer, buffer_part(skip), &got);

    bool ok = true;
    while (ok && !status && got > 0 && next_size(copy) > 0) {
        status = lcz_reader_read(reader, copy->buffer, next_size(copy), &got);
        ok = status || deliver(copy, got);
    }
    status = forgive_padding(copy->chosen, copy->in, status);
    ok = ok && check_status(context, status, copy->in->name, copy->out->name);
    lcz_reader_close(reader);
    return ok;
}

bool copy_range(const settings *chosen, const source *in, const target *out) {
    range_copy copy = {.chosen = chosen, .in = in, .out = out, .buffer = malloc(BUFFER_BYTES)};
    if (!copy.buffer)
        return fail_errno(in->name, "cannot read the range");
    bool ok = source_is_seekable(in) ? copy_by_seeking(&copy) : copy_by_reading(&copy);
    if (ok && chosen->range_length != UINT64_MAX && copy.written < chosen->range_length)
        say(SAY_WARNING, in->name, "the range passes the end; it holds %" PRIu64 " bytes",
            copy.written);
    /* A change would explain what looked like damage. */
    if (!ok)
        (void)source_check_unchanged(in);
    free(copy.buffer);
    return ok;
}
