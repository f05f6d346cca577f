/* nvCOMP's batched codecs, each told the file's type. Versions 5 and 6 both build. */
#ifndef LCZ_BENCH_NVCOMP_PEERS_H
#define LCZ_BENCH_NVCOMP_PEERS_H

#include "bench/device.h"

LCZ_BEGIN_C

/* Prints a row for each mode of each codec in the list `peers`, on device->original. */
void bench_nvcomp(bench_device *device, const bench_file *file, const char *peers);

LCZ_END_C

#endif
