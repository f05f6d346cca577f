/* The pieces that hold up to seven bits of each of a group's 32 bytes, on the CPU. */
#ifndef LCZ_CODEC_HOST_PIECES_H
#define LCZ_CODEC_HOST_PIECES_H

typedef uint8_t plane __attribute__((vector_size(LCZ_GROUP), aligned(1), may_alias));

/* The next piece of each kind. */
typedef struct {
    uint8_t *planes, *nibbles, *pairs, *singles;
} low_cursor;

TEAM_FN low_cursor start_low_cursor(const uint8_t *low, const lcz_low_layout *layout) {
    uint8_t *base = (uint8_t *)low;
    low_cursor cursor = {base, base + layout->nibbles, base + layout->pairs, base + layout->singles};
    return cursor;
}

/* The piece if `size` is not zero, and else `absent`. Widths vary too much for a branch. */
TEAM_FN uint8_t *next_piece(uint8_t **cursor, uint32_t size, const uint8_t *absent) {
    uintptr_t piece = (uintptr_t)*cursor;
    uintptr_t other = (uintptr_t)absent;
    *cursor += size;
    piece = size ? piece : other;
    __asm__("" : "+r"(piece));
    return (uint8_t *)piece; // NOLINT(performance-no-int-to-ptr): opaque, so that it stays a select
}

static const uint8_t absent_piece[LCZ_GROUP] = {0};

#ifdef __AVX2__
TEAM_FN __m128i or_halves(__m256i x) {
    return _mm256_castsi256_si128(x) | _mm256_extracti128_si256(x, 1);
}

TEAM_FN void put_pieces(low_cursor *cursor, const uint8_t *bytes, uint32_t bits, uint8_t *bin) {
    __m256i x = _mm256_loadu_si256((const __m256i *)bytes);
    __m256i nibbles = _mm256_sllv_epi64(x & _mm256_set1_epi8(15), _mm256_setr_epi64x(0, 0, 4, 4));
    __m256i pairs = _mm256_srl_epi32(x, _mm_cvtsi32_si128(bits & 4)) & _mm256_set1_epi8(3);
    __m256i singles = _mm256_srl_epi32(x, _mm_cvtsi32_si128(bits & 6)) & _mm256_set1_epi8(1);
    __m128i two = or_halves(_mm256_sllv_epi64(pairs, _mm256_setr_epi64x(0, 2, 4, 6)));
    __m128i one = or_halves(_mm256_sllv_epi32(singles, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)));
    __m128i both = _mm_unpacklo_epi64(two, one) | _mm_unpackhi_epi64(two, one);
    uint64_t halves = (uint64_t)_mm_extract_epi64(both, 1);
    _mm_storeu_si128((__m128i *)next_piece(&cursor->nibbles, 4 * (bits & 4), bin),
                     or_halves(nibbles));
    _mm_storel_epi64((__m128i *)next_piece(&cursor->pairs, 4 * (bits & 2), bin), both);
    store_u32(next_piece(&cursor->singles, 4 * (bits & 1), bin), (uint32_t)(halves | halves >> 32));
}

TEAM_FN void get_pieces(low_cursor *cursor, uint8_t *bytes, uint32_t bits) {
    __m256i nibbles = _mm256_broadcastsi128_si256(_mm_loadu_si128(
        (const __m128i *)next_piece(&cursor->nibbles, 4 * (bits & 4), absent_piece)));
    __m256i pairs = _mm256_set1_epi64x(
        (int64_t)load_u64(next_piece(&cursor->pairs, 4 * (bits & 2), absent_piece)));
    __m256i singles = _mm256_set1_epi32(
        (int32_t)load_u32(next_piece(&cursor->singles, 4 * (bits & 1), absent_piece)));
    nibbles = _mm256_srlv_epi64(nibbles, _mm256_setr_epi64x(0, 0, 4, 4)) & _mm256_set1_epi8(15);
    pairs = _mm256_srlv_epi64(pairs, _mm256_setr_epi64x(0, 2, 4, 6)) & _mm256_set1_epi8(3);
    singles = _mm256_srlv_epi32(singles, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)) &
              _mm256_set1_epi8(1);
    _mm256_storeu_si256((__m256i *)bytes,
                        nibbles | _mm256_sll_epi32(pairs, _mm_cvtsi32_si128(bits & 4)) |
                            _mm256_sll_epi32(singles, _mm_cvtsi32_si128(bits & 6)));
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
    memcpy(next_piece(&cursor->nibbles, 4 * (bits & 4), bin), nibbles, sizeof nibbles);
    store_u64(next_piece(&cursor->pairs, 4 * (bits & 2), bin), pairs);
    store_u32(next_piece(&cursor->singles, 4 * (bits & 1), bin),
              (uint32_t)(singles | singles >> 31));
}

TEAM_FN void get_pieces(low_cursor *cursor, uint8_t *bytes, uint32_t bits) {
    const uint8_t *nibbles = next_piece(&cursor->nibbles, 4 * (bits & 4), absent_piece);
    uint64_t pairs = load_u64(next_piece(&cursor->pairs, 4 * (bits & 2), absent_piece));
    uint64_t singles = load_u32(next_piece(&cursor->singles, 4 * (bits & 1), absent_piece));
    singles |= singles >> 1 << 32;
    EACH (i, 4) {
        store_u64(bytes + 8 * i, (load_u64(nibbles + i % 2 * 8) >> i / 2 * 4 & 15 * byte_ones) |
                                     (pairs >> 2 * i & 3 * byte_ones) << (bits & 4) |
                                     (singles >> 2 * i & byte_ones) << (bits & 6));
    }
}
#endif

#endif
