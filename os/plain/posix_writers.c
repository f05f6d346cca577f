/* POSIX has locks, and tells nothing of other writers. */
#include "os/writers.h"

#include <fcntl.h>
#include <unistd.h>

bool lcz_os_has_no_writer(int fd) {
    (void)fd;
    return false;
}

bool lcz_os_times_can_lag(int fd) {
    (void)fd;
    return false;
}

void lcz_os_take_turn(int fd) {
    (void)fcntl(fd, F_SETLKW, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET});
}
