/* Declines each of Linux's calls on files, so that its caller takes the way of POSIX. */
#include "os/posix/extensions.h"

#include "os/holes.h"

#include <errno.h>
#include <fcntl.h>

#ifdef O_SEARCH
const int lcz_os_search_flag = O_SEARCH;
#else
const int lcz_os_search_flag = O_RDONLY;
#endif

static bool decline(void) {
    errno = ENOSYS;
    return false;
}

int lcz_os_create_unnamed(int folder, uint32_t mode) {
    (void)folder, (void)mode;
    decline();
    return -1;
}

bool lcz_os_link_unnamed(int fd, int folder, const char *name) {
    (void)fd, (void)folder, (void)name;
    return decline();
}

bool lcz_os_rename_if_free(int folder, const char *old_name, const char *name) {
    (void)folder, (void)old_name, (void)name;
    return decline();
}

lcz_os_extent lcz_os_next_extent(int fd, int64_t offset, int64_t size) {
    (void)fd;
    return (lcz_os_extent){offset, size};
}
