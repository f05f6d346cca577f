/* A FILE * over a seekable reader. */
#include <errno.h>

#include "stream/seek/seekable.h"

typedef struct {
    lcz_seekable *seekable;
    int64_t position;
} view;

/* Good bytes before a failure are given first; the next read meets the failure again. */
static ssize_t read_view(void *cookie, char *data, size_t size) {
    view *view = cookie;
    size_t got = 0;
    lcz_status status =
        lcz_seekable_pread(view->seekable, data, size, (uint64_t)view->position, &got);
    view->position += (int64_t)got;
    if (got > 0 || !status)
        return (ssize_t)got;
    errno = status == LCZ_ERROR_MEMORY ? ENOMEM : EIO;
    return -1;
}

static int seek_view(void *cookie, off64_t *offset, int whence) {
    view *view = cookie;
    int64_t origin = whence == SEEK_CUR   ? view->position
                     : whence == SEEK_END ? (int64_t)lcz_seekable_size(view->seekable)
                                          : 0;
    int64_t target = 0;
    if (__builtin_add_overflow(origin, *offset, &target) || target < 0) {
        errno = EINVAL;
        return -1;
    }
    *offset = view->position = target;
    return 0;
}

static int close_view(void *cookie) {
    lcz_delete(cookie);
    return 0;
}

lcz_status lcz_seekable_file(lcz_seekable *seekable, FILE **file) {
    if (!lcz_seekable_enter(seekable, file != NULL))
        return LCZ_ERROR_ARGUMENT;
    cookie_io_functions_t functions = {.read = read_view, .seek = seek_view, .close = close_view};
    lcz_error error = {0};
    view *view = lcz_new(sizeof *view);
    *file = view ? fopencookie(view, "r", functions) : NULL;
    if (*file) {
        view->seekable = seekable;
    } else {
        lcz_delete(view);
        lcz_fail_memory(&error);
    }
    return lcz_seekable_leave(seekable, &error);
}
