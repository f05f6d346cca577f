/* Groups of 32 elements, and masks, which have a word for each group. */
#ifndef LCZ_CODEC_NUMERIC_GROUPS_H
#define LCZ_CODEC_NUMERIC_GROUPS_H

#include "codec/numeric/arithmetic.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The codec copies little-endian headers and elements as they are."
#endif

enum { LCZ_GROUP = 32 };

/* What a masked element is: one value, its predecessor, or any earlier element. */
enum { LCZ_MASK_NONE, LCZ_MASK_FILL, LCZ_MASK_REPEAT, LCZ_MASK_MATCH, LCZ_MASK_KINDS };

LCZ_INLINE uint32_t group_count(uint32_t count) {
    return (count + LCZ_GROUP - 1) / LCZ_GROUP;
}

/* The bits of a group's bitmap word that stand for elements. */
LCZ_INLINE uint32_t group_bits(uint32_t group, uint32_t count) {
    uint32_t left = count - group * LCZ_GROUP;
    return left >= LCZ_GROUP ? UINT32_MAX : (1U << left) - 1;
}

LCZ_INLINE bool bit_at(const uint32_t *bits, uint32_t index) {
    return bits[index / LCZ_GROUP] >> index % LCZ_GROUP & 1;
}

LCZ_INLINE bool mask_pays(uint32_t kind, uint32_t masked, uint32_t count) {
    return masked > count / (kind == LCZ_MASK_FILL ? 512 : 32);
}

#endif
