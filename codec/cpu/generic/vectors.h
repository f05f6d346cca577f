/* Elements in vectors. */
#ifndef LCZ_CODEC_CPU_GENERIC_VECTORS_H
#define LCZ_CODEC_CPU_GENERIC_VECTORS_H

#include "codec/numeric/groups.h"
#include "codec/numeric/word.h"

#ifdef LCZ_NEON
#include "codec/cpu/arm/bytes_neon.h"
#endif

#define VECTOR W(vector)
#define LANES W(lanes)
#define WIDTH_LOG (WIDTH == 8 ? 3 : WIDTH / 2)
#define VECTOR_AT(elements, index) (*(VECTOR *)((elements) + (index)))
/* Each vector of a group, by its first element. */
#define EACH_VECTOR(i) _Pragma("GCC unroll 16") for (uint32_t i = 0; (i) < LCZ_GROUP; (i) += LANES)

#ifdef LCZ_AVX512
typedef uint8_t wide_bytes __attribute__((vector_size(64)));
#define NUMBERS_4(n) (n), (n) + 1, (n) + 2, (n) + 3
#define NUMBERS_16(n) NUMBERS_4(n), NUMBERS_4((n) + 4), NUMBERS_4((n) + 8), NUMBERS_4((n) + 12)
#define BYTE_NUMBERS ((wide_bytes){NUMBERS_16(0), NUMBERS_16(16), NUMBERS_16(32), NUMBERS_16(48)})
#endif

#if defined(__AVX2__) || defined(LCZ_NEON)
#define BYTE_SHUFFLES 1
typedef uint8_t short_bytes __attribute__((vector_size(16)));

/* The bytes at `places`, or zero for a place of 128 or more. */
TEAM_FN short_bytes shuffle_bytes(short_bytes bytes, short_bytes places) {
#ifdef LCZ_NEON
    return vqtbl1q_u8(bytes, places);
#else
    return (short_bytes)_mm_shuffle_epi8((__m128i)bytes, (__m128i)places);
#endif
}
#endif

#define LCZ_TEMPLATE "codec/cpu/generic/vectors.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

typedef WORD W(vector)
    __attribute__((vector_size(VECTOR_BYTES < 32 * WIDTH ? VECTOR_BYTES : 32 * WIDTH), aligned(1),
                   may_alias));
typedef SIGNED_WORD W(signed_vector) __attribute__((vector_size(sizeof(W(vector)))));
enum { W(lanes) = sizeof(W(vector)) / WIDTH };

TEAM_FN void W(copy_group)(WORD *to, const WORD *from) {
    EACH_VECTOR (i)
        VECTOR_AT(to, i) = VECTOR_AT(from, i);
}

#ifdef LCZ_NEON
/* NEON is slow to make bits of lanes, so it does that once for a group. */
typedef struct {
    uint8x16_t vectors[2 * WIDTH];
} W(flags);

TEAM_FN W(flags) W(add_flags)(W(flags) flags, uint32_t first, VECTOR lanes) {
    flags.vectors[first / LANES] = (uint8x16_t)lanes;
    return flags;
}

TEAM_FN uint32_t W(flag_bits)(W(flags) flags) {
#if WIDTH > 1
    UNROLLED (round, WIDTH_LOG)
        deal_bytes(flags.vectors, 2 * WIDTH >> round);
#endif
    return bits_of_bytes(flags.vectors[0], flags.vectors[1]);
}
#else
/* A bit for each lane of a comparison's result. */
TEAM_FN uint32_t W(lane_bits)(VECTOR lanes) {
#if defined(LCZ_AVX512) && WIDTH == 2
    return _mm512_movepi16_mask((__m512i)lanes);
#elif defined(LCZ_AVX512) && WIDTH == 4
    return _mm512_movepi32_mask((__m512i)lanes);
#elif defined(LCZ_AVX512) && WIDTH == 8
    return _mm512_movepi64_mask((__m512i)lanes);
#elif defined(__AVX2__) && WIDTH == 1
    return (uint32_t)_mm256_movemask_epi8((__m256i)lanes);
#elif defined(__AVX2__) && WIDTH == 2
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(
        _mm256_castsi256_si128((__m256i)lanes), _mm256_extracti128_si256((__m256i)lanes, 1)));
#elif defined(__AVX2__) && WIDTH == 4
    return (uint32_t)_mm256_movemask_ps((__m256)lanes);
#elif defined(__AVX2__)
    return (uint32_t)_mm256_movemask_pd((__m256d)lanes);
#else
    uint32_t bits = 0;
    EACH (i, LANES)
        bits |= (uint32_t)(lanes[i] & 1) << i;
    return bits;
#endif
}

/* The results of comparing a group, a vector at a time. They become a bit for each element. */
typedef uint32_t W(flags);

TEAM_FN W(flags) W(add_flags)(W(flags) flags, uint32_t first, VECTOR lanes) {
    return flags | W(lane_bits)(lanes) << first;
}

TEAM_FN uint32_t W(flag_bits)(W(flags) flags) {
    return flags;
}
#endif

/* Ones in the lanes whose bit is set. */
TEAM_FN VECTOR W(bit_lanes)(uint32_t bits) {
#if defined(LCZ_AVX512) && WIDTH == 1
    return (VECTOR)_mm256_movm_epi8(bits);
#elif defined(LCZ_AVX512) && WIDTH == 2
    return (VECTOR)_mm512_movm_epi16(bits);
#elif defined(LCZ_NEON) && WIDTH == 1
    return vtstq_u8(vqtbl1q_u8((uint8x16_t)vdupq_n_u32(bits), BYTE_NUMBERS / 8), BYTE_BITS);
#else
    VECTOR own;
    VECTOR all = (VECTOR){0} + (WORD)bits;
    UNROLLED (i, LANES) {
        own[i] = (WORD)((WORD)1 << i % BITS);
        if (WIDTH == 1)
            all[i] = (WORD)(bits >> i / 8 * 8);
    }
    return (VECTOR)((all & own) == own);
#endif
}

TEAM_FN uint32_t W(equal_bits)(const WORD *run, WORD value) {
    W(flags) flags = {0};
    EACH_VECTOR (i)
        flags = W(add_flags)(flags, i, (VECTOR)(VECTOR_AT(run, i) == value));
    return W(flag_bits)(flags);
}

TEAM_FN void W(replace_marked)(WORD *run, uint32_t bits, WORD value) {
    EACH_VECTOR (i) {
        VECTOR marked = W(bit_lanes)(bits >> i);
        VECTOR_AT(run, i) = (VECTOR_AT(run, i) & ~marked) | (marked & value);
    }
}

/* x86 has no shift of bytes, and compilers make a slow one. */
TEAM_FN VECTOR W(lanes_down)(VECTOR x, uint32_t count) {
#ifndef LCZ_NEON
    typedef uint16_t pairs __attribute__((vector_size(sizeof x)));
    if (WIDTH == 1)
        return (VECTOR)((pairs)x >> count) & (WORD)(255U >> count);
#endif
    return x >> (WORD)count;
}

TEAM_FN VECTOR W(zigzag_lanes)(VECTOR x) {
    return (x + x) ^ (VECTOR)((W(signed_vector))x < 0);
}

TEAM_FN VECTOR W(unzigzag_lanes)(VECTOR x) {
#ifdef LCZ_NEON
    return (x >> 1) ^ (VECTOR)((x & 1) != 0); /* which is one instruction */
#else
    return (x >> 1) ^ -(x & 1);
#endif
}

#endif
