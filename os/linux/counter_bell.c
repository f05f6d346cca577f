/* A bell that is a counter, and takes nothing of the user's quota of pipes. */
#include "os/bell.h"

#include <sys/eventfd.h>

bool lcz_os_bell_open(lcz_os_bell *bell) {
    bell->heard = bell->rung = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return bell->open = bell->heard >= 0;
}
