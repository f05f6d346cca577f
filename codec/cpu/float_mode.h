/* The float maps need rounding to nearest, denormals and no traps, whatever the caller has set. */
#ifndef LCZ_CODEC_CPU_FLOAT_MODE_H
#define LCZ_CODEC_CPU_FLOAT_MODE_H

#if defined(__x86_64__)
#include <xmmintrin.h>

typedef unsigned float_mode;

static inline void restore_float_mode(float_mode mode) {
    _mm_setcsr(mode);
}

static inline float_mode enter_default_float_mode(void) {
    float_mode callers = _mm_getcsr();
    restore_float_mode(_MM_MASK_MASK);
    return callers;
}
#elif defined(__aarch64__)
typedef unsigned long float_mode;

static inline void restore_float_mode(float_mode mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

static inline float_mode enter_default_float_mode(void) {
    float_mode callers;
    __asm__ volatile("mrs %0, fpcr" : "=r"(callers));
    restore_float_mode(0);
    return callers;
}
#else
#include <fenv.h>

typedef fenv_t float_mode;

static inline void restore_float_mode(float_mode mode) {
    (void)fesetenv(&mode);
}

static inline float_mode enter_default_float_mode(void) {
    float_mode callers;
    (void)fegetenv(&callers);
    (void)fesetenv(FE_DFL_ENV);
    return callers;
}
#endif

#endif
