/* Takes members' names apart, component by component. */
#include "cli/archive/names.h"

#include <stdlib.h>
#include <string.h>

static const char *after_slashes(const char *name) {
    return name + strspn(name, "/");
}

const char *inner_part(const char *name) {
    const char *part = after_slashes(name);
    for (const char *at = part; *at;) {
        size_t size = strcspn(at, "/");
        bool is_step = size == 2 && at[0] == '.' && at[1] == '.';
        at = after_slashes(at + size);
        if (is_step)
            part = at;
    }
    return part;
}

bool has_parent_step(const char *name) {
    return inner_part(name) != after_slashes(name);
}

char *plain_name(const char *name) {
    char *plain = malloc(strlen(name) + 1);
    if (!plain)
        return NULL;
    char *end = plain;
    for (size_t size = 0; *(name = after_slashes(name + size));) {
        size = strcspn(name, "/");
        if (size == 1 && *name == '.')
            continue;
        if (end > plain)
            *end++ = '/';
        memcpy(end, name, size);
        end += size;
    }
    *end = '\0';
    return plain;
}

const char *stripped_name(const char *name, uint64_t count) {
    for (name = after_slashes(name); *name && count > 0; count--)
        name = after_slashes(name + strcspn(name, "/"));
    return name;
}
