/* A byte of each of a group's 32 elements, on the CPU. */
#ifndef LCZ_CODEC_CPU_GENERIC_PLANE_H
#define LCZ_CODEC_CPU_GENERIC_PLANE_H

#include "codec/cpu/generic/vectors.h"
#include "codec/numeric/low_bits.h"

typedef uint32_t eight_words __attribute__((vector_size(32)));
typedef uint64_t two_words __attribute__((vector_size(16)));
typedef uint64_t four_words __attribute__((vector_size(32)));

#ifdef LCZ_NEON
/* GCC keeps a vector in memory if it is wider than a register. */
typedef struct __attribute__((may_alias)) {
    vector_1 parts[2];
} plane;
enum { PLANE_PARTS = 2 };
#define PART_OF(bytes, i) ((bytes).parts[i])
#define BYTE_OF(bytes, i) (((const uint8_t *)&(bytes))[i])
#else
typedef uint8_t plane __attribute__((vector_size(LCZ_GROUP), aligned(1), may_alias));
enum { PLANE_PARTS = 1 };
#define PART_OF(bytes, i) (bytes)
#define BYTE_OF(bytes, i) ((bytes)[i])
#endif
/* Operators work on a plane's parts. */
#define EACH_PART(i) UNROLLED (i, PLANE_PARTS)

/* The pieces of a group as the payload has them. */
typedef struct {
    two_words nibbles;
    uint64_t pairs;
    uint32_t singles;
} group_pieces;

#ifdef LCZ_NEON
TEAM_FN uint32_t bytes_above(plane bytes, uint8_t most) {
    return bits_of_bytes(vcgtq_u8(bytes.parts[0], vdupq_n_u8(most)),
                         vcgtq_u8(bytes.parts[1], vdupq_n_u8(most)));
}

#define small_bytes_above bytes_above
#else
/* The top bit of each byte. */
TEAM_FN uint32_t plane_bits(plane bytes) {
#ifdef __AVX2__
    return (uint32_t)_mm256_movemask_epi8((__m256i)bytes);
#else
    /* The product gathers a word's eight top bits in its highest byte. */
    uint32_t bits = 0;
    UNROLLED (i, 4)
        bits |= (uint32_t)((((four_words)bytes)[i] & 128 * BYTE_ONES) * 0x0002040810204081U >> 56)
                << 8 * i;
    return bits;
#endif
}

/* A bit for each byte above `most`. */
TEAM_FN uint32_t bytes_above(plane bytes, uint8_t most) {
    return plane_bits((plane)(bytes > most));
}

/* The same where all are below 128. */
TEAM_FN uint32_t small_bytes_above(plane bytes, uint8_t most) {
    return plane_bits(bytes + (uint8_t)(INT8_MAX - most));
}
#endif

#endif
