/* Bit packing: where the low bits of a series lie, and the grades that say how many a group has.
 * spec/pipelines.md describes both. */
#ifndef LCZ_CODEC_NUMERIC_LOW_BITS_H
#define LCZ_CODEC_NUMERIC_LOW_BITS_H

#include "codec/numeric/groups.h"

/* A group's k bits are k / 8 byte planes of 32 bytes, and the rest by its binary digits: a piece of
 * 16 bytes, of 8 and of 4. Each kind has an array of its own, so every piece is aligned, neighbours
 * write side by side, and no bits are transposed. */
typedef struct {
    uint32_t planes, nibbles, pairs, singles, end;
} lcz_low_layout;

/* The arguments are the sums of all groups' k & ~7, k & 4, k & 2 and k & 1. */
LCZ_INLINE lcz_low_layout low_layout_for(uint32_t planes, uint32_t nibbles, uint32_t pairs,
                                         uint32_t singles) {
    const lcz_low_layout low = {0, 4 * planes, 4 * (planes + nibbles),
                                4 * (planes + nibbles + pairs),
                                4 * (planes + nibbles + pairs + singles)};
    return low;
}

LCZ_INLINE uint32_t grades_bytes(uint32_t groups, uint32_t grade_bits) {
    return (groups + 7) / 8 * grade_bits;
}

#define BYTE_ONES UINT64_C(0x0101010101010101)

/* Grades move eight at a time, a byte each. These are the bytes of such a word that stand for
 * groups. */
LCZ_INLINE uint64_t present_grades(uint32_t eight, uint32_t groups) {
    return UINT64_MAX >> 8 * minus_or_zero(8 * eight + 8, groups);
}

/* Writes the low `bits` bits of each of eight bytes, as `bits` bytes. */
LCZ_INLINE void put_eight_grades(uint8_t *at, uint64_t grades, uint32_t bits) {
    grades = (grades & 0x00FF00FF00FF00FFU) | (grades >> 8 & 0x00FF00FF00FF00FFU) << bits;
    grades = (grades & 0x0000FFFF0000FFFFU) | (grades >> 16 & 0x0000FFFF0000FFFFU) << 2 * bits;
    grades = (grades & 0xFFFFFFFFU) | grades >> 32 << 4 * bits;
    for (uint32_t i = 0; i < bits; i++)
        at[i] = (uint8_t)(grades >> 8 * i);
}

LCZ_INLINE uint64_t get_eight_grades(const uint8_t *at, uint32_t bits) {
    const uint64_t ones = ~(UINT64_MAX << bits) * 0x0001000100010001U;
    const uint64_t twos = ~(UINT64_MAX << 2 * bits) * 0x0000000100000001U;
    uint64_t grades = 0;
    for (uint32_t i = bits; i-- > 0;)
        grades = grades << 8 | at[i];
    grades = (grades & ~(UINT64_MAX << 4 * bits)) | grades >> 4 * bits << 32;
    grades = (grades & twos) | (grades >> 2 * bits & twos) << 16;
    return (grades & ones) | (grades >> bits & ones) << 8;
}

/* Not zero where one of eight grades passes `highest`, which is below 128. No byte carries while
 * the grades are below `highest` + 128. */
LCZ_INLINE uint64_t grades_above(uint64_t grades, uint32_t highest) {
    return (grades + (127 - highest) * BYTE_ONES) & 128 * BYTE_ONES;
}

#endif
