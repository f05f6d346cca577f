/* Elements of three bytes, which are coded as words of four. */
#ifndef LCZ_CODEC_NUMERIC_NARROW_H
#define LCZ_CODEC_NUMERIC_NARROW_H

#include "format/portable.h"

LCZ_INLINE uint32_t load_narrow(const uint8_t *at, bool big_endian, bool is_unsigned) {
    const uint32_t x =
        (uint32_t)at[big_endian ? 0 : 2] << 16 | (uint32_t)at[1] << 8 | at[big_endian ? 2 : 0];
    const uint32_t sign = is_unsigned ? 0 : 1U << 23;
    return (x ^ sign) - sign;
}

LCZ_INLINE void store_narrow(uint8_t *at, bool big_endian, uint32_t x) {
    at[big_endian ? 2 : 0] = (uint8_t)x;
    at[1] = (uint8_t)(x >> 8);
    at[big_endian ? 0 : 2] = (uint8_t)(x >> 16);
}

#endif
