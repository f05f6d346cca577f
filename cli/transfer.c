/* Loops around read and write, for the few bytes that do not pass through the library. */
#include "cli/transfer.h"

#include <errno.h>
#include <poll.h>
#include <stdbool.h>
#include <unistd.h>

static bool may_retry(int fd, short event) {
    if (errno == EAGAIN)
        return poll(&(struct pollfd){.fd = fd, .events = event}, 1, -1) >= 0 || errno == EINTR;
    return errno == EINTR;
}

int write_all(int fd, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(fd, (const char *)data + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (!may_retry(fd, POLLOUT))
            return errno;
    }
    return 0;
}

int read_all(int fd, void *data, size_t size, size_t *got) {
    for (*got = 0; *got < size;) {
        ssize_t count = read(fd, (char *)data + *got, size - *got);
        if (count == 0)
            break;
        if (count > 0)
            *got += (size_t)count;
        else if (!may_retry(fd, POLLIN))
            return errno;
    }
    return 0;
}

int read_all_at(int fd, void *data, size_t size, uint64_t offset, size_t *got) {
    for (*got = 0; *got < size;) {
        ssize_t count = pread(fd, (char *)data + *got, size - *got, (off_t)(offset + *got));
        if (count == 0)
            break;
        if (count > 0)
            *got += (size_t)count;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}
