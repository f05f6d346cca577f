/* Between a plane's bytes and their pieces by shifts of whole words, where bytes have none. */
#ifndef LCZ_CODEC_CPU_GENERIC_PIECE_SHIFTS_H
#define LCZ_CODEC_CPU_GENERIC_PIECE_SHIFTS_H

#include "codec/cpu/generic/plane.h"

/* How far up the bits from each word of a plane lie in their piece. */
#define NIBBLE_PLACES ((eight_words){0, 0, 0, 0, 4, 4, 4, 4})
#define PAIR_PLACES ((eight_words){0, 0, 2, 2, 4, 4, 6, 6})
#define SINGLE_PLACES ((eight_words){0, 1, 2, 3, 4, 5, 6, 7})

/* AVX2 takes a count or a mask for each lane straight from memory. */
#ifdef __AVX2__
typedef eight_words operand;
#define OPERAND(x)                                                                                 \
    { x, x, x, x, x, x, x, x }
#else
typedef uint32_t operand;
#define OPERAND(x) (x)
#endif

/* Where the pieces lie in each byte. */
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

TEAM_FN plane spread_pieces(const piece_layout *layout, const uint8_t *nibble_bytes,
                            uint64_t pair_bits, uint32_t single_bits) {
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

TEAM_FN group_pieces gather_pieces(const piece_layout *layout, plane bytes) {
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
    two_words nibbles = {0, 0};
    uint64_t pairs = 0;
    uint32_t singles = 0;
    UNROLLED (i, 4) {
        nibbles[i % 2] |= ((four_words)low)[i] << i / 2 * 4;
        pairs |= ((four_words)middle)[i] << 2 * i;
        singles |= (high[2 * i] | high[2 * i + 1] << 1) << 2 * i;
    }
#endif
    return (group_pieces){(two_words)nibbles, pairs, singles};
}

/* Puts each symbol above the pieces, which makes two planes. */
TEAM_FN void stack_symbols(const piece_layout *layout, plane pieces, plane symbols, plane *upper) {
    const eight_words top = (eight_words)symbols;
    const plane low = pieces | (plane)(top << layout->taken & layout->above);
    upper[1] = (plane)(top >> layout->left & ~layout->above);
    upper[0] = low;
}

/* The reverse. */
TEAM_FN plane symbols_above(const piece_layout *layout, plane first, plane second) {
    return (plane)(((eight_words)first & layout->above) >> layout->taken |
                   ((eight_words)second & ~layout->above) << layout->left);
}

#endif
