/* Faster ways through a regular file, which only Linux has. */
#ifndef LCZ_OS_PAGE_CACHE_H
#define LCZ_OS_PAGE_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void lcz_os_expect_reading_from(int fd, uint64_t offset);

/* Whether threads can fill the file through windows, and it can grow and shrink as they need. */
bool lcz_os_suits_windows(int fd);

/* A mapping of part of a file, for one thread at a time. It starts as zeros. */
typedef struct {
    uint8_t *bytes;
    uint64_t offset;
} lcz_os_window;

/* Moves the window as needed. The file must reach that far already. */
bool lcz_os_window_write(lcz_os_window *window, int fd, const uint8_t *data, size_t size,
                         uint64_t offset);
void lcz_os_window_close(lcz_os_window *window);

#endif
