/* Hands the command line over to lcz-archive. It is found from this program's own place, so that
 * an installed tree can be moved, and never through PATH. */
#include "cli/archive/modes.h"

#include "cli/messages.h"
#include "cli/paths.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

static bool find_self(char *self) {
    /* The second is for a system without /proc. */
    const char *started_as =
        (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    return realpath("/proc/self/exe", self) || (started_as && realpath(started_as, self));
}

bool run_archive_mode(const settings *chosen, char **arguments) {
    (void)chosen;
    static const char *const places[] = {"lcz-archive", LCZ_BIN_TO_HELPERS "/lcz-archive"};
    char self[PATH_MAX], path[2 * PATH_MAX];
    if (!find_self(self))
        return fail_errno("lcz-archive", "cannot find it");
    errno = ENOENT;
    for (size_t i = 0; i < sizeof places / sizeof *places && errno == ENOENT; i++) {
        snprintf(path, sizeof path, "%.*s%s", (int)(base_name(self) - self), self, places[i]);
        execv(path, arguments);
    }
    return fail_errno(path, "cannot start this program, which handles archives");
}
