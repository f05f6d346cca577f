/* The cost of a call on 2 KiB, as HDF5 and Zarr make for small chunks. */
#ifndef LCZ_BENCH_SMALL_CALLS_H
#define LCZ_BENCH_SMALL_CALLS_H

#include "bench/harness.h"

/* As bench_round_trip, but on pieces from all over the trip's original, each coded alone. It uses
 * none of the trip's buffers, and sets the row's size to that of the pieces. */
void bench_small_calls(const bench_codec *codec, void *state, bench_trip *trip, unsigned repeats,
                       bench_row *row);

#endif
