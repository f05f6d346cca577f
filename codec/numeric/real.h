/* The arithmetic of an element that is a float. Both engines must round it alike. */
#ifndef LCZ_CODEC_NUMERIC_REAL_H
#define LCZ_CODEC_NUMERIC_REAL_H

#include "codec/numeric/word.h"

#define REAL W(real)
#define FRACTION_BITS W(fraction_bits)
#define EXPONENT_BIAS W(exponent_bias)

#define LCZ_TEMPLATE "codec/numeric/real.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH) && WIDTH >= 4

#if WIDTH == 4
typedef float real_4;
enum { fraction_bits_4 = 23, exponent_bias_4 = 127 };
#else
typedef double real_8;
enum { fraction_bits_8 = 52, exponent_bias_8 = 1023 };
#endif

TEAM_FN REAL W(as_real)(WORD bits) {
    REAL x;
    memcpy(&x, &bits, WIDTH);
    return x;
}

TEAM_FN WORD W(as_bits)(REAL x) {
    WORD bits;
    memcpy(&bits, &x, WIDTH);
    return bits;
}

TEAM_FN REAL W(magnitude)(REAL x) {
#ifdef __CUDA_ARCH__
    return fabs(x); /* which costs no instruction */
#else
    return W(as_real)(W(as_bits)(x) & ~W(top_bit)());
#endif
}

TEAM_FN uint32_t W(exponent)(WORD bits) {
    return (uint32_t)(bits << 1 >> (FRACTION_BITS + 1));
}

TEAM_FN REAL W(power_of_two)(uint32_t exponent) {
    return W(as_real)((WORD)exponent << FRACTION_BITS);
}

/* The rounded quotient, but for the sign of a zero, of numbers that keep clear of overflow and
 * underflow. A GPU's own division is a subroutine, and a slow one for zero. From the rounded
 * reciprocal, one correction by the exact remainder comes within a unit of the quotient, and from
 * there a second one rounds it correctly (Markstein). */
TEAM_FN REAL W(divide)(REAL x, REAL divisor, REAL reciprocal) {
#ifdef __cplusplus
    REAL quotient = x * reciprocal;
    EACH (step, 2)
        quotient = fma(fma(-divisor, quotient, x), reciprocal, quotient);
    return quotient;
#else
    (void)reciprocal;
    return x / divisor;
#endif
}

/* 1.5 * 2^FRACTION_BITS. The floats around it are the integers, so adding it rounds a number to
 * an integer and leaves that in the low bits. */
TEAM_FN WORD W(rounder)(void) {
    return (WORD)(2 * (EXPONENT_BIAS + FRACTION_BITS) + 1) << (FRACTION_BITS - 1);
}

/* Whether |x| < 2^(FRACTION_BITS - 1). No NaN is. */
TEAM_FN bool W(can_round)(REAL x) {
    return W(magnitude)(x) < W(power_of_two)(EXPONENT_BIAS + FRACTION_BITS - 1);
}

/* The nearest integer, or 0 where it is out of reach: engines differ in the NaNs that they make. */
TEAM_FN WORD W(round_real)(REAL x) {
    WORD k = W(as_bits)(x + W(as_real)(W(rounder)())) - W(rounder)();
    return W(can_round)(x) ? k : 0;
}

/* The low FRACTION_BITS bits of k as a signed number. */
TEAM_FN REAL W(integer_real)(WORD k) {
    const WORD fraction = ((WORD)1 << FRACTION_BITS) - 1;
#if defined(__CUDA_ARCH__) && WIDTH == 4
    asm("lop3.b32 %0, %0, %1, %2, 0x6A;" : "+r"(k) : "r"(fraction), "r"(W(rounder)()));
#else
    k = (k & fraction) ^ W(rounder)();
#endif
    return W(as_real)(k) - W(as_real)(W(rounder)());
}

/* Constants of this size keep every result finite and normal, and so the same on every engine. */
TEAM_FN bool W(moderate)(WORD bits) {
    const uint32_t reach = WIDTH == 8 ? 256 : 48;
    return W(exponent)(bits) + reach - EXPONENT_BIAS < 2 * reach;
}

#endif
