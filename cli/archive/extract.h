/* --extract. */
#ifndef LCZ_CLI_ARCHIVE_EXTRACT_H
#define LCZ_CLI_ARCHIVE_EXTRACT_H

#include "cli/settings.h"
#include "cli/source.h"

bool extract_members(const settings *chosen, const source *in);

#endif
