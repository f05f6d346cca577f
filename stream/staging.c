/* A slot's own memory. The driver's allocator would clear and pin small pages on the calling
 * thread, at 1.5 GB/s. Huge pages are cleared by whichever threads use them first, and pinning
 * them afterwards is over ten times faster. */
#include "stream/staging.h"

#include "os/memory.h"

enum { PAGE_BYTES = 4 << 10 };

uint8_t *lcz_staging_create(lcz_staging *staging, size_t size, bool for_gpu) {
    uint8_t *pages = for_gpu ? lcz_os_pages_create(size) : NULL;
    if (pages)
        *staging = (lcz_staging){{pages, size}, LCZ_STAGING_PAGES};
    else
        lcz_buffer_reserve(&staging->bytes, size);
    return staging->bytes.data;
}

void lcz_staging_pin(lcz_staging *staging, lcz_gpu *gpu, const uint8_t *data, size_t used) {
    if (staging->kind != LCZ_STAGING_PAGES || data != staging->bytes.data)
        return;
    /* Faults taken here hold up no other thread, as those within the driver would. */
    volatile uint8_t *bytes = staging->bytes.data;
    for (size_t at = used; at < staging->bytes.capacity; at += PAGE_BYTES)
        bytes[at] = 0;
    bool pinned = lcz_gpu_pin(gpu, staging->bytes.data, staging->bytes.capacity);
    staging->kind = pinned ? LCZ_STAGING_PINNED : LCZ_STAGING_UNPINNABLE;
}

void lcz_staging_free(lcz_staging *staging, lcz_gpu *gpu) {
    if (staging->kind == LCZ_STAGING_PINNED)
        lcz_gpu_unpin(gpu, staging->bytes.data);
    if (staging->kind == LCZ_STAGING_HEAP)
        lcz_buffer_free(&staging->bytes);
    else
        lcz_os_pages_free(staging->bytes.data, staging->bytes.capacity);
    *staging = (lcz_staging){0};
}
