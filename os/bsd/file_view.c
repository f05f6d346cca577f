/* Views by funopen, which macOS has too. */
#include "os/file_view.h"

#include <sys/types.h>

static int read_view(void *cookie, char *data, int size) {
    lcz_os_view *view = cookie;
    return (int)view->read(view, data, (size_t)size);
}

static off_t seek_view(void *cookie, off_t offset, int origin) {
    lcz_os_view *view = cookie;
    return view->seek(view, offset, origin);
}

static int close_view(void *cookie) {
    lcz_os_view *view = cookie;
    view->close(view);
    return 0;
}

FILE *lcz_os_view_open(lcz_os_view *view) {
    return funopen(view, read_view, NULL, seek_view, close_view);
}
