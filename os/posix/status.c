/* Translates struct stat. */
#include "os/folders.h"

#include <fcntl.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define TIME_OF(status, letter) ((status)->st_##letter##timespec)
#else
#define TIME_OF(status, letter) ((status)->st_##letter##tim)
#endif

enum { BLOCK_BYTES = 512 };

static lcz_os_kind kind_of(mode_t mode) {
    return S_ISREG(mode)    ? LCZ_OS_REGULAR
           : S_ISDIR(mode)  ? LCZ_OS_FOLDER
           : S_ISLNK(mode)  ? LCZ_OS_LINK
           : S_ISFIFO(mode) ? LCZ_OS_PIPE
           : S_ISSOCK(mode) ? LCZ_OS_SOCKET
           : S_ISBLK(mode)  ? LCZ_OS_BLOCK_DEVICE
           : S_ISCHR(mode)  ? LCZ_OS_CHARACTER_DEVICE
                            : LCZ_OS_OTHER;
}

static bool translate(const struct stat *from, lcz_os_status *status) {
    *status = (lcz_os_status){.kind = kind_of(from->st_mode),
                              .mode = from->st_mode & LCZ_OS_MODE_BITS,
                              .user = from->st_uid,
                              .group = from->st_gid,
                              .volume = (uint64_t)from->st_dev,
                              .number = from->st_ino,
                              .links = from->st_nlink,
                              .size = (uint64_t)from->st_size,
                              .may_have_holes = from->st_blocks < from->st_size / BLOCK_BYTES,
                              .device = (uint64_t)from->st_rdev,
                              .accessed = TIME_OF(from, a),
                              .modified = TIME_OF(from, m),
                              .changed = TIME_OF(from, c)};
    return true;
}

bool lcz_os_status_of(int fd, lcz_os_status *status) {
    struct stat found;
    return fstat(fd, &found) == 0 && translate(&found, status);
}

bool lcz_os_status_in(int folder, const char *name, bool follows_link, lcz_os_status *status) {
    struct stat found;
    return fstatat(folder, name, &found, follows_link ? 0 : AT_SYMLINK_NOFOLLOW) == 0 &&
           translate(&found, status);
}

bool lcz_os_status_at(const char *path, bool follows_link, lcz_os_status *status) {
    return lcz_os_status_in(AT_FDCWD, path, follows_link, status);
}
