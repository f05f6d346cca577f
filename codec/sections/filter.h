/* Undoes the filters of release 1.0, which predict a difference from a weighted sum of earlier
 * ones: the near one in separate segments, the far one a row at a time. */
#ifndef LCZ_CODEC_SECTIONS_FILTER_H
#define LCZ_CODEC_SECTIONS_FILTER_H

#include "codec/numeric/word.h"
#include "codec/sections/memory.h"

/* Wide enough for the bits of a weighted sum that reach an element. */
typedef uint32_t filter_sum_1;
typedef uint32_t filter_sum_2;
typedef uint64_t filter_sum_4;
typedef uint64_t filter_sum_8;

/* How many elements depend only on those before them all, or 0 for a filter that is not valid. */
TEAM_FN uint32_t far_filter_step(const lcz_far_filter *filter) {
    uint32_t nearest = LCZ_CHUNK_MAX_BYTES;
    EACH (tap, LCZ_FAR_TAPS)
        nearest = min_u32(nearest, filter->weights[tap] ? filter->offsets[tap] : UINT32_MAX);
    return nearest / LCZ_FILTER_RUN * LCZ_FILTER_RUN;
}

TEAM_FN bool filters_valid(const uint8_t *block) {
    lcz_filters filters;
    copy_header(&filters, block, sizeof filters);
    return far_filter_step(&filters.far) != 0;
}

#define LCZ_TEMPLATE "codec/sections/filter.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN W(filter_sum) W(weighted)(WORD x, int32_t weight) {
#if WIDTH == 8
    return x * (uint64_t)(int64_t)weight;
#elif WIDTH == 4
    return (uint64_t)((int64_t)(SIGNED_WORD)x * weight);
#else
    return (uint32_t)((SIGNED_WORD)x * weight);
#endif
}

TEAM_FN WORD W(rounded_sum)(W(filter_sum) sum) {
    sum += 1U << (LCZ_WEIGHT_BITS - 1);
#if WIDTH == 8
    return shift_signed_8(sum, LCZ_WEIGHT_BITS);
#else
    return (WORD)(sum >> LCZ_WEIGHT_BITS);
#endif
}

/* Adds the near predictions. Masked cells stay zero. */
TEAM_FN void W(filter_near)(WORD *elements, uint32_t count, const uint32_t *mask,
                            const lcz_near_filter *given) {
    const lcz_near_filter filter = *given;
    TEAM_FOR (segment, (count + LCZ_FILTER_SEGMENT - 1) / LCZ_FILTER_SEGMENT) {
        const uint32_t end = min_u32((segment + 1) * LCZ_FILTER_SEGMENT, count);
        WORD ring[LCZ_NEAR_TAPS] = {0};
        for (uint32_t at = segment * LCZ_FILTER_SEGMENT; at < end; at += LCZ_NEAR_TAPS) {
            const uint32_t masked = mask ? mask[at / LCZ_GROUP] >> at % LCZ_GROUP : 0;
            UNROLLED (i, LCZ_NEAR_TAPS) {
                W(filter_sum) sum = 0;
                UNROLLED (old, LCZ_NEAR_TAPS)
                    sum += W(weighted)(ring[(i + old) % LCZ_NEAR_TAPS],
                                       filter.weights[LCZ_NEAR_TAPS - 1 - old]);
                const WORD guess = masked >> i & 1 ? 0 : W(rounded_sum)(sum);
                elements[at + i] = ring[i] = (WORD)(elements[at + i] + guess);
            }
        }
    }
    team_sync();
}

/* The same for TEAM_SAMPLE elements from `at` on. */
TEAM_FN void W(filter_far_sample)(WORD *elements, uint32_t at, const uint32_t *mask,
                                  const lcz_far_filter *filter) {
    const uint32_t masked = mask ? mask[at / LCZ_GROUP] >> at % LCZ_GROUP : 0;
    W(filter_sum) sums[TEAM_SAMPLE] = {0};
    EACH (tap, LCZ_FAR_TAPS) {
        if (!filter->weights[tap] || filter->offsets[tap] > at / LCZ_FILTER_RUN * LCZ_FILTER_RUN)
            continue;
        const WORD *terms = elements + at - filter->offsets[tap];
        EACH (i, TEAM_SAMPLE)
            sums[i] += W(weighted)(terms[i], filter->weights[tap]);
    }
    EACH (i, TEAM_SAMPLE) {
        const WORD guess = masked >> i & 1 ? 0 : W(rounded_sum)(sums[i]);
        elements[at + i] = (WORD)(elements[at + i] + guess);
    }
}

TEAM_STAGE void W(undo_filters)(WORD *elements, uint32_t count, const uint32_t *mask,
                                const uint8_t *block) {
    lcz_filters filters;
    copy_header(&filters, block, sizeof filters);
    const uint32_t step = far_filter_step(&filters.far);
    W(filter_near)(elements, count, mask, &filters.near);
    for (uint32_t first = step; first < count; first += step) {
        TEAM_FOR (sample, (min_u32(step, count - first) + TEAM_SAMPLE - 1) / TEAM_SAMPLE) {
            const uint32_t at = first + sample * TEAM_SAMPLE;
            W(filter_far_sample)(elements, at, mask, &filters.far);
        }
        team_sync();
    }
}

#endif
