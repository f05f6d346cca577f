/* Refuses to compile where floating-point arithmetic may stray from IEEE 754. Such an encoder
 * writes files that only its own decoder reads. cmake/StrictFloat.cmake has the flags to use. */
#ifndef LCZ_FORMAT_STRICT_FLOAT_H
#define LCZ_FORMAT_STRICT_FLOAT_H

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) ||           \
    (defined(__GCC_IEC_559) && __GCC_IEC_559 == 0)
#error "lcz needs IEEE 754 arithmetic: end the flags with -fno-fast-math -ffp-contract=off"
#endif

/* 16 widens only the types that are narrower than float. */
#if defined(__FLT_EVAL_METHOD__) && __FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16
#error "lcz needs IEEE 754 arithmetic without excess precision: on x86, use -msse2 -mfpmath=sse"
#endif

/* Clang has no macro for the parts of -funsafe-math-optimizations, but under any of them it refuses
 * the first pragma. Nor has it one for -ffp-contract=fast. */
#if defined(__clang__) && __clang_major__ >= 11 && defined(__x86_64__) && !defined(__CUDACC__)
#pragma float_control(except, on, push) /* lcz needs IEEE 754 arithmetic: add -fno-fast-math */
#pragma float_control(pop)
#endif

#endif
