/* Makes files of members, below one folder. */
#ifndef LCZ_CLI_ARCHIVE_UNPACKER_H
#define LCZ_CLI_ARCHIVE_UNPACKER_H

#include "cli/archive/walk.h"

bool unpack_archive(const settings *chosen, const source *in, bool sparse);

#endif
