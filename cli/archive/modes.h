/* The archive modes. Loading libarchive would triple the time that lcz takes for a small file, so
 * they live in a second program, lcz-archive, which shares all other code with lcz. There modes.c
 * defines this function; in lcz, launch.c does. */
#ifndef LCZ_CLI_ARCHIVE_MODES_H
#define LCZ_CLI_ARCHIVE_MODES_H

#include "cli/settings.h"

/* `arguments` is the command line as it was given. */
bool run_archive_mode(const settings *chosen, char **arguments);

#endif
