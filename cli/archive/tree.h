/* Visits a path and all below it, each folder's entries in the order of their names. */
#ifndef LCZ_CLI_ARCHIVE_TREE_H
#define LCZ_CLI_ARCHIVE_TREE_H

#include "cli/archive/patterns.h"
#include "os/status.h"

typedef struct {
    const char *path; /* from the operand on */
    int folder;       /* holds `leaf` */
    const char *leaf;
    lcz_os_status status;
} tree_item;

typedef struct {
    int base; /* the folder that operands are taken from */
    bool follows_links;
    exclusions excluded;
    bool (*visit)(void *user, const tree_item *item); /* false ends the walk */
    void *user;
    bool incomplete; /* something could not be read, and was left out */
} tree_walk;

/* Returns false, having said why, if the walk had to end. */
bool walk_tree(tree_walk *walk, const char *operand);

/* Reports errno for a path that is left out, and returns whether the walk can go on. */
bool leave_out(tree_walk *walk, const char *path, const char *action);

#endif
