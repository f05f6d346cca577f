/* Linux locks a pipe while it copies into or out of it, so a plain write and the other end's read
 * take turns. Here the copy goes into a private pipe, and the shared one is locked only to hand the
 * pages over.
 *
 * Input must not come this way: a writer that lends its pages with vmsplice(2) may reuse them as
 * soon as they have left its pipe. */
#include "os/pipes.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    /* A fraction of the shared pipe, so that its reader has work while the next piece is copied. */
    PIECE_BYTES = 256 << 10,
    /* Less is not worth a second system call. */
    LEAST_BYTES = 64 << 10,
};

void lcz_relay_close(lcz_relay *relay) {
    if (relay->open) {
        close(relay->ends[0]);
        close(relay->ends[1]);
    }
    *relay = (lcz_relay){0};
}

static void open_relay(lcz_relay *relay) {
    relay->open = pipe2(relay->ends, O_CLOEXEC) == 0;
    /* In a standard descriptor's place it could meet the program's own reads and messages. */
    if (!relay->open || relay->ends[0] <= STDERR_FILENO ||
        fcntl(relay->ends[1], F_SETPIPE_SZ, PIECE_BYTES) < PIECE_BYTES)
        lcz_relay_close(relay);
}

static ssize_t pass_on(lcz_relay *relay, int fd, const void *data, size_t size) {
    if (!relay->held) {
        /* The pipe is empty and has room for a piece, so this does not block. */
        ssize_t taken = write(relay->ends[1], data, size < PIECE_BYTES ? size : PIECE_BYTES);
        if (taken <= 0)
            return taken;
        relay->held = (size_t)taken;
    }
    ssize_t moved = splice(relay->ends[0], NULL, fd, NULL, relay->held, 0);
    if (moved > 0)
        relay->held -= (size_t)moved;
    return moved;
}

ptrdiff_t lcz_relay_write(lcz_relay *relay, int fd, const void *data, size_t size) {
    bool worthwhile = relay->held || size >= LEAST_BYTES;
    if (worthwhile && relay->wanted && !relay->open)
        open_relay(relay);
    if (worthwhile && relay->open) {
        ssize_t moved = pass_on(relay, fd, data, size);
        if (moved >= 0 || errno == EAGAIN || errno == EINTR || errno == EPIPE)
            return moved;
        /* A sandbox may forbid splicing. Any other fault will show again. */
        lcz_relay_close(relay);
    }
    return write(fd, data, size);
}
