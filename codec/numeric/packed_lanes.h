/* Four 8-bit or two 16-bit lanes in a 32-bit word. The plain_ functions use word arithmetic alone;
 * the packed_ ones use the device's instruction where it has one. `bits` is 8 or 16. */
#ifndef LCZ_CODEC_NUMERIC_PACKED_LANES_H
#define LCZ_CODEC_NUMERIC_PACKED_LANES_H

#include "format/portable.h"

LCZ_INLINE uint32_t packed_repeat(uint32_t lane, uint32_t bits) {
    return lane * (bits == 8 ? 0x01010101U : 0x00010001U);
}

LCZ_INLINE uint32_t packed_tops(uint32_t bits) {
    return packed_repeat(1U << (bits - 1), bits);
}

/* Turns each lane's low bit into a lane of ones. */
LCZ_INLINE uint32_t packed_spread(uint32_t low_bits, uint32_t bits) {
    return low_bits * ((1U << bits) - 1);
}

/* Without their top bits the lanes cannot carry into each other. */
LCZ_INLINE uint32_t plain_add(uint32_t a, uint32_t b, uint32_t bits) {
    uint32_t tops = packed_tops(bits);
    return ((a & ~tops) + (b & ~tops)) ^ ((a ^ b) & tops);
}

LCZ_INLINE uint32_t plain_subtract(uint32_t a, uint32_t b, uint32_t bits) {
    uint32_t tops = packed_tops(bits);
    return ((a | tops) - (b & ~tops)) ^ ((a ^ ~b) & tops);
}

/* Ones in the lanes where a < b, unsigned: those whose subtraction borrows at the top. */
LCZ_INLINE uint32_t plain_below(uint32_t a, uint32_t b, uint32_t bits) {
    uint32_t borrows = (~a & b) | (~(a ^ b) & plain_subtract(a, b, bits));
    return packed_spread((borrows & packed_tops(bits)) >> (bits - 1), bits);
}

/* The top bit of each lane in which a and b are equal. */
LCZ_INLINE uint32_t packed_equal(uint32_t a, uint32_t b, uint32_t bits) {
    uint32_t tops = packed_tops(bits);
    return ~((((a ^ b) & ~tops) + ~tops) | (a ^ b)) & tops;
}

/* The sum of the lanes' absolute differences. With the larger of each pair first, none borrows. */
LCZ_INLINE uint32_t plain_sad(uint32_t a, uint32_t b, uint32_t bits) {
    const uint32_t swap = (a ^ b) & plain_below(a, b, bits);
    uint32_t lanes = (a ^ swap) - (b ^ swap);
    if (bits == 8)
        lanes = (lanes & 0x00FF00FFU) + (lanes >> 8 & 0x00FF00FFU);
    return (lanes & 0xFFFFU) + (lanes >> 16);
}

LCZ_INLINE uint32_t packed_add(uint32_t a, uint32_t b, uint32_t bits) {
#ifdef __CUDA_ARCH__
    return bits == 8 ? __vadd4(a, b) : __vadd2(a, b);
#else
    return plain_add(a, b, bits);
#endif
}

LCZ_INLINE uint32_t packed_subtract(uint32_t a, uint32_t b, uint32_t bits) {
#ifdef __CUDA_ARCH__
    return bits == 8 ? __vsub4(a, b) : __vsub2(a, b);
#else
    return plain_subtract(a, b, bits);
#endif
}

LCZ_INLINE uint32_t packed_sad(uint32_t a, uint32_t b, uint32_t bits) {
#ifdef __CUDA_ARCH__
    return bits == 8 ? __vsadu4(a, b) : __vsadu2(a, b);
#else
    return plain_sad(a, b, bits);
#endif
}

LCZ_INLINE uint32_t packed_zigzag(uint32_t x, uint32_t bits) {
    uint32_t ones = packed_repeat(1, bits);
    return (x << 1 & ~ones) ^ packed_spread(x >> (bits - 1) & ones, bits);
}

LCZ_INLINE uint32_t packed_unzigzag(uint32_t x, uint32_t bits) {
    return (x >> 1 & ~packed_tops(bits)) ^ packed_spread(x & packed_repeat(1, bits), bits);
}

#endif
