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
#include <stdint.h>

/* The caller gets its exception flags back too, as on x86, where one register has both. */
typedef struct {
    uint64_t control, status;
} float_mode;

/* Writing the control register may stall the processor, and most callers have the default, 0. */
static inline void restore_float_mode(float_mode mode) {
    if (mode.control)
        __asm__ volatile("msr fpcr, %0" : : "r"(mode.control) : "memory");
    __asm__ volatile("msr fpsr, %0" : : "r"(mode.status) : "memory");
}

static inline float_mode enter_default_float_mode(void) {
    float_mode callers;
    __asm__ volatile("mrs %0, fpcr" : "=r"(callers.control));
    __asm__ volatile("mrs %0, fpsr" : "=r"(callers.status) : : "memory");
    if (callers.control)
        __asm__ volatile("msr fpcr, xzr" : : : "memory");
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
