/* The way up is by "..", which is trusted only if it leads to the folder that was passed on the way
 * down. Otherwise the walk starts again from the root. */
#include "cli/archive/trail.h"

#include "cli/room.h"
#include "os/descriptor.h"
#include "os/folders.h"

#include <errno.h>

struct trail_step {
    size_t end; /* of its name in the path */
    set_key folder;
};

static int current(const trail *way) {
    return way->depth > 0 ? way->folder : way->root;
}

static void move(trail *way, int folder, size_t depth) {
    if (way->depth > 0)
        (void)lcz_os_close(way->folder);
    way->folder = folder;
    way->depth = depth;
}

static size_t shared_depth(const trail *way, const char *path, size_t size) {
    size_t depth = 0;
    for (size_t start = 0; depth < way->depth; start = way->steps[depth++].end) {
        size_t end = way->steps[depth].end;
        if (end > size || (end < size && path[end] != '/') ||
            memcmp(path + start, way->path + start, end - start) != 0)
            break;
    }
    return depth;
}

static void climb(trail *way, size_t depth) {
    if (depth == way->depth)
        return;
    bool is_short = way->depth - depth <= depth;
    for (int parent = -1;
         is_short && way->depth > depth && (parent = lcz_os_enter(way->folder, "..", true)) >= 0;)
        move(way, parent, way->depth - 1);
    lcz_os_status status;
    if (way->depth != depth || !lcz_os_status_of(way->folder, &status) ||
        !is_same_key(key_of_file(&status), way->steps[depth - 1].folder))
        move(way, -1, 0);
}

static int open_child(const trail *way, const char *name, bool *is_new) {
    int parent = current(way);
    int fd = lcz_os_enter(parent, name, way->follows_links);
    if (fd < 0 && errno == ENOENT && way->made &&
        ((*is_new = lcz_os_make_folder_in(parent, name, LCZ_OS_ACCESS_BITS)) || errno == EEXIST))
        fd = lcz_os_enter(parent, name, way->follows_links);
    /* Each system has its own errno value for a link that is not followed. */
    int error = errno;
    lcz_os_status status;
    if (fd < 0 && (error == ENOTDIR || !way->follows_links))
        errno = lcz_os_status_in(parent, name, false, &status) && status.kind == LCZ_OS_LINK
                    ? ELOOP
                    : error;
    return fd;
}

static bool descend(trail *way, size_t start, size_t end) {
    if (!make_room(&way->steps, &way->step_capacity, way->depth + 1, sizeof *way->steps))
        return false;
    bool is_new = false;
    way->path[end] = '\0';
    int fd = open_child(way, way->path + start, &is_new);
    way->path[end] = '/';
    if (fd < 0)
        return false;
    lcz_os_status status;
    if (!lcz_os_status_of(fd, &status) ||
        (is_new && !key_set_add(way->made, key_of_file(&status)))) {
        (void)lcz_os_close(fd);
        return false;
    }
    way->steps[way->depth] = (trail_step){end, key_of_file(&status)};
    move(way, fd, way->depth + 1);
    return true;
}

int trail_go(trail *way, const char *path, size_t size) {
    climb(way, shared_depth(way, path, size));
    if (!make_room(&way->path, &way->path_capacity, size + 1, 1))
        return -1;
    memcpy(way->path, path, size);
    for (size_t start = way->depth > 0 ? way->steps[way->depth - 1].end + 1 : 0; start < size;) {
        const char *slash = memchr(path + start, '/', size - start);
        size_t end = slash ? (size_t)(slash - path) : size;
        if (!descend(way, start, end))
            return -1;
        start = end + 1;
    }
    return current(way);
}

void trail_end(trail *way) {
    move(way, -1, 0);
    free(way->steps);
    free(way->path);
}
