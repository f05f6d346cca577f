/* The pieces of pieces.h in NEON, which can shift bytes, and each in either direction. */
#ifndef LCZ_CODEC_CPU_ARM_PIECES_NEON_H
#define LCZ_CODEC_CPU_ARM_PIECES_NEON_H

#include "codec/cpu/generic/plane.h"

/* Where the pieces lie in each byte. One shift takes a piece from its place in the payload to that
 * in the byte, and is given for each half of a plane. */
typedef struct {
    uint8x16_t nibbles, pairs, singles; /* masks */
    uint8x16_t pair_shifts[2], single_shifts[2];
    uint8x16_t taken, left_down;         /* up by the bits that they take; down by the others */
    uint8x16_t pair_down, singles_along; /* for put_pieces */
    size_t steps[3];                     /* of the cursors */
} piece_layout;

#define FOUR_BYTES(x) (uint8_t)(x), (uint8_t)(x), (uint8_t)(x), (uint8_t)(x)
#define BY_WORD(a, b, c, d)                                                                        \
    { FOUR_BYTES(a), FOUR_BYTES(b), FOUR_BYTES(c), FOUR_BYTES(d) }
#define EACH_BYTE(x) BY_WORD(x, x, x, x)
#define PAIR_SHIFTS(up) BY_WORD(up, up, (up)-2, (up)-2)
#define SINGLE_SHIFTS(up) BY_WORD(up, (up)-1, (up)-2, (up)-3)
#define PIECE_LAYOUT(n)                                                                            \
    {                                                                                              \
        .nibbles = EACH_BYTE((n) / 4 * 15), .pairs = EACH_BYTE((n) / 2 % 2 * 3 << ((n)&4)),        \
        .singles = EACH_BYTE((n) % 2 << ((n)&6)),                                                  \
        .pair_shifts = {PAIR_SHIFTS((n)&4), PAIR_SHIFTS(((n)&4) - 4)},                             \
        .single_shifts = {SINGLE_SHIFTS((n)&6), SINGLE_SHIFTS(((n)&6) - 4)},                       \
        .taken = EACH_BYTE(n), .left_down = EACH_BYTE((n)-8), .pair_down = EACH_BYTE(-((n)&4)),    \
        .singles_along = BY_WORD(-((n)&2), 1 - ((n)&2), 2 - ((n)&2), 3 - ((n)&2)),                 \
        .steps = {(n) / 4 * 16, (n) / 2 % 2 * 8, (n) % 2 * 4},                                     \
    }

TEAM_FN plane spread_pieces(const piece_layout *layout, const uint8_t *nibble_bytes,
                            uint64_t pair_bits, uint32_t single_bits) {
    const uint8x16_t nibbles = vld1q_u8(nibble_bytes);
    const uint8x16_t pairs = (uint8x16_t)vdupq_n_u64(pair_bits);
    const uint8x16_t singles = (uint8x16_t)vdupq_n_u32(single_bits);
    plane bytes;
    UNROLLED (i, 2) {
        uint8x16_t x = (i ? nibbles >> 4 : nibbles) & layout->nibbles;
        x = vbslq_u8(layout->pairs, shift_bytes(pairs, layout->pair_shifts[i]), x);
        bytes.parts[i] =
            vbslq_u8(layout->singles, shift_bytes(singles, layout->single_shifts[i]), x);
    }
    return bytes;
}

/* The pair and the single bit of a byte lie in one nibble, so both halves fit one vector. */
TEAM_FN group_pieces gather_pieces(const piece_layout *layout, plane bytes) {
    const uint8x16_t both = vsliq_n_u8(shift_bytes(bytes.parts[0], layout->pair_down),
                                       shift_bytes(bytes.parts[1], layout->pair_down), 4);
    const uint64x2_t pairs = vshlq_u64((uint64x2_t)(both & 0x33), (int64x2_t){0, 2});
    const uint32x4_t singles = (uint32x4_t)shift_bytes(both, layout->singles_along) &
                               (uint32x4_t){0x11111111, 0x22222222, 0x44444444, 0x88888888};
    return (group_pieces){(two_words)vsliq_n_u8(bytes.parts[0], bytes.parts[1], 4),
                          vaddvq_u64(pairs), vaddvq_u32(singles)};
}

TEAM_FN void stack_symbols(const piece_layout *layout, plane pieces, plane symbols, plane *upper) {
    UNROLLED (i, 2) {
        upper[0].parts[i] = pieces.parts[i] | shift_bytes(symbols.parts[i], layout->taken);
        upper[1].parts[i] = shift_bytes(symbols.parts[i], layout->left_down);
    }
}

TEAM_FN plane symbols_above(const piece_layout *layout, plane first, plane second) {
    plane symbols;
    UNROLLED (i, 2)
        symbols.parts[i] = shift_bytes(first.parts[i], -layout->taken) |
                           shift_bytes(second.parts[i], -layout->left_down);
    return symbols;
}

#endif
