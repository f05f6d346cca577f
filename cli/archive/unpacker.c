/* libarchive's own extraction would leave a part of a file under its name after damage or a signal,
 * so files are drafts here as everywhere in lcz. Nothing that exists is written to: it is replaced,
 * with -f or if an earlier member made it. */
#include "cli/archive/unpacker.h"

#include "cli/archive/file_data.h"
#include "cli/archive/names.h"
#include "cli/archive/ownership.h"
#include "cli/base.h"
#include "cli/key_set.h"
#include "cli/messages.h"
#include "os/descriptor.h"
#include "os/draft.h"
#include "os/folders.h"
#include "os/paths.h"

#include <errno.h>
#include <string.h>

typedef struct {
    const source *in;
    trail way, way_to_targets; /* of members, and of what hard links lead to */
    uint64_t strip;
    bool force;
    bool sparse;
    bool told_of_slash;
    key_set made;
    key_set spoilt; /* names and files that do not hold what the last member of that name did */
    ownership owners;
    tar_visitor visitor;
} unpacker;

/* One member on its way to its place. */
typedef struct {
    unpacker *job;
    const tar_member *member;
    place where;
    bool exists;
    lcz_os_status existing;
} arrival;

static bool look_at(const place *where, lcz_os_status *status) {
    return lcz_os_status_in(where->folder, where->leaf, false, status);
}

static bool was_made(const unpacker *job, const lcz_os_status *status) {
    return key_set_has(&job->made, key_of_file(status));
}

static bool is_ours(const arrival *item) {
    return item->job->force || was_made(item->job, &item->existing);
}

static bool replaces_older_file(const arrival *item) {
    return item->exists && !was_made(item->job, &item->existing);
}

static set_key key_of_named_file(const place *where, const lcz_os_status *status) {
    set_key key = key_of_bytes(where->path, strlen(where->path));
    key.low ^= status->number;
    return key;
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
    if (item->existing.kind == LCZ_OS_FOLDER)
        return fail(item->member->name, "not extracted: a directory has its name");
    if (is_same_file(&item->existing, &item->job->in->status))
        return fail(item->member->name, "not extracted: it would replace the archive itself");
    if (is_base(&item->existing))
        return fail(item->member->name, "not extracted: it would replace the base");
    return is_ours(item) || fail_as_existing(item);
}

static bool note_made(const arrival *item) {
    lcz_os_status status;
    return (look_at(&item->where, &status) &&
            key_set_add(&item->job->made, key_of_file(&status))) ||
           fail_to_create(item);
}

/* A hard link to it would have the wrong bytes too. */
static void note_spoilt(const arrival *item) {
    lcz_os_status status;
    if (look_at(&item->where, &status) &&
        !key_set_add(&item->job->spoilt, key_of_named_file(&item->where, &status)))
        item->job->visitor.stop = !fail(NULL, "out of memory");
}

/* Zeros in place of lost bytes are better than nothing, but not than what is there. */
static bool fill_draft(const arrival *item, draft *file) {
    const tar_member *member = item->member;
    if (!write_member(&(file_data){file->fd, member->name, item->job->sparse, 0}, member))
        return false;
    if (item->exists && !member_is_whole(member))
        return fail(member->name, "not replaced: the member is damaged");
    own_open_file(&item->job->owners, member->entry, file->fd, member->name);
    if (replaces_older_file(item) && !lcz_os_sync(file->fd))
        return fail_errno(member->name, "cannot sync");
    if (!draft_close(file))
        return fail_errno(member->name, "cannot close");
    return draft_publish(file, item->exists) || fail_to_create(item);
}

static bool make_file(const arrival *item) {
    if (!check_replaceable(item))
        return false;
    draft file;
    if (!draft_create_in(&file, lcz_os_duplicate(item->where.folder), item->where.leaf,
                         first_mode(&item->job->owners, item->member->entry)))
        return fail_to_create(item);
    bool ok = fill_draft(item, &file);
    draft_release(&file);
    if (!ok || !member_is_whole(item->member))
        note_spoilt(item);
    return ok && note_made(item);
}

static bool make_folder(const arrival *item) {
    ownership *owners = &item->job->owners;
    struct archive_entry *entry = item->member->entry;
    const place *where = &item->where;
    if (item->exists && item->existing.kind == LCZ_OS_FOLDER)
        return !is_ours(item) || own_folder_later(owners, entry, where, false);
    if (!check_replaceable(item))
        return false;
    if (item->exists && !lcz_os_remove_in(where->folder, where->leaf))
        return fail_errno(item->member->name, "cannot replace");
    if (!lcz_os_make_folder_in(where->folder, where->leaf, first_mode(owners, entry)))
        return fail_to_create(item);
    return note_made(item) && own_folder_later(owners, entry, where, true);
}

