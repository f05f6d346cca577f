/* File descriptors, with their short counts and interruptions. */
#include "stream/descriptor.h"

#include <errno.h>

#include "os/status.h"

lcz_descriptor_info lcz_descriptor_prepare(int fd) {
    lcz_descriptor_info info = {0};
    lcz_os_status status;
    if (!lcz_os_status_of(fd, &status))
        return info;
    info.pipe = status.kind == LCZ_OS_PIPE;
    int64_t position = status.kind == LCZ_OS_REGULAR ? lcz_os_seek(fd, 0, SEEK_CUR) : -1;
    if (position >= 0)
        info = (lcz_descriptor_info){false, true, (uint64_t)position, status.size};
    return info;
}

bool lcz_descriptor_pread(int fd, uint8_t *data, size_t size, uint64_t offset, lcz_error *error) {
    for (size_t done = 0; done < size;) {
        ptrdiff_t got = lcz_os_read_at(fd, data + done, size - done, offset + done);
        if (got > 0)
            done += (size_t)got;
        else if (got == 0)
            return lcz_fail(error, LCZ_ERROR_READ,
                            "read error at offset %" PRIu64 ": the file shrank while it was read",
                            offset + done);
        else if (errno != EINTR)
            return lcz_fail_errno(error, LCZ_ERROR_READ, errno, offset + done);
    }
    return true;
}

bool lcz_descriptor_pwrite(int fd, const uint8_t *data, size_t size, uint64_t offset,
                           lcz_error *error) {
    for (size_t done = 0; done < size;) {
        ptrdiff_t put = lcz_os_write_at(fd, data + done, size - done, offset + done);
        if (put > 0)
            done += (size_t)put;
        else if (put == 0 || errno != EINTR)
            return lcz_fail_errno(error, LCZ_ERROR_WRITE, put ? errno : ENOSPC, offset + done);
    }
    return true;
}
