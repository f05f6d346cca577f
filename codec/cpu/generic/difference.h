/* Adjacent differences on the CPU, and the scans that undo them. */
#ifndef LCZ_CODEC_CPU_GENERIC_DIFFERENCE_H
#define LCZ_CODEC_CPU_GENERIC_DIFFERENCE_H

#include "codec/cpu/generic/lane_order.h"

#define LCZ_TEMPLATE "codec/cpu/generic/difference.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Runs from the end, so that each predecessor is read before it changes. */
TEAM_STAGE void W(difference)(WORD *elements, uint32_t count, uint32_t lag, const uint32_t *mask) {
    uint32_t group = group_count(count);
    for (; group > 0 && (group - 1) * LCZ_GROUP >= lag; group--) {
        WORD *own = elements + (group - 1) * LCZ_GROUP;
        WORD run[LCZ_GROUP];
        EACH_VECTOR (i)
            VECTOR_AT(run, i) = VECTOR_AT(own, i) - VECTOR_AT(own - lag, i);
        if (mask && mask[group - 1])
            W(replace_marked)(run, mask[group - 1], 0);
        W(copy_group)(own, run);
    }
    for (uint32_t i = min_u32(group * LCZ_GROUP, count); i-- > lag;)
        elements[i] = mask && bit_at(mask, i) ? 0 : (WORD)(elements[i] - elements[i - lag]);
}

TEAM_FN void W(add_to_first)(WORD *elements, size_t count, WORD amount) {
    for (size_t i = 0; i < (amount ? count : 0); i++)
        elements[i] = (WORD)(elements[i] + amount);
}

#ifdef BYTE_SHUFFLES
/* A scan within 16 bytes: each step adds the lanes twice as far back as the step before. */
typedef struct {
    short_bytes steps[4];
    short_bytes carry;
} W(short_scan);

TEAM_FN W(short_scan) W(make_short_scan)(uint32_t lag_bytes) {
    W(short_scan) scan;
    uint8_t lanes[5][16];
    EACH (i, 16) {
        EACH (step, 4)
            lanes[step][i] = (uint8_t)(i >= lag_bytes << step ? i - (lag_bytes << step) : 128);
        lanes[4][i] = (uint8_t)(16 - lag_bytes + i % lag_bytes);
    }
    memcpy(&scan, lanes, sizeof scan);
    return scan;
}

TEAM_FN void W(accumulate_short)(WORD *elements, uint32_t count, uint32_t lag) {
    typedef WORD lanes __attribute__((vector_size(16), aligned(1), may_alias));
    const W(short_scan) scan = W(make_short_scan)(lag * WIDTH);
    lanes carry = {0};
    for (lanes *at = (lanes *)elements; (WORD *)at < elements + count; at++) {
        lanes x = *at;
        EACH (step, WIDTH == 1 ? 4 : WIDTH == 2 ? 3 : WIDTH == 4 ? 2 : 1)
            x += (lanes)shuffle_bytes((short_bytes)x, scan.steps[step]);
        *at = x += carry;
        carry = (lanes)shuffle_bytes((short_bytes)x, scan.carry);
    }
}
#endif

TEAM_FN VECTOR W(scan_group)(WORD *elements, VECTOR carry) {
    WORD run[LCZ_GROUP];
    W(load_ordered)(elements, run);
    return W(scan_ordered)(elements, run, carry);
}

/* The same, starting anew from zero at each marked element. */
TEAM_FN VECTOR W(scan_between)(WORD *run, VECTOR carry, uint32_t marks) {
    WORD kept[LCZ_GROUP];
    WORD sum = carry[0];
    EACH_VECTOR (i)
        VECTOR_AT(kept, i) = W(bit_lanes)(~marks >> i);
    UNROLLED (i, LCZ_GROUP)
        run[i] = sum = (WORD)(sum + run[i]) & kept[i];
    return (VECTOR){0} + sum;
}

/* Masked elements are zero, and stay so. */
TEAM_STAGE void W(accumulate)(WORD *elements, uint32_t count, uint32_t lag, const uint32_t *mask) {
    if (lag == 1) {
        VECTOR carry = {0};
        TEAM_FOR (group, group_count(count)) {
            WORD *own = elements + (size_t)group * LCZ_GROUP;
            const uint32_t bits = mask ? mask[group] : 0;
            if (bits == UINT32_MAX)
                carry = (VECTOR){0};
            else
                carry = bits ? W(scan_between)(own, carry, bits) : W(scan_group)(own, carry);
        }
        return;
    }
#ifdef BYTE_SHUFFLES
    if (!mask && lag * WIDTH <= 16) {
        W(accumulate_short)(elements, count, lag);
        return;
    }
#endif
    const uint32_t scalar_end = lag < LANES ? count : min_u32(round_up(lag, LCZ_GROUP), count);
    for (uint32_t i = lag; i < scalar_end; i++) {
        WORD kept = (WORD)(mask ? (WORD)bit_at(mask, i) - 1 : (WORD) ~(WORD)0);
        elements[i] = (WORD)((elements[i] + elements[i - lag]) & kept);
    }
    for (uint32_t group = group_count(scalar_end); group < group_count(count); group++) {
        WORD *own = elements + group * LCZ_GROUP;
        const uint32_t bits = mask ? mask[group] : 0;
        if (bits) {
            EACH_VECTOR (i)
                VECTOR_AT(own, i) += VECTOR_AT(own - lag, i) & ~W(bit_lanes)(bits >> i);
        } else {
            EACH_VECTOR (i)
                VECTOR_AT(own, i) += VECTOR_AT(own - lag, i);
        }
    }
}

/* Gives each masked element the value `lag` before it, or zero where there is none. */
TEAM_STAGE void W(hold)(WORD *elements, uint32_t count, uint32_t lag, const uint32_t *mask) {
    TEAM_FOR (group, group_count(count)) {
        for (uint32_t bits = mask[group]; bits; bits &= bits - 1) {
            const uint32_t i = group * LCZ_GROUP + lowest_bit(bits);
            elements[i] = i >= lag ? elements[i - lag] : 0;
        }
    }
}

#endif
