/* Owners, modes and times. */
#include "os/attributes.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool lcz_os_set_owner(int fd, uint32_t user, uint32_t group) {
    return fchown(fd, user, group) == 0;
}

bool lcz_os_set_mode(int fd, uint32_t mode) {
    return fchmod(fd, (mode_t)mode) == 0;
}

bool lcz_os_set_times(int fd, const struct timespec *accessed, const struct timespec *modified) {
    const struct timespec same = {.tv_nsec = UTIME_OMIT}, now = {.tv_nsec = UTIME_NOW};
    const struct timespec times[] = {accessed ? *accessed : same, modified ? *modified : now};
    return futimens(fd, times) == 0;
}

bool lcz_os_is_root(void) {
    return geteuid() == 0;
}

uint32_t lcz_os_umask(void) {
    mode_t mask = umask(S_IRWXG | S_IRWXO);
    umask(mask);
    return mask;
}
