/* An open folder below a root, and the way to it. Paths are resolved one component at a time, so
 * they have any length; and from the last folder on, so depth costs little. It holds one
 * descriptor. */
#ifndef LCZ_CLI_ARCHIVE_TRAIL_H
#define LCZ_CLI_ARCHIVE_TRAIL_H

#include "cli/key_set.h"

typedef struct trail_step trail_step;

/* Set the first three, and zero the rest. */
typedef struct {
    int root;           /* borrowed */
    bool follows_links; /* otherwise a symbolic link on the way gives ELOOP */
    key_set *made;      /* if set, missing folders are made, and added to it */

    int folder; /* if depth is above 0 */
    size_t depth, step_capacity, path_capacity;
    trail_step *steps;
    char *path;
} trail;

/* Goes to the folder that the first `size` bytes of `path` name, which have no empty, "." or ".."
 * component. Returns a descriptor that lasts until the next call, or -1 with errno set. */
int trail_go(trail *way, const char *path, size_t size);

void trail_end(trail *way);

#endif
