/* The Rice classes of one group, an element at a time. This is the reference for the vector code.
 */
#ifndef LCZ_CODEC_CPU_GENERIC_RICE_CLASSES_H
#define LCZ_CODEC_CPU_GENERIC_RICE_CLASSES_H

#include "codec/cpu/generic/low_bits.h"
#include "codec/numeric/rice.h"

#ifdef __AVX2__
#include "codec/cpu/x86/rice_avx2.h"
#elif defined(LCZ_NEON)
#include "codec/cpu/arm/rice_neon.h"
#else
/* With a tail. This is rice_class by comparisons, which compilers can do in vectors. */
TEAM_FN plane classes_of_bytes(plane quotients) {
    uint8_t classes[LCZ_GROUP];
    EACH (i, LCZ_GROUP) {
        const uint8_t quotient = quotients[i];
        uint8_t own = quotient < RICE_LAST_EXACT ? quotient : RICE_LAST_EXACT;
        UNROLLED (more, 7)
            own = (uint8_t)(own +
                            (quotient >= (uint8_t)rice_quotient(RICE_LAST_EXACT + 1 + more, 0)));
        classes[i] = own;
    }
    return *(plane *)classes;
}

/* Whether each half keeps within its limits. */
TEAM_FN bool classes_fit(plane classes, bool tail) {
    bool fit = true;
    EACH (half, 2) {
        uint32_t unary_bits = RICE_HALF;
        uint32_t extra_bits = 0;
#pragma GCC unroll 1
        EACH (i, RICE_HALF) {
            unary_bits += classes[half * RICE_HALF + i];
            extra_bits += minus_or_zero(classes[half * RICE_HALF + i], RICE_LAST_EXACT);
        }
        fit &= unary_bits <= RICE_HALF_UNARY_BITS && (!tail || extra_bits <= RICE_HALF_EXTRA_BITS);
    }
    return fit;
}

/* The unary codes of each half, the first lowest. */
TEAM_FN void code_in_unary(plane classes, uint64_t *halves) {
    EACH (half, 2) {
        uint64_t codes = 0;
        for (uint32_t i = RICE_HALF; i-- > 0;)
            codes = (codes << 1 | 1) << classes[half * RICE_HALF + i];
        halves[half] = codes;
    }
}
#endif

#endif
