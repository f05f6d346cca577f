/* Linux's poll serves every kind of descriptor. */
#include "os/posix/readable.h"

int lcz_os_poll_readable(struct pollfd *requests, nfds_t count, int timeout_ms) {
    return poll(requests, count, timeout_ms);
}
