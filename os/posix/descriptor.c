/* File descriptors. */
#include "os/descriptor.h"

#include "os/posix/readable.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

int lcz_os_open(const char *path, lcz_os_purpose purpose) {
    static const int flags[] = {[LCZ_OS_TO_READ] = O_RDONLY,
                                [LCZ_OS_TO_READ_AT_ONCE] = O_RDONLY | O_NONBLOCK,
                                [LCZ_OS_TO_WRITE] = O_WRONLY,
                                [LCZ_OS_TO_UPDATE] = O_RDWR};
    int fd = -1;
    do
        fd = open(path, flags[purpose] | O_NOCTTY | O_CLOEXEC);
    while (fd < 0 && errno == EINTR);
    return fd;
}

int lcz_os_duplicate(int fd) {
    return fcntl(fd, F_DUPFD_CLOEXEC, 0);
}

bool lcz_os_close(int fd) {
    return close(fd) == 0;
}

/* macOS refuses a transfer of over INT_MAX bytes. */
static size_t capped(size_t size) {
    enum { MOST_BYTES = 1 << 30 };
    return size < MOST_BYTES ? size : MOST_BYTES;
}

ptrdiff_t lcz_os_read(int fd, void *data, size_t size) {
    return read(fd, data, capped(size));
}

ptrdiff_t lcz_os_write(int fd, const void *data, size_t size) {
    return write(fd, data, capped(size));
}

ptrdiff_t lcz_os_read_at(int fd, void *data, size_t size, uint64_t offset) {
    return pread(fd, data, capped(size), (off_t)offset);
}

ptrdiff_t lcz_os_write_at(int fd, const void *data, size_t size, uint64_t offset) {
    return pwrite(fd, data, capped(size), (off_t)offset);
}

/* Under O_APPEND, Linux and FreeBSD append whatever offset pwrite is given. */
bool lcz_os_takes_offsets(int fd) {
    return !(fcntl(fd, F_GETFL) & O_APPEND);
}

int64_t lcz_os_seek(int fd, int64_t offset, int origin) {
    return lseek(fd, offset, origin);
}

bool lcz_os_resize(int fd, uint64_t size) {
    return ftruncate(fd, (off_t)size) == 0;
}

bool lcz_os_sync(int fd) {
#ifdef F_FULLFSYNC /* on macOS, fsync leaves the bytes in the drive's cache */
    if (fcntl(fd, F_FULLFSYNC) == 0)
        return true;
#endif
    return fsync(fd) == 0;
}

static int outcome_of_wait(int ready) {
    if (ready < 0)
        return errno;
    return ready ? 0 : ETIMEDOUT;
}

int lcz_os_wait_to_read(int fd, int timeout_ms) {
    return outcome_of_wait(lcz_os_poll_readable(&(struct pollfd){fd, POLLIN, 0}, 1, timeout_ms));
}

int lcz_os_wait_to_write(int fd) {
    return outcome_of_wait(poll(&(struct pollfd){fd, POLLOUT, 0}, 1, LCZ_WAIT_FOREVER));
}
