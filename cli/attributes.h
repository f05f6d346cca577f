/* Carries a file's owner, permissions and times over to the file made from it. */
#ifndef LCZ_CLI_ATTRIBUTES_H
#define LCZ_CLI_ATTRIBUTES_H

#include <sys/stat.h>

/* What cannot be set earns a warning at most, and never leaves `fd` more open than the source.
 * `from_fd` has the access control list. */
void set_attributes(const struct stat *from, int from_fd, int fd, const char *name);

mode_t current_umask(void);

#endif
