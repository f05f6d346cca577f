/* What elements would cost under a view, from their differences alone. */
#ifndef LCZ_CODEC_PLANNER_ELEMENT_COST_H
#define LCZ_CODEC_PLANNER_ELEMENT_COST_H

#include "codec/numeric/real.h"
#include "codec/planner/gather.h"
#include "codec/planner/state.h"

enum { DECIMAL_BITS = 8, STRIDE_RUN = 6, FIELD_RUN = 4 };
enum { WINDOWS_AT_ONCE = WARP_SHARE(8) };
/* Where a score counts the elements that change; those of them that could show a float, and that
 * do; and the short decimals. */
enum {
    SCORE_CHANGED = 1 << 12,
    SCORE_TELLING = 1 << 17,
    SCORE_FLOAT = 1 << 20,
    SCORE_DECIMAL = 1 << 23,
};

TEAM_FN uint32_t cost_of_window(uint32_t score) {
    const uint32_t changed = score % SCORE_TELLING / SCORE_CHANGED;
    const uint32_t cost = only_if(changed != 0, score % SCORE_CHANGED);
    return score / SCORE_DECIMAL == WINDOW_SCORED / 8 ? min_u32(cost, 16 * DECIMAL_BITS * changed)
                                                      : cost;
}

/* Whether the top of an element is the exponent of an everyday float. */
TEAM_FN bool looks_like_float(uint32_t top, uint32_t width) {
    return width == 8 ? (top << 1 >> 21) - 900 < 224 : width == 4 && (top << 1 >> 24) - 72 < 96;
}

/* Whether an f64 has about 9 decimal digits or fewer. Its bytes recur, which would make a view of
 * bytes look better than the true one. */
TEAM_FN bool is_short_decimal(uint64_t bits) {
    const uint32_t exponent = exponent_8(bits);
    const double x = as_real_8(bits) * (exponent > 1036 ? 1e2 : exponent > 1023 ? 1e6 : 1e10);
    const double whole = integer_real_8(round_real_8(x));
    return (exponent - 1000 < 56) & (as_bits_8(x) - as_bits_8(whole) + 2 <= 4);
}

#define LCZ_TEMPLATE "codec/planner/element_cost.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* The high 32 bits, or a narrower element moved up to them. */
TEAM_FN uint32_t W(top_word)(WORD x) {
    return (uint32_t)((uint64_t)x << (64 - BITS) >> 32);
}

TEAM_FN bool W(is_everyday_float)(WORD x) {
    return looks_like_float(W(top_word)(x), WIDTH);
}

/* 16 * log2(|x| + 1), straight between the powers of two: that is what the top of a float holds. */
TEAM_FN uint32_t W(signed_size)(WORD x) {
    const float size = magnitude_4(W(signed_float)(x)) + 1;
    return (as_bits_4(size) >> (fraction_bits_4 - 4)) - 16 * exponent_bias_4;
}

/* Twice the difference without the top bit, which may be a float's sign. */
TEAM_FN WORD W(element_step)(WORD x, WORD before) {
    return (WORD)((WORD)(x - before) << 1);
}

/* In sixteenths of a bit. Equal low bits are nearly free after a map, and a zero among other
 * values is most likely masked. */
TEAM_FN uint32_t W(element_cost)(WORD x, WORD before) {
    const WORD step = W(element_step)(x, before);
    const float size = magnitude_4(W(signed_float)(step));
    const uint32_t sign = 16 * (uint32_t)((WORD)(x ^ before) >> (BITS - 1));
    const float lowest = W(signed_float)((WORD)(step & (WORD)(0 - step)));
    const uint32_t zeros =
        only_if(WIDTH > 1, minus_or_zero(exponent_4(as_bits_4(lowest)), exponent_bias_4 + 1));
    const uint32_t bits = (as_bits_4(size) >> (fraction_bits_4 - 4)) -
                          16 * (exponent_bias_4 + minus_or_zero(zeros, 1U + (zeros >= 8)));
    return 8 + sign + only_if(step != 0, 24 + only_if((x != 0) | (WIDTH == 1), bits));
}

/* The elements of WINDOW_SCORED bytes. */
TEAM_FN void W(window_elements)(const uint8_t *at, bool big_endian, WORD *out) {
    UNROLLED (half, WINDOW_SCORED / 8) {
        const uint64_t bytes = load_window(at + 8 * half);
        UNROLLED (i, 8 / WIDTH) {
            const WORD x = (WORD)(bytes >> i * BITS);
            out[half * (8 / WIDTH) + i] = big_endian ? W(swap_bytes)(x) : x;
        }
    }
}

