/* Finds this program, and starts another in its place. */
#include "os/program.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

bool lcz_os_become_match(const char *neighbour, const char *pattern, char **arguments) {
    char whole[3 * PATH_MAX], *end = whole;
    for (const char *at = neighbour; strchr(at, '/'); at++) {
        if (strchr("*?[\\", *at))
            *end++ = '\\';
        *end++ = *at;
    }
    (void)snprintf(end, PATH_MAX, "%s", pattern);
    glob_t found = {0};
    int reason = ENOENT;
    if (glob(whole, 0, NULL, &found) == 0 && !lcz_os_become(found.gl_pathv[0], arguments))
        reason = errno;
    globfree(&found);
    errno = reason;
    return false;
}
