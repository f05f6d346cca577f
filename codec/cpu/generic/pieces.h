/* The pieces that hold up to seven bits of each of a group's 32 bytes, on the CPU. */
#ifndef LCZ_CODEC_CPU_GENERIC_PIECES_H
#define LCZ_CODEC_CPU_GENERIC_PIECES_H

#include "codec/numeric/low_bits.h"
#include "codec/team.h"

typedef uint8_t plane __attribute__((vector_size(LCZ_GROUP), aligned(1), may_alias));
typedef uint32_t eight_words __attribute__((vector_size(32)));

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

/* `place` if `bits` has any of `wanted`. Widths vary too much for the branch that compilers make.
 */
TEAM_FN uint8_t *pick_place(uint32_t bits, uint32_t wanted, uint8_t *place, uint8_t *other) {
#ifdef __x86_64__
    __asm__("testl %2, %1; cmovnz %3, %0"
            : "+r"(other)
            : "r"(bits), "ir"(wanted), "r"(place)
            : "cc");
    return other;
#else
    return bits & wanted ? place : other;
#endif
}

/* The next piece of `kind` bits for each element, or the bin if the group has none. */
TEAM_FN uint8_t *next_piece(uint8_t **cursor, uint32_t bits, uint32_t kind, uint8_t *bin) {
    uint8_t *piece = pick_place(bits, kind, *cursor, bin);
    *cursor += 4 * (size_t)(bits & kind);
    return piece;
}

/* A group's plane `index`: in the payload if all its bits are low bits, and else in `upper`, whose
 * array has room for a group's planes before it. */
TEAM_FN plane *plane_place(const low_cursor *cursor, uint32_t bits, plane *upper, uint32_t index) {
    uint8_t *lowered = (uint8_t *)(upper - bits / 8);
    return (plane *)pick_place(1U << bits / 8, ~1U << index, cursor->planes, lowered) + index;
}

/* A reader takes the bytes before each cursor, and masks them out where the group has no such
 * piece. Headers lie before the first. */
typedef struct {
    uint32_t nibbles, pairs, singles;
    uint32_t pair_shift, single_shift;
} piece_masks;

TEAM_FN const piece_masks *masks_of(uint32_t bits) {
#define PIECE_MASKS(n)                                                                             \
    { (n) / 4 * 0x0F0F0F0F, (n) / 2 % 2 * 0x03030303, (n) % 2 * 0x01010101, (n)&4, (n)&6 }
    static const piece_masks masks[8] = {PIECE_MASKS(0), PIECE_MASKS(1), PIECE_MASKS(2),
                                         PIECE_MASKS(3), PIECE_MASKS(4), PIECE_MASKS(5),
                                         PIECE_MASKS(6), PIECE_MASKS(7)};
    return &masks[bits % 8];
}

TEAM_FN const piece_masks *pass_pieces(low_cursor *cursor, uint32_t bits) {
    cursor->nibbles += 4 * (size_t)(bits & 4);
    cursor->pairs += 4 * (size_t)(bits & 2);
    cursor->singles += 4 * (size_t)(bits & 1);
    return masks_of(bits);
}

#ifdef __AVX2__
/* A count in each lane comes straight from memory, and such a shift is never the slower one. */
TEAM_FN eight_words shift_down(eight_words x, uint32_t count) {
    return (eight_words)_mm256_srlv_epi32((__m256i)x, _mm256_set1_epi32((int)count));
}

/* A float's exponent is a bit length, once the bit below the top one cannot round it up. */
TEAM_FN __m256i word_bit_lengths(__m256i x) {
    const __m256i exponents = _mm256_srli_epi32(
        (__m256i)_mm256_cvtepi32_ps(_mm256_andnot_si256(_mm256_srli_epi32(x, 1), x)), 23);
    return _mm256_min_epi16(_mm256_subs_epu16(exponents, _mm256_set1_epi32(126)),
                            _mm256_set1_epi32(32));
}

TEAM_FN __m128i or_halves(__m256i x) {
    return _mm256_castsi256_si128(x) | _mm256_extracti128_si256(x, 1);
}

