/* Loops around read and write, for the few bytes that do not pass through the library. */
#include "cli/transfer.h"

#include "os/descriptor.h"

#include <errno.h>
#include <stdbool.h>

static bool may_retry(int fd, bool writing) {
    if (errno == EAGAIN)
        errno = writing ? lcz_os_wait_to_write(fd) : lcz_os_wait_to_read(fd, LCZ_WAIT_FOREVER);
    return errno == 0 || errno == EINTR;
}

int write_all(int fd, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ptrdiff_t count = lcz_os_write(fd, (const char *)data + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (!may_retry(fd, true))
            return errno;
    }
    return 0;
}

int read_all(int fd, void *data, size_t size, size_t *got) {
    for (*got = 0; *got < size;) {
        ptrdiff_t count = lcz_os_read(fd, (char *)data + *got, size - *got);
        if (count == 0)
            break;
        if (count > 0)
            *got += (size_t)count;
        else if (!may_retry(fd, false))
            return errno;
    }
    return 0;
}

int read_all_at(int fd, void *data, size_t size, uint64_t offset, size_t *got) {
    for (*got = 0; *got < size;) {
        ptrdiff_t count = lcz_os_read_at(fd, (char *)data + *got, size - *got, offset + *got);
        if (count == 0)
            break;
        if (count > 0)
            *got += (size_t)count;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}
