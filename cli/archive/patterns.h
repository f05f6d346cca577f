/* Shell patterns as GNU tar applies them: "*" also matches a slash, and a pattern that matches a
 * folder matches all below it. Slashes at the end of a pattern or a name do not count. */
#ifndef LCZ_CLI_ARCHIVE_PATTERNS_H
#define LCZ_CLI_ARCHIVE_PATTERNS_H

#include "cli/settings.h"

/* Neither may end with a slash. */
bool pattern_matches(const char *pattern, const char *name, bool or_a_folder_of_it);

/* A copy to free, or NULL if memory runs out. */
char *without_last_slashes(const char *name);

/* --exclude, whose patterns may match from the start of any component. */
typedef struct {
    char **patterns; /* ending with NULL */
} exclusions;

/* Both say so if memory runs out, and return false. exclusions_free must follow in either case. */
bool exclusions_init(exclusions *excluded, const word_list *patterns);
bool exclusions_test(const exclusions *excluded, const char *name, bool *matches);
void exclusions_free(exclusions *excluded);

#endif
