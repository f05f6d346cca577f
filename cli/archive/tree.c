/* A folder is read whole before any of it is visited, so no descriptor is held for it. */
#include "cli/archive/tree.h"

#include "cli/archive/trail.h"
#include "cli/messages.h"
#include "cli/name_list.h"
#include "cli/room.h"
#include "os/descriptor.h"
#include "os/folders.h"

#include <errno.h>

typedef struct {
    name_list entries;
    size_t next;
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

static bool enter(descent *job, const tree_item *item) {
    tree_walk *walk = job->walk;
    if (!make_room(&job->levels, &job->level_capacity, job->depth + 1, sizeof *job->levels))
        return leave_out(walk, item->path, "cannot read");
    int fd = lcz_os_open_listable_in(item->folder, item->leaf, walk->follows_links);
    if (fd < 0)
        return leave_out(walk, item->path, "cannot open");
    level *folder = &job->levels[job->depth++];
    *folder = (level){.path_size = strlen(item->path), .key = key_of_file(&item->status)};
    bool ok = job->depth > 1 || (job->way.root = lcz_os_duplicate(fd)) >= 0 ||
              fail_errno(item->path, "cannot open");
    ok &= lcz_os_list_and_close(fd, name_list_add, &folder->entries) ||
          leave_out(walk, item->path, "cannot read");
    name_list_sort(&folder->entries);
    return ok;
}

static bool is_being_walked(const descent *job, const lcz_os_status *status) {
    for (size_t i = 0; i < job->depth; i++)
        if (is_same_key(job->levels[i].key, key_of_file(status)))
            return true;
    return false;
}

/* `folder` is -1, with errno set, if it could not be opened. */
static bool visit(descent *job, int folder, const char *leaf) {
    tree_walk *walk = job->walk;
    tree_item item = {.path = job->path, .folder = folder, .leaf = leaf};
    int error = folder == -1 || !lcz_os_status_in(folder, leaf, walk->follows_links, &item.status)
                    ? errno
                    : 0;
    bool is_excluded = false;
    if (!exclusions_test(&walk->excluded, item.path, &is_excluded) || is_excluded)
        return is_excluded;
    bool is_folder = !error && item.status.kind == LCZ_OS_FOLDER;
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
    const char *name = folder->entries.names[folder->next++];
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
        if (ok && folder->next < folder->entries.count)
            ok = visit_next(&job, folder);
        else
            name_list_free(&job.levels[--job.depth].entries);
    }
    trail_end(&job.way);
    if (job.way.root >= 0)
        (void)lcz_os_close(job.way.root);
    free(job.levels);
    free(job.path);
    return ok;
}
