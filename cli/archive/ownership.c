/* Turns a member's header into attributes, and sets them. */
#include "cli/archive/ownership.h"

#include "cli/messages.h"
#include "cli/room.h"
#include "os/attributes.h"
#include "os/descriptor.h"
#include "os/folders.h"

#include <errno.h>

typedef struct {
    uint32_t user;
    uint32_t group;
    uint32_t mode;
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
        .names = archive_write_disk_new(), .is_root = lcz_os_is_root(), .umask = lcz_os_umask()};
    return (owners->names && archive_write_disk_set_standard_lookup(owners->names) == ARCHIVE_OK) ||
           fail(NULL, "out of memory");
}

/* What root makes is private until it has its owner. */
uint32_t first_mode(const ownership *owners, struct archive_entry *entry) {
    return (archive_entry_perm(entry) &
            (owners->is_root ? LCZ_OS_OWNER_BITS : LCZ_OS_ACCESS_BITS)) |
           (archive_entry_filetype(entry) == AE_IFDIR ? LCZ_OS_OWNER_BITS : 0);
}

static attributes attributes_of(const ownership *owners, struct archive_entry *entry) {
    attributes wanted = {.mode = archive_entry_perm(entry),
                         .sets_mode = owners->is_root,
                         .time = {archive_entry_mtime(entry), archive_entry_mtime_nsec(entry)}};
    if (owners->is_root) {
        wanted.user = (uint32_t)archive_write_disk_uid(owners->names, archive_entry_uname(entry),
                                                       archive_entry_uid(entry));
        wanted.group = (uint32_t)archive_write_disk_gid(owners->names, archive_entry_gname(entry),
                                                        archive_entry_gid(entry));
    }
    return wanted;
}

static void warn_errno(const char *name, const char *what) {
    say(SAY_WARNING, name, "cannot set the %s: %s", what, strerror(errno));
}

/* Set-ID bits would lend the rights of someone else, without the owner. */
static void check_owner(bool is_set, attributes *wanted, const char *name) {
    if (is_set)
        return;
    warn_errno(name, "owner");
    wanted->mode &= ~(uint32_t)LCZ_OS_SET_ID_BITS;
}

static void own_descriptor(const ownership *owners, attributes wanted, int fd, const char *name) {
    if (!lcz_os_set_times(fd, NULL, &wanted.time))
        warn_errno(name, "times");
    lcz_os_status status;
    if (owners->is_root)
        check_owner(lcz_os_set_owner(fd, wanted.user, wanted.group), &wanted, name);
    else if (wanted.sets_mode) /* A folder keeps the set-group-ID bit that it inherited. */
        wanted.mode =
            (wanted.mode & LCZ_OS_ACCESS_BITS & ~owners->umask) |
            (lcz_os_status_of(fd, &status) ? status.mode & ~(uint32_t)LCZ_OS_ACCESS_BITS : 0);
    if (wanted.sets_mode && !lcz_os_set_mode(fd, wanted.mode))
        warn_errno(name, "permissions");
}

void own_open_file(const ownership *owners, struct archive_entry *entry, int fd, const char *name) {
    own_descriptor(owners, attributes_of(owners, entry), fd, name);
}

void own_node(const ownership *owners, struct archive_entry *entry, const place *where) {
    attributes wanted = attributes_of(owners, entry);
    if (!lcz_os_set_modified_in(where->folder, where->leaf, wanted.time))
        warn_errno(where->path, "times");
    if (!owners->is_root)
        return;
    check_owner(lcz_os_set_owner_in(where->folder, where->leaf, wanted.user, wanted.group), &wanted,
                where->path);
    if (archive_entry_filetype(entry) != AE_IFLNK &&
        !lcz_os_set_mode_in(where->folder, where->leaf, wanted.mode))
        warn_errno(where->path, "permissions");
}

bool own_folder_later(ownership *owners, struct archive_entry *entry, const place *where,
                      bool is_new) {
    late_folder folder = {NULL, owners->folder_count, attributes_of(owners, entry)};
    folder.wanted.sets_mode |=
        !is_new || (folder.wanted.mode & LCZ_OS_OWNER_BITS) != LCZ_OS_OWNER_BITS;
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
                 ? lcz_os_open_listable_in(where.folder, where.leaf, false)
                 : -1;
    if (fd < 0) {
        warn_errno(name, "permissions");
    } else {
        own_descriptor(owners, folder->wanted, fd, name);
        (void)lcz_os_close(fd);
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
