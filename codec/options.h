/* What decides an encoder's output, and how decoding a chunk can end. Both engines use these. */
#ifndef LCZ_CODEC_OPTIONS_H
#define LCZ_CODEC_OPTIONS_H

#include "codec/levels.h"
#include "format/chunk.h"

enum {
    /* Input is encoded in spans of this size, each with no knowledge of the others. A span is
     * shorter only at the end of the input or where the caller asked for a cut. */
    LCZ_SPAN_BYTES = 2 << 20,
    LCZ_PAGE_BYTES = 32 << 10, /* what a GPU holds on chip */
    LCZ_CHUNK_MIN_BYTES = 4 << 10,
};

typedef struct {
    lcz_level level;
    uint32_t chunk_size; /* a power of two from LCZ_CHUNK_MIN_BYTES to LCZ_CHUNK_MAX_BYTES */
    uint32_t row;        /* hint: elements in a row, or 0 */
    uint8_t width;       /* hint: bytes in an element (1, 2, 4 or 8), or 0 */
    bool big_endian;     /* part of the width hint */
} lcz_codec_options;

typedef enum {
    LCZ_VERDICT_GOOD = 0,
    LCZ_VERDICT_PAYLOAD_CHECK, /* the stored bytes fail their check, or the padding is not zero */
    LCZ_VERDICT_MALFORMED,     /* the payload breaks a rule of its pipeline */
    LCZ_VERDICT_CHECKSUM,      /* the decoded bytes fail their checksum */
    LCZ_VERDICT_UNSUPPORTED,   /* a pipeline or step that this version does not know */
    LCZ_VERDICT_HOST_ONLY,     /* from the GPU: a pipeline that only the CPU decodes */
    LCZ_VERDICT_NO_MEMORY,
} lcz_verdict;

/* With the level's own chunk size, and no hints. */
static inline lcz_codec_options lcz_level_options(unsigned number) {
    const lcz_level level = lcz_level_numbered(number);
    const lcz_codec_options options = {level, 1U << level.chunk_log, 0, 0, false};
    return options;
}

/* The most bytes that `size` input bytes take as chunk records, headers included. */
LCZ_INLINE size_t lcz_records_bound(size_t size, uint32_t chunk_size) {
    return size + (size / chunk_size + 1) * LCZ_CHUNK_HEADER_BYTES + LCZ_RECORD_ALIGNMENT;
}

#endif
