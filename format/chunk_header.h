/* The 48 bytes before each payload. */
#ifndef LCZ_FORMAT_CHUNK_HEADER_H
#define LCZ_FORMAT_CHUNK_HEADER_H

#include "format/bytes.h"
#include "format/chunk.h"

#define LCZ_CHUNK_MARKER 0x4B48438CU /* 8C 'C' 'H' 'K' */

typedef struct {
    lcz_chunk chunk;
    uint64_t position; /* original bytes of the stream before this chunk */
    uint32_t tag;      /* lcz_stream_tag of the stream's first chunk */
} lcz_chunk_header;

LCZ_INLINE uint32_t lcz_stream_tag(uint64_t first_raw_hash) {
    return (uint32_t)first_raw_hash;
}

/* Header, payload and padding. */
LCZ_INLINE uint32_t lcz_chunk_record_size(const lcz_chunk *chunk) {
    return LCZ_CHUNK_HEADER_BYTES + lcz_padded_size(chunk->stored_size);
}

LCZ_INLINE void lcz_chunk_header_write(uint8_t *dst, const lcz_chunk_header *header) {
    lcz_put_le32(dst, LCZ_CHUNK_MARKER);
    lcz_put_le32(dst + 4, header->chunk.pipeline);
    lcz_put_le32(dst + 8, header->chunk.raw_size);
    lcz_put_le32(dst + 12, header->chunk.stored_size);
    lcz_put_le64(dst + 16, header->chunk.raw_hash);
    lcz_put_le64(dst + 24, header->position);
    lcz_put_le32(dst + 32, header->chunk.payload_check);
    lcz_put_le32(dst + 36, header->tag);
    lcz_put_le32(dst + 40, 0);
    lcz_seal(dst, LCZ_CHUNK_HEADER_BYTES);
}

/* `chunk_log` is the frame's. The caller compares the position and the tag with the stream's. */
LCZ_INLINE lcz_flaw lcz_chunk_header_read(const uint8_t *src, uint32_t chunk_log,
                                          lcz_chunk_header *header) {
    lcz_chunk *chunk = &header->chunk;
    chunk->pipeline = lcz_get_le32(src + 4);
    chunk->raw_size = lcz_get_le32(src + 8);
    chunk->stored_size = lcz_get_le32(src + 12);
    chunk->raw_hash = lcz_get_le64(src + 16);
    header->position = lcz_get_le64(src + 24);
    chunk->payload_check = lcz_get_le32(src + 32);
    header->tag = lcz_get_le32(src + 36);
    if (lcz_get_le32(src) != LCZ_CHUNK_MARKER)
        return LCZ_FLAW_MARKER;
    if (!lcz_is_sealed(src, LCZ_CHUNK_HEADER_BYTES))
        return LCZ_FLAW_CHECK;
    if (lcz_get_le32(src + 40) != 0)
        return LCZ_FLAW_UNSUPPORTED;
    if (chunk->raw_size == 0 || chunk->raw_size > 1U << chunk_log ||
        chunk->stored_size > chunk->raw_size)
        return LCZ_FLAW_FIELD;
    return LCZ_FLAW_NONE;
}

#endif
