/* Copies to memory that will not be read soon. */
#ifndef LCZ_STREAM_COLD_COPY_H
#define LCZ_STREAM_COLD_COPY_H

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "stream/amounts.h"

/* As memcpy, but whole lines bypass the caches, so they are not first read from memory. memcpy does
 * that only for copies as large as the cache, and cannot know that many threads' pieces are one. */
static inline void lcz_cold_copy(uint8_t *dst, const uint8_t *src, size_t size) {
    size_t at = 0;
#ifdef __SSE2__
    enum { LINE_BYTES = 64, PREFETCH_BYTES = 2048 };
    at = lcz_at_most(size, -(uintptr_t)dst % LINE_BYTES);
    memcpy(dst, src, at);
    for (; size - at >= PREFETCH_BYTES; at += LINE_BYTES) {
        __builtin_prefetch(src + at + PREFETCH_BYTES, 0, 2);
        for (size_t i = 0; i < LINE_BYTES; i += sizeof(__m128i))
            _mm_stream_si128((__m128i *)(dst + at + i),
                             _mm_loadu_si128((const __m128i *)(src + at + i)));
    }
    _mm_sfence();
#endif
    memcpy(dst + at, src + at, size - at);
}

#endif
