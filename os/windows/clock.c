/* The performance counter. */
#include "os/clock.h"

#include "os/windows/native.h"

uint64_t lcz_now(void) {
    const uint64_t second = 1000 * LCZ_MILLISECOND;
    LARGE_INTEGER counter, frequency;
    QueryPerformanceCounter(&counter);
    QueryPerformanceFrequency(&frequency);
    uint64_t ticks = (uint64_t)counter.QuadPart, rate = (uint64_t)frequency.QuadPart;
    return ticks / rate * second + ticks % rate * second / rate;
}
