/* What the bytes at one place of a record would take as elements of some shape. */
#ifndef LCZ_CODEC_PLANNER_FIELD_PRICES_H
#define LCZ_CODEC_PLANNER_FIELD_PRICES_H

#include "codec/planner/map_search.h"
#include "codec/planner/windows.h"

/* The eighths of its samples that make a field one of floats, and the sixteenths of its price that
 * maps and dictionaries may then save. */
typedef struct {
    uint32_t share, saving;
} float_hope;

/* A whole view has `proven` its f32 on more samples than one place of a record has. An f64 may
 * still be two f32. */
TEAM_FN float_hope hope_for_floats(bool proven) {
    const float_hope hope = {proven ? 5U : 7U, proven ? 5U : 2U};
    return hope;
}

/* Eight bytes at each spot, and those that predict them, and those of a remote record. A warp holds
 * them. */
enum { TAKEN_OWN, TAKEN_NEAR, TAKEN_FAR, TAKEN_BOTH, TAKEN_REMOTE, TAKEN_BYTES };
typedef uint64_t taken_bytes[TAKEN_BYTES][WARP_SHARE(SPOTS)];

/* Where samples are taken: at multiples of `step` from `first`, up to `last` of them. */
typedef struct {
    const uint8_t *first;
    uint32_t step, last;
} record_spots;

TEAM_FN void take_bytes(taken_bytes taken, record_spots spots, uint32_t offset, uint32_t near,
                        uint32_t far) {
    WARP_FOR (spot, SPOTS) {
        const uint8_t *at = spots.first + spot_place(spot, SPOTS, spots.last) * spots.step + offset;
        taken[TAKEN_REMOTE][WARP_SLOT(spot)] =
            load_loose_8(spots.first + spots.last / 2 * spots.step + offset);
        EACH (i, TAKEN_REMOTE)
            taken[i][WARP_SLOT(spot)] =
                load_loose_8(at - only_if(i & TAKEN_NEAR, near) - only_if(i & TAKEN_FAR, far));
    }
}

#define LCZ_TEMPLATE "codec/planner/field_prices.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH) && WIDTH >= 4

/* An element in the top bits of a word, so that one code serves all narrower ones. */
TEAM_FN WORD W(top_element)(uint64_t bytes, view_shape shape) {
    const uint32_t unused = BITS - 8 * shape.width;
    return shape.big_endian ? W(swap_bytes)((WORD)bytes) >> unused << unused
                            : (WORD)bytes << unused;
}

/* In quarter bits, for a difference above `unused` bits. */
TEAM_FN uint32_t W(step_cost)(WORD step, uint32_t unused) {
    return only_if(step != 0, 4 * (W(difference_bits)(step, 0) - unused) + 7);
}

/* Whether half of the `changed` samples are short decimals. */
TEAM_FN bool W(has_decimals)(taken_bytes taken, view_shape shape, uint32_t changed) {
    uint32_t decimals = 0;
    WARP_FOR (spot, only_if(WIDTH == 8, SPOTS)) {
        const uint64_t own = W(top_element)(taken[TAKEN_OWN][WARP_SLOT(spot)], shape);
        /* Above zeros, most f32 read as a large whole number. */
        const bool single = (uint32_t)own == 0 && exponent_8(own) > exponent_bias_8 + 20;
        decimals += taken[TAKEN_OWN][WARP_SLOT(spot)] != taken[TAKEN_NEAR][WARP_SLOT(spot)] &&
                    !single && is_short_decimal(own);
    }
    return WIDTH == 8 && 2 * warp_sum(decimals) >= changed;
}

/* A warp returns the bits that all spots take, with the better of one difference and two. The loop
 * has no branch, for a CPU's vectors. */
TEAM_FN uint32_t W(price_elements)(taken_bytes taken, view_shape shape, float_hope hope) {
    const uint32_t signed_apart = shape.width >= 4;
    const uint32_t unused = BITS - 8 * shape.width;
    uint32_t costs = 0; /* of one difference, and 16 bits up of two */
    uint32_t counts = 0;
    uint32_t drift = 0;
    WORD ones = 0;
    WARP_FOR (spot, SPOTS) {
        WORD x[TAKEN_BYTES];
        UNROLLED (i, TAKEN_BYTES)
            x[i] = W(top_element)(taken[i][WARP_SLOT(spot)], shape);
        const WORD own = x[TAKEN_OWN];
        const WORD slope = (own - x[TAKEN_NEAR]) << signed_apart;
        const WORD bend = slope - ((x[TAKEN_FAR] - x[TAKEN_BOTH]) << signed_apart);
        const uint32_t sign = 4 * signed_apart * (uint32_t)((own ^ x[TAKEN_NEAR]) >> (BITS - 1));
        const bool changes = (slope != 0) & (own != 0);
        /* Fill values are huge, or no numbers. */
        const bool real = W(is_everyday_float)(own) | (own >> (BITS - 6) == 31);
        costs += W(step_cost)(slope, unused + signed_apart) + sign +
                 ((W(step_cost)(bend, unused + signed_apart) + sign) << 16);
        drift += W(step_cost)(own - x[TAKEN_REMOTE], unused);
        counts += three_counts(changes, changes & real, own != x[TAKEN_REMOTE]);
        ones |= own & (0 - (WORD)changes);
    }
    costs = warp_sum(costs);
    counts = warp_sum(counts);
    const uint32_t zeros = warp_min(ones ? trailing_zeros64(ones >> unused) : BITS);
    const uint32_t changed = count_at(counts, 0);
    const bool reals = signed_apart && 8 * count_at(counts, 1) >= hope.share * changed + 2;
    const bool decimals = reals && W(has_decimals)(taken, shape, changed);
    /* Whole bytes of zeros below an integer belong to another field, as do four below an f32. */
    const bool floats = decimals || (reals && zeros < 32);
    const uint32_t spared = only_if(floats || zeros < 8, zeros);
    const uint32_t cost = minus_or_zero(min_u32(costs & 0xFFFF, costs >> 16) / 4, spared * changed);
    /* Counters and rare changes cost next to nothing however they are cut, but for their drift. */
    return (decimals ? cost / 2 : cost - only_if(floats, cost * hope.saving / 16)) +
           minus_or_zero(warp_sum(drift) / 4, spared * count_at(counts, 2)) / 4;
}

#endif
