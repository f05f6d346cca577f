/* On macOS only select notices that the last writer has closed a named pipe. poll would wait for
 * good, and so gets just the descriptors that are too high for select. */
#include "os/posix/readable.h"

#include <stddef.h>
#include <sys/select.h>

/* Some systems' macros take a signed number and some an unsigned one. This converts to both. */
static unsigned short index_of(int fd) {
    return (unsigned short)fd;
}

int lcz_os_poll_readable(struct pollfd *requests, nfds_t count, int timeout_ms) {
    fd_set set;
    FD_ZERO(&set);
    int highest = -1;
    for (nfds_t i = 0; i < count; i++) {
        int fd = requests[i].fd;
        if (fd >= (int)FD_SETSIZE)
            return poll(requests, count, timeout_ms);
        if (fd >= 0)
            FD_SET(index_of(fd), &set);
        highest = fd > highest ? fd : highest;
    }
    struct timeval limit = {timeout_ms / 1000, (suseconds_t)(timeout_ms % 1000) * 1000};
    int ready = select(highest + 1, &set, NULL, NULL, timeout_ms < 0 ? NULL : &limit);
    for (nfds_t i = 0; ready >= 0 && i < count; i++)
        requests[i].revents =
            requests[i].fd >= 0 && FD_ISSET(index_of(requests[i].fd), &set) ? POLLIN : 0;
    return ready;
}
