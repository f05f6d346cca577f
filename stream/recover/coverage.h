/* The positions of a stream for which chunks have been seen. */
#ifndef LCZ_STREAM_RECOVER_COVERAGE_H
#define LCZ_STREAM_RECOVER_COVERAGE_H

#include "format/portable.h"

enum { LCZ_COVERAGE_MOST_RANGES = 64 };

typedef struct {
    uint64_t from, to;
} lcz_positions;

/* Ranges that do not touch. Once it is full they only grow, so it may miss positions, but never has
 * a wrong one. */
typedef struct {
    lcz_positions ranges[LCZ_COVERAGE_MOST_RANGES];
    size_t count;
} lcz_coverage;

static inline void lcz_coverage_add(lcz_coverage *seen, lcz_positions added) {
    size_t kept = 0;
    for (size_t i = 0; i < seen->count; i++) {
        lcz_positions range = seen->ranges[i];
        if (range.from > added.to || range.to < added.from) {
            seen->ranges[kept++] = range;
        } else {
            added.from = range.from < added.from ? range.from : added.from;
            added.to = range.to > added.to ? range.to : added.to;
        }
    }
    if (added.from < added.to && kept < LCZ_COVERAGE_MOST_RANGES)
        seen->ranges[kept++] = added;
    seen->count = kept;
}

/* How many of the positions it has. */
static inline uint64_t lcz_coverage_within(const lcz_coverage *seen, lcz_positions asked) {
    uint64_t sum = 0;
    for (const lcz_positions *range = seen->ranges; range < seen->ranges + seen->count; range++) {
        uint64_t from = range->from > asked.from ? range->from : asked.from;
        uint64_t to = range->to < asked.to ? range->to : asked.to;
        sum += to > from ? to - from : 0;
    }
    return sum;
}

#endif
