/* Two appends at once would each make a copy, and one would be lost. So they take turns by a lock.
 */
#include "cli/archive/old_archive.h"

#include "cli/attributes.h"
#include "cli/failures.h"
#include "cli/messages.h"
#include "cli/padding.h"
#include "cli/salvage.h"
#include "os/descriptor.h"
#include "os/folders.h"
#include "os/writers.h"

#include <errno.h>
#include <stdlib.h>

static bool is_in_place(const source *file) {
    lcz_os_status now;
    return lcz_os_status_at(file->path, true, &now) && is_same_file(&file->status, &now);
}

/* Opening for writing shows the right to change it. Whoever held the lock has replaced the file.
 * Without locks, the check at the hand-over remains. */
static bool open_locked(source *file) {
    do {
        if (file->fd >= 0)
            source_close(file);
        if ((file->fd = lcz_os_open(file->path, LCZ_OS_TO_UPDATE)) < 0)
            return fail_errno(file->name, "cannot open");
        lcz_os_take_turn(file->fd);
        if (!lcz_os_status_of(file->fd, &file->status))
            return fail_errno(file->name, "cannot open");
    } while (!is_in_place(file));
    return true;
}

bool old_archive_open(old_archive *old, const settings *chosen) {
    const char *name = chosen->output;
    *old = (old_archive){.file = {.name = name, .fd = -1}};
    lcz_os_status status;
    if (!chosen->append || (!lcz_os_status_at(name, true, &status) && errno == ENOENT))
        return true;
    if (!(old->file.path = old->real_path = lcz_os_real_path(name)) ||
        !lcz_os_status_at(name, true, &status))
        return fail_errno(name, "cannot open");
    if (status.kind != LCZ_OS_REGULAR)
        return fail(name, "is not a regular file, as --append needs");
    if (!open_locked(&old->file))
        return false;
    lcz_status opened =
        source_size(&old->file) ? open_seekable(chosen, &old->file, &old->contents) : LCZ_OK;
    if (check_status(chosen->context, opened, name, name))
        return true;
    suggest_salvage(chosen, &old->file, opened, "--repair");
    return false;
}

bool old_archive_hand_over(const old_archive *old, int copy) {
    if (!source_check_unchanged(&old->file))
        return false;
    if (!is_in_place(&old->file))
        return fail(old->file.name, "was replaced while it was read");
    set_attributes(&old->file.status, old->file.fd, copy, old->file.name, true);
    return true;
}

void old_archive_close(old_archive *old) {
    lcz_seekable_close(old->contents);
    if (old->file.fd >= 0)
        source_close(&old->file);
    free(old->real_path);
}
