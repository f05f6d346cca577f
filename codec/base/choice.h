/* Chooses whether a chunk is coded as its differences to a base, and in which form. */
#ifndef LCZ_CODEC_BASE_CHOICE_H
#define LCZ_CODEC_BASE_CHOICE_H

#include "codec/base/samples.h"

/* Samples in which nothing changes say nothing, so all bytes then have to be compared. */
enum { BASE_UNUSED, BASE_USED, BASE_IF_EQUAL };

typedef struct {
    lcz_base_form form;
    uint8_t use;
} lcz_base_choice;

/* The chunk has BASE_LEAST_BYTES or more. The base must win clearly: the estimate of the ordinary
 * cost knows nothing of rows and little of maps, and a chunk that takes the base needs it for good.
 */
TEAM_FN lcz_base_choice choose_base_form(lcz_base_view view, const uint8_t *src,
                                         const uint8_t *base, uint32_t size) {
    uint32_t sums[BASE_SUMS / 2] = {0};
    uint32_t least[2] = {0, 0}; /* complements of the fewest bits in a step, and of low zeros */
    BY_WIDTH(view.width, sample_differences, view, src, base, size, sums, least);
    team_sums(sums, BASE_SUMS / 2);
    team_maxima(least, 2);

    uint32_t own = min_u32(sum_at(sums, COST_AS_IS),
                           min_u32(sum_at(sums, COST_OF_SLOPES), sum_at(sums, COST_OF_BENDS)));
    /* Values that recur, and else keep their distance, are quantized, and a map takes out the step.
     * Their differences to the base keep it, unless it is a power of two. */
    const uint32_t equal = sum_at(sums, EQUAL_NEIGHBOURS);
    if (equal >= 2 && least[0])
        own = minus_or_zero(own, (BASE_SAMPLES - equal) * minus_or_zero(~least[0], ~least[1] + 2));
    const uint32_t as_integers = sum_at(sums, COST_AS_INTEGERS);
    const uint32_t cost = min_u32(as_integers, sum_at(sums, COST_AS_FLOATS));
    const bool wins = cost + own / 32 + BASE_SAMPLES * 3 / 4 < own || 8 * cost < own;

    const uint32_t gain = sum_at(sums, GAIN_BY_EXPONENT),
                   half_gain = sum_at(sums, GAIN_BY_HALF_EXPONENT);
    const uint32_t order = max_u32(gain, half_gain) < BASE_SAMPLES * MOST_GAIN + BASE_SAMPLES / 4
                               ? LCZ_UNSORTED
                           : gain >= half_gain ? LCZ_BY_EXPONENT
                                               : LCZ_BY_HALF_EXPONENT;
    const bool is_float = view.width > 1 && sum_at(sums, COST_AS_FLOATS) <= as_integers;
    /* Differences of a few bits suffer from any error in the centre that a page finds for them. */
    const bool zigzag = view.width == 2 && order != LCZ_UNSORTED;
    const lcz_base_choice choice = {
        {view.width, view.head, view.big_endian, is_float, zigzag, (uint8_t)order},
        (uint8_t)(wins        ? BASE_USED
                  : cost == 0 ? BASE_IF_EQUAL
                              : BASE_UNUSED)};
    return choice;
}

#endif
