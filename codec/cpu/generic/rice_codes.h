/* The Rice codes of one group, an element at a time. This is the reference for the vector code. */
#ifndef LCZ_CODEC_CPU_GENERIC_RICE_CODES_H
#define LCZ_CODEC_CPU_GENERIC_RICE_CODES_H

#include "codec/numeric/rice.h"
#include "codec/team.h"

/* For each half: its bits, the first lowest, and how many they are. */
typedef struct {
    uint64_t unary[2], extras[2];
    uint32_t unary_bits[2], extra_bits[2];
} rice_codes;

/* Returns whether each half keeps within its limits. */
TEAM_STAGE bool code_quotients(const uint32_t *quotients, bool tail, rice_codes *codes) {
    EACH (half, 2) {
        uint64_t unary = 0;
        uint64_t extras = 0;
        uint32_t unary_bits = 0;
        uint32_t extra_bits = 0;
        EACH (i, RICE_HALF) {
            const uint32_t quotient = quotients[half * RICE_HALF + i];
            const uint32_t extra = tail ? rice_extra_bits(quotient) : 0;
            unary_bits += tail ? rice_class(quotient) : quotient;
            unary |= UINT64_C(1) << unary_bits++ % 64;
            extras |= (uint64_t)((quotient - 2) & ~(UINT32_MAX << extra)) << extra_bits % 64;
            extra_bits += extra;
        }
        if (unary_bits > RICE_HALF_UNARY_BITS || extra_bits > RICE_HALF_EXTRA_BITS)
            return false;
        codes->unary[half] = unary;
        codes->extras[half] = extras;
        codes->unary_bits[half] = unary_bits;
        codes->extra_bits[half] = extra_bits;
    }
    return true;
}

/* A string of bits that is being read. At least 8 bytes before its end can be read too. */
typedef struct {
    const uint8_t *bytes;
    uint32_t at, size; /* in bits */
} bit_source;

/* At least 32 bits from the next on, as far as there are any. */
TEAM_FN uint32_t peek_bits(const bit_source *source) {
    const uint32_t at = min_u32(source->at, source->size - 1);
    const int32_t byte = (int32_t)min_u32(at / 8 + 8, source->size / 8) - 8;
    return (uint32_t)(load_u64(source->bytes + byte) >> ((int32_t)at - 8 * byte));
}

/* Turns a group's classes into quotients. `extras` is null without a tail. Returns whether each
 * half keeps within its limits. */
TEAM_STAGE bool read_quotients(const uint8_t *classes, bit_source *extras, uint32_t *quotients) {
    EACH (half, 2) {
        const uint32_t bits = extras ? peek_bits(extras) : 0;
        uint32_t unary_bits = RICE_HALF;
        uint32_t used = 0;
        EACH (i, RICE_HALF) {
            const uint32_t own = classes[half * RICE_HALF + i];
            quotients[half * RICE_HALF + i] = own;
            unary_bits += own;
            if (extras && own > RICE_LAST_EXACT) {
                quotients[half * RICE_HALF + i] =
                    rice_quotient(min_u32(own, 31), bits >> used % 32);
                used += own - RICE_LAST_EXACT;
            }
        }
        if (unary_bits > RICE_HALF_UNARY_BITS || used > RICE_HALF_EXTRA_BITS)
            return false;
        if (extras)
            extras->at += used;
    }
    return true;
}

#endif
