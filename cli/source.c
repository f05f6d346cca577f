/* Opens, watches and removes input files. */
#include "cli/source.h"

#include "cli/changes.h"
#include "cli/messages.h"
#include "cli/paths.h"
#include "os/descriptor.h"
#include "os/paths.h"
#include "os/writers.h"

#include <errno.h>
#include <string.h>

bool is_same_file(const lcz_os_status *a, const lcz_os_status *b) {
    return a->volume == b->volume && a->number == b->number;
}

static bool is_same_time(struct timespec a, struct timespec b) {
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

bool has_same_content(const lcz_os_status *a, const lcz_os_status *b) {
    return is_same_file(a, b) && a->size == b->size && is_same_time(a->modified, b->modified);
}

static bool check_kind(const source *in, bool force) {
    lcz_os_kind kind = in->status.kind;
    if (kind == LCZ_OS_FOLDER)
        return fail(in->name, "is a directory; -r takes the files in it, --tar archives it");
    if (in->path && kind != LCZ_OS_REGULAR && kind != LCZ_OS_PIPE && !force)
        return fail(in->name, "is not a regular file; -f reads it anyway");
    return true;
}

bool source_open(source *in, const char *path, bool force) {
    bool is_dash = strcmp(path, "-") == 0;
    int inherited = is_dash ? LCZ_OS_STDIN : descriptor_named(path);
    *in = (source){.name = is_dash ? "(stdin)" : path, .path = inherited < 0 ? path : NULL};
    in->fd = in->path ? lcz_os_open(path, LCZ_OS_TO_READ) : lcz_os_duplicate(inherited);
    if (in->fd < 0)
        return fail_errno(in->name, "cannot open");

    bool ok = lcz_os_status_of(in->fd, &in->status) ? check_kind(in, force)
                                                    : fail_errno(in->name, "cannot open");
    if (!ok)
        source_close(in);
    return ok;
}

uint64_t source_size(const source *in) {
    return in->status.kind == LCZ_OS_REGULAR ? in->status.size : 0;
}

bool source_is_seekable(const source *in) {
    return in->status.kind == LCZ_OS_REGULAR && lcz_os_seek(in->fd, 0, SEEK_CUR) == 0;
}

static bool take_digest(const source *in, uint64_t *digest) {
    int error = digest_file(in->fd, source_size(in), digest);
    return !error || fail(in->name, "cannot read: %s", strerror(error));
}

/* A writer that opens the file later moves its times, but for rare cases. Those count only where
 * the source is to go. */
bool source_watch(source *in, bool will_remove) {
    in->is_watched = true;
    in->has_digest = in->status.kind == LCZ_OS_REGULAR &&
                     times_can_miss_a_write(in->fd, &in->status) &&
                     (will_remove || !lcz_os_has_no_writer(in->fd));
    return !in->has_digest || take_digest(in, &in->digest);
}

static bool check_digest(const source *in, const char *complaint) {
    uint64_t digest = 0;
    return take_digest(in, &digest) && (digest == in->digest || fail(in->name, "%s", complaint));
}

/* A writer can set the modification time back, as `cp -p` does, but not the time of the last
 * change. A new link, mode or owner moves that too, and harms no byte. */
static bool was_touched(const lcz_os_status *before, const lcz_os_status *now) {
    return !is_same_time(before->changed, now->changed) && before->links == now->links &&
           before->mode == now->mode && before->user == now->user && before->group == now->group;
}

bool source_check_unchanged(const source *in) {
    static const char changed[] = "changed while it was read";
    if (in->status.kind != LCZ_OS_REGULAR)
        return true;
    lcz_os_status now;
    if (!lcz_os_status_of(in->fd, &now))
        return fail_errno(in->name, "cannot read");
    if (!has_same_content(&in->status, &now))
        return fail(in->name, "%s", changed);
    if (in->has_digest)
        return check_digest(in, changed);
    return !in->is_watched || !was_touched(&in->status, &now) ||
           fail(in->name, "%s, or was renamed or got new attributes", changed);
}

bool source_remove(const source *in) {
    static const char changed[] = "not removed: it changed or was replaced after it was read";
    if (!in->path)
        return true;
    if (in->status.kind != LCZ_OS_REGULAR) {
        say(SAY_WARNING, in->name, "not removed: it is not a regular file");
        return true;
    }
    /* Syncing the output gave a writer time. */
    lcz_os_status now;
    bool compares =
        in->has_digest && (!lcz_os_has_no_writer(in->fd) || !lcz_os_status_of(in->fd, &now) ||
                           !is_same_time(in->status.changed, now.changed));
    if (compares && !check_digest(in, changed))
        return false;
    if (!lcz_os_status_at(in->path, true, &now))
        return fail_errno(in->name, "cannot remove");
    if (!has_same_content(&in->status, &now) ||
        !(compares || is_same_time(in->status.changed, now.changed)))
        return fail(in->name, "%s", changed);
    return lcz_os_remove_file(in->path) || fail_errno(in->name, "cannot remove");
}

void source_close(source *in) {
    /* Nothing was written through it, so a failure loses nothing. */
    (void)lcz_os_close(in->fd);
    in->fd = -1;
}
