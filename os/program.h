/* Hands over to another program, on Linux alone. False leaves its cause in errno. */
#ifndef LCZ_OS_PROGRAM_H
#define LCZ_OS_PROGRAM_H

#include <stdbool.h>

/* Returns this program's path without links, to free, or NULL. */
char *lcz_os_own_path(void);

/* Returns only if it fails. */
bool lcz_os_become(const char *path, char **arguments);

#endif
