/* Pinned memory to pinned memory through the GPU, and how far its steps overlap. */
#ifndef LCZ_BENCH_HOST_TO_HOST_H
#define LCZ_BENCH_HOST_TO_HOST_H

#include "bench/device.h"

/* Starts as zeros, and is kept from file to file because pinning is slow. */
typedef struct {
    uint8_t *original;
    bench_trip trip;
} bench_pinned;

/* Takes the repeated file from device->original. */
void bench_host_to_host(const bench_options *options, bench_device *device, bench_pinned *pinned,
                        const bench_file *file);

#endif
