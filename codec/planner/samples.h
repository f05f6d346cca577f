/* Takes a field's samples, a run of elements at each spot, and sums them up. */
#ifndef LCZ_CODEC_PLANNER_SAMPLES_H
#define LCZ_CODEC_PLANNER_SAMPLES_H

#include "codec/pages/counts.h"
#include "codec/planner/element_cost.h"

enum { LONE_REACH = 128 }; /* elements that a thread searches for values among the fill value */

/* Neighbouring lanes take neighbouring spots, so a run's samples are kept apart. */
TEAM_FN uint32_t sample_at(uint32_t spot, uint32_t in_run) {
    return in_run * SPOTS + spot;
}

/* Three counts of samples share a word, and so a reduction. */
TEAM_FN uint32_t three_counts(bool first, bool second, bool third) {
    return (uint32_t)first + ((uint32_t)second << 10) + ((uint32_t)third << 20);
}

TEAM_FN uint32_t count_at(uint32_t counts, uint32_t index) {
    return counts >> 10 * index & 1023;
}

#define LCZ_TEMPLATE "codec/planner/samples.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* What the samples have in common, the fill value left out. */
typedef struct {
    const WORD *own;
    const WORD *before;
    uint32_t last; /* the spots start from 0 to here */
    WORD fill;
    bool has_fill;
    bool floats;
    bool both_signs;
    uint32_t others;  /* the samples that are not the fill value */
    uint32_t pairs;   /* of which neither is the fill value */
    uint32_t changes; /* those of them that differ */
    uint32_t flips;   /* those of them that differ in their top bit */
    /* Of all samples: those that are 0, above COUNTS_MOST, and neither 0 nor a repeat. */
    uint32_t zeros, large, edges;
    WORD first;
    WORD varying;    /* the bits that differ from the first's */
    WORD magnitudes; /* all of them, or-ed */
    WORD smallest;   /* a lower bound of the magnitudes */
} W(samples);

/* Two threads share a spot. A field too short for a run repeats its last element. */
TEAM_FN W(samples) W(take_samples)(lcz_field_state *state, lcz_view view, uint32_t stride) {
    WORD *own = (WORD *)state->own;
    WORD *before = (WORD *)state->before;
    const uint32_t last = minus_or_zero(sampled_count(view.count), SPOT_RUN + stride);
    TEAM_FOR (i, 2 * SPOTS) {
        const uint32_t start = spot_place(i / 2, SPOTS, last) + i % 2;
        uint32_t offsets[SPOT_RUN];
        WORD taken[SPOT_RUN];
        EACH (j, SPOT_RUN)
            offsets[j] = min_u32(start + j / 2 * 2 + j % 2 * stride, view.count - 1) * view.step;
        W(gather)(view.first, view.big_endian, offsets, SPOT_RUN, taken);
        EACH (pair, SPOT_RUN / 2) {
            const uint32_t at = sample_at(i / 2, 2 * pair + i % 2);
            before[at] = taken[2 * pair];
            own[at] = taken[2 * pair + 1];
        }
    }
    team_sync();
    W(samples) samples;
    memset(&samples, 0, sizeof samples);
    samples.own = own;
    samples.before = before;
    samples.last = last;
    return samples;
}

#if WIDTH >= 4
/* A value far above all the other floats costs so much that it is the fill value even if it is
 * rare. Returns how many samples have such a one, which is then `*far`. */
TEAM_FN uint32_t W(find_outlier)(const WORD *own, WORD *far) {
    enum { LEAST_GAP = 3, HUGE_EXPONENT = EXPONENT_BIAS + 64 };
    uint32_t largest = 0;
    WARP_FOR (i, SAMPLES)
        largest = max_u32(largest, W(exponent)(own[i]) << 8 | i);
    largest = ~warp_min(~largest);
    const WORD value = *far = own[largest & 255];
    uint32_t counts = 0;
    WARP_FOR (i, SAMPLES) {
        const bool other = own[i] != value;
        counts += three_counts(!other, other & (W(exponent)(own[i]) + LEAST_GAP > largest >> 8),
                               W(is_everyday_float)(own[i]));
    }
    counts = warp_sum(counts);
    /* Only a NaN or the like needs no second sample.  */
    const bool huge = largest >> 8 >= HUGE_EXPONENT;
    return only_if(count_at(counts, 2) > SAMPLES / 2 &&
                       (huge || (count_at(counts, 0) > 1 && !count_at(counts, 1))),
                   count_at(counts, 0));
}
#endif

