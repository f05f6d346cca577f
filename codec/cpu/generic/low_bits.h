/* Bit packing on the CPU: the low bits of groups, to and from their planes and pieces. */
#ifndef LCZ_CODEC_CPU_GENERIC_LOW_BITS_H
#define LCZ_CODEC_CPU_GENERIC_LOW_BITS_H

#include "codec/cpu/generic/difference.h"
#include "codec/cpu/generic/pieces.h"
#include "codec/cpu/generic/planes.h"

/* Groups pass through the pieces and through the planes in batches. Two short chains of
 * instructions overlap with their neighbours far better than one long one. */
enum { BATCH = 16 };

#define LCZ_TEMPLATE "codec/cpu/generic/low_bits.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* For each group of a batch, its planes from the one that has the pieces on. */
typedef struct {
    plane planes[WIDTH + BATCH * (WIDTH + 1)] __attribute__((aligned(32)));
    uint32_t widened; /* a bit for each group to which widen_symbol has written */
} W(uppers);

TEAM_FN plane *W(upper_of)(W(uppers) * uppers, size_t index) {
    return uppers->planes + WIDTH + index * (WIDTH + 1);
}

/* Packs the low `bits[group]` bits of up to BATCH groups, less `bias`, and leaves their uppers. */
TEAM_FN void W(put_low_bits)(low_cursor *cursor, const WORD *elements, WORD bias,
                             const uint8_t *bits, size_t groups, W(uppers) * uppers) {
    uint8_t bin[LCZ_GROUP];
    for (size_t group = 0; group < groups; group++) {
        const size_t own = bits[group];
        plane *upper = W(upper_of)(uppers, group);
        WORD run[LCZ_GROUP];
        plane planes[WIDTH];
        W(load_ordered)(elements + group * LCZ_GROUP, run);
        EACH_VECTOR (i)
            VECTOR_AT(run, i) -= bias;
        W(split_planes)(run, planes);
        UNROLLED (i, WIDTH)
            *plane_place(cursor, own, upper, i) = planes[i];
        cursor->planes += plane_bytes(own);
    }
    for (size_t group = 0; group < groups; group++)
        put_pieces(cursor, *W(upper_of)(uppers, group), bits[group], bin);
}

/* The reverse has two steps. This one reads the pieces into `uppers`, which starts as zeros. Unless
 * `symbols` is null, each `step`-th of them goes above the low bits of a group. */
TEAM_FN void W(get_uppers)(low_cursor *next, const uint8_t *bits, const plane *symbols, size_t step,
                           size_t groups, W(uppers) * uppers) {
    low_cursor cursor = *next;
    for (; uppers->widened; uppers->widened &= uppers->widened - 1)
        memset(W(upper_of)(uppers, lowest_bit(uppers->widened)), 0, WIDTH * sizeof(plane));
    for (size_t group = 0; group < groups; group++) {
        const piece_layout *layout = piece_layout_of(bits[group]);
        plane *upper = W(upper_of)(uppers, group);
        const plane low = get_pieces(&cursor, layout);
        if (symbols)
            stack_symbols(layout, low, symbols[group * step], upper);
        else
            upper[0] = low;
    }
    *next = cursor;
}

/* Puts `high` in the place of one element's symbol. */
TEAM_FN void W(widen_symbol)(W(uppers) * uppers, const uint8_t *bits, size_t place, uint64_t high) {
    const size_t own = bits[place / LCZ_GROUP];
    uint8_t *bytes = (uint8_t *)W(upper_of)(uppers, place / LCZ_GROUP) + place % LCZ_GROUP;
    const uint64_t upper = high << own % 8 | (*bytes & ~(255U << own % 8));
    for (size_t i = 0; i < WIDTH - own / 8; i++)
        bytes[i * sizeof(plane)] = (uint8_t)(upper >> 8 * i);
    uppers->widened |= 1U << place / LCZ_GROUP;
}

/* It scans on top of `sum`, or else only adds that. */
TEAM_FN VECTOR W(join_groups)(low_cursor *next, const uint8_t *bits, size_t groups,
                              W(uppers) * uppers, bool zigzag, bool scans, VECTOR sum,
                              WORD *elements) {
    low_cursor cursor = *next;
    for (size_t group = 0; group < groups; group++) {
        const size_t own = bits[group];
        plane planes[WIDTH];
        WORD run[LCZ_GROUP];
        UNROLLED (i, WIDTH)
            planes[i] = *plane_place(&cursor, own, W(upper_of)(uppers, group), i);
        cursor.planes += plane_bytes(own);
        W(join_planes)(planes, run);
        EACH_VECTOR (i) {
            const VECTOR x = VECTOR_AT(run, i);
            VECTOR_AT(run, i) = (zigzag ? W(unzigzag_lanes)(x) : x) + (scans ? (VECTOR){0} : sum);
        }
        if (scans)
            sum = W(scan_ordered)(elements + group * LCZ_GROUP, run, sum);
        else
            W(store_ordered)(elements + group * LCZ_GROUP, run);
    }
    next->planes = cursor.planes;
    return sum;
}

/* The second step adds the whole planes, and undoes `order` differences at lag 1. `sums` has the
 * running sum of each scan, the last first, which starts as the bias. Each further scan is a loop
 * of its own, as a chain of several is too long to overlap with the next group's. */
TEAM_STAGE void W(get_elements)(low_cursor *cursor, const uint8_t *bits, size_t groups,
                                W(uppers) * uppers, bool zigzag, uint32_t order, VECTOR *sums,
                                WORD *elements) {
    VECTOR *sum = sums + minus_or_zero(order, 1);
    if (zigzag && order)
        *sum = W(join_groups)(cursor, bits, groups, uppers, true, true, *sum, elements);
    else
        *sum = W(join_groups)(cursor, bits, groups, uppers, zigzag, order != 0, *sum, elements);
    while (sum != sums) {
        VECTOR carry = *--sum;
        for (size_t group = 0; group < groups; group++)
            carry = W(scan_group)(elements + group * LCZ_GROUP, carry);
        *sum = carry;
    }
}

#endif
