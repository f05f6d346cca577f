/* Elements in vectors, and between a view and a buffer. */
#ifndef LCZ_CODEC_CPU_GENERIC_VECTORS_H
#define LCZ_CODEC_CPU_GENERIC_VECTORS_H

#include "codec/numeric/groups.h"
#include "codec/numeric/view.h"
#include "codec/numeric/word.h"

#define VECTOR W(vector)
#define LANES W(lanes)
#define VECTOR_AT(elements, index) (*(VECTOR *)((elements) + (index)))
/* Each vector of a group, by its first element. */
#define EACH_VECTOR(i) _Pragma("GCC unroll 16") for (uint32_t i = 0; (i) < LCZ_GROUP; (i) += LANES)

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

/* The reverse: ones in the lanes whose bit is set. */
TEAM_FN VECTOR W(bit_lanes)(uint32_t bits) {
#if defined(LCZ_AVX512) && WIDTH == 1
    return (VECTOR)_mm256_movm_epi8(bits);
#elif defined(LCZ_AVX512) && WIDTH == 2
    return (VECTOR)_mm512_movm_epi16(bits);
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

TEAM_FN uint32_t W(nonzero_bits)(const WORD *run) {
    uint32_t bits = 0;
    EACH_VECTOR (i)
        bits |= W(lane_bits)((VECTOR)(VECTOR_AT(run, i) != 0)) << i;
    return bits;
}

TEAM_FN void W(replace_marked)(WORD *run, uint32_t bits, WORD value) {
    EACH_VECTOR (i) {
        VECTOR marked = W(bit_lanes)(bits >> i);
        VECTOR_AT(run, i) = (VECTOR_AT(run, i) & ~marked) | (marked & value);
    }
}

TEAM_STAGE void W(load_view)(const lcz_view *view, WORD *restrict elements) {
    const uint8_t *restrict first = view->first;
    const size_t step = view->step;
    if (step == WIDTH && !view->big_endian) {
        memcpy(elements, first, (size_t)view->count * WIDTH);
    } else if (step == WIDTH) {
        for (size_t i = 0, count = view->count; i < count; i++)
            elements[i] = W(swap_bytes)(W(load_word)(first + i * WIDTH));
    } else {
        for (size_t i = 0, count = view->count, swap = view->big_endian; i < count; i++) {
            WORD x = W(load_word)(first + i * step);
            elements[i] = swap ? W(swap_bytes)(x) : x;
        }
    }
}

TEAM_STAGE void W(store_view)(const lcz_view *view, const uint8_t *work) {
    const WORD *restrict elements = (const WORD *)work;
    uint8_t *restrict first = view->first;
    const size_t step = view->step;
    if (step == WIDTH && !view->big_endian) {
        memcpy(first, elements, (size_t)view->count * WIDTH);
    } else if (step == WIDTH) {
        for (size_t i = 0, count = view->count; i < count; i++)
            W(store_word)(first + i * WIDTH, W(swap_bytes)(elements[i]));
    } else {
        for (size_t i = 0, count = view->count, swap = view->big_endian; i < count; i++)
            W(store_word)(first + i * step, swap ? W(swap_bytes)(elements[i]) : elements[i]);
    }
}

TEAM_FN VECTOR W(zigzag_lanes)(VECTOR x) {
    return (x + x) ^ (VECTOR)((W(signed_vector))x < 0);
}

TEAM_FN VECTOR W(unzigzag_lanes)(VECTOR x) {
    return (x >> 1) ^ -(x & 1);
}

#endif
