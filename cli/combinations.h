/* Which flags go together, and what one implies for another. */
#ifndef LCZ_CLI_COMBINATIONS_H
#define LCZ_CLI_COMBINATIONS_H

#include "cli/settings.h"

/* Says what is wrong on false. */
bool reconcile(settings *chosen);

#endif
