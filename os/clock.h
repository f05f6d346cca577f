/* Monotonic time in nanoseconds. */
#ifndef LCZ_OS_CLOCK_H
#define LCZ_OS_CLOCK_H

#include <stdint.h>

#define LCZ_MILLISECOND UINT64_C(1000000)

uint64_t lcz_now(void);

#endif
