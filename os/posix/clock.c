/* The monotonic clock. */
#include "os/clock.h"

#include <time.h>

uint64_t lcz_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 * LCZ_MILLISECOND + (uint64_t)now.tv_nsec;
}
