/* Huge pages. */
#include "os/memory.h"

#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* Linux aligns a mapping to huge pages if its size is a multiple of one. */
static size_t mapped_size(size_t size) {
    return (size + HUGE_PAGE_BYTES - 1) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
}

uint8_t *lcz_os_pages_create(size_t size) {
    void *pages =
        mmap(NULL, mapped_size(size), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    /* Copying on write after a fork could part this process from the pages that the GPU uses. */
    madvise(pages, mapped_size(size), MADV_DONTFORK);
    madvise(pages, size - size % HUGE_PAGE_BYTES, MADV_HUGEPAGE);
    return pages;
}

void lcz_os_pages_free(uint8_t *pages, size_t size) {
    munmap(pages, mapped_size(size));
}
