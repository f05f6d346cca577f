/* Hands over to another program, on Linux alone. False leaves its cause in errno. */
#ifndef LCZ_OS_PROGRAM_H
#define LCZ_OS_PROGRAM_H

#include <stdbool.h>

/* Returns this program's path without links, to free, or NULL. */
char *lcz_os_own_path(void);

/* Both return only if they fail. The second starts the first match of a shell's pattern, which is
 * taken from the folder of the absolute path `neighbour`. */
bool lcz_os_become(const char *path, char **arguments);
bool lcz_os_become_match(const char *neighbour, const char *pattern, char **arguments);

#endif