/* Takes the commonest value for the fill value, and returns how many samples have it. The spots'
 * first samples are the candidates, and the runs' ends vote. */
TEAM_FN uint32_t W(find_fill)(W(samples) * samples) {
    const WORD *own = samples->own;
    uint32_t best = 0;
    TEAM_FOR (spot, SPOTS) {
        uint32_t votes = 0;
        ROLLED for (const WORD *others = own; others != own + SPOTS; others += 4) {
            EACH (i, 4)
                votes += (uint32_t)(others[i] == own[spot]) +
                         (others[sample_at(i, SPOT_RUN - 1)] == own[spot]);
        }
        best = max_u32(best, votes << 8 | spot);
    }
    team_maxima(&best, 1);
    samples->fill = own[best & 255];
    uint32_t fills = 0;
    TEAM_FOR (i, SAMPLES)
        fills += own[i] == samples->fill;
    team_sums(&fills, 1);
    samples->has_fill = fills > SPOT_RUN / 2;
#if WIDTH >= 4
    WORD far = 0;
    const uint32_t outliers = fills <= SAMPLES / 8 ? W(find_outlier)(own, &far) : 0;
    if (outliers) {
        samples->fill = far;
        samples->has_fill = true;
        return outliers;
    }
#endif

    return fills;
}

TEAM_FN bool W(is_fill)(const W(samples) * samples, WORD x) {
    return samples->has_fill & (x == samples->fill);
}

/* Without a branch, as these run in vector loops. */
TEAM_FN bool W(neither_is_fill)(const W(samples) * samples, WORD x, WORD y) {
    return !(samples->has_fill & ((x == samples->fill) | (y == samples->fill)));
}

TEAM_FN bool W(is_pair)(const W(samples) * samples, uint32_t i) {
    return W(neither_is_fill)(samples, samples->own[i], samples->before[i]);
}

#if WIDTH >= 4
/* The commonest value, if it lies far beyond the others, or else 0. */
TEAM_STAGE WORD W(find_far_fill)(lcz_field_state *state, lcz_view view) {
    team_state_is_shared(state);
    W(samples) samples = W(take_samples)(state, view, 1);
    uint32_t largest = 0;
    (void)W(find_fill)(&samples);
    TEAM_FOR (i, SAMPLES)
        largest =
            max_u32(largest, only_if(samples.own[i] != samples.fill, W(exponent)(samples.own[i])));
    team_maxima(&largest, 1);
    return samples.has_fill && largest &&
                   W(exponent)(samples.fill) > largest + (samples.fill >> (BITS - 1) ? 0 : 1)
               ? samples.fill
               : 0;
}
#endif

