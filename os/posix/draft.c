/* Where the file system allows, a draft has no name while it is written, so that not
 * even SIGKILL leaves it behind. Elsewhere it has a hidden one, which the signal handler removes.
 */
#include "os/draft.h"

#include "os/descriptor.h"
#include "os/folders.h"
#include "os/posix/extensions.h"
#include "os/posix/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { NAME_ATTEMPTS = 100 };

static int open_folder_of(const char *path) {
    char *folder = strndup(path, (size_t)(lcz_os_base_name(path) - path));
    if (!folder)
        return -1;
    int fd = lcz_os_enter(AT_FDCWD, *folder ? folder : ".", true);
    free(folder);
    return fd;
}

static void forget_hidden_name(draft *file) {
    lcz_os_remove_on_signal(-1, NULL);
    file->hidden_name[0] = '\0';
}

static bool link_unnamed(const void *user, int folder, const char *name) {
    return lcz_os_link_unnamed(((const draft *)user)->fd, folder, name);
}

typedef struct {
    uint32_t mode;
    int *fd;
} named_file;

static bool create_named(const void *user, int folder, const char *name) {
    const named_file *file = user;
    *file->fd = openat(folder, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, file->mode);
    return *file->fd >= 0;
}

/* Has `make` create a hidden name that was free. */
static bool take_hidden_name(draft *file, node_maker make, const void *user) {
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        snprintf(file->hidden_name, sizeof file->hidden_name, ".lcz-%x-%lx", (unsigned)getpid(),
                 (unsigned long)(now.tv_nsec + attempt));
        lcz_os_remove_on_signal(file->folder, file->hidden_name);
        if (make(user, file->folder, file->hidden_name))
            return true;
        forget_hidden_name(file);
        if (errno != EEXIST)
            break;
    }
    return false;
}

bool draft_create(draft *file, const char *path, uint32_t mode) {
    return draft_create_in(file, open_folder_of(path), lcz_os_base_name(path), mode);
}

bool draft_create_in(draft *file, int folder, const char *name, uint32_t mode) {
    *file = (draft){.folder = folder, .fd = -1, .final_name = name};
    if (file->folder < 0)
        return false;
    file->fd = lcz_os_create_unnamed(file->folder, mode);
    if (file->fd >= 0 || take_hidden_name(file, create_named, &(named_file){mode, &file->fd}))
        return true;
    draft_release(file);
    return false;
}

bool draft_would_replace(const draft *file) {
    struct stat existing;
    return fstatat(file->folder, file->final_name, &existing, AT_SYMLINK_NOFOLLOW) == 0;
}

bool draft_close(draft *file) {
    if (!file->hidden_name[0] && !take_hidden_name(file, link_unnamed, file))
        return false;
    int fd = file->fd;
    file->fd = -1;
    return close(fd) == 0;
}

static bool rename_over(const draft *file) {
    return renameat(file->folder, file->hidden_name, file->folder, file->final_name) == 0;
}

/* NFS cannot rename on that condition, and FAT and some FUSE file systems lack hard links too. */
static bool rename_if_free(const draft *file) {
    int folder = file->folder;
    if (lcz_os_rename_if_free(folder, file->hidden_name, file->final_name))
        return true;
    if (errno != EINVAL && errno != ENOSYS)
        return false;
    if (linkat(folder, file->hidden_name, folder, file->final_name, 0) == 0) {
        (void)unlinkat(folder, file->hidden_name, 0);
        return true;
    }
    if (draft_would_replace(file))
        errno = EEXIST;
    return errno == ENOENT && rename_over(file);
}

bool draft_publish(draft *file, bool replace) {
    if (!(replace ? rename_over(file) : rename_if_free(file)))
        return false;
    forget_hidden_name(file);
    return true;
}

bool replace_with_node(int folder, const char *name, node_maker make, const void *user) {
    draft node = {.folder = lcz_os_duplicate(folder), .fd = -1, .final_name = name};
    bool ok = node.folder >= 0 && take_hidden_name(&node, make, user) && draft_publish(&node, true);
    draft_release(&node);
    return ok;
}

bool draft_sync_folder(const draft *file) {
    int fd = openat(file->folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return false;
    /* EINVAL: this file system has no way, or no need, to sync a folder. */
    int error = lcz_os_sync(fd) || errno == EINVAL ? 0 : errno;
    (void)close(fd);
    errno = error;
    return error == 0;
}

bool sync_folder_of(const char *path) {
    draft name = {.folder = open_folder_of(path), .fd = -1};
    bool ok = name.folder >= 0 && draft_sync_folder(&name);
    draft_release(&name);
    return ok;
}

void draft_release(draft *file) {
    int error = errno;
    if (file->fd >= 0)
        (void)close(file->fd);
    if (file->hidden_name[0])
        (void)unlinkat(file->folder, file->hidden_name, 0);
    forget_hidden_name(file);
    (void)close(file->folder);
    file->fd = file->folder = -1;
    errno = error;
}
