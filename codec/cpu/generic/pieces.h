/* The pieces that hold up to seven bits of each of a group's 32 bytes, on the CPU. */
#ifndef LCZ_CODEC_CPU_GENERIC_PIECES_H
#define LCZ_CODEC_CPU_GENERIC_PIECES_H

#include "codec/numeric/low_bits.h"
#include "codec/team.h"

typedef uint8_t plane __attribute__((vector_size(LCZ_GROUP), aligned(1), may_alias));
typedef uint32_t eight_words __attribute__((vector_size(32)));
typedef uint64_t two_words __attribute__((vector_size(16)));
typedef uint64_t four_words __attribute__((vector_size(32)));

/* How far up the bits from each word of a plane lie in their piece. */
#define NIBBLE_PLACES ((eight_words){0, 0, 0, 0, 4, 4, 4, 4})
#define PAIR_PLACES ((eight_words){0, 0, 2, 2, 4, 4, 6, 6})
#define SINGLE_PLACES ((eight_words){0, 1, 2, 3, 4, 5, 6, 7})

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

/* AVX2 takes a count or a mask for each lane straight from memory. */
#ifdef __AVX2__
typedef eight_words operand;
#define OPERAND(x)                                                                                 \
    { x, x, x, x, x, x, x, x }
#else
typedef uint32_t operand;
#define OPERAND(x) (x)
#endif

/* Where the pieces lie in each byte. A reader takes the bytes before each cursor, and masks them
 * out where the group has no such piece. Headers lie before the first. */
typedef struct {
    operand nibbles, pairs, singles; /* masks */
    operand pair_shift, single_shift;
    operand taken, left, above; /* how many bits they take and leave, and the mask of those left */
    size_t steps[3];            /* of the cursors */
} piece_layout;

#define EACH_BYTE(x) OPERAND((x)*0x01010101U)
#define PIECE_LAYOUT(n)                                                                            \
    {                                                                                              \
        EACH_BYTE((n) / 4 * 15), EACH_BYTE((n) / 2 % 2 * 3), EACH_BYTE((n) % 2), OPERAND((n)&4),   \
            OPERAND((n)&6), OPERAND(n), OPERAND(8 - (n)), EACH_BYTE(256 - (1 << (n))), {           \
            (n) / 4 * 16, (n) / 2 % 2 * 8, (n) % 2 * 4                                             \
        }                                                                                          \
    }

TEAM_FN const piece_layout *piece_layout_of(size_t bits) {
    static const piece_layout layouts[8] = {PIECE_LAYOUT(0), PIECE_LAYOUT(1), PIECE_LAYOUT(2),
                                            PIECE_LAYOUT(3), PIECE_LAYOUT(4), PIECE_LAYOUT(5),
                                            PIECE_LAYOUT(6), PIECE_LAYOUT(7)};
    return &layouts[bits % 8];
}

TEAM_FN plane get_pieces(low_cursor *cursor, const piece_layout *layout) {
    const uint8_t *nibble_bytes = (cursor->nibbles += layout->steps[0]) - 16;
    const uint64_t pair_bits = load_u64((cursor->pairs += layout->steps[1]) - 8);
    const uint32_t single_bits = load_u32((cursor->singles += layout->steps[2]) - 4);
#ifdef __AVX2__
    const eight_words nibbles =
        (eight_words)_mm256_broadcastsi128_si256(*(const __m128i_u *)nibble_bytes) >> NIBBLE_PLACES;
    const eight_words pairs = (eight_words)((four_words){0} + pair_bits) >> PAIR_PLACES;
    const eight_words singles = ((eight_words){0} + single_bits) >> SINGLE_PLACES;
    return (plane)((nibbles & layout->nibbles) | (pairs & layout->pairs) << layout->pair_shift |
                   (singles & layout->singles) << layout->single_shift);
#else
    const uint64_t twice = 0x100000001;
    const uint64_t singles = single_bits | (uint64_t)(single_bits >> 1) << 32;
    two_words nibbles, halves[2];
    memcpy(&nibbles, nibble_bytes, sizeof nibbles);
    UNROLLED (i, 2)
        halves[i] = (nibbles >> 4 * i & layout->nibbles * twice) |
                    ((two_words){pair_bits, pair_bits >> 2} >> 4 * i & layout->pairs * twice)
                        << layout->pair_shift |
                    ((two_words){singles, singles >> 2} >> 4 * i & layout->singles * twice)
                        << layout->single_shift;
    return *(plane *)halves;
#endif
}

#ifdef __AVX2__
TEAM_FN __m128i or_halves(__m256i x) {
    return _mm256_castsi256_si128(x) | _mm256_extracti128_si256(x, 1);
}
#endif

TEAM_FN void put_pieces(low_cursor *cursor, plane bytes, size_t bits, uint8_t *bin) {
    const piece_layout *layout = piece_layout_of(bits);
    const eight_words low = (eight_words)bytes & 0x0F0F0F0F;
    const eight_words middle = (eight_words)bytes >> layout->pair_shift & 0x03030303;
    const eight_words high = (eight_words)bytes >> layout->single_shift & 0x01010101;
#ifdef __AVX2__
    const __m128i nibbles = or_halves((__m256i)(low << NIBBLE_PLACES));
    const __m256i twos = (__m256i)(middle << PAIR_PLACES);
    const __m256i ones = (__m256i)(high << SINGLE_PLACES);
    const __m128i both =
        or_halves(_mm256_unpacklo_epi64(twos, ones) | _mm256_unpackhi_epi64(twos, ones));
    const uint64_t pairs = (uint64_t)both[0];
    const uint32_t singles =
        (uint32_t)_mm_cvtsi128_si32(_mm_shuffle_epi32(both, 2) | _mm_shuffle_epi32(both, 3));
#else
    uint64_t nibbles[2] = {0, 0};
    uint64_t pairs = 0;
    uint32_t singles = 0;
    UNROLLED (i, 4) {
        nibbles[i % 2] |= ((four_words)low)[i] << i / 2 * 4;
        pairs |= ((four_words)middle)[i] << 2 * i;
        singles |= (high[2 * i] | high[2 * i + 1] << 1) << 2 * i;
    }
#endif
    memcpy(next_piece(&cursor->nibbles, bits, 4, bin), &nibbles, 16);
    store_u64(next_piece(&cursor->pairs, bits, 2, bin), pairs);
    store_u32(next_piece(&cursor->singles, bits, 1, bin), singles);
}

#endif
