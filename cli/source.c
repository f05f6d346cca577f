/* Opens, watches and removes input files. */
#include "cli/source.h"

#include "cli/changes.h"
#include "cli/messages.h"
#include "cli/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_same_time(struct timespec a, struct timespec b) {
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

bool has_same_content(const struct stat *a, const struct stat *b) {
    return is_same_file(a, b) && a->st_size == b->st_size && is_same_time(a->st_mtim, b->st_mtim);
}

static bool check_kind(const source *in, bool force) {
    mode_t mode = in->status.st_mode;
    if (S_ISDIR(mode))
        return fail(in->name, "is a directory; -r takes the files in it, --tar archives it");
    if (in->path && !S_ISREG(mode) && !S_ISFIFO(mode) && !force)
        return fail(in->name, "is not a regular file; -f reads it anyway");
    return true;
}

bool source_open(source *in, const char *path, bool force) {
    bool is_dash = strcmp(path, "-") == 0;
    int inherited = is_dash ? STDIN_FILENO : descriptor_named(path);
    *in = (source){.name = is_dash ? "(stdin)" : path, .path = inherited < 0 ? path : NULL};
    do
        in->fd = in->path ? open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC) : dup(inherited);
    while (in->fd < 0 && errno == EINTR);
    if (in->fd < 0)
        return fail_errno(in->name, "cannot open");

    bool ok = fstat(in->fd, &in->status) == 0 ? check_kind(in, force)
                                              : fail_errno(in->name, "cannot open");
    if (!ok)
        source_close(in);
    return ok;
}

uint64_t source_size(const source *in) {
    return S_ISREG(in->status.st_mode) ? (uint64_t)in->status.st_size : 0;
}

bool source_is_seekable(const source *in) {
    return S_ISREG(in->status.st_mode) && lseek(in->fd, 0, SEEK_CUR) == 0;
}

static bool take_digest(const source *in, uint64_t *digest) {
    int error = digest_file(in->fd, source_size(in), digest);
    return !error || fail(in->name, "cannot read: %s", strerror(error));
}

/* A writer that opens the file later moves its times, but for rare cases. Those count only where
 * the source is to go. */
bool source_watch(source *in, bool will_remove) {
    in->is_watched = true;
    in->has_digest = S_ISREG(in->status.st_mode) && times_can_miss_a_write(in->fd, &in->status) &&
                     (will_remove || !has_no_writer(in->fd));
    return !in->has_digest || take_digest(in, &in->digest);
}

static bool check_digest(const source *in, const char *complaint) {
    uint64_t digest = 0;
    return take_digest(in, &digest) && (digest == in->digest || fail(in->name, "%s", complaint));
}

/* A writer can set the modification time back, as `cp -p` does, but not the time of the last
 * change. A new link, mode or owner moves that too, and harms no byte. */
static bool was_touched(const struct stat *before, const struct stat *now) {
    return !is_same_time(before->st_ctim, now->st_ctim) && before->st_nlink == now->st_nlink &&
           before->st_mode == now->st_mode && before->st_uid == now->st_uid &&
           before->st_gid == now->st_gid;
}

bool source_check_unchanged(const source *in) {
    static const char changed[] = "changed while it was read";
    if (!S_ISREG(in->status.st_mode))
        return true;
    struct stat now;
    if (fstat(in->fd, &now) != 0)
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
    if (!S_ISREG(in->status.st_mode)) {
        say(SAY_WARNING, in->name, "not removed: it is not a regular file");
        return true;
    }
    /* Syncing the output gave a writer time. */
    struct stat now;
    bool compares = in->has_digest && (!has_no_writer(in->fd) || fstat(in->fd, &now) != 0 ||
                                       !is_same_time(in->status.st_ctim, now.st_ctim));
    if (compares && !check_digest(in, changed))
        return false;
    if (stat(in->path, &now) != 0)
        return fail_errno(in->name, "cannot remove");
    if (!has_same_content(&in->status, &now) ||
        !(compares || is_same_time(in->status.st_ctim, now.st_ctim)))
        return fail(in->name, "%s", changed);
    return unlink(in->path) == 0 || fail_errno(in->name, "cannot remove");
}

void source_close(source *in) {
    /* Nothing was written through it, so a failure loses nothing. */
    (void)close(in->fd);
    in->fd = -1;
}