/* An element's cost, and above it the SCORE_ counts that it adds to. It has no branch, so that a
 * CPU scores a vector of elements at once. */
TEAM_FN uint32_t W(element_score)(WORD x, WORD before) {
    const bool changes = W(element_step)(x, before) != 0;
    const bool decimal = WIDTH == 8 && is_short_decimal(x);
    /* A constant f32 beside a changing one is no f64. */
    const bool paired = (WIDTH == 8) & ((uint32_t)x == (uint32_t)before) &
                        ((uint32_t)x << 16 != 0) & looks_like_float((uint32_t)x, 4) & !decimal;
    /* Small whole numbers end in zeros. Backwards from their exponent, those are the middle. */
    const bool hollow = ((WORD)(x << 8) >> 16 == 0) & ((uint32_t)x << 24 != 0);
    const bool is_float = W(is_everyday_float)(x) & !paired & !hollow;
    /* Only a float's top bit is cheap to change by itself. */
    const WORD difference = (WORD)(x - before);
    const bool leaps = (WIDTH >= 4) & !is_float & ((WORD)(x << 1) != 0) &
                       ((WORD)(difference ^ difference << 1) >> (BITS - 1) != 0);
    const uint32_t cost = W(element_cost)(x, before);
    return (leaps ? 16 * BITS : cost) + only_if(changes | leaps, SCORE_CHANGED) +
           only_if((WIDTH >= 4) & changes & (x != 0),
                   SCORE_TELLING + only_if(is_float, SCORE_FLOAT)) +
           only_if((WIDTH == 8) & ((x == 0) | (is_float & decimal)), SCORE_DECIMAL);
}

/* For each of WINDOWS_AT_ONCE windows, `spacing` apart: the sum of the scores in WINDOW_SCORED
 * bytes. */
TEAM_FN void W(score_windows)(const uint8_t *at, uint32_t spacing, bool big_endian, uint32_t lag,
                              uint32_t *sums) {
    enum { COUNT = WINDOW_SCORED / WIDTH };
    WORD own[WINDOWS_AT_ONCE * COUNT];
    WORD before[WINDOWS_AT_ONCE * COUNT];
    uint32_t scores[WINDOWS_AT_ONCE * COUNT];
    EACH (window, WINDOWS_AT_ONCE) {
        W(window_elements)(at + window * spacing, false, own + window * COUNT);
        W(window_elements)(at + window * spacing - lag, false, before + window * COUNT);
    }
    if (big_endian) {
        EACH (i, WINDOWS_AT_ONCE * COUNT)
            own[i] = W(swap_bytes)(own[i]), before[i] = W(swap_bytes)(before[i]);
    }
    ACROSS (i, WINDOWS_AT_ONCE * COUNT)
        scores[i] = W(element_score)(own[i], before[i]);
    EACH (window, WINDOWS_AT_ONCE) {
        sums[window] = 0;
        EACH (i, COUNT)
            sums[window] += scores[window * COUNT + i];
    }
}

/* The bit lengths of the differences in WINDOW_SCORED bytes, with no hope of a map. */
TEAM_FN uint32_t W(window_bits)(const uint8_t *at, bool big_endian, uint32_t lag) {
    WORD own[WINDOW_SCORED / WIDTH];
    WORD before[WINDOW_SCORED / WIDTH];
    uint32_t bits = 0;
    W(window_elements)(at, big_endian, own);
    W(window_elements)(at - lag, big_endian, before);
    EACH (i, WINDOW_SCORED / WIDTH)
        bits += W(bit_length)(W(zigzag)(W(element_step)(own[i], before[i])));
    return bits;
}

#if WIDTH >= 4
/* Whether half of the elements are no floats, or all seem to be two narrower ones: both of their
 * halves start with about the same exponent. Only those that change and are not zero tell. */
TEAM_FN bool W(window_lacks_floats)(const uint8_t *at, bool big_endian, uint32_t lag) {
    WORD own[WINDOW_SCORED / WIDTH];
    WORD before[WINDOW_SCORED / WIDTH];
    uint32_t others = 0;
    bool halved = true;
    W(window_elements)(at, big_endian, own);
    W(window_elements)(at - lag, big_endian, before);
    EACH (i, WINDOW_SCORED / WIDTH) {
        const bool tells = (own[i] != before[i]) & (own[i] != 0);
        others += tells & !W(is_everyday_float)(own[i]);
        halved &= tells & (((own[i] >> (BITS - 8)) - (own[i] >> (BITS / 2 - 8)) + 2) % 128 <= 4);
    }
    return halved || 2 * others >= WINDOW_SCORED / WIDTH;
}
#endif

