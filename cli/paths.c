/* Takes paths apart. */
#include "cli/paths.h"

#include "cli/units.h"

#include <limits.h>
#include <string.h>

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool has_suffix(const char *path, const char *suffix) {
    const char *name = base_name(path);
    size_t length = strlen(name);
    return length > strlen(suffix) && strcmp(name + length - strlen(suffix), suffix) == 0;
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
