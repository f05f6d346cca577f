/* cpio may put a file's data with the last of its names, and tar needs it with the first.
 * So the earlier names wait here. Functions that return false have said why. */
#ifndef LCZ_CLI_ARCHIVE_WAITING_LINKS_H
#define LCZ_CLI_ARCHIVE_WAITING_LINKS_H

#include "cli/archive/packer.h"

typedef struct link_group link_group;

/* Zeroed, it is empty. */
typedef struct {
    void *tree; /* of groups, by their first name */
} waiting_links;

/* Keeps a copy of `entry`, and sets *held, if the data of its file may be yet to come. */
bool links_hold(waiting_links *waiting, struct archive_entry *entry, bool *held);

/* Takes out the names that wait for the data of this hard link, or returns NULL. */
link_group *links_take(waiting_links *waiting, struct archive_entry *entry);

/* Both free what they add. With a NULL `pack` they only free. */
bool links_add_group(link_group *group, packer *pack, const char *data_name);
bool links_add_rest(waiting_links *waiting, packer *pack);

#endif
