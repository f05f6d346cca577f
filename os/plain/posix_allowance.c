/* The processors that are on line, and the resource limits. POSIX does not tell how much of those
 * is in use. */
#include "os/allowance.h"

#include <stdbool.h>
#include <sys/resource.h>
#include <unistd.h>

lcz_os_allowance lcz_os_allowance_now(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return (lcz_os_allowance){count > 1 ? (uint64_t)count : 1, UINT64_MAX};
}

static uint64_t limit_of(int resource) {
    struct rlimit limit;
    bool is_limited = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return is_limited ? (uint64_t)limit.rlim_cur : UINT64_MAX;
}

lcz_os_room lcz_os_room_now(void) {
    lcz_os_room room = {UINT64_MAX, limit_of(RLIMIT_DATA)};
#ifdef RLIMIT_AS /* which OpenBSD lacks */
    room.addresses = limit_of(RLIMIT_AS);
#endif
    return room;
}
