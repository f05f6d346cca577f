/* The arithmetic of one element. */
#ifndef LCZ_CODEC_NUMERIC_WORD_H
#define LCZ_CODEC_NUMERIC_WORD_H

#include "codec/team.h"

#define LCZ_TEMPLATE "codec/numeric/word.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN WORD W(top_bit)(void) {
    return (WORD)((WORD)1 << (BITS - 1));
}

TEAM_FN WORD W(shift_signed)(WORD x, uint32_t shift) {
    return (WORD)((SIGNED_WORD)x >> shift);
}

TEAM_FN WORD W(zigzag)(WORD x) {
    return (WORD)((WORD)(x << 1) ^ W(shift_signed)(x, BITS - 1));
}

TEAM_FN WORD W(unzigzag)(WORD x) {
    return (WORD)(x >> 1 ^ (WORD)(SIGNED_WORD)spread_low_bit((uint32_t)x));
}

TEAM_FN uint32_t W(bit_length)(WORD x) {
#if WIDTH == 8
    return bit_length64(x);
#else
    return bit_length32(x);
#endif
}

/* The float nearest to x as a signed number. In vectors, Clang for aarch64 would convert by way of
 * a double, and so round twice. */
TEAM_FN float W(signed_float)(WORD x) {
#if WIDTH == 8 && defined(__aarch64__) && !defined(__CUDACC__)
    float nearest;
    __asm__("scvtf %s0, %1" : "=w"(nearest) : "r"(x));
    return nearest;
#else
    return (float)(SIGNED_WORD)x;
#endif
}

/* Narrow words would be multiplied as signed ints, which overflow. */
TEAM_FN WORD W(multiply)(WORD a, WORD b) {
    return (WORD)(1U * a * b);
}

/* Flips the other bits under a set sign, which turns sign and magnitude into two's complement and
 * back. */
TEAM_FN WORD W(flip_negative)(WORD x) {
    return (WORD)(x ^ W(shift_signed)(x, BITS - 1) >> 1);
}

TEAM_FN WORD W(swap_bytes)(WORD x) {
#if WIDTH == 1
    return x;
#elif WIDTH == 2
    return (WORD)(x << 8 | x >> 8);
#elif WIDTH == 4
    return swap_bytes32(x);
#else
    return (WORD)swap_bytes32((uint32_t)x) << 32 | swap_bytes32((uint32_t)(x >> 32));
#endif
}

/* At a multiple of the width. */
TEAM_FN WORD W(load_word)(const uint8_t *at) {
    WORD x;
    memcpy(&x, TEAM_ALIGNED_TO(at, WIDTH), WIDTH);
    return x;
}

TEAM_FN void W(store_word)(uint8_t *at, WORD x) {
    memcpy(TEAM_ALIGNED_TO(at, WIDTH), &x, WIDTH);
}

/* At any address. The bytes are spelled out, because nvcc 13.0 merges two branches that copy the
 * same word into the aligned one. */
TEAM_FN WORD W(load_loose)(const uint8_t *at) {
    if (team_can_access(at, WIDTH))
        return W(load_word)(at);
    WORD x = 0;
    UNROLLED (i, WIDTH)
        x |= (WORD)((WORD)at[i] << 8 * i);
    return x;
}

TEAM_FN void W(store_loose)(uint8_t *at, WORD x) {
    if (team_can_access(at, WIDTH)) {
        W(store_word)(at, x);
        return;
    }
    UNROLLED (i, WIDTH)
        at[i] = (uint8_t)(x >> 8 * i);
}

#endif
