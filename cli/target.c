/* Decides how an output is opened, and finishes it with every step checked. */
#include "cli/target.h"

#include "cli/attributes.h"
#include "cli/base.h"
#include "cli/messages.h"
#include "cli/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static bool takes_attributes(const target *out) {
    return out->origin && out->origin->path && S_ISREG(out->origin->status.st_mode);
}

/* A file that will get its source's permissions is private until then. Any other is created as a
 * shell would create it, less what a file redirected to the input withholds. */
static mode_t creation_mode(const target *out) {
    const mode_t private = S_IRUSR | S_IWUSR;
    if (takes_attributes(out))
        return private;
    if (out->origin && S_ISREG(out->origin->status.st_mode)) {
        mode_t mode = out->origin->status.st_mode;
        return (mode & S_IROTH) && (mode & S_IRGRP) ? DEFFILEMODE : private;
    }
    return DEFFILEMODE;
}

static bool check_not_origin(const target *out, const struct stat *existing) {
    bool holds_data = S_ISREG(existing->st_mode) || S_ISBLK(existing->st_mode);
    if (holds_data && out->origin && is_same_file(existing, &out->origin->status))
        return fail(out->name, "is the same file as the input");
    return !is_base(existing) || fail(out->name, "is the same file as the base");
}

static bool fail_as_existing(const target *out) {
    return fail(out->name, "already exists; -f overwrites it");
}

static bool open_inherited(target *out, int fd) {
    struct stat existing;
    if (fstat(fd, &existing) != 0)
        return fail_errno(out->name, "cannot open");
    if (!check_not_origin(out, &existing))
        return false;
    /* A copy can be closed, and a network file system reports delayed errors at each close. */
    out->fd = dup(fd);
    return out->fd >= 0 || fail_errno(out->name, "cannot open");
}

static bool open_in_place(target *out, const char *path) {
    do
        out->fd = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    while (out->fd < 0 && errno == EINTR);
    return out->fd >= 0 || fail_errno(out->name, "cannot open");
}

static bool open_new_file(target *out, const char *path) {
    struct stat existing;
    if (lstat(path, &existing) == 0) {
        if (!out->force)
            return fail_as_existing(out);
    } else if (errno != ENOENT) {
        return fail_errno(out->name, "cannot create");
    }
    if (!draft_create(&out->file, path, creation_mode(out)))
        return fail_errno(out->name, "cannot create");
    out->fd = out->file.fd;
    out->is_new_file = true;
    return true;
}

bool target_open(target *out, const char *path, const source *origin, bool force) {
    bool is_dash = strcmp(path, "-") == 0;
    *out =
        (target){.name = is_dash ? "(stdout)" : path, .fd = -1, .force = force, .origin = origin};
    int inherited = is_dash ? STDOUT_FILENO : descriptor_named(path);
    if (inherited >= 0)
        return open_inherited(out, inherited);

    struct stat existing;
    if (stat(path, &existing) != 0)
        return open_new_file(out, path);
    if (!check_not_origin(out, &existing))
        return false;
    if (S_ISBLK(existing.st_mode) && !force)
        return fail_as_existing(out);
    return S_ISREG(existing.st_mode) ? open_new_file(out, path) : open_in_place(out, path);
}

bool target_takes_compressed(const target *out) {
    return out->force || !isatty(out->fd) ||
           fail(out->name, "will not write compressed data to a terminal; -f does, -h helps");
}

static bool publish(target *out, bool durable) {
    if (takes_attributes(out))
        set_attributes(&out->origin->status, out->origin->fd, out->fd, out->name);
    if ((durable || (out->force && draft_would_replace(&out->file))) && fsync(out->fd) != 0)
        return fail_errno(out->name, "cannot sync");
    if (!draft_close(&out->file))
        return fail_errno(out->name, "cannot close");
    if (!draft_publish(&out->file, out->force))
        return errno == EEXIST ? fail_as_existing(out) : fail_errno(out->name, "cannot create");
    if (durable && !draft_sync_folder(&out->file))
        return fail_errno(out->name, "cannot sync its directory");
    return true;
}

bool target_commit(target *out, bool durable) {
    if (!out->is_new_file)
        return close(out->fd) == 0 || fail_errno(out->name, "cannot close");
    bool ok = publish(out, durable);
    draft_release(&out->file);
    return ok;
}

void target_abandon(target *out) {
    if (out->is_new_file)
        draft_release(&out->file);
    else
        (void)close(out->fd);
}
