/* Opens, watches and removes input files. */
#include "cli/source.h"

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

bool source_check_unchanged(const source *in) {
    if (!S_ISREG(in->status.st_mode))
        return true;
    struct stat now;
    if (fstat(in->fd, &now) != 0)
        return fail_errno(in->name, "cannot read");
    return has_same_content(&in->status, &now) || fail(in->name, "changed while it was read");
}

/* A writer can set the modification time back, as `cp -p` does, but not the time of the last
 * change. Another name that comes or goes moves that too, and harms no byte. */
static bool was_touched(const struct stat *before, const struct stat *now) {
    return before->st_nlink == now->st_nlink && !is_same_time(before->st_ctim, now->st_ctim);
}

bool source_remove(const source *in) {
    if (!in->path)
        return true;
    if (!S_ISREG(in->status.st_mode)) {
        say(SAY_WARNING, in->name, "not removed: it is not a regular file");
        return true;
    }
    struct stat now;
    if (stat(in->path, &now) != 0)
        return fail_errno(in->name, "cannot remove");
    if (!has_same_content(&in->status, &now) || was_touched(&in->status, &now))
        return fail(in->name, "not removed: it changed or was replaced after it was read");
    return unlink(in->path) == 0 || fail_errno(in->name, "cannot remove");
}

void source_close(source *in) {
    /* Nothing was written through it, so a failure loses nothing. */
    (void)close(in->fd);
    in->fd = -1;
}
