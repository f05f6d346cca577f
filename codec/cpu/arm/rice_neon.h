/* The functions of rice_classes.h in NEON, and a shorter way for the extra bits of most groups. */
#ifndef LCZ_CODEC_CPU_ARM_RICE_NEON_H
#define LCZ_CODEC_CPU_ARM_RICE_NEON_H

#include "codec/cpu/generic/low_bits.h"
#include "codec/numeric/rice.h"

TEAM_FN plane classes_of_bytes(plane quotients) {
    plane classes;
    UNROLLED (i, 2) {
        const uint8x16_t zeros = vclzq_u8(vqsubq_u8(quotients.parts[i], vdupq_n_u8(2)));
        classes.parts[i] = vminq_u8(quotients.parts[i], vdupq_n_u8(RICE_LAST_EXACT)) +
                           vqsubq_u8(vdupq_n_u8(7), zeros);
    }
    return classes;
}

TEAM_FN uint8x16_t extra_counts(uint8x16_t classes) {
    return vqsubq_u8(classes, vdupq_n_u8(RICE_LAST_EXACT));
}

/* Classes are below 64, so a byte holds the sum of four. */
TEAM_FN bool classes_fit(plane classes, bool tail) {
    const uint8x16_t quads =
        vpaddq_u8(vpaddq_u8(classes.parts[0], classes.parts[1]),
                  vpaddq_u8(extra_counts(classes.parts[0]), extra_counts(classes.parts[1])));
    const uint32_t zeros = RICE_HALF_UNARY_BITS - RICE_HALF;
    const uint32_t extras = tail ? RICE_HALF_EXTRA_BITS : UINT32_MAX;
    const uint32x4_t most = {zeros, zeros, extras, extras};
    return !vmaxvq_u32(vcgtq_u32(vpaddlq_u16(vpaddlq_u8(quads)), most));
}

/* Each 64-bit word codes its own eight classes, from the last one back. */
TEAM_FN void code_in_unary(plane classes, uint64_t *halves) {
    const uint64x2_t one = vdupq_n_u64(1);
    const uint8x16_t eights[2] = {
        (uint8x16_t)vzip1q_u64((uint64x2_t)classes.parts[0], (uint64x2_t)classes.parts[1]),
        (uint8x16_t)vzip2q_u64((uint64x2_t)classes.parts[0], (uint64x2_t)classes.parts[1])};
    uint64x2_t codes[2];
    UNROLLED (i, 2) {
        const uint64x2_t lengths = (uint64x2_t)(eights[i] + 1);
        codes[i] = one;
        UNROLLED (back, 7)
            codes[i] = vshlq_u64(codes[i], (int64x2_t)(lengths >> (56 - 8 * back))) | one;
        codes[i] = vshlq_u64(codes[i], (int64x2_t)eights[i]);
    }
    const uint64x2_t first_lengths = vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(eights[0] + 1)));
    vst1q_u64(halves, codes[0] | vshlq_u64(codes[1], (int64x2_t)first_lengths));
}

/* Where the extra bits of each element start, and how many a group has. */
typedef struct {
    uint8x16_t starts[2];
    uint32_t size;
} extras_layout;

/* A product with ones sums up the bytes below each: across the quads, and then within each. */
TEAM_FN extras_layout lay_out_extras(plane classes) {
    const uint8x16_t counts[2] = {extra_counts(classes.parts[0]), extra_counts(classes.parts[1])};
    const uint8x16_t pairs = vpaddq_u8(counts[0], counts[1]);
    const uint64_t ends = ((uint64x2_t)vpaddq_u8(pairs, pairs))[0] * BYTE_ONES;
    const uint8x16_t starts = (uint8x16_t)vdupq_n_u64(ends << 8);
    extras_layout layout;
    UNROLLED (i, 2) {
        const uint8x16_t quads = vqtbl1q_u8(starts, BYTE_NUMBERS / 4 + (uint8_t)(4 * i));
        layout.starts[i] = (uint8x16_t)((uint32x4_t)quads + (uint32x4_t)counts[i] * 0x01010100);
    }
    layout.size = (uint32_t)(ends >> 56);
    return layout;
}

TEAM_FN uint32_t extras_size(const extras_layout *layout) {
    return layout->size;
}

/* Whether they fit one word, and all quotients are bytes. What follows needs both. */
TEAM_FN bool extras_are_short(const extras_layout *layout, plane classes) {
    return vmaxvq_u8(vmaxq_u8(classes.parts[0], classes.parts[1])) <= RICE_LAST_BYTE_CLASS &&
           layout->size <= 32;
}

TEAM_FN uint8x16_t extra_masks(uint8x16_t classes) {
    return vqtbl1q_u8((uint8x16_t){RICE_EXTRA_MASKS}, classes);
}

/* Neighbours join in 16 bits, and each of those pairs moves to its start within 32. */
TEAM_FN uint32_t pack_extras(const extras_layout *layout, plane classes, plane quotients) {
    uint32x4_t all = {0};
    UNROLLED (i, 2) {
        const uint16x8_t bytes =
            (uint16x8_t)((quotients.parts[i] - 2) & extra_masks(classes.parts[i]));
        const int16x8_t first_counts = (int16x8_t)extra_counts(classes.parts[i]);
        const uint32x4_t pairs = (uint32x4_t)((bytes & 255) | vshlq_u16(bytes >> 8, first_counts));
        const int32x4_t starts = (int32x4_t)layout->starts[i];
        all |= vshlq_u32(pairs & 0xFFFF, starts) | vshlq_u32(pairs >> 16, starts >> 16);
    }
    return vaddvq_u32(all);
}

/* Returns the quotients. Window j is the byte from bit 2 * j on, so each element's six bits or
 * fewer lie in one, at its first or second bit. */
TEAM_FN plane unpack_extras(const extras_layout *layout, plane classes, uint32_t bits) {
    const uint8x16_t moved = (uint8x16_t)vshlq_u32(vdupq_n_u32(bits), (int32x4_t){0, -2, -4, -6});
    const uint8x16_t windows = vqtbl1q_u8(moved, BYTE_NUMBERS % 4 * 4 + BYTE_NUMBERS / 4);
    plane quotients;
    UNROLLED (i, 2) {
        const uint8x16_t starts = layout->starts[i];
        const uint8x16_t own =
            shift_bytes(vqtbl1q_u8(windows, starts >> 1), vtstq_u8(starts, vdupq_n_u8(1)));
        quotients.parts[i] = vqtbl1q_u8((uint8x16_t){RICE_LEAST_QUOTIENTS}, classes.parts[i]) +
                             (own & extra_masks(classes.parts[i]));
    }
    return quotients;
}

#endif
