/* Finds this program, and starts another in its place. */
#include "os/program.h"

#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

char *lcz_os_own_path(void) {
    char *path = realpath("/proc/self/exe", NULL);
    /* This is for a system without /proc. */
    const char *started_as =
        (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    return path || !started_as ? path : realpath(started_as, NULL);
}

bool lcz_os_become(const char *path, char **arguments) {
    return execv(path, arguments) == 0;
}
