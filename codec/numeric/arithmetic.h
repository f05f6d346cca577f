/* Integer arithmetic that every engine must do alike. */
#ifndef LCZ_CODEC_NUMERIC_ARITHMETIC_H
#define LCZ_CODEC_NUMERIC_ARITHMETIC_H

#include "format/portable.h"

#ifdef __CUDA_ARCH__
#define EACH(i, count) _Pragma("unroll") for (uint32_t i = 0; (i) != (count); (i)++)
#else
#define EACH(i, count) for (uint32_t i = 0; (i) < (count); (i)++)
#endif
/* The same, unrolled for a CPU too, unless that would copy a sanitizer's checks. */
#if defined(__CUDACC__) || defined(LCZ_SANITIZED)
#define UNROLLED EACH
#elif defined(__clang__) && defined(__aarch64__)
/* Unless told so, Clang unrolls in part before inlining has made `count` a constant. */
#define UNROLLED(i, count) _Pragma("clang loop unroll(full)") EACH (i, count)
#else
#define UNROLLED(i, count) _Pragma("GCC unroll 32") EACH (i, count)
#endif

/* For arrays that vectors pass over. */
#define TEAM_ALIGNED __attribute__((aligned(64)))

LCZ_INLINE uint32_t min_u32(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

LCZ_INLINE uint32_t max_u32(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

LCZ_INLINE uint32_t minus_or_zero(uint32_t a, uint32_t b) {
    return a > b ? a - b : 0;
}

/* For conditions that a branch would often guess wrong. */
LCZ_INLINE uint32_t only_if(bool condition, uint32_t value) {
    return value & (0U - condition);
}

LCZ_INLINE uint32_t round_up(uint32_t size, uint32_t unit) {
    return (size + unit - 1) / unit * unit;
}

LCZ_INLINE uint32_t bit_length32(uint32_t x) {
#ifdef __CUDA_ARCH__
    /* From __clz, ptxas makes two more instructions. */
    asm("bfind.u32 %0, %0;" : "+r"(x));
    return x + 1;
#else
    return 63 - (uint32_t)__builtin_clzll((uint64_t)x << 1 | 1);
#endif
}

LCZ_INLINE uint32_t bit_length64(uint64_t x) {
#ifdef __CUDA_ARCH__
    return 64 - (uint32_t)__clzll((long long)x);
#else
    return x ? 64 - (uint32_t)__builtin_clzll(x) : 0;
#endif
}

LCZ_INLINE uint32_t count_bits(uint32_t x) {
#ifdef __CUDA_ARCH__
    return (uint32_t)__popc(x);
#else
    return (uint32_t)__builtin_popcount(x);
#endif
}

/* `x` is not zero. */
LCZ_INLINE uint32_t lowest_bit(uint32_t x) {
#ifdef __CUDA_ARCH__
    return (uint32_t)__ffs((int)x) - 1;
#else
    return (uint32_t)__builtin_ctz(x);
#endif
}

/* The place of set bit number `index`, counted from the lowest. */
LCZ_INLINE uint32_t place_of_bit(uint32_t x, uint32_t index) {
    uint32_t place = 0;
    UNROLLED (step, 5) {
        const uint32_t below = count_bits(x >> place & ~(UINT32_MAX << (16 >> step)));
        place += below <= index ? 16U >> step : 0;
        index -= below <= index ? below : 0;
    }
    return place;
}

/* 0 for zero. */
LCZ_INLINE uint32_t trailing_zeros64(uint64_t x) {
    return bit_length64((x & (0 - x)) >> 1);
}

LCZ_INLINE uint32_t swap_bytes32(uint32_t x) {
#ifdef __CUDA_ARCH__
    return __byte_perm(x, 0, 0x0123);
#else
    return x << 24 | (x & 0xFF00) << 8 | (x >> 8 & 0xFF00) | x >> 24;
#endif
}

/* An odd x is its own inverse modulo 8, and each Newton step doubles the bits that are right. */
LCZ_INLINE uint64_t odd_inverse(uint64_t x) {
    uint64_t inverse = x;
    EACH (step, 5)
        inverse *= 2 - x * inverse;
    return inverse;
}

/* The high bits are the good ones. */
LCZ_INLINE uint32_t hash_value(uint64_t x) {
    uint32_t folded = ((uint32_t)x + (uint32_t)(x >> 32) * 0x85EBCA77U) * 0x9E3779B1U;
    return (folded ^ folded >> 15) * 0xC2B2AE3DU;
}

/* How much of a field is sampled. A header before the data takes one element from each chunk, and
 * that should not move the samples. */
LCZ_INLINE uint32_t sampled_count(uint32_t count) {
    return count > 1024 ? (count - 1) & ~31U : count;
}

/* The spot-th of `spots` places from 0 to `last`. The jitter keeps them off the data's periods. */
LCZ_INLINE uint32_t spot_place(uint32_t spot, uint32_t spots, uint32_t last) {
    uint32_t fraction = (spot << 8 | hash_value(spot + 1) >> 24) * 256 / spots;
    return (uint32_t)((uint64_t)fraction * (last + 1) >> 16);
}

/* 0 or -1. nvcc would take two instructions. */
LCZ_INLINE int32_t spread_low_bit(uint32_t x) {
#ifdef __CUDA_ARCH__
    asm("bfe.s32 %0, %0, 0, 1;" : "+r"(x));
    return (int32_t)x;
#else
    return -(int32_t)(x & 1);
#endif
}

#endif
