/* The pieces that hold up to seven bits of each of a group's 32 bytes, on the CPU. */
#ifndef LCZ_CODEC_CPU_GENERIC_PIECES_H
#define LCZ_CODEC_CPU_GENERIC_PIECES_H

#include "codec/numeric/low_bits.h"

#ifdef LCZ_NEON
#include "codec/cpu/arm/pieces_neon.h"
#else
#include "codec/cpu/generic/piece_shifts.h"
#endif

/* The next piece of each kind. */
typedef struct {
    uint8_t *planes, *nibbles, *pairs, *singles;
} low_cursor;

TEAM_FN low_cursor start_low_cursor(const uint8_t *low, const lcz_low_layout *layout) {
    uint8_t *base = (uint8_t *)low;
    low_cursor cursor = {base, base + layout->nibbles, base + layout->pairs,
                         base + layout->singles};
    return cursor;
}

/* `place` if `bits` reaches `least`. Widths vary too much for the branch that compilers make. */
TEAM_FN uint8_t *pick_place(size_t bits, size_t least, uint8_t *place, uint8_t *other) {
#ifdef __x86_64__
    __asm__("cmp %2, %1; cmovae %3, %0" : "+r"(other) : "r"(bits), "ir"(least), "r"(place) : "cc");
    return other;
#elif defined(__aarch64__)
    __asm__("cmp %1, %2\n\tcsel %0, %3, %4, hs"
            : "=r"(place)
            : "r"(bits), "rI"(least), "r"(place), "r"(other)
            : "cc");
    return place;
#else
    return bits >= least ? place : other;
#endif
}

/* The next piece of `kind` bits for each element, or the bin if the group has none. */
TEAM_FN uint8_t *next_piece(uint8_t **cursor, size_t bits, size_t kind, uint8_t *bin) {
    uint8_t *piece = pick_place(bits & kind, kind, *cursor, bin);
    *cursor += 4 * (bits & kind);
    return piece;
}

TEAM_FN size_t plane_bytes(size_t bits) {
    return 4 * (bits & ~(size_t)7);
}

/* A group's plane `index`: in the payload if all its bits are low bits, and else in `upper`, whose
 * array has room for a group's planes before it. */
TEAM_FN plane *plane_place(const low_cursor *cursor, size_t bits, plane *upper, uint32_t index) {
    uint8_t *lowered = (uint8_t *)upper - plane_bytes(bits);
    return (plane *)pick_place(bits, 8 * index + 8, cursor->planes, lowered) + index;
}

TEAM_FN const piece_layout *piece_layout_of(size_t bits) {
    static const piece_layout layouts[8] = {PIECE_LAYOUT(0), PIECE_LAYOUT(1), PIECE_LAYOUT(2),
                                            PIECE_LAYOUT(3), PIECE_LAYOUT(4), PIECE_LAYOUT(5),
                                            PIECE_LAYOUT(6), PIECE_LAYOUT(7)};
    return &layouts[bits % 8];
}

/* Takes the bytes before each cursor, which are masked out where the group has no such piece.
 * Headers lie before the first. */
TEAM_FN plane get_pieces(low_cursor *cursor, const piece_layout *layout) {
    const uint8_t *nibble_bytes = (cursor->nibbles += layout->steps[0]) - 16;
    const uint64_t pair_bits = load_u64((cursor->pairs += layout->steps[1]) - 8);
    const uint32_t single_bits = load_u32((cursor->singles += layout->steps[2]) - 4);
    return spread_pieces(layout, nibble_bytes, pair_bits, single_bits);
}

TEAM_FN void put_pieces(low_cursor *cursor, plane bytes, size_t bits, uint8_t *bin) {
    const group_pieces pieces = gather_pieces(piece_layout_of(bits), bytes);
    memcpy(next_piece(&cursor->nibbles, bits, 4, bin), &pieces.nibbles, 16);
    store_u64(next_piece(&cursor->pairs, bits, 2, bin), pieces.pairs);
    store_u32(next_piece(&cursor->singles, bits, 1, bin), pieces.singles);
}

#endif
