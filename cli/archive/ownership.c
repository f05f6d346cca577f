/* Turns a member's header into attributes, and sets them. */
#include "cli/archive/ownership.h"

#include "cli/archive/room.h"
#include "cli/attributes.h"
#include "cli/messages.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

typedef struct {
    uid_t user;
    gid_t group;
    mode_t mode;
    bool sets_mode; /* first_mode has not done so */
    struct timespec time;
} attributes;

struct late_folder {
    char *path;
    size_t number;
    attributes wanted;
};

bool ownership_init(ownership *owners) {
    *owners = (ownership){
        .names = archive_write_disk_new(), .is_root = geteuid() == 0, .umask = current_umask()};
    return (owners->names && archive_write_disk_set_standard_lookup(owners->names) == ARCHIVE_OK) ||
           fail(NULL, "out of memory");
}

/* What root makes is private until it has its owner. */
mode_t first_mode(const ownership *owners, struct archive_entry *entry) {
    return (archive_entry_perm(entry) & (owners->is_root ? S_IRWXU : ACCESSPERMS)) |
           (archive_entry_filetype(entry) == AE_IFDIR ? S_IRWXU : 0);
}

static attributes attributes_of(const ownership *owners, struct archive_entry *entry) {
    attributes wanted = {.mode = archive_entry_perm(entry),
                         .sets_mode = owners->is_root,
                         .time = {archive_entry_mtime(entry), archive_entry_mtime_nsec(entry)}};
    if (owners->is_root) {
        wanted.user = (uid_t)archive_write_disk_uid(owners->names, archive_entry_uname(entry),
                                                    archive_entry_uid(entry));
        wanted.group = (gid_t)archive_write_disk_gid(owners->names, archive_entry_gname(entry),
                                                     archive_entry_gid(entry));
    }
    return wanted;
}

static void warn_errno(const char *name, const char *what) {
    say(SAY_WARNING, name, "cannot set the %s: %s", what, strerror(errno));
}

/* Set-ID bits would lend the rights of someone else, without the owner. */
static void check_owner(int result, attributes *wanted, const char *name) {
    if (result == 0)
        return;
    warn_errno(name, "owner");
    wanted->mode &= ~(mode_t)(S_ISUID | S_ISGID);
}

static void own_descriptor(const ownership *owners, attributes wanted, int fd, const char *name) {
    if (futimens(fd, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, wanted.time}) != 0)
        warn_errno(name, "times");
    struct stat status;
    if (owners->is_root)
        check_owner(fchown(fd, wanted.user, wanted.group), &wanted, name);
    else if (wanted.sets_mode) /* A folder keeps the set-group-ID bit that it inherited. */
        wanted.mode =
            (wanted.mode & ACCESSPERMS & ~owners->umask) |
            (fstat(fd, &status) == 0 ? status.st_mode & (S_ISUID | S_ISGID | S_ISVTX) : 0);
    if (wanted.sets_mode && fchmod(fd, wanted.mode) != 0)
        warn_errno(name, "permissions");
}

void own_open_file(const ownership *owners, struct archive_entry *entry, int fd, const char *name) {
    own_descriptor(owners, attributes_of(owners, entry), fd, name);
}

void own_node(const ownership *owners, struct archive_entry *entry, const place *where) {
    attributes wanted = attributes_of(owners, entry);
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, wanted.time};
    if (utimensat(where->folder, where->leaf, times, AT_SYMLINK_NOFOLLOW) != 0)
        warn_errno(where->path, "times");
    if (!owners->is_root)
        return;
    check_owner(
        fchownat(where->folder, where->leaf, wanted.user, wanted.group, AT_SYMLINK_NOFOLLOW),
        &wanted, where->path);
    if (archive_entry_filetype(entry) != AE_IFLNK &&
        fchmodat(where->folder, where->leaf, wanted.mode, AT_SYMLINK_NOFOLLOW) != 0)
        warn_errno(where->path, "permissions");
}

bool own_folder_later(ownership *owners, struct archive_entry *entry, const place *where,
                      bool is_new) {
    late_folder folder = {NULL, owners->folder_count, attributes_of(owners, entry)};
    folder.wanted.sets_mode |= !is_new || (folder.wanted.mode & S_IRWXU) != S_IRWXU;
    if (!make_room(&owners->folders, &owners->folder_capacity, owners->folder_count + 1,
                   sizeof folder) ||
        !(folder.path = strdup(where->path)))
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

static void own_folder(const ownership *owners, const late_folder *folder, trail *way) {
    const char *name = *folder->path ? folder->path : ".";
    place where;
    int fd = place_open(&where, way, name)
                 ? openat(where.folder, where.leaf, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)
                 : -1;
    if (fd < 0) {
        warn_errno(name, "permissions");
    } else {
        own_descriptor(owners, folder->wanted, fd, name);
        (void)close(fd);
    }
    place_close(&where);
}

void ownership_finish(ownership *owners, int root) {
    late_folder *folders = owners->folders;
    trail way = {.root = root};
    if (folders)
        qsort(folders, owners->folder_count, sizeof *folders, children_first);
    for (size_t i = 0; folders && i < owners->folder_count; i++)
        if (i == 0 || strcmp(folders[i].path, folders[i - 1].path) != 0)
            own_folder(owners, &folders[i], &way);
    trail_end(&way);
    for (size_t i = 0; folders && i < owners->folder_count; i++)
        free(folders[i].path);
    free(folders);
    archive_write_free(owners->names);
}
