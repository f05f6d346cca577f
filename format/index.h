/* The index after a frame's records: a head, an entry for each chunk, an entry for each skippable
 * record, and zeros up to a multiple of 16 bytes. */
#ifndef LCZ_FORMAT_INDEX_H
#define LCZ_FORMAT_INDEX_H

#include "format/bytes.h"
#include "format/chunk.h"

#define LCZ_INDEX_MARKER 0x5844498CU /* 8C 'I' 'D' 'X' */

enum { LCZ_INDEX_HEAD_BYTES = 8, LCZ_INDEX_ENTRY_BYTES = 8 };

/* Both offsets count from the start of the frame. */
typedef struct {
    uint32_t raw_offset;
    uint32_t record_offset;
} lcz_index_entry;

LCZ_INLINE uint32_t lcz_index_entry_offset(uint32_t number) {
    return LCZ_INDEX_HEAD_BYTES + number * LCZ_INDEX_ENTRY_BYTES;
}

LCZ_INLINE uint32_t lcz_index_size(uint32_t entries) {
    return lcz_padded_size(lcz_index_entry_offset(entries));
}

/* Writes all but the entries: the head and the padding. */
LCZ_INLINE void lcz_index_outline_write(uint8_t *index, uint32_t chunks, uint32_t skippables) {
    lcz_put_le32(index, LCZ_INDEX_MARKER);
    lcz_put_le16(index + 4, chunks);
    lcz_put_le16(index + 6, skippables);
    if ((chunks + skippables) % 2 == 0)
        lcz_put_le64(index + lcz_index_entry_offset(chunks + skippables), 0);
}

LCZ_INLINE bool lcz_index_head_matches(const uint8_t *index, uint32_t chunks, uint32_t skippables) {
    return lcz_get_le32(index) == LCZ_INDEX_MARKER && lcz_get_le16(index + 4) == chunks &&
           lcz_get_le16(index + 6) == skippables;
}

LCZ_INLINE bool lcz_index_outline_matches(const uint8_t *index, uint32_t chunks,
                                          uint32_t skippables) {
    return lcz_index_head_matches(index, chunks, skippables) &&
           ((chunks + skippables) % 2 == 1 ||
            lcz_get_le64(index + lcz_index_entry_offset(chunks + skippables)) == 0);
}

LCZ_INLINE void lcz_index_entry_write(uint8_t *index, uint32_t number, lcz_index_entry entry) {
    lcz_put_le32(index + lcz_index_entry_offset(number), entry.raw_offset);
    lcz_put_le32(index + lcz_index_entry_offset(number) + 4, entry.record_offset);
}

LCZ_INLINE lcz_index_entry lcz_index_entry_read(const uint8_t *index, uint32_t number) {
    lcz_index_entry entry;
    entry.raw_offset = lcz_get_le32(index + lcz_index_entry_offset(number));
    entry.record_offset = lcz_get_le32(index + lcz_index_entry_offset(number) + 4);
    return entry;
}

/* Ties a value to its place, so that a sum of terms, added in any order, still sees a swap. For
 * a fixed place it is a bijection: odd multipliers and xor-shifts are invertible. */
LCZ_INLINE uint64_t lcz_placed_term(uint64_t value, uint64_t place) {
    const uint64_t golden = 0x9E3779B97F4A7C15ULL; /* 2^64 divided by the golden ratio */
    uint64_t x = value + (place + 1) * golden;
    x = (x ^ x >> 32) * golden;
    x = (x ^ x >> 29) * golden;
    return x ^ x >> 32;
}

/* A footer's index_check is the wrapping sum of this over all entries. */
LCZ_INLINE uint32_t lcz_index_term(uint32_t number, lcz_index_entry entry) {
    return (uint32_t)lcz_placed_term((uint64_t)entry.record_offset << 32 | entry.raw_offset,
                                     number);
}

#endif
