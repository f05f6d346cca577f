/* The 16 bytes that open a frame, and the limits that every frame keeps. */
#ifndef LCZ_FORMAT_FRAME_HEADER_H
#define LCZ_FORMAT_FRAME_HEADER_H

#include "format/bytes.h"

#define LCZ_MAGIC 0x0A1A0A0D5A434C8CULL /* 8C 'L' 'C' 'Z' CR LF 1A LF */

enum {
    LCZ_MAGIC_BYTES = 8,
    LCZ_FRAME_HEADER_BYTES = 16,
    LCZ_FORMAT_VERSION = 1,
    LCZ_CHUNK_LOG_MIN = 12,
    LCZ_CHUNK_LOG_MAX = 21,

    LCZ_FRAME_MAX_CHUNKS = 16384,
    LCZ_FRAME_MAX_RAW_BYTES = 1 << 30,
    /* With at most 1 MiB in each, this keeps a whole frame well under 4 GiB. */
    LCZ_FRAME_MAX_SKIPPABLES = 1024,

    LCZ_REQUIRED_CONTINUES = 1,
    LCZ_OPTIONAL_GPU_DECODABLE = 1,
};

typedef struct {
    uint32_t chunk_log; /* no chunk holds more than 2^chunk_log original bytes */
    bool continues;     /* the frame before this one is marked continued */
    bool gpu_decodable;
} lcz_frame_header;

LCZ_INLINE uint32_t lcz_chunk_log(uint32_t max_chunk_size) {
    uint32_t log = LCZ_CHUNK_LOG_MIN;
    while ((1U << log) < max_chunk_size)
        log++;
    return log;
}

/* Chunks in each frame but the last, when all are 2^chunk_log bytes long. */
LCZ_INLINE uint32_t lcz_chunks_per_frame(uint32_t chunk_log) {
    uint32_t by_size = (uint32_t)LCZ_FRAME_MAX_RAW_BYTES >> chunk_log;
    return by_size < LCZ_FRAME_MAX_CHUNKS ? by_size : (uint32_t)LCZ_FRAME_MAX_CHUNKS;
}

LCZ_INLINE void lcz_frame_header_write(uint8_t *dst, const lcz_frame_header *header) {
    lcz_put_le64(dst, LCZ_MAGIC);
    dst[8] = LCZ_FORMAT_VERSION;
    dst[9] = header->continues ? LCZ_REQUIRED_CONTINUES : 0;
    dst[10] = header->gpu_decodable ? LCZ_OPTIONAL_GPU_DECODABLE : 0;
    dst[11] = (uint8_t)header->chunk_log;
    lcz_seal(dst, LCZ_FRAME_HEADER_BYTES);
}

LCZ_INLINE lcz_flaw lcz_frame_header_read(const uint8_t *src, lcz_frame_header *header) {
    header->chunk_log = src[11];
    header->continues = (src[9] & LCZ_REQUIRED_CONTINUES) != 0;
    header->gpu_decodable = (src[10] & LCZ_OPTIONAL_GPU_DECODABLE) != 0;
    if (lcz_get_le64(src) != LCZ_MAGIC)
        return LCZ_FLAW_MARKER;
    if (!lcz_is_sealed(src, LCZ_FRAME_HEADER_BYTES))
        return LCZ_FLAW_CHECK;
    if (src[8] != LCZ_FORMAT_VERSION || (src[9] & ~LCZ_REQUIRED_CONTINUES) != 0 ||
        header->chunk_log > LCZ_CHUNK_LOG_MAX)
        return LCZ_FLAW_UNSUPPORTED;
    return header->chunk_log < LCZ_CHUNK_LOG_MIN ? LCZ_FLAW_FIELD : LCZ_FLAW_NONE;
}

#endif
