/* What a path says without a look at the file system. */
#ifndef LCZ_CLI_PATHS_H
#define LCZ_CLI_PATHS_H

#include <stdbool.h>

bool is_separator(char c);

/* What joins a name to `folder`: a separator, or "" if it needs none. */
const char *separator_after(const char *folder);

/* False for a name that is nothing but the suffix. */
bool has_suffix(const char *path, const char *suffix);
bool has_suffix_in_any_case(const char *path, const char *suffix);

/* The descriptor that /dev/stdin, /dev/stdout, /dev/fd/N and the like stand for, or -1. */
int descriptor_named(const char *path);

#endif
