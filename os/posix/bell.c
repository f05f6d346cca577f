/* A bell is rung by writing to it, 8 bytes at a time as Linux's counter needs. Neither end blocks.
 */
#include "os/bell.h"

#include "os/posix/readable.h"

#include <errno.h>
#include <stdint.h>
#include <unistd.h>

/* A bell that is full has been rung already. */
void lcz_os_bell_ring(const lcz_os_bell *bell) {
    const uint64_t once = 1;
    while (bell->open && write(bell->rung, &once, sizeof once) < 0 && errno == EINTR)
        continue;
}

void lcz_os_bell_silence(const lcz_os_bell *bell) {
    uint64_t rings[64];
    while (read(bell->heard, rings, sizeof rings) == sizeof rings)
        continue;
}

void lcz_os_bell_close(lcz_os_bell *bell) {
    if (bell->open)
        close(bell->heard);
    if (bell->open && bell->rung != bell->heard)
        close(bell->rung);
    bell->open = false;
}

int lcz_os_bell_wait(const lcz_os_bell *bell, int fd) {
    struct pollfd waits[] = {{bell->heard, POLLIN, 0}, {fd, POLLIN, 0}};
    if (lcz_os_poll_readable(waits, 2, -1) < 0)
        return errno;
    if (waits[0].revents)
        lcz_os_bell_silence(bell);
    return waits[1].revents ? 0 : EAGAIN;
}
