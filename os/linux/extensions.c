/* O_PATH, O_TMPFILE, RENAME_NOREPLACE and SEEK_DATA. */
#include "os/posix/extensions.h"

#include "os/holes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

const int lcz_os_search_flag = O_PATH;

int lcz_os_create_unnamed(int folder, uint32_t mode) {
    /* It can be linked later only through /proc. */
    if (access("/proc/self/fd", X_OK) != 0)
        return -1;
    return openat(folder, ".", O_RDWR | O_TMPFILE | O_CLOEXEC, mode);
}

bool lcz_os_link_unnamed(int fd, int folder, const char *name) {
    char self[32];
    snprintf(self, sizeof self, "/proc/self/fd/%d", fd);
    return linkat(AT_FDCWD, self, folder, name, AT_SYMLINK_FOLLOW) == 0;
}

bool lcz_os_rename_if_free(int folder, const char *old_name, const char *name) {
#ifdef RENAME_NOREPLACE /* which musl was late to get */
    return renameat2(folder, old_name, folder, name, RENAME_NOREPLACE) == 0;
#else
    (void)folder, (void)old_name, (void)name;
    errno = ENOSYS;
    return false;
#endif
}

lcz_os_extent lcz_os_next_extent(int fd, int64_t offset, int64_t size) {
    off_t start = lseek(fd, offset, SEEK_DATA);
    if (start < 0 || start > size)
        start = start < 0 && errno != ENXIO ? offset : size;
    off_t end = lseek(fd, start, SEEK_HOLE);
    return (lcz_os_extent){start, end <= start || end > size ? size : end};
}
