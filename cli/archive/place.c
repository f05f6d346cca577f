/* Checks a name, and follows it to its folder. */
#include "cli/archive/place.h"

#include "cli/archive/names.h"
#include "cli/messages.h"
#include "cli/paths.h"
#include "os/paths.h"

#include <errno.h>
#include <stdlib.h>

bool place_open(place *where, trail *way, const char *name) {
    *where = (place){.folder = -1};
    if (has_parent_step(name)) {
        errno = EXDEV;
        return false;
    }
    if (!(where->path = plain_name(name)))
        return false;
    const char *leaf = lcz_os_base_name(where->path);
    where->leaf = *leaf ? leaf : ".";
    where->folder =
        trail_go(way, where->path, leaf > where->path ? (size_t)(leaf - where->path) - 1 : 0);
    return where->folder >= 0;
}

void place_close(place *where) {
    free(where->path);
}

bool place_refuse(const char *name) {
    if (errno == EXDEV || errno == ELOOP)
        return fail(name, "not extracted: its path passes through %s",
                    errno == EXDEV ? "'..'" : "a symbolic link");
    return fail_errno(name, "cannot create");
}
