/* The functions of rice_classes.h in AVX2, and a shorter way for the extra bits of most groups. */
#ifndef LCZ_CODEC_CPU_X86_RICE_AVX2_H
#define LCZ_CODEC_CPU_X86_RICE_AVX2_H

#include "codec/cpu/generic/low_bits.h"
#include "codec/numeric/rice.h"

#define BOTH_LANES(...) _mm256_setr_epi8(__VA_ARGS__, __VA_ARGS__)

TEAM_FN __m256i eight_sums(__m256i bytes) {
    return _mm256_sad_epu8(bytes, _mm256_setzero_si256());
}

TEAM_FN plane classes_of_bytes(plane quotients) {
    const __m256i rest = _mm256_subs_epu8((__m256i)quotients, _mm256_set1_epi8(2));
    const __m256i low =
        _mm256_shuffle_epi8(BOTH_LANES(0, 0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3), rest);
    const __m256i high = _mm256_shuffle_epi8(
        BOTH_LANES(0, 4, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7, 7, 7, 7, 7), (__m256i)((plane)rest >> 4));
    return (plane)_mm256_min_epu8((__m256i)quotients, _mm256_set1_epi8(RICE_LAST_EXACT)) +
           (plane)_mm256_max_epu8(low, high);
}

TEAM_FN bool classes_fit(plane classes, bool tail) {
    const __m256i zeros = eight_sums((__m256i)classes);
    const __m256i extras = eight_sums(
        _mm256_subs_epu8((__m256i)classes, _mm256_set1_epi8(tail ? RICE_LAST_EXACT : INT8_MAX)));
    const __m256i sums =
        _mm256_unpacklo_epi64(zeros, extras) + _mm256_unpackhi_epi64(zeros, extras);
    const __m256i most = {RICE_HALF_UNARY_BITS - RICE_HALF, RICE_HALF_EXTRA_BITS,
                          RICE_HALF_UNARY_BITS - RICE_HALF, RICE_HALF_EXTRA_BITS};
    return !_mm256_movemask_epi8(_mm256_cmpgt_epi32(sums, most));
}

/* Each 64-bit word codes its own eight classes, from the last one back. */
TEAM_FN void code_in_unary(plane classes, uint64_t *halves) {
    const __m256i lengths = (__m256i)(classes + 1);
    __m256i codes = _mm256_set1_epi64x(1);
    UNROLLED (back, 7)
        codes =
            _mm256_sllv_epi64(codes, _mm256_srli_epi64(lengths, (int)(56 - 8 * back)) & 255) | 1;
    codes = _mm256_sllv_epi64(codes, (__m256i)classes & 255);
    codes = _mm256_sllv_epi64(codes, _mm256_slli_si256(eight_sums(lengths), 8));
    codes |= _mm256_shuffle_epi32(codes, 0x4E);
    halves[0] = (uint64_t)codes[0];
    halves[1] = (uint64_t)codes[2];
}

/* Where the extra bits of a group lie, by its quads: the four elements of each 32-bit word. */
typedef struct {
    __m256i gaps; /* byte i: how far element i + 1 lies from its own byte, once they are packed */
    __m256i starts;
    eight_words ends;
} extras_layout;

TEAM_FN extras_layout lay_out_extras(plane classes) {
    const __m256i counts = _mm256_subs_epu8((__m256i)classes, _mm256_set1_epi8(RICE_LAST_EXACT));
    const eight_words sums = (eight_words)_mm256_mullo_epi32(counts, _mm256_set1_epi8(1));
    const eight_words own = sums >> 24;
    eight_words ends = own + (eight_words)_mm256_slli_si256((__m256i)own, 4);
    ends += (eight_words)_mm256_slli_si256((__m256i)ends, 8);
    const __m256i halves = _mm256_shuffle_epi32((__m256i)ends, 0xFF);
    ends += (eight_words)_mm256_permute2x128_si256(halves, halves, 0x08);
    return (extras_layout){(__m256i)(0x20181008 - sums), (__m256i)(ends - own), ends};
}

TEAM_FN uint32_t extras_size(const extras_layout *layout) {
    return layout->ends[7];
}

/* Whether they fit one word, and all quotients are bytes. What follows needs both. */
TEAM_FN bool extras_are_short(const extras_layout *layout, plane classes) {
    return !small_bytes_above(classes, RICE_LAST_BYTE_CLASS) && extras_size(layout) <= 32;
}

TEAM_FN __m256i gap_before(const extras_layout *layout, uint32_t element) {
    const eight_words picks = (eight_words){0, 4, 8, 12, 0, 4, 8, 12} + (0x80808000 + element - 1);
    return _mm256_shuffle_epi8(layout->gaps, (__m256i)picks);
}

TEAM_FN plane extra_masks(plane classes) {
    return (plane)_mm256_shuffle_epi8(BOTH_LANES(RICE_EXTRA_MASKS), (__m256i)classes);
}

TEAM_FN uint32_t pack_extras(const extras_layout *layout, plane classes, plane quotients) {
    const eight_words bytes = (eight_words)((quotients - 2) & extra_masks(classes));
    __m256i quads = (__m256i)(bytes & 255);
    UNROLLED (i, 3)
        quads |= _mm256_srlv_epi32((__m256i)(bytes & 0xFF00U << 8 * i), gap_before(layout, i + 1));
    __m128i all = or_halves(_mm256_sllv_epi32(quads, layout->starts));
    all |= _mm_shuffle_epi32(all, 0x4E);
    return (uint32_t)_mm_cvtsi128_si32(all | _mm_srli_epi64(all, 32));
}

/* Returns the quotients. */
TEAM_FN plane unpack_extras(const extras_layout *layout, plane classes, uint32_t bits) {
    __m256i moved[4] = {_mm256_srlv_epi32(_mm256_set1_epi32((int)bits), layout->starts)};
    UNROLLED (i, 3)
        moved[i + 1] = _mm256_sllv_epi32(moved[0], gap_before(layout, i + 1));
    const __m256i bytes =
        _mm256_blendv_epi8(_mm256_blend_epi16(moved[0], moved[2], 0xAA),
                           _mm256_blend_epi16(moved[1], moved[3], 0xAA), _mm256_set1_epi16(-256));
    const __m256i least = _mm256_shuffle_epi8(BOTH_LANES(RICE_LEAST_QUOTIENTS), (__m256i)classes);
    return (plane)least + ((plane)bytes & extra_masks(classes));
}

#endif
