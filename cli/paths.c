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

bool has_suffix_in_any_case(const char *path, const char *suffix) {
    const char *name = lcz_os_base_name(path);
    if (strlen(name) <= strlen(suffix))
        return false;
    for (name += strlen(name) - strlen(suffix); *name; name++, suffix++)
        if (tolower((unsigned char)*name) != tolower((unsigned char)*suffix))
            return false;
    return true;
}

bool has_suffix(const char *path, const char *suffix) {
    return has_suffix_in_any_case(path, suffix) &&
           strcmp(path + strlen(path) - strlen(suffix), suffix) == 0;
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
