/* Matching is fnmatch's, by characters of UTF-8. */
#include "cli/archive/patterns.h"

#include "cli/messages.h"
#include "os/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* Put before a pattern, it reaches every component but the first in one call. */
static const char any_folder[] = "*/";

bool pattern_matches(const char *pattern, const char *name, bool or_a_folder_of_it) {
    bool before = lcz_os_use_utf8(true);
    int result = fnmatch(pattern, name, or_a_folder_of_it ? FNM_LEADING_DIR : 0);
    lcz_os_use_utf8(before);
    return result == 0;
}

static size_t size_without_last_slashes(const char *name) {
    size_t size = strlen(name);
    while (size > 1 && name[size - 1] == '/')
        size--;
    return size;
}

char *without_last_slashes(const char *name) {
    return strndup(name, size_without_last_slashes(name));
}

bool exclusions_init(exclusions *excluded, const word_list *patterns) {
    if (!(excluded->patterns = calloc(patterns->count + 1, sizeof *excluded->patterns)))
        return fail(NULL, "out of memory");
    char **next = excluded->patterns;
    for (size_t i = 0; i < patterns->count; i++) {
        const char *given = patterns->words[i];
        int size = (int)size_without_last_slashes(given);
        /* An empty pattern would match every absolute name. */
        if (size > 0 && asprintf(next++, "%s%.*s", any_folder, size, given) < 0) {
            next[-1] = NULL;
            return fail(NULL, "out of memory");
        }
    }
    return true;
}

bool exclusions_test(const exclusions *excluded, const char *name, bool *matches) {
    *matches = false;
    if (!*excluded->patterns)
        return true;
    char *bare = without_last_slashes(name);
    if (!bare)
        return fail(NULL, "out of memory");
    for (char **pattern = excluded->patterns; *pattern && !*matches; pattern++)
        *matches = pattern_matches(*pattern + strlen(any_folder), bare, true) ||
                   pattern_matches(*pattern, bare, true);
    free(bare);
    return true;
}

void exclusions_free(exclusions *excluded) {
    for (char **pattern = excluded->patterns; pattern && *pattern; pattern++)
        free(*pattern);
    free(excluded->patterns);
}
