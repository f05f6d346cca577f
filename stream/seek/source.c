/* Compressed bytes that any thread can read at any offset. */
#include "stream/seek/source.h"

#include <errno.h>
#include <string.h>

#include "os/status.h"
#include "stream/descriptor.h"

bool lcz_source_from_descriptor(lcz_source *source, int fd, lcz_error *error) {
    lcz_os_status status;
    if (!lcz_os_status_of(fd, &status))
        return lcz_fail_errno(error, LCZ_ERROR_READ, errno, LCZ_NO_OFFSET);
    if (status.kind == LCZ_OS_FOLDER)
        return lcz_fail_errno(error, LCZ_ERROR_READ, EISDIR, LCZ_NO_OFFSET);
    int64_t size = status.kind == LCZ_OS_REGULAR ? (int64_t)status.size : -1;
    if (status.kind == LCZ_OS_BLOCK_DEVICE) {
        int64_t position = lcz_os_seek(fd, 0, SEEK_CUR);
        size = lcz_os_seek(fd, 0, SEEK_END);
        lcz_os_seek(fd, position, SEEK_SET);
    }
    if (size < 0)
        return lcz_fail(error, LCZ_ERROR_NOT_SEEKABLE, "cannot seek: not a regular file");
    *source = (lcz_source){.fd = fd, .size = (uint64_t)size};
    return true;
}

bool lcz_source_from_path(lcz_source *source, const char *path, lcz_error *error) {
    /* A FIFO would wait for a writer, only to be refused. */
    int fd = lcz_os_open(path, LCZ_OS_TO_READ_AT_ONCE);
    if (fd < 0)
        return lcz_fail_errno(error, LCZ_ERROR_READ, errno, LCZ_NO_OFFSET);
    if (lcz_source_from_descriptor(source, fd, error))
        return true;
    lcz_os_close(fd);
    return false;
}

static bool is_memory(const lcz_source *source) {
    return !source->read && source->fd == -1;
}

bool lcz_source_read(const lcz_source *source, uint8_t *data, size_t size, uint64_t offset,
                     lcz_error *error) {
    if (size == 0)
        return true;
    if (is_memory(source)) {
        memcpy(data, source->memory + offset, size);
        return true;
    }
    if (!source->read)
        return lcz_descriptor_pread(source->fd, data, size, offset, error);
    if (source->stock && lcz_stock_get(source->stock, data, size, offset))
        return true;
    int failure = source->read(source->user, data, size, offset);
    return !failure || lcz_fail_errno(error, LCZ_ERROR_READ, failure, offset);
}

void lcz_source_expect(const lcz_source *source, size_t size, uint64_t offset) {
    lcz_buffer bytes = {0};
    if (size > 0 && lcz_source_lacks(source, size, offset) && lcz_buffer_reserve(&bytes, size) &&
        source->read(source->user, bytes.data, size, offset) == 0)
        lcz_stock_put(source->stock, bytes, offset);
    else
        lcz_buffer_free(&bytes);
}

const uint8_t *lcz_source_view(const lcz_source *source, lcz_buffer *scratch, size_t size,
                               uint64_t offset, lcz_error *error) {
    if (is_memory(source))
        return source->memory + offset;
    if (!lcz_buffer_reserve(scratch, size)) {
        lcz_fail_memory(error);
        return NULL;
    }
    return lcz_source_read(source, scratch->data, size, offset, error) ? scratch->data : NULL;
}
