/* Where a member goes. Every path that extraction touches is resolved here, one component at a
 * time and through no symbolic link, which is what keeps it inside its folder. */
#ifndef LCZ_CLI_ARCHIVE_PLACE_H
#define LCZ_CLI_ARCHIVE_PLACE_H

#include <stdbool.h>

typedef struct {
    char *path;       /* from the root; "" for the root itself */
    const char *leaf; /* its last component */
    int folder;       /* holds the leaf */
} place;

/* Finds the place of `name` below the open folder `root`. With `create`, missing folders on the
 * way are made. On false, errno is EXDEV for a ".." and ELOOP for a symbolic link on the way.
 * place_close must follow in either case. */
bool place_open(place *where, int root, const char *name, bool create);
void place_close(place *where);

/* Reports the failure of place_open, and returns false. */
bool place_refuse(const char *name);

#endif
