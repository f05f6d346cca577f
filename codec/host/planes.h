/* Template: a group's 32 elements to WIDTH planes of 32 bytes and back, on the CPU. */

#if defined(__AVX2__) && WIDTH > 1
#ifndef LCZ_CODEC_HOST_PLANES_H
#define LCZ_CODEC_HOST_PLANES_H
/* Interleaving the bytes of two vectors rotates the bits of each byte's index by one. With the
 * halves of the group in the halves of each vector, a few such rounds transpose it. */
TEAM_FN void interleave_round(__m256i *vectors, uint32_t count) {
    __m256i next[8];
    _Pragma("GCC unroll 4") EACH (i, count / 2) {
        next[2 * i] = _mm256_unpacklo_epi8(vectors[i], vectors[i + count / 2]);
        next[2 * i + 1] = _mm256_unpackhi_epi8(vectors[i], vectors[i + count / 2]);
    }
    _Pragma("GCC unroll 8") EACH (i, count) vectors[i] = next[i];
}

/* The reverse. */
TEAM_FN void deinterleave_round(__m256i *vectors, uint32_t count) {
    const __m256i low = _mm256_set1_epi16(255);
    __m256i next[8];
    _Pragma("GCC unroll 4") EACH (i, count / 2) {
        next[i] = _mm256_packus_epi16(vectors[2 * i] & low, vectors[2 * i + 1] & low);
        next[i + count / 2] = _mm256_packus_epi16(_mm256_srli_epi16(vectors[2 * i], 8),
                                                  _mm256_srli_epi16(vectors[2 * i + 1], 8));
    }
    _Pragma("GCC unroll 8") EACH (i, count) vectors[i] = next[i];
}
#endif

TEAM_FN void W(split_planes)(const WORD *run, plane *planes) {
    __m256i vectors[WIDTH];
    _Pragma("GCC unroll 8") EACH (i, WIDTH / 2) {
        __m256i low = _mm256_loadu_si256((const __m256i *)run + i);
        __m256i high = _mm256_loadu_si256((const __m256i *)run + i + WIDTH / 2);
        vectors[2 * i] = _mm256_permute2x128_si256(low, high, 0x20);
        vectors[2 * i + 1] = _mm256_permute2x128_si256(low, high, 0x31);
    }
    _Pragma("GCC unroll 4") EACH (round, WIDTH == 2 ? 1 : 4) {
        if (WIDTH == 2)
            deinterleave_round(vectors, WIDTH);
        else
            interleave_round(vectors, WIDTH);
    }
    _Pragma("GCC unroll 8") EACH (i, WIDTH) planes[i] = (plane)vectors[i];
}

TEAM_FN void W(join_planes)(const plane *planes, WORD *run) {
    __m256i vectors[WIDTH];
    _Pragma("GCC unroll 8") EACH (i, WIDTH) vectors[i] = (__m256i)planes[i];
    _Pragma("GCC unroll 3") EACH (round, WIDTH == 8 ? 3 : WIDTH / 2)
        interleave_round(vectors, WIDTH);
    _Pragma("GCC unroll 8") EACH (i, WIDTH / 2) {
        _mm256_storeu_si256((__m256i *)run + i,
                            _mm256_permute2x128_si256(vectors[2 * i], vectors[2 * i + 1], 0x20));
        _mm256_storeu_si256((__m256i *)run + i + WIDTH / 2,
                            _mm256_permute2x128_si256(vectors[2 * i], vectors[2 * i + 1], 0x31));
    }
}
#else
TEAM_FN void W(split_planes)(const WORD *run, plane *planes) {
    EACH (i, LCZ_GROUP) {
        _Pragma("GCC unroll 8") EACH (byte, WIDTH)((uint8_t *)planes)[LCZ_GROUP * byte + i] =
            ((const uint8_t *)run)[WIDTH * i + byte];
    }
}

TEAM_FN void W(join_planes)(const plane *planes, WORD *run) {
    EACH (i, LCZ_GROUP) {
        _Pragma("GCC unroll 8") EACH (byte, WIDTH)((uint8_t *)run)[WIDTH * i + byte] =
            ((const uint8_t *)planes)[LCZ_GROUP * byte + i];
    }
}
#endif
