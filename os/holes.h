/* Where a sparse file has data. Only Linux is asked. */
#ifndef LCZ_OS_HOLES_H
#define LCZ_OS_HOLES_H

#include <stdint.h>

typedef struct {
    int64_t start, end;
} lcz_os_extent;

/* The first extent of data from `offset` on, in a file of `size` bytes. It starts at `size` if
 * there is none. Where the system cannot tell, all the rest counts as data. It moves the position.
 */
lcz_os_extent lcz_os_next_extent(int fd, int64_t offset, int64_t size);

#endif
