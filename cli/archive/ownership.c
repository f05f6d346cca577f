/* Turns a member's header into attributes, and sets them. */
#include "cli/archive/ownership.h"

#include "cli/attributes.h"
#include "cli/messages.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    uid_t user;
    gid_t group;
    mode_t mode;
    struct timespec time;
} attributes;

struct late_folder {
    char *path;
    size_t number;
    attributes wanted;
};

bool ownership_init(ownership *owners) {
    *owners = (ownership){.names = archive_write_disk_new(),
                          .withheld = geteuid() == 0 ? 0 : current_umask()};
    return (owners->names && archive_write_disk_set_standard_lookup(owners->names) == ARCHIVE_OK) ||
           fail(NULL, "out of memory");
}

static attributes attributes_of(const ownership *owners, struct archive_entry *entry) {
    return (attributes){
        (uid_t)archive_write_disk_uid(owners->names, archive_entry_uname(entry),
                                      archive_entry_uid(entry)),
        (gid_t)archive_write_disk_gid(owners->names, archive_entry_gname(entry),
                                      archive_entry_gid(entry)),
        archive_entry_perm(entry) & ~owners->withheld,
        {archive_entry_mtime(entry), archive_entry_mtime_nsec(entry)},
    };
}

static void warn_errno(const char *name, const char *what) {
    say(SAY_WARNING, name, "cannot set the %s: %s", what, strerror(errno));
}

static void own_descriptor(attributes wanted, int fd, const char *name) {
    struct stat status = {.st_mode = wanted.mode,
                          .st_uid = geteuid() == 0 ? wanted.user : geteuid(),
                          .st_gid = wanted.group,
                          .st_atim = {.tv_nsec = UTIME_OMIT},
                          .st_mtim = wanted.time};
    set_attributes(&status, -1, fd, name);
    /* Set-ID bits would lend the rights of someone else if the owner or group were another. */
    if ((wanted.mode & ~(mode_t)ACCESSPERMS) && fstat(fd, &status) == 0 &&
        status.st_uid == wanted.user && status.st_gid == wanted.group &&
        fchmod(fd, wanted.mode) != 0)
        warn_errno(name, "permissions");
}

void own_open_file(const ownership *owners, struct archive_entry *entry, int fd, const char *name) {
    own_descriptor(attributes_of(owners, entry), fd, name);
}

void own_node(const ownership *owners, struct archive_entry *entry, const place *where) {
    attributes wanted = attributes_of(owners, entry);
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, wanted.time};
    if (geteuid() == 0 &&
        fchownat(where->folder, where->leaf, wanted.user, wanted.group, AT_SYMLINK_NOFOLLOW) != 0)
        warn_errno(where->path, "owner");
    if (archive_entry_filetype(entry) != AE_IFLNK &&
        fchmodat(where->folder, where->leaf, wanted.mode & ACCESSPERMS, AT_SYMLINK_NOFOLLOW) != 0)
        warn_errno(where->path, "permissions");
    if (utimensat(where->folder, where->leaf, times, AT_SYMLINK_NOFOLLOW) != 0)
        warn_errno(where->path, "times");
}

bool own_folder_later(ownership *owners, struct archive_entry *entry, const place *where) {
    if (owners->folder_count == owners->folder_capacity) {
        size_t capacity = 2 * owners->folder_capacity + 16;
        late_folder *larger = reallocarray(owners->folders, capacity, sizeof *larger);
        if (!larger)
            return fail(where->path, "out of memory");
        owners->folders = larger;
        owners->folder_capacity = capacity;
    }
    late_folder folder = {strdup(where->path), owners->folder_count, attributes_of(owners, entry)};
    if (!folder.path)
        return fail(where->path, "out of memory");
    owners->folders[owners->folder_count++] = folder;
    return true;
}

/* A parent may shut us out, so its children go first. Of two members for one folder, the later
 * goes first, and is the only one applied. */
static int children_first(const void *left, const void *right) {
    const late_folder *a = left, *b = right;
    int order = strcmp(b->path, a->path);
    return order ? order : a->number < b->number ? 1 : -1;
}

static void own_folder(const late_folder *folder, int root) {
    place where;
    int fd = place_open(&where, root, folder->path, false)
                 ? openat(where.folder, where.leaf, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)
                 : -1;
    if (fd < 0) {
        warn_errno(folder->path, "permissions");
    } else {
        own_descriptor(folder->wanted, fd, folder->path);
        (void)close(fd);
    }
    place_close(&where);
}

void ownership_finish(ownership *owners, int root) {
    late_folder *folders = owners->folders;
    if (folders)
        qsort(folders, owners->folder_count, sizeof *folders, children_first);
    for (size_t i = 0; folders && i < owners->folder_count; i++)
        if (i == 0 || strcmp(folders[i].path, folders[i - 1].path) != 0)
            own_folder(&folders[i], root);
    for (size_t i = 0; folders && i < owners->folder_count; i++)
        free(folders[i].path);
    free(folders);
    archive_write_free(owners->names);
}
