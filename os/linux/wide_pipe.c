/* Linux charges a pipe's buffer to the user, and once the quota is spent (64 MiB by default) each
 * new pipe of any of the user's programs is a tiny one. So a pipe is widened only if much stays
 * free. No call tells what is left, so a reserve is claimed for a moment and given back. */
#include "os/pipes.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    PIPE_BYTES = 1 << 20, /* the most that Linux grants by default without privilege */
    RESERVE_PIPES = 24,
};

static bool widen(int fd) {
    return fcntl(fd, F_GETPIPE_SZ) >= PIPE_BYTES || fcntl(fd, F_SETPIPE_SZ, PIPE_BYTES) >= 0;
}

bool lcz_pipe_widen(int fd) {
    int reserve[RESERVE_PIPES], count = 0;
    bool has_room = true;
    for (int ends[2]; has_room && count < RESERVE_PIPES && pipe2(ends, O_CLOEXEC) == 0;) {
        close(ends[1]);
        has_room = widen(reserve[count++] = ends[0]);
    }
    has_room = has_room && count == RESERVE_PIPES && widen(fd);
    while (count > 0)
        close(reserve[--count]);
    return has_room;
}
