/* Paths, and what is done by path. False and NULL leave their cause in errno. */
#ifndef LCZ_OS_PATHS_H
#define LCZ_OS_PATHS_H

#include <stdbool.h>
#include <stddef.h>

/* The characters that part a path's components. The last is the usual one. */
extern const char lcz_os_separators[];

/* The size of a start that names no folder, as C: or \\server\share does on Windows. */
size_t lcz_os_volume_size(const char *path);

const char *lcz_os_base_name(const char *path);

bool lcz_os_make_folder(const char *path);
bool lcz_os_remove_file(const char *path);

/* Gets the names in a folder, in any order and without "." and "..". False ends the listing. */
typedef bool (*lcz_os_name_taker)(void *user, const char *name);
bool lcz_os_list_folder(const char *path, lcz_os_name_taker take, void *user);

#endif
