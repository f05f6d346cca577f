/* Walking by descriptors also lifts the limit on a path's length. */
#include "cli/archive/place.h"

#include "cli/archive/names.h"
#include "cli/messages.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int open_child(int folder, const char *name, bool create) {
    const int flags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    int fd = openat(folder, name, flags);
    if (fd < 0 && errno == ENOENT && create &&
        (mkdirat(folder, name, ACCESSPERMS) == 0 || errno == EEXIST))
        fd = openat(folder, name, flags);
    struct stat status;
    if (fd < 0 && errno == ENOTDIR && fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        errno = S_ISLNK(status.st_mode) ? ELOOP : ENOTDIR;
    return fd;
}

bool place_open(place *where, int root, const char *name, bool create) {
    *where = (place){.folder = -1};
    if (has_parent_step(name)) {
        errno = EXDEV;
        return false;
    }
    if (!(where->path = plain_name(name)))
        return false;
    where->folder = fcntl(root, F_DUPFD_CLOEXEC, 0);
    char *rest = where->path;
    for (char *slash = NULL; where->folder >= 0 && (slash = strchr(rest, '/')); rest = slash + 1) {
        *slash = '\0';
        int parent = where->folder;
        where->folder = open_child(parent, rest, create);
        *slash = '/';
        int error = errno;
        (void)close(parent);
        errno = error;
    }
    where->leaf = rest;
    return where->folder >= 0;
}

void place_close(place *where) {
    if (where->folder >= 0)
        (void)close(where->folder);
    free(where->path);
}

bool place_refuse(const char *name) {
    if (errno == EXDEV || errno == ELOOP)
        return fail(name, "not extracted: its path passes through %s",
                    errno == EXDEV ? "'..'" : "a symbolic link");
    return fail_errno(name, "cannot create");
}
