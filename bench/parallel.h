/* Cuts a range of bytes into one slice for each thread. */
#ifndef LCZ_BENCH_PARALLEL_H
#define LCZ_BENCH_PARALLEL_H

#include <stddef.h>

typedef void (*bench_slice_fn)(void *user, size_t offset, size_t size);

/* Slices start at multiples of 2 MiB. Returns when all are done. */
void bench_in_parallel(bench_slice_fn work, void *user, size_t size, int threads);

#endif
