/* The allocator's functions, and those of other libraries that allocate out of the linker's sight.
 */
#include "tests/faults/allocations.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "tests/faults/wrap.h"

_Atomic long allocations_until_failure = -1;
_Atomic size_t largest_allocation;

static bool fails(size_t size) {
    if (size > largest_allocation)
        largest_allocation = size;
    if (atomic_fetch_sub(&allocations_until_failure, 1) != 0)
        return false;
    errno = ENOMEM;
    return true;
}

WRAP(void *, malloc, (size_t size)) {
    return fails(size) ? NULL : real_malloc(size);
}

WRAP(void *, calloc, (size_t count, size_t size)) {
    return fails(count * size) ? NULL : real_calloc(count, size);
}

WRAP(void *, realloc, (void *old, size_t size)) {
    return fails(size) ? NULL : real_realloc(old, size);
}

WRAP(void *, reallocarray, (void *old, size_t count, size_t size)) {
    return fails(count * size) ? NULL : real_reallocarray(old, count, size);
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size)) {
    return fails(size) ? NULL : real_aligned_alloc(alignment, size);
}

WRAP(char *, strdup, (const char *text)) {
    return fails(0) ? NULL : real_strdup(text);
}

WRAP(char *, strndup, (const char *text, size_t size)) {
    return fails(0) ? NULL : real_strndup(text, size);
}

WRAP(FILE *, fopencookie, (void *cookie, const char *mode, cookie_io_functions_t functions)) {
    return fails(0) ? NULL : real_fopencookie(cookie, mode, functions);
}

WRAP(ZSTD_CCtx *, ZSTD_createCCtx, (void)) {
    return fails(0) ? NULL : real_ZSTD_createCCtx();
}

WRAP(ZSTD_DCtx *, ZSTD_createDCtx, (void)) {
    return fails(0) ? NULL : real_ZSTD_createDCtx();
}

WRAP(size_t, ZSTD_compressCCtx,
     (ZSTD_CCtx * zstd, void *dst, size_t capacity, const void *src, size_t size, int level)) {
    return fails(0) ? (size_t)-ZSTD_error_memory_allocation
                    : real_ZSTD_compressCCtx(zstd, dst, capacity, src, size, level);
}
