/* A FILE * that reads by calling functions, which neither C nor POSIX offers. */
#ifndef LCZ_OS_FILE_VIEW_H
#define LCZ_OS_FILE_VIEW_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* The first member of whatever is read. The first two act as lcz_os_read and lcz_os_seek. */
typedef struct lcz_os_view {
    ptrdiff_t (*read)(struct lcz_os_view *view, void *data, size_t size);
    int64_t (*seek)(struct lcz_os_view *view, int64_t offset, int origin);
    void (*close)(struct lcz_os_view *view);
} lcz_os_view;

/* NULL with ENOSYS in errno where the C library has no such streams. */
FILE *lcz_os_view_open(lcz_os_view *view);

#endif
