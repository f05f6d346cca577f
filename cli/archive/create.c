/* Archives files and folders. One that cannot be opened is left out, and the rest is kept. One that
 * fails or changes midway would be stored with wrong bytes, so it ends all. */
#include "cli/archive/create.h"

#include "cli/archive/file_reading.h"
#include "cli/archive/names.h"
#include "cli/archive/operands.h"
#include "cli/archive/packer.h"
#include "cli/archive/tree.h"
#include "cli/attributes.h"
#include "cli/messages.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    packer pack;
    tree_walk walk;
    struct archive *names; /* looks users and groups up, with a cache */
    struct archive_entry *entry;
    struct archive_entry_linkresolver *links;
    struct stat output, old_output; /* the file being written, and the one that it replaces */
    bool all_public;
    bool skipped_some;
    bool told_of_prefix;
} creation;

static bool is_skipped(creation *job, const tree_item *item) {
    const struct stat *status = &item->status;
    bool is_output = S_ISREG(status->st_mode) &&
                     (is_same_file(status, &job->output) || is_same_file(status, &job->old_output));
    if (!is_output && !S_ISSOCK(status->st_mode))
        return false;
    say(SAY_WARNING, item->path, "skipped: it is %s",
        is_output ? "the archive itself" : "a socket");
    return job->skipped_some = true;
}

static bool is_public(mode_t mode) {
    mode_t readers = S_IRGRP | S_IROTH | (S_ISDIR(mode) ? S_IXGRP | S_IXOTH : 0);
    return (mode & readers) == readers;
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
static void describe(creation *job, const char *path, const struct stat *status) {
    struct archive_entry *entry = archive_entry_clear(job->entry);
    archive_entry_copy_stat(entry, status);
    archive_entry_copy_uname(entry, archive_read_disk_uname(job->names, status->st_uid));
    archive_entry_copy_gname(entry, archive_read_disk_gname(job->names, status->st_gid));
    name_member(job, path);
    job->all_public &= is_public(status->st_mode);
    /* Through symbolic links a file can be met any number of times. */
    if (job->walk.follows_links)
        archive_entry_set_nlink(entry, UINT_MAX);
    struct archive_entry *deferred = NULL; /* only cpio defers */
    archive_entry_linkify(job->links, &entry, &deferred);
}

static bool add_open_file(creation *job, source *in) {
    if (fstat(in->fd, &in->status) != 0)
        return fail_errno(in->name, "cannot read");
    if (!S_ISREG(in->status.st_mode))
        return fail(in->name, "changed while it was read");
    describe(job, in->name, &in->status);
    if (!member_has_data(job->entry))
        return packer_add(&job->pack, job->entry);
    data_sink sink = packer_sink(&job->pack);
    return source_watch(in, false) && map_holes(in, job->entry) &&
           packer_add(&job->pack, job->entry) && copy_file_data(in, job->entry, &sink) &&
           source_check_unchanged(in);
}

/* Without O_NONBLOCK, a FIFO that has just taken the name would make it wait. */
static bool add_file(creation *job, const tree_item *item) {
    int flags =
        O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC | (job->walk.follows_links ? 0 : O_NOFOLLOW);
    source in = {.name = item->path, .fd = openat(item->folder, item->leaf, flags)};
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
    if (S_ISREG(item->status.st_mode))
        return add_file(job, item);
    char text[PATH_MAX + 1];
    ssize_t size =
        S_ISLNK(item->status.st_mode) ? readlinkat(item->folder, item->leaf, text, PATH_MAX) : 0;
    if (size < 0)
        return leave_out(&job->walk, item->path, "cannot read");
    text[size] = '\0';
    describe(job, item->path, &item->status);
    if (size > 0 && !archive_entry_hardlink(job->entry))
        archive_entry_copy_symlink(job->entry, text);
    return packer_add(&job->pack, job->entry);
}

/* The C library takes a lack of them for a user that has no name. */
static bool check_spare_descriptors(const target *out) {
    enum { NEEDED = 8 };
    int spare[NEEDED], count = 0;
    while (count < NEEDED && (spare[count] = dup(out->fd)) >= 0)
        count++;
    bool ok = count == NEEDED || fail_errno(out->name, "cannot archive");
    while (count > 0)
        (void)close(spare[--count]);
    return ok;
}

static bool prepare(creation *job, const settings *chosen) {
    const target *out = &job->pack.out;
    if (fstat(out->fd, &job->output) != 0)
        return fail_errno(out->name, "cannot open");
    if (!check_spare_descriptors(out))
        return false;
    if (!out->is_new_file || (chosen->append ? stat : lstat)(out->name, &job->old_output) != 0)
        job->old_output = job->output;
    if (chosen->directory &&
        (job->walk.base = open(chosen->directory, O_PATH | O_DIRECTORY | O_CLOEXEC)) < 0)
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
        (void)close(job->walk.base);
    /* An empty list, or a pattern that excludes all, does ask for an empty archive. */
    return ok && (job->pack.members > 0 || !(job->walk.incomplete || job->skipped_some) ||
                  fail(job->pack.out.name, "not written: %s",
                       chosen->append ? "there is nothing to add" : "it would have no member"));
}

static bool create_from(const settings *chosen, const operands *paths) {
    /* The output stays as private as this until all that is in it has proved public. */
    const source private_files = {.fd = -1, .status = {.st_mode = S_IFREG | S_IRUSR}};
    creation job = {.walk = {.base = AT_FDCWD,
                             .follows_links = chosen->dereference,
                             .visit = add_item,
                             .user = &job},
                    .all_public = true};
    if (!packer_open(&job.pack, chosen, &private_files))
        return false;
    bool ok = add_all(&job, chosen, paths);
    const target *out = &job.pack.out;
    if (ok && job.all_public && out->is_new_file && !job.pack.old.real_path &&
        fchmod(out->fd, DEFFILEMODE & ~current_umask()) != 0)
        say(SAY_WARNING, out->name, "cannot set the permissions: %s", strerror(errno));
    return packer_close(&job.pack, ok) && !job.walk.incomplete;
}

bool create_archive(const settings *chosen) {
    operands paths;
    bool ok = operands_gather(&paths, chosen, 0) && create_from(chosen, &paths);
    operands_free(&paths);
    return ok;
}
