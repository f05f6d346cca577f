/* Archives files and folders. One that cannot be opened is left out, and the rest is kept. One that
 * fails or changes midway would be stored with wrong bytes, so it ends all. */
#include "cli/archive/create.h"

#include "cli/archive/names.h"
#include "cli/archive/packer.h"
#include "cli/attributes.h"
#include "cli/messages.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    packer pack;
    struct archive *disk;
    struct archive_entry_linkresolver *links;
    struct stat output, old_output; /* the file being written, and the one that it replaces */
    bool all_public;
    bool incomplete;
    bool told_of_prefix;
} creation;

static bool is_left_out(const creation *job, struct archive_entry *entry) {
    const struct stat *status = archive_entry_stat(entry);
    bool is_output = S_ISREG(status->st_mode) &&
                     (is_same_file(status, &job->output) || is_same_file(status, &job->old_output));
    if (!is_output && !S_ISSOCK(status->st_mode))
        return false;
    say(SAY_WARNING, archive_entry_pathname(entry), "skipped: it is %s",
        is_output ? "the archive itself" : "a socket");
    return true;
}

static bool is_public(struct archive_entry *entry) {
    mode_t readers = S_IRGRP | S_IROTH;
    if (archive_entry_filetype(entry) == AE_IFDIR)
        readers |= S_IXGRP | S_IXOTH;
    return (archive_entry_perm(entry) & readers) == readers;
}

static void name_member(creation *job, struct archive_entry *entry, const char *path) {
    const char *name = inner_part(path);
    if (name != path && !job->told_of_prefix) {
        say(SAY_WARNING, NULL, "leaving '%.*s' out of members' names", (int)(name - path), path);
        job->told_of_prefix = true;
    }
    archive_entry_copy_pathname(entry, *name ? name : ".");
}

/* libarchive does not lend its descriptor, so a path too long for lstat goes unchecked. */
static bool check_unchanged(struct archive_entry *entry, const char *path) {
    struct stat now;
    if (lstat(path, &now) != 0)
        return errno == ENAMETOOLONG || fail_errno(path, "cannot read");
    return has_same_content(archive_entry_stat(entry), &now) ||
           fail(path, "changed while it was read");
}

static bool add_member(creation *job, struct archive_entry *entry, const char *path) {
    job->all_public &= is_public(entry);
    name_member(job, entry, path);
    struct archive_entry *deferred = NULL; /* only cpio defers */
    archive_entry_linkify(job->links, &entry, &deferred);
    if (!packer_add(&job->pack, entry))
        return false;
    if (!member_has_data(entry))
        return true;
    const char *cause = NULL;
    data_sink sink = packer_sink(&job->pack);
    bool copied = copy_member_data(job->disk, entry, &sink, &cause);
    if (!copied && !cause)
        return false;
    return check_unchanged(entry, path) && (copied || fail(path, "%s", cause));
}

static bool add_entry(creation *job, struct archive_entry *entry) {
    /* Both are made on demand. */
    if (!archive_entry_pathname(entry) || !archive_entry_stat(entry))
        return fail(NULL, "out of memory");
    if (is_left_out(job, entry))
        return true;
    char *path = strdup(archive_entry_pathname(entry));
    bool ok = path ? add_member(job, entry, path) : fail_errno(NULL, "cannot archive");
    free(path);
    return ok;
}

/* Returns whether the fault lies with that one file. A shortage would leave out good ones. */
static bool report_unreadable(creation *job, const char *operand) {
    int error = archive_errno(job->disk);
    if (errno == ENOMEM && error != ENOMEM)
        return fail_errno(operand, "cannot archive");
    say(SAY_ERROR, operand, "%s", archive_cause(job->disk));
    job->incomplete = true;
    return error != ENOMEM && error != EMFILE && error != ENFILE;
}

static bool add_tree(creation *job, const char *operand) {
    struct stat status;
    if (lstat(operand, &status) != 0) {
        say_errno(operand, "cannot open");
        job->incomplete = true;
        return true;
    }
    bool ok = archive_read_disk_open(job->disk, operand) == ARCHIVE_OK ||
              fail(operand, "%s", archive_cause(job->disk));
    while (ok) {
        struct archive_entry *entry = NULL;
        errno = 0;
        int result = archive_read_next_header(job->disk, &entry);
        if (result == ARCHIVE_EOF)
            break;
        if (result == ARCHIVE_OK)
            result = archive_read_disk_descend(job->disk);
        ok = result == ARCHIVE_OK ? add_entry(job, entry)
                                  : report_unreadable(job, operand) && result != ARCHIVE_FATAL;
    }
    archive_read_close(job->disk);
    return ok;
}

/* libarchive holds a few at any depth. It takes a lack of them for a folder that cannot be read. */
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
    if (!out->is_new_file || lstat(out->name, &job->old_output) != 0)
        job->old_output = job->output;
    if (chosen->directory && chdir(chosen->directory) != 0)
        return fail_errno(chosen->directory, "cannot enter");

    job->disk = archive_read_disk_new();
    job->links = archive_entry_linkresolver_new();
    if (!job->disk || !job->links || archive_read_disk_set_standard_lookup(job->disk) != ARCHIVE_OK)
        return fail(out->name, "out of memory");
    archive_read_disk_set_symlink_physical(job->disk);
    archive_read_disk_set_behavior(job->disk, ARCHIVE_READDISK_NO_XATTR | ARCHIVE_READDISK_NO_ACL |
                                                  ARCHIVE_READDISK_NO_FFLAGS);
    archive_entry_linkresolver_set_strategy(job->links, ARCHIVE_FORMAT_TAR_PAX_INTERCHANGE);
    return true;
}

bool create_archive(const settings *chosen) {
    /* The output stays as private as this until all that is in it has proved public. */
    const source private_files = {.fd = -1, .status = {.st_mode = S_IFREG | S_IRUSR}};
    creation job = {.all_public = true};
    if (!packer_open(&job.pack, chosen, &private_files))
        return false;
    bool ok = prepare(&job, chosen);
    for (int i = 0; ok && i < chosen->file_count; i++)
        ok = add_tree(&job, chosen->files[i]);
    archive_entry_linkresolver_free(job.links);
    archive_read_free(job.disk);

    const target *out = &job.pack.out;
    ok = ok && (job.pack.members > 0 || fail(out->name, "not written: it would have no member"));
    if (ok && job.all_public && out->is_new_file &&
        fchmod(out->fd, DEFFILEMODE & ~current_umask()) != 0)
        say(SAY_WARNING, out->name, "cannot set the permissions: %s", strerror(errno));
    return packer_close(&job.pack, ok) && !job.incomplete;
}
