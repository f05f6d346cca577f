/* -l. */
#ifndef LCZ_CLI_LIST_H
#define LCZ_CLI_LIST_H

#include "cli/settings.h"
#include "cli/source.h"

bool list_file(const settings *chosen, const source *in);

/* Adds up a table of several files. */
void list_finish(const settings *chosen);

#endif