TEAM_FN void put_pieces(low_cursor *cursor, const uint8_t *bytes, uint32_t bits, uint8_t *bin) {
    const piece_masks *masks = masks_of(bits);
    const eight_words x = (eight_words) * (const plane *)bytes;
    const __m256i nibbles = (__m256i)((x & 0x0F0F0F0F) << (eight_words){0, 0, 0, 0, 4, 4, 4, 4});
    const __m256i pairs = (__m256i)((shift_down(x, masks->pair_shift) & 0x03030303)
                                    << (eight_words){0, 0, 2, 2, 4, 4, 6, 6});
    const __m256i singles = (__m256i)((shift_down(x, masks->single_shift) & 0x01010101)
                                      << (eight_words){0, 1, 2, 3, 4, 5, 6, 7});
    const __m128i both =
        or_halves(_mm256_unpacklo_epi64(pairs, singles) | _mm256_unpackhi_epi64(pairs, singles));
    _mm_storeu_si128((__m128i *)next_piece(&cursor->nibbles, bits, 4, bin), or_halves(nibbles));
    _mm_storel_epi64((__m128i *)next_piece(&cursor->pairs, bits, 2, bin), both);
    store_u32(next_piece(&cursor->singles, bits, 1, bin),
              (uint32_t)_mm_cvtsi128_si32(_mm_shuffle_epi32(both, 2) | _mm_shuffle_epi32(both, 3)));
}

TEAM_FN void get_pieces(low_cursor *cursor, uint8_t *bytes, uint32_t bits) {
    const piece_masks *masks = pass_pieces(cursor, bits);
    eight_words nibbles = (eight_words)_mm256_broadcastsi128_si256(
        _mm_loadu_si128((const __m128i *)cursor->nibbles - 1));
    eight_words pairs = (eight_words)_mm256_set1_epi64x((int64_t)load_u64(cursor->pairs - 8));
    eight_words singles = (eight_words){0} + load_u32(cursor->singles - 4);
    nibbles = nibbles >> (eight_words){0, 0, 0, 0, 4, 4, 4, 4} & masks->nibbles;
    pairs = pairs >> (eight_words){0, 0, 2, 2, 4, 4, 6, 6} & masks->pairs;
    singles = singles >> (eight_words){0, 1, 2, 3, 4, 5, 6, 7} & masks->singles;
    *(plane *)bytes =
        (plane)(nibbles | pairs << masks->pair_shift | singles << masks->single_shift);
}
#else
static const uint64_t byte_ones = 0x0101010101010101U;

TEAM_FN void put_pieces(low_cursor *cursor, const uint8_t *bytes, uint32_t bits, uint8_t *bin) {
    uint64_t nibbles[2] = {0, 0};
    uint64_t pairs = 0;
    uint64_t singles = 0;
    EACH (i, 4) {
        uint64_t x = load_u64(bytes + 8 * i);
        nibbles[i % 2] |= (x & 15 * byte_ones) << i / 2 * 4;
        pairs |= (x >> (bits & 4) & 3 * byte_ones) << 2 * i;
        singles |= (x >> (bits & 6) & byte_ones) << 2 * i;
    }
    memcpy(next_piece(&cursor->nibbles, bits, 4, bin), nibbles, sizeof nibbles);
    store_u64(next_piece(&cursor->pairs, bits, 2, bin), pairs);
    store_u32(next_piece(&cursor->singles, bits, 1, bin), (uint32_t)(singles | singles >> 31));
}

TEAM_FN void get_pieces(low_cursor *cursor, uint8_t *bytes, uint32_t bits) {
    const piece_masks *masks = pass_pieces(cursor, bits);
    const uint64_t twice = 0x100000001;
    const uint64_t pairs = load_u64(cursor->pairs - 8);
    uint64_t singles = load_u32(cursor->singles - 4);
    singles |= singles >> 1 << 32;
    EACH (i, 4) {
        const uint64_t nibbles = load_u64(cursor->nibbles - 16 + i % 2 * 8);
        store_u64(bytes + 8 * i, (nibbles >> i / 2 * 4 & masks->nibbles * twice) |
                                     (pairs >> 2 * i & masks->pairs * twice) << masks->pair_shift |
                                     (singles >> 2 * i & masks->singles * twice)
                                         << masks->single_shift);
    }
}
#endif

#endif
