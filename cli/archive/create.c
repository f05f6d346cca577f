/* Archives files and folders. One that cannot be opened is left out, and the rest is kept. One that
 * fails or changes midway would be stored with wrong bytes, so it ends all. */
#include "cli/archive/create.h"

#include "cli/archive/file_reading.h"
#include "cli/archive/names.h"
#include "cli/archive/operands.h"
#include "cli/archive/packer.h"
#include "cli/archive/tree.h"
#include "cli/messages.h"
#include "os/attributes.h"
#include "os/descriptor.h"
#include "os/folders.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    packer pack;
    tree_walk walk;
    struct archive *names; /* looks users and groups up, with a cache */
    struct archive_entry *entry;
    struct archive_entry_linkresolver *links;
    lcz_os_status output, old_output; /* the file being written, and the one that it replaces */
    bool all_public;
    bool skipped_some;
    bool told_of_prefix;
} creation;

static bool is_skipped(creation *job, const tree_item *item) {
    const lcz_os_status *status = &item->status;
    bool is_output = status->kind == LCZ_OS_REGULAR &&
                     (is_same_file(status, &job->output) || is_same_file(status, &job->old_output));
    if (!is_output && status->kind != LCZ_OS_SOCKET)
        return false;
    say(SAY_WARNING, item->path, "skipped: it is %s",
        is_output ? "the archive itself" : "a socket");
    return job->skipped_some = true;
}

static bool is_public(const lcz_os_status *status) {
    uint32_t readers =
        LCZ_OS_ALL_MAY_READ | (status->kind == LCZ_OS_FOLDER ? LCZ_OS_ALL_MAY_ENTER : 0);
    return (status->mode & readers) == readers;
}

static void name_member(creation *job, const char *path) {
    const char *name = inner_part(path);
    if (name != path && !job->told_of_prefix) {
        say(SAY_WARNING, NULL, "leaving '%.*s' out of members' names", (int)(name - path), path);
        job->told_of_prefix = true;
    }
    archive_entry_copy_pathname(job->entry, *name ? name : ".");
}

/* Makes the entry a hard link if the file has been met before. */
static void describe(creation *job, const char *path, const lcz_os_status *status) {
    struct archive_entry *entry = archive_entry_clear(job->entry);
    member_take_status(entry, status);
    archive_entry_copy_uname(entry, archive_read_disk_uname(job->names, status->user));
    archive_entry_copy_gname(entry, archive_read_disk_gname(job->names, status->group));
    name_member(job, path);
    job->all_public &= is_public(status);
    /* Through symbolic links a file can be met any number of times. */
    if (job->walk.follows_links)
        archive_entry_set_nlink(entry, UINT_MAX);
    struct archive_entry *deferred = NULL; /* only cpio defers */
    archive_entry_linkify(job->links, &entry, &deferred);
}

static bool add_open_file(creation *job, source *in) {
    if (!lcz_os_status_of(in->fd, &in->status))
        return fail_errno(in->name, "cannot read");
    if (in->status.kind != LCZ_OS_REGULAR)
        return fail(in->name, "changed while it was read");
    describe(job, in->name, &in->status);
    if (!member_has_data(job->entry))
        return packer_add(&job->pack, job->entry);
    data_sink sink = packer_sink(&job->pack);
    return source_watch(in, false) && map_holes(in, job->entry) &&
           packer_add(&job->pack, job->entry) && copy_file_data(in, job->entry, &sink) &&
           source_check_unchanged(in);
}

static bool add_file(creation *job, const tree_item *item) {
    source in = {.name = item->path,
                 .fd = lcz_os_open_in(item->folder, item->leaf, job->walk.follows_links)};
    if (in.fd < 0)
        return leave_out(&job->walk, item->path, "cannot open");
    bool ok = add_open_file(job, &in);
    source_close(&in);
    return ok;
}

