/* --tar. */
#ifndef LCZ_CLI_ARCHIVE_CREATE_H
#define LCZ_CLI_ARCHIVE_CREATE_H

#include "cli/settings.h"

bool create_archive(const settings *chosen);

#endif
