/* Decides how an output is opened, and finishes it with every step checked. */
#include "cli/target.h"

#include "cli/attributes.h"
#include "cli/base.h"
#include "cli/messages.h"
#include "cli/paths.h"
#include "os/console.h"
#include "os/descriptor.h"

#include <errno.h>
#include <string.h>

static bool takes_attributes(const target *out) {
    return out->origin && out->origin->path && out->origin->status.kind == LCZ_OS_REGULAR;
}

/* A file that will get its source's permissions is private until then. Any other is created as a
 * shell would create it, less what a file redirected to the input withholds. */
static uint32_t creation_mode(const target *out) {
    const lcz_os_status *input = out->origin ? &out->origin->status : NULL;
    bool is_withheld = input && input->kind == LCZ_OS_REGULAR &&
                       (input->mode & LCZ_OS_ALL_MAY_READ) != LCZ_OS_ALL_MAY_READ;
    return takes_attributes(out) || is_withheld ? LCZ_OS_PRIVATE_FILE : LCZ_OS_SHARED_FILE;
}

static bool check_not_origin(const target *out, const lcz_os_status *existing) {
    bool holds_data = existing->kind == LCZ_OS_REGULAR || existing->kind == LCZ_OS_BLOCK_DEVICE;
    if (holds_data && out->origin && is_same_file(existing, &out->origin->status))
        return fail(out->name, "is the same file as the input");
    return !is_base(existing) || fail(out->name, "is the same file as the base");
}

static bool fail_as_existing(const target *out) {
    return fail(out->name, "already exists; -f overwrites it");
}

static bool open_inherited(target *out, int fd) {
    lcz_os_status existing;
    if (!lcz_os_status_of(fd, &existing))
        return fail_errno(out->name, "cannot open");
    if (!check_not_origin(out, &existing))
        return false;
    /* A copy can be closed, and a network file system reports delayed errors at each close. */
    out->fd = lcz_os_duplicate(fd);
    return out->fd >= 0 || fail_errno(out->name, "cannot open");
}

static bool open_in_place(target *out, const char *path) {
    out->fd = lcz_os_open(path, LCZ_OS_TO_WRITE);
    return out->fd >= 0 || fail_errno(out->name, "cannot open");
}

static bool open_new_file(target *out, const char *path) {
    lcz_os_status existing;
    if (lcz_os_status_at(path, false, &existing)) {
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
    int inherited = is_dash ? LCZ_OS_STDOUT : descriptor_named(path);
    if (inherited >= 0)
        return open_inherited(out, inherited);

    lcz_os_status existing;
    if (!lcz_os_status_at(path, true, &existing))
        return open_new_file(out, path);
    if (!check_not_origin(out, &existing))
        return false;
    if (existing.kind == LCZ_OS_BLOCK_DEVICE && !force)
        return fail_as_existing(out);
    return existing.kind == LCZ_OS_REGULAR ? open_new_file(out, path) : open_in_place(out, path);
}

bool target_takes_compressed(const target *out) {
    return out->force || !lcz_os_is_terminal(out->fd) ||
           fail(out->name, "will not write compressed data to a terminal; -f does, -h helps");
}

static bool publish(target *out, bool durable) {
    if (takes_attributes(out))
        set_attributes(&out->origin->status, out->origin->fd, out->fd, out->name, false);
    if ((durable || (out->force && draft_would_replace(&out->file))) && !lcz_os_sync(out->fd))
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
        return lcz_os_close(out->fd) || fail_errno(out->name, "cannot close");
    bool ok = publish(out, durable);
    draft_release(&out->file);
    return ok;
}

void target_abandon(target *out) {
    if (out->is_new_file)
        draft_release(&out->file);
    else
        (void)lcz_os_close(out->fd);
}
