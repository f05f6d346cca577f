/* --members. */
#ifndef LCZ_CLI_ARCHIVE_LISTING_H
#define LCZ_CLI_ARCHIVE_LISTING_H

#include "cli/settings.h"
#include "cli/source.h"

bool list_members(const settings *chosen, const source *in);

#endif
