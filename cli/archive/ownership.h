/* Gives extracted files their members' owner, permissions and time, as GNU tar does. Root
 * gets them all. Anyone else owns the files, which keep the permissions that they were created
 * with: the member's, less the umask or by the folder's default access list. */
#ifndef LCZ_CLI_ARCHIVE_OWNERSHIP_H
#define LCZ_CLI_ARCHIVE_OWNERSHIP_H

#include "cli/archive/member.h"
#include "cli/archive/place.h"

typedef struct late_folder late_folder;

typedef struct {
    struct archive *names; /* looks users and groups up, with a cache */
    bool is_root;
    uint32_t umask;
    late_folder *folders;
    size_t folder_count, folder_capacity;
} ownership;

/* Functions that return false have said why. What cannot be set earns only a warning. */
bool ownership_init(ownership *owners);

/* The mode to create it with. */
uint32_t first_mode(const ownership *owners, struct archive_entry *entry);

void own_open_file(const ownership *owners, struct archive_entry *entry, int fd, const char *name);

/* For a symbolic link, a FIFO or a device, which must not be opened. */
void own_node(const ownership *owners, struct archive_entry *entry, const place *where);

/* Filling a folder needs the right to write, and changes its time. So folders wait for the end.
 * `is_new` if it was just created with first_mode. */
bool own_folder_later(ownership *owners, struct archive_entry *entry, const place *where,
                      bool is_new);
void ownership_finish(ownership *owners, int root);

#endif