static bool add_item(void *user, const tree_item *item) {
    creation *job = user;
    if (is_skipped(job, item))
        return true;
    if (item->status.kind == LCZ_OS_REGULAR)
        return add_file(job, item);
    char *text = NULL;
    if (item->status.kind == LCZ_OS_LINK && !(text = lcz_os_read_link_in(item->folder, item->leaf)))
        return leave_out(&job->walk, item->path, "cannot read");
    describe(job, item->path, &item->status);
    if (text && !archive_entry_hardlink(job->entry))
        archive_entry_copy_symlink(job->entry, text);
    free(text);
    return packer_add(&job->pack, job->entry);
}

/* The C library takes a lack of them for a user that has no name. */
static bool check_spare_descriptors(const target *out) {
    enum { NEEDED = 8 };
    int spare[NEEDED], count = 0;
    while (count < NEEDED && (spare[count] = lcz_os_duplicate(out->fd)) >= 0)
        count++;
    bool ok = count == NEEDED || fail_errno(out->name, "cannot archive");
    while (count > 0)
        (void)lcz_os_close(spare[--count]);
    return ok;
}

static bool prepare(creation *job, const settings *chosen) {
    const target *out = &job->pack.out;
    if (!lcz_os_status_of(out->fd, &job->output))
        return fail_errno(out->name, "cannot open");
    if (!check_spare_descriptors(out))
        return false;
    if (!out->is_new_file || !lcz_os_status_at(out->name, chosen->append, &job->old_output))
        job->old_output = job->output;
    if (chosen->directory &&
        (job->walk.base = lcz_os_enter(lcz_os_working_folder, chosen->directory, true)) < 0)
        return fail_errno(chosen->directory, "cannot enter");

    job->names = archive_read_disk_new();
    job->entry = archive_entry_new();
    job->links = archive_entry_linkresolver_new();
    if (!job->names || !job->entry || !job->links ||
        archive_read_disk_set_standard_lookup(job->names) != ARCHIVE_OK)
        return fail(out->name, "out of memory");
    archive_entry_linkresolver_set_strategy(job->links, ARCHIVE_FORMAT_TAR_PAX_INTERCHANGE);
    return exclusions_init(&job->walk.excluded, &chosen->excludes);
}

static bool add_all(creation *job, const settings *chosen, const operands *paths) {
    bool ok = prepare(job, chosen);
    for (size_t i = 0; ok && i < paths->count; i++)
        ok = walk_tree(&job->walk, paths->names[i]);
    exclusions_free(&job->walk.excluded);
    archive_entry_linkresolver_free(job->links);
    archive_entry_free(job->entry);
    archive_read_free(job->names);
    if (job->walk.base >= 0)
        (void)lcz_os_close(job->walk.base);
    /* An empty list, or a pattern that excludes all, does ask for an empty archive. */
    return ok && (job->pack.members > 0 || !(job->walk.incomplete || job->skipped_some) ||
                  fail(job->pack.out.name, "not written: %s",
                       chosen->append ? "there is nothing to add" : "it would have no member"));
}

static bool create_from(const settings *chosen, const operands *paths) {
    /* The output stays as private as this until all that is in it has proved public. */
    const source private_files = {.fd = -1,
                                  .status = {.kind = LCZ_OS_REGULAR, .mode = LCZ_OS_PRIVATE_FILE}};
    creation job = {.walk = {.base = lcz_os_working_folder,
                             .follows_links = chosen->dereference,
                             .visit = add_item,
                             .user = &job},
                    .all_public = true};
    if (!packer_open(&job.pack, chosen, &private_files))
        return false;
    bool ok = add_all(&job, chosen, paths);
    const target *out = &job.pack.out;
    if (ok && job.all_public && out->is_new_file && !job.pack.old.real_path &&
        !lcz_os_set_mode(out->fd, LCZ_OS_SHARED_FILE & ~lcz_os_umask()))
        say(SAY_WARNING, out->name, "cannot set the permissions: %s", strerror(errno));
    return packer_close(&job.pack, ok) && !job.walk.incomplete;
}

bool create_archive(const settings *chosen) {
    operands paths;
    bool ok = operands_gather(&paths, chosen, 0) && create_from(chosen, &paths);
    operands_free(&paths);
    return ok;
}
