/* Windows' free cannot take aligned memory, so it has no aligned_alloc. */
#include "os/memory.h"

#include <malloc.h>

void *lcz_os_aligned_create(size_t alignment, size_t size) {
    return _aligned_malloc(size, alignment);
}

void lcz_os_aligned_free(void *memory) {
    _aligned_free(memory);
}
