/* A bell that is a pipe. */
#include "os/bell.h"

#include <fcntl.h>
#include <unistd.h>

static bool prepare(int fd) {
    /* In a standard descriptor's place it could meet the program's own reads and messages. */
    return fd > STDERR_FILENO && fcntl(fd, F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(fd, F_SETFL, O_NONBLOCK) == 0;
}

bool lcz_os_bell_open(lcz_os_bell *bell) {
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    *bell = (lcz_os_bell){true, ends[0], ends[1]};
    if (!prepare(ends[0]) || !prepare(ends[1]))
        lcz_os_bell_close(bell);
    return bell->open;
}
