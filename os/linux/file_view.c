/* Views by fopencookie. */
#include "os/file_view.h"

#include <sys/types.h>

static ssize_t read_view(void *cookie, char *data, size_t size) {
    lcz_os_view *view = cookie;
    return view->read(view, data, size);
}

static int seek_view(void *cookie, off_t *offset, int origin) {
    lcz_os_view *view = cookie;
    int64_t position = view->seek(view, *offset, origin);
    if (position < 0)
        return -1;
    *offset = position;
    return 0;
}

static int close_view(void *cookie) {
    lcz_os_view *view = cookie;
    view->close(view);
    return 0;
}

FILE *lcz_os_view_open(lcz_os_view *view) {
    cookie_io_functions_t functions = {.read = read_view, .seek = seek_view, .close = close_view};
    return fopencookie(view, "r", functions);
}
