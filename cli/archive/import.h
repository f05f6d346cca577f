/* --from-archive. */
#ifndef LCZ_CLI_ARCHIVE_IMPORT_H
#define LCZ_CLI_ARCHIVE_IMPORT_H

#include "cli/settings.h"
#include "cli/source.h"

bool import_archive(const settings *chosen, const source *in);

#endif
