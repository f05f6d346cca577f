/* Bit packing on the CPU: the low bits of groups, to and from their planes and pieces. */
#ifndef LCZ_CODEC_CPU_GENERIC_LOW_BITS_H
#define LCZ_CODEC_CPU_GENERIC_LOW_BITS_H

#include "codec/cpu/generic/planes.h"

typedef uint16_t plane_pairs __attribute__((vector_size(LCZ_GROUP)));

/* Groups pass through the pieces and through the planes in batches. Two short chains of
 * instructions overlap with their neighbours far better than one long one. */
enum { BATCH = 16 };

TEAM_FN uint32_t plane_bits(plane lanes) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < LCZ_GROUP; i += lanes_1)
        bits |= lane_bits_1(*(vector_1 *)((uint8_t *)&lanes + i)) << i;
    return bits;
}

#define LCZ_TEMPLATE "codec/cpu/generic/low_bits.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

typedef WORD W(eight) __attribute__((vector_size(8 * WIDTH), aligned(1), may_alias));

/* The or of elements j, j + 8, j + 16 and j + 24, for each j below 8. */
TEAM_FN void W(or_by_eights)(const WORD *run, W(eight) * eight) {
    const W(eight) *quarters = (const W(eight) *)run;
    *eight = quarters[0] | quarters[1] | quarters[2] | quarters[3];
}

/* The bit length of a group's largest element. */
TEAM_FN uint8_t W(group_width)(const WORD *run) {
    W(eight) eight;
    uint64_t all = 0;
    W(or_by_eights)(run, &eight);
    EACH (i, WIDTH)
        all |= load_u64((const uint8_t *)&eight + 8 * i);
    for (uint32_t half = 32; half >= BITS; half /= 2)
        all |= all >> half;
    return (uint8_t)W(bit_length)((WORD)all);
}

/* For each group of a batch, its planes from the one that has the pieces on. */
typedef struct {
    plane planes[WIDTH + BATCH * (WIDTH + 1)] __attribute__((aligned(32)));
} W(uppers);

TEAM_FN plane *W(upper_of)(W(uppers) * uppers, size_t index) {
    return uppers->planes + WIDTH + index * (WIDTH + 1);
}

TEAM_FN void W(put_planes)(low_cursor *cursor, const WORD *elements, WORD bias, uint32_t bits,
                           plane *upper) {
    WORD run[LCZ_GROUP];
    plane planes[WIDTH];
    W(load_ordered)(elements, run);
    EACH_VECTOR (i)
        VECTOR_AT(run, i) -= bias;
    W(split_planes)(run, planes);
    UNROLLED (i, WIDTH)
        *plane_place(cursor, bits, upper, i) = planes[i];
    cursor->planes += bits / 8 * sizeof(plane);
}

/* `symbols` go above the pieces, if `split`. The planes past those that this sets are zero. */
TEAM_FN void W(get_upper)(low_cursor *cursor, uint32_t bits, bool split, const WORD *symbols,
                          plane *upper) {
    const uint32_t shift = bits % 8;
    const uint8_t high = (uint8_t)(255 << shift);
    get_pieces(cursor, (uint8_t *)upper, bits);
    if (split) {
        const plane_pairs top = (plane_pairs) * (const plane *)symbols;
        upper[0] |= (plane)(top << shift) & high;
        if (WIDTH > 1)
            upper[1] = (plane)(top >> (8 - shift)) & (uint8_t)~high;
    }
}

TEAM_FN void W(get_planes)(low_cursor *cursor, uint32_t bits, plane *upper, WORD *run) {
    plane planes[WIDTH] __attribute__((aligned(32)));
    UNROLLED (i, WIDTH)
        planes[i] = *plane_place(cursor, bits, upper, i);
    cursor->planes += bits / 8 * sizeof(plane);
    W(join_planes)(planes, run);
}

/* Packs `bits[group]` low bits of up to BATCH groups. */
TEAM_FN void W(put_low_bits)(low_cursor *cursor, const WORD *elements, const uint8_t *bits,
                             size_t groups) {
    uint8_t bin[LCZ_GROUP];
    W(uppers) uppers;
    for (size_t i = 0; i < groups; i++) {
        plane *upper = W(upper_of)(&uppers, i);
        *upper = (plane){0};
        W(put_planes)(cursor, elements + i * LCZ_GROUP, 0, bits[i], upper);
    }
    for (size_t i = 0; i < groups; i++)
        put_pieces(cursor, (const uint8_t *)W(upper_of)(&uppers, i), bits[i], bin);
}

#endif
