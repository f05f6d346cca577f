/* The short form of a stream with one small chunk: a frame header of its own version, the padded
 * payload, and a tail of 16 bytes. The whole is that chunk's record. */
#ifndef LCZ_FORMAT_SHORT_FORM_H
#define LCZ_FORMAT_SHORT_FORM_H

#include "format/chunk.h"
#include "format/frame_header.h"

enum {
    LCZ_SHORT_VERSION = 3,
    LCZ_SHORT_HEAD_BYTES = LCZ_FRAME_HEADER_BYTES, /* the payload starts here */
    LCZ_SHORT_TAIL_BYTES = 16,
    LCZ_SHORT_MAX_BYTES = 32 << 10, /* original bytes */
};

/* Whether a writer gives the short form to a whole stream of `size` bytes. */
LCZ_INLINE bool lcz_takes_short_form(uint64_t size, uint32_t chunk_size) {
    return size > 0 && size <= LCZ_SHORT_MAX_BYTES && size <= chunk_size;
}

LCZ_INLINE uint32_t lcz_short_tail_offset(const lcz_chunk *chunk) {
    return LCZ_SHORT_HEAD_BYTES + lcz_padded_size(chunk->stored_size);
}

LCZ_INLINE uint32_t lcz_short_size(const lcz_chunk *chunk) {
    return lcz_short_tail_offset(chunk) + LCZ_SHORT_TAIL_BYTES;
}

LCZ_INLINE void lcz_short_head_write(uint8_t *head, const lcz_chunk *chunk) {
    lcz_put_le64(head, LCZ_MAGIC);
    head[8] = LCZ_SHORT_VERSION;
    lcz_put_le16(head + 9, chunk->stored_size);
    head[11] = (uint8_t)chunk->pipeline;
    lcz_seal(head, LCZ_SHORT_HEAD_BYTES);
}

/* The tail has no room for a check or a marker. It gives the stored size as the difference of two
 * numbers, so that the sealed head vouches for both. They stand where a footer and a skippable
 * record have their markers, either of which would read as more bytes saved than there are. */
LCZ_INLINE void lcz_short_tail_write(uint8_t *tail, const lcz_chunk *chunk) {
    lcz_put_le64(tail, chunk->raw_hash);
    lcz_put_le16(tail + 8, chunk->raw_size - chunk->stored_size);
    lcz_put_le16(tail + 10, chunk->raw_size);
    lcz_put_le32(tail + 12, chunk->payload_check);
}

/* Whether 16 bytes are for lcz_short_head_read, rather than for lcz_frame_header_read. */
LCZ_INLINE bool lcz_is_short_head(const uint8_t *head) {
    return lcz_get_le64(head) == LCZ_MAGIC && head[8] == LCZ_SHORT_VERSION;
}

/* Sets the chunk's stored size and pipeline. */
LCZ_INLINE lcz_flaw lcz_short_head_read(const uint8_t *head, lcz_chunk *chunk) {
    chunk->stored_size = lcz_get_le16(head + 9);
    chunk->pipeline = head[11];
    if (!lcz_is_short_head(head))
        return LCZ_FLAW_MARKER;
    if (!lcz_is_sealed(head, LCZ_SHORT_HEAD_BYTES))
        return LCZ_FLAW_CHECK;
    return chunk->stored_size > LCZ_SHORT_MAX_BYTES ? LCZ_FLAW_FIELD : LCZ_FLAW_NONE;
}

/* Sets all of the chunk but its pipeline, and returns whether the sizes are possible. They are not
 * to be trusted until a head with the same stored size is found where they put it. */
LCZ_INLINE bool lcz_short_tail_read(const uint8_t *tail, lcz_chunk *chunk) {
    uint32_t saved = lcz_get_le16(tail + 8);
    chunk->raw_hash = lcz_get_le64(tail);
    chunk->raw_size = lcz_get_le16(tail + 10);
    chunk->stored_size = chunk->raw_size - saved;
    chunk->payload_check = lcz_get_le32(tail + 12);
    return chunk->raw_size > 0 && chunk->raw_size <= LCZ_SHORT_MAX_BYTES &&
           saved <= chunk->raw_size;
}

/* Sets all of the chunk from both ends. A tail that disagrees with the head fails its check. */
LCZ_INLINE lcz_flaw lcz_short_read(const uint8_t *head, const uint8_t *tail, lcz_chunk *chunk) {
    bool possible = lcz_short_tail_read(tail, chunk);
    uint32_t stored_size = chunk->stored_size;
    lcz_flaw flaw = lcz_short_head_read(head, chunk);
    if (flaw != LCZ_FLAW_NONE)
        return flaw;
    return possible && chunk->stored_size == stored_size ? LCZ_FLAW_NONE : LCZ_FLAW_CHECK;
}

#endif
