/* A nameless temporary file, for input that must be seen whole before it can be converted. */
#ifndef LCZ_CLI_ARCHIVE_SPOOL_H
#define LCZ_CLI_ARCHIVE_SPOOL_H

#include "cli/archive/member.h"

/* Functions that return false have said why. */
bool spool_open(int *fd);
data_sink spool_sink(int *fd);

/* Goes back to the start, and gives the size so far. */
bool spool_rewind(int fd, int64_t *size);

/* Copies the rest of any descriptor, which messages call `name`. */
bool copy_descriptor(int fd, const char *name, const data_sink *sink);

#endif
