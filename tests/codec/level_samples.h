/* Data that misleads a planner's samples, so that one level could easily do worse than another. */
#ifndef LCZ_TESTS_CODEC_LEVEL_SAMPLES_H
#define LCZ_TESTS_CODEC_LEVEL_SAMPLES_H

#include "format/portable.h"
#include "tests/support/data.h"

LCZ_BEGIN_C

typedef struct {
    test_data data; /* has no kind past the last sample */
    double bits;    /* the most that an element may take at level 5 */
} level_sample;

level_sample level_sample_at(uint32_t number);

LCZ_END_C

#endif
