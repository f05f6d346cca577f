/* Skippable records: metadata between chunks or between frames. A head and a tail of 16 bytes
 * each enclose the padded data, so that a reader can step over one in either direction. */
#ifndef LCZ_FORMAT_SKIPPABLE_H
#define LCZ_FORMAT_SKIPPABLE_H

#include "format/bytes.h"
#include "format/chunk.h"

#define LCZ_SKIPPABLE_MARKER 0x504B538CU      /* 8C 'S' 'K' 'P' */
#define LCZ_SKIPPABLE_TAIL_MARKER 0x454B538CU /* 8C 'S' 'K' 'E' */

enum { LCZ_SKIPPABLE_EDGE_BYTES = 16, LCZ_SKIPPABLE_MAX_BYTES = 1 << 20 };

typedef struct {
    uint32_t kind;
    uint32_t size;
} lcz_skippable;

LCZ_INLINE uint32_t lcz_skippable_record_size(uint32_t size) {
    return lcz_padded_size(size) + 2 * LCZ_SKIPPABLE_EDGE_BYTES;
}

LCZ_INLINE lcz_flaw lcz_skippable_edge_flaw(const uint8_t *edge, bool marked, uint32_t size) {
    if (!marked)
        return LCZ_FLAW_MARKER;
    if (!lcz_is_sealed(edge, LCZ_SKIPPABLE_EDGE_BYTES))
        return LCZ_FLAW_CHECK;
    return size > LCZ_SKIPPABLE_MAX_BYTES ? LCZ_FLAW_FIELD : LCZ_FLAW_NONE;
}

LCZ_INLINE lcz_flaw lcz_skippable_head_read(const uint8_t *head, lcz_skippable *skippable) {
    skippable->kind = lcz_get_le32(head + 4);
    skippable->size = lcz_get_le32(head + 8);
    return lcz_skippable_edge_flaw(head, lcz_get_le32(head) == LCZ_SKIPPABLE_MARKER,
                                   skippable->size);
}

LCZ_INLINE lcz_flaw lcz_skippable_tail_read(const uint8_t *tail, uint32_t *size) {
    *size = lcz_get_le32(tail + 4);
    return lcz_skippable_edge_flaw(tail, lcz_get_le32(tail + 8) == LCZ_SKIPPABLE_TAIL_MARKER,
                                   *size);
}

/* Completes a record whose data already stands LCZ_SKIPPABLE_EDGE_BYTES into it. */
LCZ_INLINE void lcz_skippable_enclose(uint8_t *record, lcz_skippable skippable) {
    uint32_t body = LCZ_SKIPPABLE_EDGE_BYTES + lcz_padded_size(skippable.size);
    lcz_put_le32(record, LCZ_SKIPPABLE_MARKER);
    lcz_put_le32(record + 4, skippable.kind);
    lcz_put_le32(record + 8, skippable.size);
    lcz_seal(record, LCZ_SKIPPABLE_EDGE_BYTES);
    for (uint32_t i = LCZ_SKIPPABLE_EDGE_BYTES + skippable.size; i < body; i++)
        record[i] = 0;
    lcz_put_le32(record + body, (uint32_t)LCZ_FORMAT_HASH(record, body));
    lcz_put_le32(record + body + 4, skippable.size);
    lcz_put_le32(record + body + 8, LCZ_SKIPPABLE_TAIL_MARKER);
    lcz_seal(record + body, LCZ_SKIPPABLE_EDGE_BYTES);
}

/* Checks the data, padding and tail of a record whose head gave `size`. */
LCZ_INLINE bool lcz_skippable_is_intact(const uint8_t *record, uint32_t size) {
    uint32_t body = LCZ_SKIPPABLE_EDGE_BYTES + lcz_padded_size(size);
    uint32_t tail_size = 0;
    for (uint32_t i = LCZ_SKIPPABLE_EDGE_BYTES + size; i < body; i++)
        if (record[i] != 0)
            return false;
    return lcz_skippable_tail_read(record + body, &tail_size) == LCZ_FLAW_NONE &&
           tail_size == size &&
           lcz_get_le32(record + body) == (uint32_t)LCZ_FORMAT_HASH(record, body);
}

#endif
