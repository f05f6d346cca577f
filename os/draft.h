/* A new file that takes its name only when it is complete. One draft is open at a time.
 * Functions that return false leave the cause in errno. */
#ifndef LCZ_OS_DRAFT_H
#define LCZ_OS_DRAFT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int fd;
    int folder;
    const char *final_name; /* within the folder, or the whole path where that is not kept open */
    char hidden_name[40];   /* empty while the file has no name */
    bool is_marked;         /* Windows deletes it at its close */
} draft;

/* `path` must outlive the draft. */
bool draft_create(draft *file, const char *path, uint32_t mode);

/* Whether something has its name. The draft must then be synced, or a power cut can lose both. */
bool draft_would_replace(const draft *file);

/* Closes the file, still under a hidden name. */
bool draft_close(draft *file);

/* Gives a closed draft its name. Without `replace`, fails with EEXIST if the name is taken. */
bool draft_publish(draft *file, bool replace);

/* Makes the published name last through a power cut. */
bool draft_sync_folder(const draft *file);

/* The same for any other new name. */
bool sync_folder_of(const char *path);

/* Ends a draft in any state. Unless it was published, nothing of it remains. */
void draft_release(draft *file);

/* ---- In the open folders of os/folders.h, and so not on Windows ---- */

/* Takes over the descriptor `folder`, which is -1 if it could not be opened. */
bool draft_create_in(draft *file, int folder, const char *name, uint32_t mode);

/* Creates something other than a regular file, and fails with EEXIST if the name is taken. */
typedef bool (*node_maker)(const void *user, int folder, const char *name);

/* Puts that in the place of `name`, which stays as it is if anything fails. */
bool replace_with_node(int folder, const char *name, node_maker make, const void *user);

#endif
