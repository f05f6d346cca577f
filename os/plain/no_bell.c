/* For a system that cannot wait for a pipe and for something else. */
#include "os/bell.h"

#include <errno.h>

bool lcz_os_bell_open(lcz_os_bell *bell) {
    (void)bell;
    return false;
}

void lcz_os_bell_ring(const lcz_os_bell *bell) {
    (void)bell;
}

void lcz_os_bell_close(lcz_os_bell *bell) {
    (void)bell;
}

void lcz_os_bell_silence(const lcz_os_bell *bell) {
    (void)bell;
}

int lcz_os_bell_wait(const lcz_os_bell *bell, int fd) {
    (void)bell, (void)fd;
    return ENOSYS;
}
