/* Arithmetic on byte counts, which are 64 bits wide in files and size_t in memory. */
#ifndef LCZ_STREAM_AMOUNTS_H
#define LCZ_STREAM_AMOUNTS_H

#include "format/portable.h"

static inline size_t lcz_at_most(uint64_t amount, size_t limit) {
    return amount < limit ? (size_t)amount : limit;
}

static inline size_t lcz_at_least(size_t amount, size_t least) {
    return amount > least ? amount : least;
}

#endif
