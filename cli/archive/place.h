/* Where a member goes. Every path that extraction touches is resolved here, through no ".." and no
 * symbolic link, which is what keeps it inside its folder. */
#ifndef LCZ_CLI_ARCHIVE_PLACE_H
#define LCZ_CLI_ARCHIVE_PLACE_H

#include "cli/archive/trail.h"

typedef struct {
    char *path;       /* from the root; "" for the root itself */
    const char *leaf; /* its last component, or "." */
    int folder;       /* holds the leaf; borrowed from the trail, until that moves */
} place;

/* Finds the place of `name` below the trail's root. On false, errno is EXDEV for a ".." and ELOOP
 * for a symbolic link on the way. place_close must follow in either case. */
bool place_open(place *where, trail *way, const char *name);
void place_close(place *where);

/* Reports the failure of place_open, and returns false. */
bool place_refuse(const char *name);

#endif