static bool put_node(const arrival *item, node_maker make, const void *user) {
    const place *where = &item->where;
    return (item->exists ? replace_with_node(where->folder, where->leaf, make, user)
                         : make(user, where->folder, where->leaf)) ||
           fail_to_create(item);
}

static bool create_node(const void *user, int folder, const char *name) {
    const arrival *item = user;
    struct archive_entry *entry = item->member->entry;
    const char *text = archive_entry_symlink(entry);
    lcz_os_kind kind = member_kind(entry);
    if (kind == LCZ_OS_LINK)
        return lcz_os_make_symbolic_link_in(folder, name, text ? text : "");
    return lcz_os_make_node_in(folder, name, kind, first_mode(&item->job->owners, entry),
                               (uint64_t)archive_entry_rdev(entry));
}

static bool make_node(const arrival *item) {
    if (!check_replaceable(item) || !put_node(item, create_node, item))
        return false;
    own_node(&item->job->owners, item->member->entry, &item->where);
    return note_made(item);
}

static bool create_link(const void *user, int folder, const char *name) {
    const place *target = user;
    return lcz_os_make_hard_link_in(folder, name, target->folder, target->leaf);
}

/* One whose mode shuts us out goes without. */
static bool sync_target(const arrival *item, const place *target) {
    int fd = lcz_os_open_in(target->folder, target->leaf, false);
    bool ok = (fd < 0 ? errno == EACCES : lcz_os_sync(fd)) ||
              fail_errno(item->member->name, "cannot sync");
    if (fd >= 0)
        (void)lcz_os_close(fd);
    return ok;
}

static bool link_to(const arrival *item, const place *target, const lcz_os_status *status) {
    /* tar stores a file that is named twice as a link to itself. */
    if (item->exists && is_same_file(&item->existing, status))
        return true;
    if (key_set_has(&item->job->spoilt, key_of_named_file(target, status)))
        return fail(item->member->name, "not extracted: it is a hard link to %s, which is damaged",
                    target->path);
    return check_replaceable(item) &&
           (!replaces_older_file(item) || status->kind != LCZ_OS_REGULAR ||
            sync_target(item, target)) &&
           put_node(item, create_link, target);
}

/* A file that was there before may hold other bytes than the archive means, so it is no target. */
static bool make_hard_link(const arrival *item) {
    unpacker *job = item->job;
    const char *name = stripped_name(archive_entry_hardlink(item->member->entry), job->strip);
    place target;
    lcz_os_status status;
    bool is_made = place_open(&target, &job->way_to_targets, name) && look_at(&target, &status) &&
                   status.kind != LCZ_OS_FOLDER && was_made(job, &status);
    bool ok = is_made ? link_to(item, &target, &status)
                      : check_replaceable(item) && visit_link_target(item->member, &job->visitor);
    place_close(&target);
    return ok;
}

static bool make(arrival *item) {
    struct archive_entry *entry = item->member->entry;
    bool is_folder = archive_entry_filetype(entry) == AE_IFDIR;
    if (!*item->where.path && !is_folder)
        return fail(item->member->name, "not extracted: it names no file");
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
    const char *name = stripped_name(member->name, job->strip);
    if (job->strip > 0 && !*name)
        return true;
    arrival item = {.job = job, .member = member};
    bool ok = place_open(&item.where, &job->way, name) ? make(&item) : place_refuse(member->name);
    place_close(&item.where);
    return ok;
}

static bool open_root(unpacker *job, const char *path) {
    int fd = lcz_os_enter(lcz_os_working_folder, path, true);
    bool is_new = fd < 0 && errno == ENOENT && lcz_os_make_folder(path);
    job->way.root = job->way_to_targets.root =
        is_new ? lcz_os_enter(lcz_os_working_folder, path, true) : fd;
    lcz_os_status status;
    return (job->way.root >= 0 && (!is_new || (lcz_os_status_of(job->way.root, &status) &&
                                               key_set_add(&job->made, key_of_file(&status))))) ||
           fail_errno(path, "cannot enter");
}

bool unpack_archive(const settings *chosen, const source *in, bool sparse) {
    unpacker job = {.in = in,
                    .way = {.made = &job.made},
                    .strip = chosen->strip_components,
                    .force = chosen->force,
                    .sparse = sparse,
                    .visitor = {unpack_member, &job, NEEDS_DATA, false}};
    bool ok = open_root(&job, chosen->directory ? chosen->directory : ".") &&
              ownership_init(&job.owners) && walk_archive(chosen, in, &job.visitor);
    trail_end(&job.way);
    trail_end(&job.way_to_targets);
    ownership_finish(&job.owners, job.way.root);
    key_set_free(&job.made);
    key_set_free(&job.spoilt);
    if (job.way.root >= 0)
        (void)lcz_os_close(job.way.root);
    return ok;
}
