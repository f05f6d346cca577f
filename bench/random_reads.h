/* The cost of a 4 KiB read at a random place in a compressed file. */
#ifndef LCZ_BENCH_RANDOM_READS_H
#define LCZ_BENCH_RANDOM_READS_H

#include "bench/harness.h"

/* Prints a row for lcz and, if asked, one for zstd -3 frames cut where lcz's chunks are. */
void bench_random_reads(const bench_file *file, int level, bool with_zstd);

#endif
