/* Hands the command line over to lcz-archive. It is found from this program's own place, so that
 * an installed tree can be moved, and never through PATH. */
#include "cli/archive/modes.h"

#include "cli/messages.h"
#include "os/paths.h"
#include "os/program.h"

#include <errno.h>
#include <stdlib.h>

bool run_archive_mode(const settings *chosen, char **arguments) {
    (void)chosen;
    static const char *const places[] = {"lcz-archive", LCZ_BIN_TO_HELPERS "/lcz-archive"};
    char *self = lcz_os_own_path(), path[2 * FILENAME_MAX];
    if (!self)
        return fail_errno("lcz-archive", "cannot find it");
    errno = ENOENT;
    for (size_t i = 0; i < sizeof places / sizeof *places && errno == ENOENT; i++) {
        snprintf(path, sizeof path, "%.*s%s", (int)(lcz_os_base_name(self) - self), self,
                 places[i]);
        lcz_os_become(path, arguments);
    }
    say_errno(path, "cannot start this program, which handles archives");
    free(self);
    return false;
}