/* For `count` runs, up to WINDOWS_AT_ONCE: replaces the place of each by the cost of STRIDE_RUN
 * elements from there on, or from as near to it as there is room. */
TEAM_FN void W(cost_runs)(lcz_view view, uint32_t stride, uint32_t *runs, uint32_t count) {
    if (stride + STRIDE_RUN > view.count) {
        EACH (run, count)
            runs[run] = UINT16_MAX;
        return;
    }
    WORD own[WINDOWS_AT_ONCE * STRIDE_RUN];
    WORD before[WINDOWS_AT_ONCE * STRIDE_RUN];
    uint32_t costs[WINDOWS_AT_ONCE * STRIDE_RUN];
    view.step = WIDTH;
    EACH (run, count) {
        const uint32_t first = min_u32(max_u32(runs[run], stride), view.count - STRIDE_RUN);
        W(gather_run)(view, first, 1, STRIDE_RUN, own + run * STRIDE_RUN);
        W(gather_run)(view, first - stride, 1, STRIDE_RUN, before + run * STRIDE_RUN);
    }
    ACROSS (i, count * STRIDE_RUN)
        costs[i] = W(element_cost)(own[i], before[i]);
    EACH (run, count) {
        runs[run] = 0;
        EACH (i, STRIDE_RUN)
            runs[run] += costs[run * STRIDE_RUN + i];
    }
}

TEAM_FN uint32_t W(run_cost)(lcz_view view, uint32_t stride, uint32_t first) {
    W(cost_runs)(view, stride, &first, 1);
    return first;
}

/* The cost of FIELD_RUN elements of one field after that at `first`, which `floats` may count. */
TEAM_FN uint32_t W(field_run_cost)(lcz_view view, uint32_t stride, uint32_t first,
                                   uint32_t *floats) {
    WORD run[FIELD_RUN + 1];
    uint32_t cost = 0;
    W(gather_run)(view, first, stride, FIELD_RUN + 1, run);
    EACH (i, FIELD_RUN)
        cost += W(element_cost)(run[i + 1], run[i]);
    *floats += W(is_everyday_float)(run[0]);
    return cost;
}

/* The bits that a group would be packed in, for the elements from `first` on at a `spacing`. Each
 * of `widths` gets one: after differences at `lag`, after those twice, and after those less the
 * ones of the element before. */
TEAM_FN void W(add_group_widths)(lcz_view view, uint32_t first, uint32_t spacing, uint32_t lag,
                                 uint32_t *widths) {
    WORD all[3] = {0, 0, 0};
    ROLLED for (uint32_t at = first; at < first + LCZ_GROUP * spacing; at += spacing) {
        WORD own[3];
        WORD beside[2];
        W(gather_run)(view, at - 2 * lag, lag, 3, own);
        W(gather_run)(view, at - lag - 1, lag, 2, beside);
        const WORD slope = (WORD)(own[2] - own[1]);
        all[0] |= W(zigzag)(slope);
        all[1] |= W(zigzag)((WORD)(slope - own[1] + own[0]));
        all[2] |= W(zigzag)((WORD)(slope - beside[1] + beside[0]));
    }
    EACH (i, 3)
        widths[i] += W(bit_length)(all[i]);
}

/* The size of STRIDE_RUN second differences, placed as in run_cost. Slopes that are steep but
 * smooth hide a misplaced carry, and bends do not. */
TEAM_FN uint32_t W(bend_cost)(lcz_view view, uint32_t stride, uint32_t first) {
    if (2 * stride + STRIDE_RUN > view.count)
        return 0;
    WORD runs[3][STRIDE_RUN];
    uint32_t cost = 0;
    first = min_u32(max_u32(first, 2 * stride), view.count - STRIDE_RUN);
    view.step = WIDTH;
    EACH (back, 3)
        W(gather_run)(view, first - back * stride, 1, STRIDE_RUN, runs[back]);
    EACH (i, STRIDE_RUN)
        cost += W(signed_size)((WORD)(runs[0][i] - runs[1][i] - runs[1][i] + runs[2][i]));
    return cost;
}

#endif
