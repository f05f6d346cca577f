/* For a C library whose streams can only be files. */
#include "os/file_view.h"

#include <errno.h>

FILE *lcz_os_view_open(lcz_os_view *view) {
    (void)view;
    errno = ENOSYS;
    return NULL;
}
