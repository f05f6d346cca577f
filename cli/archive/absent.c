/* Stands for the archive modes in a build that has none. */
#include "cli/archive/modes.h"

#include "cli/messages.h"

bool run_archive_mode(const settings *chosen, char **arguments) {
    (void)chosen;
    (void)arguments;
    return fail(NULL, "this build has no archive modes; tar can work through a pipe, as in "
                      "'lczcat x.tar.lcz | tar -xf -'");
}
