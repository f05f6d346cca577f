/* Members' names as paths, without a look at the file system. */
#ifndef LCZ_CLI_ARCHIVE_NAMES_H
#define LCZ_CLI_ARCHIVE_NAMES_H

#include <stdbool.h>
#include <stdint.h>

/* Drops what would lead out of a folder: all up to the last ".." component, and leading slashes. */
const char *inner_part(const char *name);

bool has_parent_step(const char *name);

/* A copy to free, with no empty or "." component: "/a/./b/" gives "a/b", and "." gives "".
 * NULL if memory runs out. */
char *plain_name(const char *name);

/* What follows the first `count` components, of which "." is one too. It may be "". */
const char *stripped_name(const char *name, uint64_t count);

#endif
