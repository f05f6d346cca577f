/* Sets an open file's owner, permissions and times. False leaves its cause in errno.
 * Of these, Windows has only the times and the owner's right to write, and ignores the rest. */
#ifndef LCZ_OS_ATTRIBUTES_H
#define LCZ_OS_ATTRIBUTES_H

#include "os/status.h"

#define LCZ_OS_SAME_ID UINT32_MAX

bool lcz_os_set_owner(int fd, uint32_t user, uint32_t group);
bool lcz_os_set_mode(int fd, uint32_t mode);

/* NULL leaves `accessed` as it is, and makes `modified` the present. */
bool lcz_os_set_times(int fd, const struct timespec *accessed, const struct timespec *modified);

/* With an access list, a mode's group bits are the list's mask. So the mode means the same on both
 * files only if the list of `from` is copied, or one that `to` inherited is dropped. Returns
 * whether it does. Only on Linux are lists seen. */
bool lcz_os_copy_access_list(int from, int to, bool same_group);

bool lcz_os_is_root(void);
uint32_t lcz_os_umask(void);

#endif
