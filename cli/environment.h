/* The variables that stand in for flags. */
#ifndef LCZ_CLI_ENVIRONMENT_H
#define LCZ_CLI_ENVIRONMENT_H

#include "cli/settings.h"

/* Fills in what the command line left open. On false, it has named the variable or flag. */
bool apply_environment(settings *chosen);

#endif
