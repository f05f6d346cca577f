/* What os/posix does better where Linux helps. False and -1 leave their cause in errno. */
#ifndef LCZ_OS_POSIX_EXTENSIONS_H
#define LCZ_OS_POSIX_EXTENSIONS_H

#include <stdbool.h>
#include <stdint.h>

/* The flag of open(2) that asks least of a folder. */
extern const int lcz_os_search_flag;

/* A file that has no name until it is linked. */
int lcz_os_create_unnamed(int folder, uint32_t mode);
bool lcz_os_link_unnamed(int fd, int folder, const char *name);

/* Fails with EEXIST if `name` is taken, and with EINVAL or ENOSYS where there is no such call. */
bool lcz_os_rename_if_free(int folder, const char *old_name, const char *name);

#endif
