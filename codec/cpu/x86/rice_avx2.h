/* The Rice codes of a group whose quotients are bytes. Each half is a 128-bit lane, so nothing here
 * crosses lanes. */
#ifndef LCZ_CODEC_CPU_X86_RICE_AVX2_H
#define LCZ_CODEC_CPU_X86_RICE_AVX2_H

#include "codec/cpu/generic/pieces.h"
#include "codec/cpu/generic/rice_codes.h"

#define BOTH_LANES(...) _mm256_setr_epi8(__VA_ARGS__, __VA_ARGS__)

TEAM_FN __m256i running_sums(__m256i bytes) {
    bytes = _mm256_add_epi8(bytes, _mm256_slli_si256(bytes, 1));
    bytes = _mm256_add_epi8(bytes, _mm256_slli_si256(bytes, 2));
    bytes = _mm256_add_epi8(bytes, _mm256_slli_si256(bytes, 4));
    return _mm256_add_epi8(bytes, _mm256_slli_si256(bytes, 8));
}

/* Bytes 4 * quad to 4 * quad + 3 of each lane, as 32-bit words. */
TEAM_FN __m256i quad_words(__m256i bytes, uint32_t quad) {
    const eight_words picks = (eight_words){0, 1, 2, 3, 0, 1, 2, 3} + (0x80808000U + 4 * quad);
    return _mm256_shuffle_epi8(bytes, (__m256i)picks);
}

TEAM_FN __m256i low_ones(__m256i counts) {
    return _mm256_shuffle_epi8(BOTH_LANES(0, 1, 3, 7, 15, 31, 63, 127, 0, 0, 0, 0, 0, 0, 0, 0),
                               counts);
}

/* The sum of each half, in both of its 64-bit words. */
TEAM_FN __m256i half_sums(__m256i bytes) {
    const __m256i sums = _mm256_sad_epu8(bytes, _mm256_setzero_si256());
    return sums + _mm256_shuffle_epi32(sums, 0x4E);
}

TEAM_FN __m256i or_of_half(__m256i words) {
    return words | _mm256_shuffle_epi32(words, 0x4E);
}

/* The or of each two neighbouring words of both. */
TEAM_FN __m256i or_neighbours(__m256i a, __m256i b) {
    return (__m256i)_mm256_shuffle_ps((__m256)a, (__m256)b, 0x88) |
           (__m256i)_mm256_shuffle_ps((__m256)a, (__m256)b, 0xDD);
}

/* As code_quotients. */
TEAM_FN bool code_quotient_bytes(plane given, bool tail, rice_codes *codes) {
    __m256i classes = (__m256i)given;
    __m256i extras = _mm256_setzero_si256();
    __m256i extra_sums = extras;
    if (tail) {
        const __m256i rest = _mm256_subs_epu8(classes, _mm256_set1_epi8(2));
        const __m256i low =
            _mm256_shuffle_epi8(BOTH_LANES(0, 0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3), rest);
        const __m256i high =
            _mm256_shuffle_epi8(BOTH_LANES(0, 4, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7, 7, 7, 7, 7),
                                _mm256_srli_epi16(rest, 4) & _mm256_set1_epi8(15));
        const __m256i counts = _mm256_max_epu8(low, high);
        const __m256i places = running_sums(_mm256_slli_si256(counts, 1));
        const __m256i bits = rest & low_ones(counts);
        UNROLLED (quad, 4)
            extras |= _mm256_sllv_epi32(quad_words(bits, quad), quad_words(places, quad));
        extras = or_of_half(extras | _mm256_srli_epi64(extras, 32));
        extra_sums = half_sums(counts);
        classes =
            _mm256_add_epi8(_mm256_min_epu8(classes, _mm256_set1_epi8(RICE_LAST_EXACT)), counts);
    }
    const __m256i unary_sums = half_sums(classes) + RICE_HALF;
    const __m256i places = _mm256_add_epi8(
        running_sums(classes), BOTH_LANES(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    __m256i unary = _mm256_setzero_si256();
    UNROLLED (byte, 8)
        unary |= _mm256_sllv_epi64(_mm256_set1_epi64x(1),
                                   _mm256_srli_epi64(places, (int)(8 * byte)) & 255);
    unary = or_of_half(unary);
    UNROLLED (half, 2) {
        codes->unary[half] = (uint64_t)unary[2 * half];
        codes->extras[half] = (uint32_t)extras[2 * half];
        codes->unary_bits[half] = (uint32_t)unary_sums[2 * half];
        codes->extra_bits[half] = (uint32_t)extra_sums[2 * half];
    }
    return !_mm256_movemask_epi8((unary_sums > RICE_HALF_UNARY_BITS) |
                                 (extra_sums > RICE_HALF_EXTRA_BITS));
}

/* As read_quotients, in place. It returns false also where a quotient may pass a byte, and has then
 * changed nothing. */
TEAM_FN bool read_quotient_bytes(plane *given, bit_source *extras) {
    enum { LAST_BYTE_CLASS = 9 };
    const __m256i classes = (__m256i)*given;
    const __m256i too_long = half_sums(classes) > RICE_HALF_UNARY_BITS - RICE_HALF;
    if (!extras)
        return !_mm256_movemask_epi8(too_long);
    const __m256i counts = _mm256_subs_epu8(classes, _mm256_set1_epi8(RICE_LAST_EXACT));
    const __m256i sums = half_sums(counts);
    if (_mm256_movemask_epi8(too_long | (sums > RICE_HALF_EXTRA_BITS) |
                             _mm256_adds_epu8(classes, _mm256_set1_epi8(127 - LAST_BYTE_CLASS))))
        return false;
    const __m128i first = _mm_set1_epi32((int)peek_bits(extras));
    extras->at += (uint32_t)sums[0];
    const __m256i bits = _mm256_set_m128i(_mm_set1_epi32((int)peek_bits(extras)), first);
    extras->at += (uint32_t)sums[2];
    const __m256i places = running_sums(_mm256_slli_si256(counts, 1));
    __m256i quads[4];
    UNROLLED (quad, 4)
        quads[quad] = _mm256_srlv_epi32(bits, quad_words(places, quad)) & _mm256_set1_epi32(255);
    const __m256i own = _mm256_packus_epi16(_mm256_packus_epi32(quads[0], quads[1]),
                                            _mm256_packus_epi32(quads[2], quads[3]));
    const __m256i ones = low_ones(counts);
    *given = (plane)_mm256_min_epu8(classes, _mm256_set1_epi8(RICE_LAST_EXACT)) + (plane)ones +
             (plane)(own & ones);
    return true;
}

#endif
