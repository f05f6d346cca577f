/* Names within open folders, for the archive modes, and so not on Windows. No renaming by others
 * can lead these out of the folder. A failure, which is -1 or false, leaves its cause in errno. */
#ifndef LCZ_OS_FOLDERS_H
#define LCZ_OS_FOLDERS_H

#include "os/paths.h"
#include "os/status.h"

/* Stands for an open folder, and is negative but not -1. */
extern const int lcz_os_working_folder;

/* Opens a folder for the calls here, which takes no right to read it where the system allows. */
int lcz_os_enter(int folder, const char *name, bool follows_link);

/* Opens a folder so that it can also be listed, synced or given attributes. */
int lcz_os_open_listable_in(int folder, const char *name, bool follows_link);
bool lcz_os_list_and_close(int fd, lcz_os_name_taker take, void *user);

/* Opens a file to read. A FIFO that has just taken the name does not make it wait. */
int lcz_os_open_in(int folder, const char *name, bool follows_link);

bool lcz_os_status_in(int folder, const char *name, bool follows_link, lcz_os_status *status);

/* Returns a symbolic link's text, to free, or NULL. */
char *lcz_os_read_link_in(int folder, const char *name);

bool lcz_os_make_folder_in(int folder, const char *name, uint32_t mode);
bool lcz_os_make_symbolic_link_in(int folder, const char *name, const char *text);
bool lcz_os_make_hard_link_in(int folder, const char *name, int old_folder, const char *old_name);

/* Makes a FIFO, a socket or a device. */
bool lcz_os_make_node_in(int folder, const char *name, lcz_os_kind kind, uint32_t mode,
                         uint64_t device);

bool lcz_os_remove_in(int folder, const char *name);

/* These follow no link. */
bool lcz_os_set_modified_in(int folder, const char *name, struct timespec time);
bool lcz_os_set_owner_in(int folder, const char *name, uint32_t user, uint32_t group);
bool lcz_os_set_mode_in(int folder, const char *name, uint32_t mode);

/* Returns the absolute path without links, to free, or NULL. */
char *lcz_os_real_path(const char *path);

/* The folder for temporary files, and a new one there that has no name. */
const char *lcz_os_temporary_folder(void);
int lcz_os_open_temporary(void);

#endif
