/* Declines each of Linux's faster ways, so that its caller takes the ordinary one. */
#include "os/descriptor.h"
#include "os/memory.h"
#include "os/page_cache.h"
#include "os/pipes.h"

bool lcz_pipe_widen(int fd) {
    (void)fd;
    return false;
}

ptrdiff_t lcz_relay_write(lcz_relay *relay, int fd, const void *data, size_t size) {
    (void)relay;
    return lcz_os_write(fd, data, size);
}

void lcz_relay_close(lcz_relay *relay) {
    (void)relay;
}

void lcz_os_expect_reading_from(int fd, uint64_t offset) {
    (void)fd, (void)offset;
}

bool lcz_os_suits_windows(int fd) {
    (void)fd;
    return false;
}

bool lcz_os_window_write(lcz_os_window *window, int fd, const uint8_t *data, size_t size,
                         uint64_t offset) {
    (void)window, (void)fd, (void)data, (void)size, (void)offset;
    return false;
}

void lcz_os_window_close(lcz_os_window *window) {
    (void)window;
}

uint8_t *lcz_os_pages_create(size_t size) {
    (void)size;
    return NULL;
}

void lcz_os_pages_free(uint8_t *pages, size_t size) {
    (void)pages, (void)size;
}
