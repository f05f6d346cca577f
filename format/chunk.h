/* What the container records about a chunk, and the limits that every chunk keeps. */
#ifndef LCZ_FORMAT_CHUNK_H
#define LCZ_FORMAT_CHUNK_H

#include "format/portable.h"

enum {
    LCZ_CHUNK_HEADER_BYTES = 48,
    LCZ_RECORD_ALIGNMENT = 16,
    LCZ_CHUNK_MAX_BYTES = 2 << 20,
};

typedef struct {
    uint64_t raw_hash;      /* XXH3-64 of the original bytes */
    uint32_t raw_size;      /* 1 to LCZ_CHUNK_MAX_BYTES */
    uint32_t stored_size;   /* the payload without its padding; never above raw_size */
    uint32_t payload_check; /* the sum of lcz_payload_term over the padded payload */
    uint32_t pipeline;
} lcz_chunk;

LCZ_INLINE uint32_t lcz_padded_size(uint32_t size) {
    return (size + LCZ_RECORD_ALIGNMENT - 1) & ~(uint32_t)(LCZ_RECORD_ALIGNMENT - 1);
}

/* An odd factor is invertible modulo 2^32, so a change within one word always changes the sum,
 * and the terms can be added in any order. */
LCZ_INLINE uint32_t lcz_payload_term(uint32_t index, uint32_t word) {
    return word * (2 * index + 1);
}

#endif
