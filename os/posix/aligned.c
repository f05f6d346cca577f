/* C's own aligned memory. */
#include "os/memory.h"

#include <stdlib.h>

void *lcz_os_aligned_create(size_t alignment, size_t size) {
    /* macOS refuses an alignment below a pointer's. */
    return alignment <= _Alignof(max_align_t) ? malloc(size) : aligned_alloc(alignment, size);
}

void lcz_os_aligned_free(void *memory) {
    free(memory);
}