TEAM_FN void W(summarise)(W(samples) * samples) {
    uint32_t counts[3] = {0, 0, 0};
    uint32_t peaks[2] = {0, 0};
    WORD ones = 0;
    WORD zeros = 0;
    TEAM_FOR (i, SAMPLES) {
        const WORD x = samples->own[i];
        counts[2] += three_counts(x == 0, x > COUNTS_MOST, x && x != samples->before[i]);
        if (W(is_fill)(samples, x))
            continue;
        const WORD differing = W(is_pair)(samples, i) ? x ^ samples->before[i] : 0;
        counts[0] += three_counts(W(is_pair)(samples, i), differing != 0, differing >> (BITS - 1));
        counts[1] += three_counts(true, WIDTH >= 4 && (x == 0 || W(is_everyday_float)(x)), false);
        peaks[0] = max_u32(peaks[0], SAMPLES - i);
        peaks[1] = max_u32(peaks[1], ~W(top_word)((WORD)(x << 1)));
        ones |= x;
        zeros |= (WORD)~x;
    }
    team_sums(counts, 3);
    team_maxima(peaks, 2);
#if WIDTH == 8
    ones = team_or(ones);
    zeros = team_or(zeros);
#else
    const uint64_t both = team_or((uint64_t)zeros << 32 | ones);
    ones = (WORD)both;
    zeros = (WORD)(both >> 32);
#endif
    samples->others = count_at(counts[1], 0);
    samples->pairs = count_at(counts[0], 0);
    samples->changes = count_at(counts[0], 1);
    samples->flips = count_at(counts[0], 2);
    samples->zeros = count_at(counts[2], 0);
    samples->large = count_at(counts[2], 1);
    samples->edges = count_at(counts[2], 2);
    samples->floats = 4 * count_at(counts[1], 1) > 3 * count_at(counts[1], 0);
    samples->first = samples->own[(SAMPLES - peaks[0]) % SAMPLES];
    samples->varying = ones & zeros;
    samples->both_signs = samples->varying >> (BITS - 1);
    samples->magnitudes = (WORD)(ones & (WORD)~W(top_bit)());
    samples->smallest = (WORD)((uint64_t)~peaks[1] << 31 >> (64 - BITS));
}

TEAM_FN bool W(is_mostly_zeros)(const W(samples) * samples) {
    return samples->zeros > SAMPLES * 7 / 8;
}

/* Whether the values stand alone among the fill value, so that too few pairs show their map. Small
 * counts need none. */
TEAM_FN bool W(are_lone)(const W(samples) * samples) {
    const bool counts = samples->zeros + samples->large < SAMPLES && samples->large <= 2;
    const uint32_t most = samples->changes < SPOT_RUN ? SAMPLES / 2 : SAMPLES / 4;
    return !counts && samples->others < most && samples->has_fill && WIDTH > 1 &&
           2 * samples->pairs <= samples->others;
}

/* Takes the samples again, from the values that a mask of `fill` would keep. Where a thread finds
 * too few, it takes the fill value. */
TEAM_STAGE void W(take_lone_samples)(lcz_field_state *state, lcz_view view, WORD fill) {
    team_state_is_shared(state);
    const uint32_t spacing = view.count / (2 * SPOTS);
    WORD *own = (WORD *)state->own;
    WORD *before = (WORD *)state->before;
    team_sync();
    TEAM_FOR (i, 2 * SPOTS) {
        const uint32_t end = i * spacing + min_u32(spacing, LONE_REACH);
        WORD last = fill;
        ROLLED for (uint32_t j = 0, at = i * spacing; j < SPOT_RUN / 2; j++) {
            WORD x = fill;
            ROLLED for (; x == fill && at < end; at++) {
                W(gather_run)(view, at, 1, 1, &x);
            }
            before[sample_at(i / 2, 2 * j + i % 2)] = last;
            own[sample_at(i / 2, 2 * j + i % 2)] = last = x;
        }
    }
    team_sync();
}

/* Sums up the samples. Returns whether they were lone, and so were taken again, which `may_retake`
 * allows. The shares of zeros and the like are still those of the whole field. */
TEAM_FN bool W(settle_samples)(lcz_field_state *state, W(samples) * samples, lcz_view view,
                               bool may_retake) {
    W(samples) whole = *samples;
    bool lone = false;
    for (; W(summarise)(samples), may_retake && !lone && W(are_lone)(samples); lone = true) {
        whole = *samples;
        W(take_lone_samples)(state, view, samples->fill);
    }
    if (lone) {
        samples->others = whole.others;
        samples->zeros = whole.zeros;
        samples->large = whole.large;
        samples->edges = whole.edges;
    }
    return lone;
}

#endif
