/* --range. */
#ifndef LCZ_CLI_RANGE_H
#define LCZ_CLI_RANGE_H

#include "cli/settings.h"
#include "cli/target.h"

/* Writes the chosen range to `out`, or only checks it where out->fd is -1. */
bool copy_range(const settings *chosen, const source *in, const target *out);

#endif
