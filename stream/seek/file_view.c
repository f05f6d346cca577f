/* A FILE * over a seekable reader. */
#include <errno.h>

#include "os/file_view.h"
#include "stream/seek/seekable.h"

typedef struct {
    lcz_os_view calls;
    lcz_seekable *seekable;
    int64_t position;
} view;

/* Good bytes before a failure are given first; the next read meets the failure again. */
static ptrdiff_t read_view(lcz_os_view *calls, void *data, size_t size) {
    view *view = (void *)calls;
    size_t got = 0;
    lcz_status status =
        lcz_seekable_pread(view->seekable, data, size, (uint64_t)view->position, &got);
    view->position += (int64_t)got;
    if (got > 0 || !status)
        return (ptrdiff_t)got;
    errno = status == LCZ_ERROR_MEMORY ? ENOMEM : EIO;
    return -1;
}

static int64_t seek_view(lcz_os_view *calls, int64_t offset, int whence) {
    view *view = (void *)calls;
    int64_t origin = whence == SEEK_CUR   ? view->position
                     : whence == SEEK_END ? (int64_t)lcz_seekable_size(view->seekable)
                                          : 0;
    int64_t target = 0;
    if (__builtin_add_overflow(origin, offset, &target) || target < 0) {
        errno = EINVAL;
        return -1;
    }
    return view->position = target;
}

static void close_view(lcz_os_view *calls) {
    lcz_delete(calls);
}

lcz_status lcz_seekable_file(lcz_seekable *seekable, FILE **file) {
    if (!lcz_seekable_enter(seekable, file != NULL))
        return LCZ_ERROR_ARGUMENT;
    lcz_error error = {0};
    view *made = lcz_new(sizeof *made);
    if (made)
        *made = (view){{read_view, seek_view, close_view}, seekable, 0};
    if ((*file = made ? lcz_os_view_open(&made->calls) : NULL))
        return LCZ_OK;
    if (made && errno == ENOSYS)
        lcz_error_set(&error, LCZ_ERROR_UNSUPPORTED,
                      "this system's FILE can only be a file; use lcz_seekable_pread");
    else
        lcz_fail_memory(&error);
    lcz_delete(made);
    return lcz_seekable_leave(seekable, &error);
}
