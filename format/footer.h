/* The 48 bytes that close a frame. A reader walks a file backwards from one to the next. */
#ifndef LCZ_FORMAT_FOOTER_H
#define LCZ_FORMAT_FOOTER_H

#include "format/frame_header.h"
#include "format/index.h"

#define LCZ_FOOTER_MARKER 0x444E458CU /* 8C 'E' 'N' 'D' */

enum {
    LCZ_FOOTER_BYTES = 48,
    /* A footer and a skippable record both keep their marker this far from their end. */
    LCZ_END_MARKER_DISTANCE = 8,
    LCZ_FOOTER_CONTINUED = 1,
    LCZ_FOOTER_CONTINUES = 2,
};

typedef struct {
    uint64_t position;    /* original bytes of the stream before this frame */
    uint64_t digest;      /* the sum of lcz_digest_term over this frame and those it continues */
    uint32_t frame_size;  /* header to footer, both included */
    uint32_t raw_size;    /* original bytes in this frame */
    uint32_t chunks;      /* in this frame */
    uint32_t skippables;  /* in this frame */
    uint32_t tag;         /* as in the chunk headers; 0 until the stream has a chunk */
    uint32_t index_check; /* the sum of lcz_index_term */
    uint16_t number;      /* frames of the stream before this one, modulo 2^16 */
    bool continues;       /* as in the frame header */
    bool continued;       /* the stream goes on in the next frame */
} lcz_footer;

LCZ_INLINE uint64_t lcz_digest_term(uint64_t raw_hash, uint64_t position) {
    return lcz_placed_term(raw_hash, position);
}

/* What follows a frame's last record: the index and the footer. */
LCZ_INLINE uint32_t lcz_frame_tail_size(uint32_t entries) {
    return lcz_index_size(entries) + LCZ_FOOTER_BYTES;
}

/* Where the index starts, from the start of the frame. */
LCZ_INLINE uint32_t lcz_footer_index_offset(const lcz_footer *footer) {
    return footer->frame_size - lcz_frame_tail_size(footer->chunks + footer->skippables);
}

/* The most that the container adds to `size` bytes cut into chunks of 2^chunk_log, or merged into
 * fewer, larger ones. */
LCZ_INLINE uint64_t lcz_container_overhead(uint64_t size, uint32_t chunk_log) {
    uint64_t chunks = (size >> chunk_log) + 1;
    uint64_t frames = chunks / lcz_chunks_per_frame(chunk_log) + 2;
    return chunks * (LCZ_CHUNK_HEADER_BYTES + LCZ_INDEX_ENTRY_BYTES) + LCZ_RECORD_ALIGNMENT +
           frames * (LCZ_FRAME_HEADER_BYTES + lcz_frame_tail_size(0));
}

LCZ_INLINE void lcz_footer_write(uint8_t *dst, const lcz_footer *footer) {
    lcz_put_le64(dst, footer->position);
    lcz_put_le64(dst + 8, footer->digest);
    lcz_put_le32(dst + 16, footer->frame_size);
    lcz_put_le32(dst + 20, footer->raw_size);
    lcz_put_le16(dst + 24, footer->chunks);
    lcz_put_le16(dst + 26, footer->skippables);
    lcz_put_le16(dst + 28, footer->number);
    lcz_put_le16(dst + 30, (footer->continued ? (uint32_t)LCZ_FOOTER_CONTINUED : 0U) |
                               (footer->continues ? (uint32_t)LCZ_FOOTER_CONTINUES : 0U));
    lcz_put_le32(dst + 32, footer->tag);
    lcz_put_le32(dst + 36, footer->index_check);
    lcz_put_le32(dst + 40, LCZ_FOOTER_MARKER);
    lcz_seal(dst, LCZ_FOOTER_BYTES);
}

LCZ_INLINE bool lcz_footer_keeps_limits(const lcz_footer *footer) {
    uint32_t entries = footer->chunks + footer->skippables;
    uint32_t least = LCZ_FRAME_HEADER_BYTES + footer->chunks * LCZ_CHUNK_HEADER_BYTES +
                     lcz_frame_tail_size(entries);
    return footer->chunks <= LCZ_FRAME_MAX_CHUNKS &&
           footer->skippables <= LCZ_FRAME_MAX_SKIPPABLES &&
           footer->raw_size <= LCZ_FRAME_MAX_RAW_BYTES && footer->raw_size >= footer->chunks &&
           footer->raw_size <= (uint64_t)footer->chunks * LCZ_CHUNK_MAX_BYTES &&
           footer->frame_size >= least && footer->frame_size % LCZ_RECORD_ALIGNMENT == 0 &&
           footer->position >> 63 == 0 &&
           (footer->continues || (footer->position == 0 && footer->number == 0));
}

LCZ_INLINE lcz_flaw lcz_footer_read(const uint8_t *src, lcz_footer *footer) {
    uint32_t flags = lcz_get_le16(src + 30);
    footer->position = lcz_get_le64(src);
    footer->digest = lcz_get_le64(src + 8);
    footer->frame_size = lcz_get_le32(src + 16);
    footer->raw_size = lcz_get_le32(src + 20);
    footer->chunks = lcz_get_le16(src + 24);
    footer->skippables = lcz_get_le16(src + 26);
    footer->number = (uint16_t)lcz_get_le16(src + 28);
    footer->continued = (flags & LCZ_FOOTER_CONTINUED) != 0;
    footer->continues = (flags & LCZ_FOOTER_CONTINUES) != 0;
    footer->tag = lcz_get_le32(src + 32);
    footer->index_check = lcz_get_le32(src + 36);
    if (lcz_get_le32(src + 40) != LCZ_FOOTER_MARKER)
        return LCZ_FLAW_MARKER;
    if (!lcz_is_sealed(src, LCZ_FOOTER_BYTES))
        return LCZ_FLAW_CHECK;
    if (flags > (LCZ_FOOTER_CONTINUED | LCZ_FOOTER_CONTINUES))
        return LCZ_FLAW_UNSUPPORTED;
    return lcz_footer_keeps_limits(footer) ? LCZ_FLAW_NONE : LCZ_FLAW_FIELD;
}

/* Whether `next` may be the frame right after `previous`, in one stream or as the first of the
 * next. */
LCZ_INLINE bool lcz_footer_follows(const lcz_footer *previous, const lcz_footer *next) {
    if (!previous->continued || !next->continues)
        return previous->continued == next->continues;
    return next->position == previous->position + previous->raw_size &&
           next->number == (uint16_t)(previous->number + 1) &&
           (next->position == 0 || next->tag == previous->tag);
}

#endif
