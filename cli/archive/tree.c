/* A folder is read whole before any of it is visited, so no descriptor is held for it. */
#include "cli/archive/tree.h"

#include "cli/archive/room.h"
#include "cli/archive/trail.h"
#include "cli/messages.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

typedef struct {
    char **names;
    size_t count, capacity, next;
    size_t path_size;
    set_key key;
} level;

typedef struct {
    tree_walk *walk;
    trail way; /* from the operand */
    level *levels;
    size_t depth, level_capacity;
    char *path;
    size_t path_capacity;
} descent;

/* A shortage would leave out good files. */
bool leave_out(tree_walk *walk, const char *path, const char *action) {
    bool is_shortage = errno == ENOMEM || errno == EMFILE || errno == ENFILE;
    say_errno(path, action);
    walk->incomplete = true;
    return !is_shortage;
}

static bool read_names(DIR *listing, level *folder) {
    for (const struct dirent *entry = NULL; (errno = 0, entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        if (!make_room(&folder->names, &folder->capacity, folder->count + 1, sizeof(char *)) ||
            !(folder->names[folder->count] = strdup(entry->d_name)))
            return false;
        folder->count++;
    }
    return errno == 0;
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool enter(descent *job, const tree_item *item) {
    tree_walk *walk = job->walk;
    if (!make_room(&job->levels, &job->level_capacity, job->depth + 1, sizeof *job->levels))
        return leave_out(walk, item->path, "cannot read");
    int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC | (walk->follows_links ? 0 : O_NOFOLLOW);
    int fd = openat(item->folder, item->leaf, flags);
    DIR *listing = fd < 0 ? NULL : fdopendir(fd);
    if (!listing) {
        bool goes_on = leave_out(walk, item->path, "cannot open");
        if (fd >= 0)
            (void)close(fd);
        return goes_on;
    }
    level *folder = &job->levels[job->depth++];
    *folder = (level){.path_size = strlen(item->path), .key = key_of_file(&item->status)};
    bool ok = read_names(listing, folder) || leave_out(walk, item->path, "cannot read");
    if (folder->count > 0)
        qsort(folder->names, folder->count, sizeof *folder->names, by_name);
    if (ok && job->depth == 1 && (job->way.root = fcntl(fd, F_DUPFD_CLOEXEC, 0)) < 0)
        ok = fail_errno(item->path, "cannot open");
    (void)closedir(listing);
    return ok;
}

static void leave(descent *job) {
    level *folder = &job->levels[--job->depth];
    for (size_t i = 0; i < folder->count; i++)
        free(folder->names[i]);
    free(folder->names);
}

static bool is_being_walked(const descent *job, const struct stat *status) {
    for (size_t i = 0; i < job->depth; i++)
        if (is_same_key(job->levels[i].key, key_of_file(status)))
            return true;
    return false;
}

/* `folder` is -1, with errno set, if it could not be opened. */
static bool visit(descent *job, int folder, const char *leaf) {
    tree_walk *walk = job->walk;
    tree_item item = {.path = job->path, .folder = folder, .leaf = leaf};
    int flags = walk->follows_links ? 0 : AT_SYMLINK_NOFOLLOW;
    int error = folder == -1 || fstatat(folder, leaf, &item.status, flags) != 0 ? errno : 0;
    bool is_excluded = false;
    if (!exclusions_test(&walk->excluded, item.path, &is_excluded) || is_excluded)
        return is_excluded;
    bool is_folder = !error && S_ISDIR(item.status.st_mode);
    if (is_folder && walk->follows_links && is_being_walked(job, &item.status))
        error = ELOOP;
    if ((errno = error))
        return leave_out(walk, item.path, "cannot open");
    return walk->visit(walk->user, &item) && (!is_folder || enter(job, &item));
}

/* Where the name of an entry starts in its path. */
static size_t after_folder(const descent *job, const level *folder) {
    return folder->path_size + (job->path[folder->path_size - 1] != '/');
}

static bool put_name(descent *job, size_t at, const char *name) {
    size_t size = strlen(name) + 1;
    if (!make_room(&job->path, &job->path_capacity, at + size, 1))
        return fail(NULL, "out of memory");
    if (at > 0)
        job->path[at - 1] = '/';
    memcpy(job->path + at, name, size);
    return true;
}

static bool visit_next(descent *job, level *folder) {
    const char *name = folder->names[folder->next++];
    if (!put_name(job, after_folder(job, folder), name))
        return false;
    size_t start = after_folder(job, job->levels);
    size_t size = job->depth > 1 ? folder->path_size - start : 0;
    return visit(job, trail_go(&job->way, job->path + start, size), name);
}

bool walk_tree(tree_walk *walk, const char *operand) {
    descent job = {.walk = walk, .way = {.root = -1, .follows_links = walk->follows_links}};
    bool ok = put_name(&job, 0, operand) && visit(&job, walk->base, operand);
    while (job.depth > 0) {
        level *folder = &job.levels[job.depth - 1];
        if (ok && folder->next < folder->count)
            ok = visit_next(&job, folder);
        else
            leave(&job);
    }
    trail_end(&job.way);
    if (job.way.root >= 0)
        (void)close(job.way.root);
    free(job.levels);
    free(job.path);
    return ok;
}
