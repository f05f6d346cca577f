/* What libarchive leaves unchecked in each format. Functions that return false have said why. */
#ifndef LCZ_CLI_ARCHIVE_FOREIGN_CHECKS_H
#define LCZ_CLI_ARCHIVE_FOREIGN_CHECKS_H

#include "cli/archive/foreign.h"

/* `result` is that of archive_read_next_header, and not ARCHIVE_EOF. */
bool check_header(foreign_archive *foreign, struct archive_entry *entry, int result);

/* Follows ARCHIVE_EOF. Frees the reader, and sets `has_end`. */
bool close_and_check(foreign_archive *foreign);

#endif
