/* Little-endian fields at any alignment, and the check that ends each fixed-size structure. */
#ifndef LCZ_FORMAT_BYTES_H
#define LCZ_FORMAT_BYTES_H

#include "format/portable.h"

/* LCZ_FORMAT_HASH(bytes, size) is XXH3-64 with seed 0. Kernels define it before including any
 * header of format/; the structures that they read and write hash 12 or 44 bytes. */
#ifndef LCZ_FORMAT_HASH
#include <xxhash.h>

/* Older releases compile too, and some of them give other hashes. */
#if XXH_VERSION_NUMBER < 801
#error "lcz needs xxHash 0.8.1 or later"
#endif
#define LCZ_FORMAT_HASH(bytes, size) XXH3_64bits(bytes, size)
#endif

/* Why a structure was refused. */
typedef enum {
    LCZ_FLAW_NONE = 0,
    LCZ_FLAW_MARKER,      /* it is something else */
    LCZ_FLAW_CHECK,       /* it fails its check */
    LCZ_FLAW_FIELD,       /* it passes its check but breaks a rule */
    LCZ_FLAW_UNSUPPORTED, /* it belongs to a later version of the format */
} lcz_flaw;

LCZ_INLINE uint32_t lcz_get_le16(const uint8_t *at) {
    return (uint32_t)at[0] | (uint32_t)at[1] << 8;
}

LCZ_INLINE uint32_t lcz_get_le32(const uint8_t *at) {
    return lcz_get_le16(at) | lcz_get_le16(at + 2) << 16;
}

LCZ_INLINE uint64_t lcz_get_le64(const uint8_t *at) {
    return (uint64_t)lcz_get_le32(at) | (uint64_t)lcz_get_le32(at + 4) << 32;
}

LCZ_INLINE void lcz_put_le16(uint8_t *at, uint32_t value) {
    at[0] = (uint8_t)value;
    at[1] = (uint8_t)(value >> 8);
}

LCZ_INLINE void lcz_put_le32(uint8_t *at, uint32_t value) {
    lcz_put_le16(at, value);
    lcz_put_le16(at + 2, value >> 16);
}

LCZ_INLINE void lcz_put_le64(uint8_t *at, uint64_t value) {
    lcz_put_le32(at, (uint32_t)value);
    lcz_put_le32(at + 4, (uint32_t)(value >> 32));
}

/* The last 4 of a structure's `size` bytes check those before them. */
LCZ_INLINE void lcz_seal(uint8_t *structure, uint32_t size) {
    lcz_put_le32(structure + size - 4, (uint32_t)LCZ_FORMAT_HASH(structure, size - 4));
}

LCZ_INLINE bool lcz_is_sealed(const uint8_t *structure, uint32_t size) {
    return lcz_get_le32(structure + size - 4) == (uint32_t)LCZ_FORMAT_HASH(structure, size - 4);
}

#endif
