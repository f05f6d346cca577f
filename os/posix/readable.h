/* Waits for descriptors to have something to read. */
#ifndef LCZ_OS_POSIX_READABLE_H
#define LCZ_OS_POSIX_READABLE_H

#include <poll.h>

/* As poll, for requests of POLLIN alone. */
int lcz_os_poll_readable(struct pollfd *requests, nfds_t count, int timeout_ms);

#endif
