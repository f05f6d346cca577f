/* File descriptors, with their short counts, interruptions and non-blocking modes. */
#include "stream/descriptor.h"

#include <errno.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

lcz_descriptor_info lcz_descriptor_prepare(int fd) {
    lcz_descriptor_info info = {0};
    struct stat status;
    if (fstat(fd, &status) != 0)
        return info;
    info.pipe = S_ISFIFO(status.st_mode);
    off_t position = S_ISREG(status.st_mode) ? lseek(fd, 0, SEEK_CUR) : -1;
    if (position >= 0)
        info = (lcz_descriptor_info){false, true, (uint64_t)position, (uint64_t)status.st_size};
    return info;
}

int lcz_descriptor_wait(int fd, short event, int timeout_ms) {
    struct pollfd request = {.fd = fd, .events = event};
    int ready = poll(&request, 1, timeout_ms);
    if (ready < 0)
        return errno;
    return ready ? 0 : ETIMEDOUT;
}

bool lcz_descriptor_pread(int fd, uint8_t *data, size_t size, uint64_t offset, lcz_error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(fd, data + done, size - done, (off_t)(offset + done));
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
        ssize_t put = pwrite(fd, data + done, size - done, (off_t)(offset + done));
        if (put > 0)
            done += (size_t)put;
        else if (put == 0 || errno != EINTR)
            return lcz_fail_errno(error, LCZ_ERROR_WRITE, put ? errno : ENOSPC, offset + done);
    }
    return true;
}
