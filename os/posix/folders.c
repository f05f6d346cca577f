/* openat and its family. */
#include "os/folders.h"

#include "os/posix/extensions.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const int lcz_os_working_folder = AT_FDCWD;

static int open_with(int flags, int folder, const char *name, bool follows_link) {
    return openat(folder, name, flags | O_CLOEXEC | (follows_link ? 0 : O_NOFOLLOW));
}

int lcz_os_enter(int folder, const char *name, bool follows_link) {
    return open_with(lcz_os_search_flag | O_DIRECTORY, folder, name, follows_link);
}

int lcz_os_open_listable_in(int folder, const char *name, bool follows_link) {
    return open_with(O_RDONLY | O_DIRECTORY, folder, name, follows_link);
}

int lcz_os_open_in(int folder, const char *name, bool follows_link) {
    return open_with(O_RDONLY | O_NONBLOCK | O_NOCTTY, folder, name, follows_link);
}

static bool read_names(DIR *listing, lcz_os_name_taker take, void *user) {
    for (const struct dirent *entry = NULL; (errno = 0, entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            !take(user, entry->d_name))
            return false;
    return errno == 0;
}

bool lcz_os_list_and_close(int fd, lcz_os_name_taker take, void *user) {
    DIR *listing = fdopendir(fd);
    bool ok = listing && read_names(listing, take, user);
    int error = errno;
    (void)(listing ? closedir(listing) : close(fd));
    errno = error;
    return ok;
}

char *lcz_os_read_link_in(int folder, const char *name) {
    char text[PATH_MAX];
    ssize_t size = readlinkat(folder, name, text, sizeof text);
    return size < 0 ? NULL : strndup(text, (size_t)size);
}

bool lcz_os_make_folder_in(int folder, const char *name, uint32_t mode) {
    return mkdirat(folder, name, (mode_t)mode) == 0;
}

bool lcz_os_make_symbolic_link_in(int folder, const char *name, const char *text) {
    return symlinkat(text, folder, name) == 0;
}

bool lcz_os_make_hard_link_in(int folder, const char *name, int old_folder, const char *old_name) {
    return linkat(old_folder, old_name, folder, name, 0) == 0;
}

bool lcz_os_make_node_in(int folder, const char *name, lcz_os_kind kind, uint32_t mode,
                         uint64_t device) {
    if (kind == LCZ_OS_PIPE)
        return mkfifoat(folder, name, (mode_t)mode) == 0;
    uint32_t type = kind == LCZ_OS_BLOCK_DEVICE       ? S_IFBLK
                    : kind == LCZ_OS_CHARACTER_DEVICE ? S_IFCHR
                    : kind == LCZ_OS_SOCKET           ? S_IFSOCK
                                                      : S_IFREG;
    return mknodat(folder, name, (mode_t)(type | mode), (dev_t)device) == 0;
}

bool lcz_os_remove_in(int folder, const char *name) {
    return unlinkat(folder, name, 0) == 0;
}

bool lcz_os_set_modified_in(int folder, const char *name, struct timespec time) {
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, time};
    return utimensat(folder, name, times, AT_SYMLINK_NOFOLLOW) == 0;
}

bool lcz_os_set_owner_in(int folder, const char *name, uint32_t user, uint32_t group) {
    return fchownat(folder, name, user, group, AT_SYMLINK_NOFOLLOW) == 0;
}

bool lcz_os_set_mode_in(int folder, const char *name, uint32_t mode) {
    return fchmodat(folder, name, (mode_t)mode, AT_SYMLINK_NOFOLLOW) == 0;
}

char *lcz_os_real_path(const char *path) {
    return realpath(path, NULL);
}

/* /tmp is often held in memory. */
const char *lcz_os_temporary_folder(void) {
    const char *chosen = getenv("TMPDIR");
    if (chosen && *chosen)
        return chosen;
    return access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

int lcz_os_open_temporary(void) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/lcz-XXXXXX", lcz_os_temporary_folder());
    int fd = mkstemp(path);
    if (fd >= 0) {
        (void)unlink(path);
        (void)fcntl(fd, F_SETFD, FD_CLOEXEC);
    }
    return fd;
}
