/* Leases, seals and locks. */
#include "os/writers.h"

#include <fcntl.h>
#include <sys/file.h>

/* Linux grants the owner a read lease unless the file is open for writing, as a mapping keeps it.
 * The lease goes back at once, since it would hold up a writer. */
bool lcz_os_has_no_writer(int fd) {
    return fcntl(fd, F_SETLEASE, F_RDLCK) == 0 && fcntl(fd, F_SETLEASE, F_UNLCK) == 0;
}

/* A mapped page of a file in memory is never clean again. Only such files have seals to ask for. */
bool lcz_os_times_can_lag(int fd) {
    return fcntl(fd, F_GET_SEALS) >= 0;
}

void lcz_os_take_turn(int fd) {
    (void)flock(fd, LOCK_EX);
}
