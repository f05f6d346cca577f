/* libarchive's own extraction would leave a part of a file under its name after damage or a signal,
 * so files are drafts here as everywhere in lcz. Nothing that exists is written to: it is replaced,
 * with -f or if an earlier member made it. */
#include "cli/archive/unpacker.h"

#include "cli/archive/file_data.h"
#include "cli/archive/file_set.h"
#include "cli/archive/ownership.h"
#include "cli/draft.h"
#include "cli/messages.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

typedef struct {
    const source *in;
    int root;
    bool force;
    bool sparse;
    bool told_of_slash;
    file_set made;
    ownership owners;
    tar_visitor visitor;
} unpacker;

/* One member on its way to its place. */
typedef struct {
    unpacker *job;
    const tar_member *member;
    place where;
    bool exists;
    struct stat existing;
} arrival;

static bool look_at(const place *where, struct stat *status) {
    return fstatat(where->folder, where->leaf, status, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool is_ours(const arrival *item) {
    return item->job->force || file_set_has(&item->job->made, &item->existing);
}

static bool fail_as_existing(const arrival *item) {
    return fail(item->member->name, "already exists; -f overwrites it");
}

static bool fail_to_create(const arrival *item) {
    return errno == EEXIST ? fail_as_existing(item)
                           : fail_errno(item->member->name, "cannot create");
}

static bool check_replaceable(const arrival *item) {
    if (!item->exists)
        return true;
    if (S_ISDIR(item->existing.st_mode))
        return fail(item->member->name, "not extracted: a directory has its name");
    if (is_same_file(&item->existing, &item->job->in->status))
        return fail(item->member->name, "not extracted: it would replace the archive itself");
    return is_ours(item) || fail_as_existing(item);
}

static bool make_room(const arrival *item) {
    return check_replaceable(item) &&
           (!item->exists || unlinkat(item->where.folder, item->where.leaf, 0) == 0 ||
            fail_errno(item->member->name, "cannot replace"));
}

static bool note_made(const arrival *item) {
    struct stat status;
    return (look_at(&item->where, &status) && file_set_add(&item->job->made, &status)) ||
           fail_to_create(item);
}

static bool fill_draft(const arrival *item, draft *file) {
    const tar_member *member = item->member;
    if (!write_member(&(file_data){file->fd, member->name, item->job->sparse, 0}, member))
        return false;
    own_open_file(&item->job->owners, member->entry, file->fd, member->name);
    if (!draft_close(file))
        return fail_errno(member->name, "cannot close");
    return draft_publish(file, item->exists) || fail_to_create(item);
}

static bool make_file(const arrival *item) {
    if (!check_replaceable(item))
        return false;
    draft file;
    if (!draft_create_in(&file, fcntl(item->where.folder, F_DUPFD_CLOEXEC, 0), item->where.leaf,
                         S_IRUSR | S_IWUSR))
        return fail_to_create(item);
    bool ok = fill_draft(item, &file);
    draft_release(&file);
    return ok && note_made(item);
}

static bool make_folder(const arrival *item) {
    if (item->exists && S_ISDIR(item->existing.st_mode)) {
        if (!is_ours(item))
            return true;
    } else if (!make_room(item) ||
               (mkdirat(item->where.folder, item->where.leaf, S_IRWXU) != 0 &&
                !fail_to_create(item)) ||
               !note_made(item)) {
        return false;
    }
    return own_folder_later(&item->job->owners, item->member->entry, &item->where);
}

static bool make_node(const arrival *item) {
    struct archive_entry *entry = item->member->entry;
    const place *where = &item->where;
    const char *text = archive_entry_symlink(entry);
    mode_t type = archive_entry_filetype(entry);
    if (!make_room(item))
        return false;
    if ((type == AE_IFLNK ? symlinkat(text ? text : "", where->folder, where->leaf)
                          : mknodat(where->folder, where->leaf, type | S_IRUSR | S_IWUSR,
                                    archive_entry_rdev(entry))) != 0)
        return fail_to_create(item);
    own_node(&item->job->owners, entry, where);
    return note_made(item);
}

static bool link_to(const arrival *item, const place *target, const struct stat *status) {
    /* tar stores a file that is named twice as a link to itself. */
    if (item->exists && is_same_file(&item->existing, status))
        return true;
    return make_room(item) &&
           (linkat(target->folder, target->leaf, item->where.folder, item->where.leaf, 0) == 0 ||
            fail_to_create(item));
}

/* A file that was there before may hold other bytes than the archive means, so it is no target. */
static bool make_hard_link(const arrival *item) {
    unpacker *job = item->job;
    place target;
    struct stat status;
    bool is_made =
        place_open(&target, job->root, archive_entry_hardlink(item->member->entry), false) &&
        look_at(&target, &status) && file_set_has(&job->made, &status);
    bool ok = is_made ? link_to(item, &target, &status)
                      : check_replaceable(item) && visit_link_target(item->member, &job->visitor);
    place_close(&target);
    return ok;
}

static bool make(arrival *item) {
    struct archive_entry *entry = item->member->entry;
    bool is_folder = archive_entry_filetype(entry) == AE_IFDIR;
    if (!*item->where.leaf)
        return is_folder || fail(item->member->name, "not extracted: it names no file");
    item->exists = look_at(&item->where, &item->existing);
    if (!item->exists && errno != ENOENT)
        return fail_to_create(item);
    if (archive_entry_hardlink(entry))
        return make_hard_link(item);
    if (is_folder)
        return make_folder(item);
    return member_has_data(entry) ? make_file(item) : make_node(item);
}

static bool unpack_member(void *user, const tar_member *member) {
    unpacker *job = user;
    if (member->name[0] == '/' && !job->told_of_slash) {
        say(SAY_WARNING, job->in->name, "leaving '/' out of members' names");
        job->told_of_slash = true;
    }
    arrival item = {.job = job, .member = member};
    bool ok = place_open(&item.where, job->root, member->name, true) ? make(&item)
                                                                     : place_refuse(member->name);
    place_close(&item.where);
    return ok;
}

static int open_root(const char *path) {
    const int flags = O_PATH | O_DIRECTORY | O_CLOEXEC;
    int fd = open(path, flags);
    return fd < 0 && errno == ENOENT && mkdir(path, ACCESSPERMS) == 0 ? open(path, flags) : fd;
}

bool unpack_archive(const settings *chosen, const source *in, bool sparse) {
    const char *folder = chosen->directory ? chosen->directory : ".";
    unpacker job = {.in = in,
                    .root = open_root(folder),
                    .force = chosen->force,
                    .sparse = sparse,
                    .visitor = {unpack_member, &job, NEEDS_DATA, false}};
    if (job.root < 0)
        return fail_errno(folder, "cannot enter");
    bool ok = ownership_init(&job.owners) && walk_archive(chosen, in, &job.visitor);
    ownership_finish(&job.owners, job.root);
    file_set_free(&job.made);
    (void)close(job.root);
    return ok;
}
