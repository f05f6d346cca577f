/* Paths. */
#include "os/paths.h"

#include "os/folders.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char lcz_os_separators[] = "/";

size_t lcz_os_volume_size(const char *path) {
    (void)path;
    return 0;
}

const char *lcz_os_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool lcz_os_make_folder(const char *path) {
    return lcz_os_make_folder_in(AT_FDCWD, path, LCZ_OS_ACCESS_BITS);
}

bool lcz_os_remove_file(const char *path) {
    return lcz_os_remove_in(AT_FDCWD, path);
}

bool lcz_os_list_folder(const char *path, lcz_os_name_taker take, void *user) {
    int fd = lcz_os_open_listable_in(AT_FDCWD, path, true);
    return fd >= 0 && lcz_os_list_and_close(fd, take, user);
}
