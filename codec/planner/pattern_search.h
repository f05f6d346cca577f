/* Finds the patterns of pages/patterns.h in a field's samples, which are of neighbours. */
#ifndef LCZ_CODEC_PLANNER_PATTERN_SEARCH_H
#define LCZ_CODEC_PLANNER_PATTERN_SEARCH_H

#include "codec/planner/samples.h"
#include "codec/planner/windows.h"

enum { GROOMED_LEAST_BITS = 3, RAMP_GUESSES = 6 };

#define LCZ_TEMPLATE "codec/planner/pattern_search.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* The step that most neighbours take, as in sorted indices and regular times, or 0. */
TEAM_FN WORD W(find_ramp)(const W(samples) * samples) {
    WORD steps[RAMP_GUESSES];
    uint32_t votes[RAMP_GUESSES / 3] = {0};
    EACH (i, RAMP_GUESSES)
        steps[i] = (WORD)(samples->own[5 * i] - samples->before[5 * i]);
    TEAM_FOR (i, SAMPLES) {
        const WORD step = (WORD)(samples->own[i] - samples->before[i]);
        EACH (j, RAMP_GUESSES / 3)
            votes[j] += three_counts(step == steps[3 * j], step == steps[3 * j + 1],
                                     step == steps[3 * j + 2]);
    }
    team_sums(votes, RAMP_GUESSES / 3);
    WORD found = 0;
    EACH (i, RAMP_GUESSES)
        found = count_at(votes[i / 3], i % 3) > SAMPLES * 5 / 8 ? steps[i] : found;
    return found;
}

/* Whether a ramp's samples differ from its step by more than rounding would. It needs no barrier.
 */
TEAM_FN bool W(ramp_has_gaps)(const W(samples) * samples, WORD step) {
    uint32_t gaps = 0;
    WARP_FOR (i, SAMPLES)
        gaps += (WORD)(samples->own[i] - samples->before[i] - step + 2) > 4;
    return warp_sum(gaps) != 0;
}

#if WIDTH >= 4
/* How many low bits are all clear in one of two neighbours, and all set in the other. */
TEAM_FN uint32_t W(groomed_bits)(WORD x, WORD before) {
    return trailing_zeros64((WORD)(~(x ^ before) | (x ^ (0 - (x & 1)))) | (WORD)1 << FRACTION_BITS);
}

/* For a warp. Returns the bits of the windows' tails if most are groomed, and else 0. */
TEAM_FN uint32_t W(window_tails)(const lcz_view_state *state, view_shape shape) {
    uint32_t counts = 0;
    uint32_t bits = 0;
    WARP_FOR (spot, SPOTS) {
        WORD own[WINDOW_SCORED / WIDTH];
        W(window_elements)
        (state->windows[spot] + WINDOW_TARGET + shape.head, shape.big_endian, own);
        const uint32_t tail = W(groomed_bits)(own[0], own[1]);
        counts += three_counts(own[0] != own[1],
                               tail >= GROOMED_LEAST_BITS && W(is_everyday_float)(own[0]), false);
        bits += tail;
    }
    counts = warp_sum(counts);
    return only_if(4 * count_at(counts, 1) > 3 * count_at(counts, 0) + 4, warp_sum(bits));
}

/* A glance at one pair from each spot, which needs no barrier. */
TEAM_FN bool W(may_be_groomed)(const W(samples) * samples) {
    uint32_t counts = 0;
    WARP_FOR (spot, SPOTS) {
        const WORD x = samples->own[spot];
        counts +=
            three_counts(x != samples->before[spot], (x ^ samples->before[spot]) % 8 == 7, false);
    }
    counts = warp_sum(counts);
    return 2 * count_at(counts, 1) > count_at(counts, 0);
}

/* Returns the tails' bits, and 8 bits up their PATTERN_, or 0. It clears them in the samples, and
 * takes a value that grooming has spared for the fill value, which `fills` then counts. */
TEAM_FN uint32_t W(find_grooming)(W(samples) * samples, uint32_t *fills) {
    uint32_t counts[2] = {
        0, 0}; /* of the pairs that differ, and with the even or odd tail set; of twins */
    uint32_t peaks[2] = {0, 0}; /* the complement of the fewest bits, and the last twin after it */
    TEAM_FOR (i, SAMPLES) {
        const WORD x = samples->own[i];
        const WORD before = samples->before[i];
        const uint32_t bits = W(groomed_bits)(x, before);
        const bool groomed = bits >= GROOMED_LEAST_BITS && x && before;
        const bool odd =
            groomed && (spot_place(i % SPOTS, SPOTS, samples->last) + i / SPOTS + (uint32_t)x) % 2;
        counts[0] += three_counts(x != before && x && before, groomed && !odd, odd);
        counts[1] += x == before && x;
        peaks[0] = max_u32(peaks[0], only_if(groomed, ~bits));
        peaks[1] = max_u32(peaks[1], only_if(x == before && x, i + 1));
    }
    team_sums(counts, 2);
    const uint32_t evens = count_at(counts[0], 1);
    const uint32_t odds = count_at(counts[0], 2);
    if (4 * max_u32(evens, odds) < 3 * count_at(counts[0], 0) + 8)
        return 0;
    team_maxima(peaks, 2);
    *fills = counts[1];
    samples->has_fill = counts[1] != 0;
    samples->fill = samples->own[minus_or_zero(peaks[1], 1)];
    team_sync();
    const WORD kept = ~(WORD)0 << ~peaks[0];
    TEAM_FOR (i, SAMPLES) {
        ((WORD *)samples->own)[i] &= W(is_fill)(samples, samples->own[i]) ? ~(WORD)0 : kept;
        ((WORD *)samples->before)[i] &= W(is_fill)(samples, samples->before[i]) ? ~(WORD)0 : kept;
    }
    team_sync();
    return ~peaks[0] | (uint32_t)(odds > evens ? PATTERN_GROOMED_ODD : PATTERN_GROOMED_EVEN) << 8;
}
#endif

#endif
