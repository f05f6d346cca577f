/* Sums up, from samples, what a chunk would cost by itself and as its differences to a base. */
#ifndef LCZ_CODEC_BASE_SAMPLES_H
#define LCZ_CODEC_BASE_SAMPLES_H

#include "codec/base/layout.h"
#include "codec/numeric/word.h"

enum {
    BASE_LEAST_BYTES = 256,
    BASE_SPOTS = 32,
    BASE_RUN = 8,
    BASE_SAMPLES = BASE_SPOTS * BASE_RUN
};

/* The sums over the samples. Costs are in bits. */
enum {
    COST_AS_IS,
    COST_OF_SLOPES,
    COST_OF_BENDS,
    COST_AS_INTEGERS,
    COST_AS_FLOATS,
    EQUAL_NEIGHBOURS,
    GAIN_BY_EXPONENT,
    GAIN_BY_HALF_EXPONENT,
    BASE_SUMS,
};
enum { MOST_GAIN = 8 }; /* of a sample, either way. It is added, to keep the sums positive */

/* Two sums share a word, and so a reduction. */
TEAM_FN void add_to_sum(uint32_t *sums, uint32_t which, uint32_t amount) {
    sums[which / 2] += amount << which % 2 * 16;
}

TEAM_FN uint32_t sum_at(const uint32_t *sums, uint32_t which) {
    return sums[which / 2] >> which % 2 * 16 & 0xFFFF;
}

/* A change of a float's value takes more bits where its exponent is lower. Sorting by the key gains
 * as far as two neighbours bear that out. */
TEAM_FN uint32_t sorting_gain(uint32_t bits, uint32_t key, uint32_t other_bits,
                              uint32_t other_key) {
    const uint32_t above = (other_key - key) % LCZ_BASE_KEYS;
    const uint32_t lead = min_u32(minus_or_zero(bits + MOST_GAIN, other_bits), 2 * MOST_GAIN);
    return above == 0                  ? (uint32_t)MOST_GAIN
           : above < LCZ_BASE_KEYS / 2 ? lead
                                       : 2 * MOST_GAIN - lead;
}

#define LCZ_TEMPLATE "codec/base/samples.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN WORD W(sampled_element)(const uint8_t *bytes, lcz_base_view view, uint32_t index) {
    const WORD x = W(load_loose)(bytes + view.head + index * WIDTH);
    return view.big_endian ? W(swap_bytes)(x) : x;
}

TEAM_FN uint32_t W(signed_bits)(WORD x) {
    return W(bit_length)(W(zigzag)(x));
}

/* Leaves out the top bit, which may be a float's sign. */
TEAM_FN uint32_t W(step_bits)(WORD step) {
    return minus_or_zero(W(signed_bits)((WORD)(step << 1)), 1);
}

/* `floats` is all ones, or zero for integers. The map is its own inverse. */
TEAM_FN WORD W(ordered)(WORD x, WORD floats) {
    const WORD negative = W(shift_signed)(x, BITS - 1) & floats;
    return (WORD)((WORD)((x ^ negative) - negative) | (WORD)(negative << (BITS - 1)));
}

TEAM_FN uint32_t W(float_change_bits)(WORD x, WORD base) {
    return W(signed_bits)((WORD)(W(ordered)(x, (WORD)-1) - W(ordered)(base, (WORD)-1)));
}

TEAM_FN uint32_t W(sort_key)(WORD base, uint32_t order) {
    return (uint32_t)((uint64_t)base >> lcz_key_shift(WIDTH, order)) % LCZ_BASE_KEYS;
}

TEAM_FN void W(sample_differences)(lcz_base_view view, const uint8_t *src, const uint8_t *base,
                                   uint32_t size, uint32_t *sums, uint32_t *least) {
    const uint32_t count = (size - view.head) / WIDTH;
    const uint32_t stride = 4U * view.stride + BASE_RUN < count ? view.stride : 1;
    TEAM_FOR (i, BASE_SAMPLES) {
        const uint32_t at = 2 * stride + i % BASE_RUN +
                            spot_place(i / BASE_RUN, BASE_SPOTS, count - 2 * stride - BASE_RUN);
        const WORD x = W(sampled_element)(src, view, at);
        const WORD before = W(sampled_element)(src, view, at - stride);
        const WORD earlier = W(sampled_element)(src, view, at - 2 * stride);
        const WORD old = W(sampled_element)(base, view, at);
        const uint32_t slope = W(step_bits)((WORD)(x - before));
        const uint32_t bits = W(float_change_bits)(x, old);
        /* A constant of 8 bytes may have a narrower view, in which it seems to vary. */
        const bool is_fill = x == W(sampled_element)(src, view, at % (8 / WIDTH));
        add_to_sum(sums, COST_AS_IS, only_if(!is_fill, W(step_bits)(x)));
        add_to_sum(sums, COST_OF_SLOPES, slope);
        add_to_sum(sums, COST_OF_BENDS, W(step_bits)((WORD)(x - before - before + earlier)));
        add_to_sum(sums, COST_AS_INTEGERS, W(signed_bits)((WORD)(x - old)));
        add_to_sum(sums, COST_AS_FLOATS, bits);
        add_to_sum(sums, EQUAL_NEIGHBOURS, x == before && x != 0);
        least[0] = max_u32(least[0], only_if(slope != 0, ~slope));
        least[1] = max_u32(least[1], only_if((x | old) != 0, ~trailing_zeros64((uint64_t)(x | old) |
                                                                               UINT64_C(1) << 63)));
#if WIDTH > 1
        const WORD old_before = W(sampled_element)(base, view, at - stride);
        const uint32_t bits_before = W(float_change_bits)(before, old_before);
        UNROLLED (j, WIDTH == 2 ? 2 : 1)
            add_to_sum(sums, GAIN_BY_EXPONENT + j,
                       sorting_gain(bits, W(sort_key)(old, LCZ_BY_EXPONENT + j), bits_before,
                                    W(sort_key)(old_before, LCZ_BY_EXPONENT + j)));
#endif
    }
}

#endif
