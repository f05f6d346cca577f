/* Takes paths apart. */
#include "cli/paths.h"

#include "cli/units.h"
#include "os/paths.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

bool is_separator(char c) {
    return c && strchr(lcz_os_separators, c);
}

const char *separator_after(const char *folder) {
    const char *usual = lcz_os_separators + strlen(lcz_os_separators) - 1;
    return *lcz_os_base_name(folder) ? usual : "";
}

/* Where the suffix would stand, or NULL if that leaves no name before it. */
static const char *suffix_place(const char *path, const char *suffix) {
    const char *name = lcz_os_base_name(path);
    size_t length = strlen(name);
    return length > strlen(suffix) ? name + length - strlen(suffix) : NULL;
}

bool has_suffix(const char *path, const char *suffix) {
    const char *own = suffix_place(path, suffix);
    return own && strcmp(own, suffix) == 0;
}

bool has_suffix_in_any_case(const char *path, const char *suffix) {
    const char *own = suffix_place(path, suffix);
    for (size_t i = 0; own && own[i]; i++)
        if (tolower((unsigned char)own[i]) != tolower((unsigned char)suffix[i]))
            return false;
    return own != NULL;
}

int descriptor_named(const char *path) {
    static const char *const standard[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    for (int fd = 0; fd < 3; fd++)
        if (strcmp(path, standard[fd]) == 0)
            return fd;

    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        size_t length = strlen(folders[i]);
        uint64_t fd;
        if (strncmp(path, folders[i], length) == 0 && parse_count(path + length, &fd) &&
            fd <= INT_MAX)
            return (int)fd;
    }
    return -1;
}
