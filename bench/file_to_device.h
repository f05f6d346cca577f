/* A file in memory-backed storage into device memory: through lcz, and uncompressed. */
#ifndef LCZ_BENCH_FILE_TO_DEVICE_H
#define LCZ_BENCH_FILE_TO_DEVICE_H

#include "bench/device.h"

/* The plain loads take as long for any contents, so `with_plain` need be set only once. */
void bench_file_to_device(const bench_options *options, bench_device *device,
                          const bench_file *file, bool with_plain);

#endif
