/* Monotonic time in nanoseconds. */
#ifndef LCZ_STREAM_CLOCK_H
#define LCZ_STREAM_CLOCK_H

#include <stdint.h>
#include <time.h>

#define LCZ_MILLISECOND UINT64_C(1000000)

static inline uint64_t lcz_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 * LCZ_MILLISECOND + (uint64_t)now.tv_nsec;
}

#endif
