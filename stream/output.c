/* Where results go: memory, a file with or without holes, a descriptor or a callback. */
#include "stream/output.h"

#include <errno.h>
#include <string.h>

#include "stream/amounts.h"
#include "stream/cold_copy.h"
#include "stream/descriptor.h"

enum {
    /* Shorter runs of zeros are written: skipping them would cost more calls than it saves. */
    HOLE_BYTES = 32 << 10,
    /* An output that has grown this large no longer stays in the caches. */
    COLD_AFTER_BYTES = 8 << 20,
};

lcz_output lcz_output_to_memory(void *data, size_t capacity) {
    return (lcz_output){.kind = LCZ_OUTPUT_MEMORY, .memory = data, .capacity = capacity};
}

lcz_output lcz_output_to_callback(lcz_write_fn write, void *user) {
    return (lcz_output){.kind = LCZ_OUTPUT_CALLBACK, .write = write, .user = user};
}

lcz_output lcz_output_to_stream(int fd, const lcz_progress *progress) {
    lcz_output output = lcz_output_to_descriptor(fd, false, progress);
    output.kind = LCZ_OUTPUT_DESCRIPTOR;
    return output;
}

lcz_output lcz_output_to_descriptor(int fd, bool sparse, const lcz_progress *progress) {
    lcz_output output = {.kind = LCZ_OUTPUT_NOWHERE, .fd = fd, .progress = progress};
    if (fd == -1)
        return output;
    lcz_descriptor_info info = lcz_descriptor_prepare(fd);
    bool positioned = info.regular && lcz_os_takes_offsets(fd);
    output.kind = positioned ? LCZ_OUTPUT_FILE : LCZ_OUTPUT_DESCRIPTOR;
    output.may_widen = info.pipe;
    output.base = info.position;
    output.extending = info.position >= info.size;
    output.sparse = sparse && output.extending;
    return output;
}

void lcz_output_open(lcz_output *output) {
    if (output->kind == LCZ_OUTPUT_FILE)
        lcz_file_writer_open(&output->file, output->fd, output->extending);
}

static bool write_descriptor(lcz_output *output, const uint8_t *data, size_t size, uint64_t offset,
                             lcz_error *error) {
    if (output->may_widen && offset + size >= LCZ_WIDEN_AFTER_BYTES) {
        output->may_widen = false;
        output->relay.wanted = lcz_pipe_widen(output->fd);
    }
    for (size_t done = 0; done < size;) {
        ptrdiff_t put = lcz_relay_write(&output->relay, output->fd, data + done, size - done);
        int failure = put < 0 ? errno : put == 0 ? ENOSPC : 0;
        if (failure == EAGAIN)
            failure = lcz_os_wait_to_write(output->fd);
        if (failure && failure != EINTR)
            return lcz_fail_errno(error, LCZ_ERROR_WRITE, failure, offset + done);
        done += put > 0 ? (size_t)put : 0;
        /* A signal shows as EINTR, or as a short count if some bytes had gone. */
        if (done < size && !lcz_progress_report(output->progress, error))
            return false;
    }
    return true;
}

static bool write_with_holes(lcz_file_writer *file, const uint8_t *data, size_t size,
                             uint64_t offset, lcz_error *error) {
    size_t unwritten = 0;
    for (size_t at = 0, block = 0; at < size; at += block) {
        block = lcz_at_most(size - at, HOLE_BYTES - (size_t)((offset + at) % HOLE_BYTES));
        if (data[at] != 0 || memcmp(data + at, data + at + 1, block - 1) != 0)
            continue;
        if (!lcz_file_writer_put(file, data + unwritten, at - unwritten, offset + unwritten, error))
            return false;
        unwritten = at + block;
    }
    return lcz_file_writer_put(file, data + unwritten, size - unwritten, offset + unwritten, error);
}

static bool lies_within(const lcz_output *output, const uint8_t *data) {
    return (uintptr_t)data - (uintptr_t)output->memory < output->capacity;
}

static void store_in_memory(lcz_output *output, const uint8_t *data, size_t size, size_t offset) {
    if (offset >= COLD_AFTER_BYTES && !lies_within(output, data))
        lcz_cold_copy(output->memory + offset, data, size);
    else if (data != output->memory + offset)
        memmove(output->memory + offset, data, size);
}

bool lcz_output_store(lcz_output *output, const uint8_t *data, size_t size, uint64_t offset,
                      lcz_error *error) {
    int failure = 0;
    if (size == 0)
        return true;
    switch (output->kind) {
    case LCZ_OUTPUT_MEMORY:
        store_in_memory(output, data, size, (size_t)offset);
        return true;
    case LCZ_OUTPUT_FILE:
        return (output->sparse ? write_with_holes : lcz_file_writer_put)(
            &output->file, data, size, output->base + offset, error);
    case LCZ_OUTPUT_DESCRIPTOR:
        return write_descriptor(output, data, size, offset, error);
    case LCZ_OUTPUT_CALLBACK:
        failure = output->write(output->user, data, size);
        return !failure || lcz_fail_errno(error, LCZ_ERROR_WRITE, failure, offset);
    default:
        return true;
    }
}

static bool claim(lcz_output *output, size_t size, uint64_t *offset, lcz_error *error) {
    if (output->kind == LCZ_OUTPUT_MEMORY && size > output->capacity - output->offset)
        return lcz_fail(error, LCZ_ERROR_OUTPUT_FULL, "the output does not fit in %zu bytes",
                        output->capacity);
    *offset = output->offset;
    output->offset += size;
    return true;
}

bool lcz_output_write(lcz_output *output, const uint8_t *data, size_t size, lcz_error *error) {
    uint64_t offset = 0;
    if (!claim(output, size, &offset, error))
        return false;
    if (lcz_output_store(output, data, size, offset, error))
        return true;
    lcz_output_lose(output, offset);
    return false;
}

bool lcz_output_place(lcz_output *output, const uint8_t *data, size_t size, bool *pending,
                      uint64_t *offset, lcz_error *error) {
    bool later = output->kind == LCZ_OUTPUT_FILE ||
                 (output->kind == LCZ_OUTPUT_MEMORY && !lies_within(output, data));
    if (!later)
        return lcz_output_write(output, data, size, error);
    *pending = claim(output, size, offset, error);
    return *pending;
}

void lcz_output_lose(lcz_output *output, uint64_t offset) {
    if (!output->lost || offset < output->lost_at)
        output->lost_at = offset;
    output->lost = true;
    lcz_relay_close(&output->relay);
}

void lcz_output_close(lcz_output *output, lcz_error *error) {
    lcz_relay_close(&output->relay);
    if (output->kind != LCZ_OUTPUT_FILE)
        return;
    lcz_file_writer_close(&output->file);
    uint64_t end = output->base + (output->lost ? output->lost_at : output->offset);
    /* This makes a final hole, or drops the reserve or what stands behind a missing piece. */
    if (output->extending && (output->sparse || output->lost || output->file.reserved))
        while (!lcz_os_resize(output->fd, end))
            if (errno != EINTR) {
                lcz_error_set_errno(error, LCZ_ERROR_WRITE, errno, end);
                break;
            }
    lcz_os_seek(output->fd, (int64_t)end, SEEK_SET);
}
