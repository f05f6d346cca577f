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
    LCZ_PIECE_BYTES = 128 << 10,
    LCZ_CHUNK_MIN_BYTES = 4 << 10,
    LCZ_TYPE_MAX_BYTES = 1024,
    LCZ_TYPE_MAX_FIELDS = 128,
    LCZ_FIELD_BIG_ENDIAN = 0x80,
};

/* The fields of a packed record, in the order of memory. */
typedef struct {
    uint16_t bytes; /* the sum of their widths */
    uint16_t count; /* 0: no record */
    /* Each is a width of 1, 2, 3, 4 or 8, to which LCZ_FIELD_BIG_ENDIAN may be added. */
    uint8_t fields[LCZ_TYPE_MAX_FIELDS];
} lcz_record_type;

LCZ_INLINE uint32_t field_width(uint32_t field) {
    return field % LCZ_FIELD_BIG_ENDIAN;
}

typedef struct {
    lcz_level level;
    uint32_t chunk_size; /* a power of two from LCZ_CHUNK_MIN_BYTES to LCZ_CHUNK_MAX_BYTES */
    /* Hints, of which 0 is none. With a record, rows and planes count records. */
    uint32_t row;   /* elements in a row */
    uint32_t plane; /* elements in a plane */
    uint8_t width;  /* bytes in an element: 1, 2, 4 or 8 */
    bool big_endian;
    lcz_record_type record; /* in the place of a width. The planner finds where records start. */
} lcz_codec_options;

typedef enum {
    LCZ_VERDICT_GOOD = 0,
    LCZ_VERDICT_PAYLOAD_CHECK, /* the stored bytes fail their check, or the padding is not zero */
    LCZ_VERDICT_MALFORMED,     /* the payload breaks a rule of its pipeline */
    LCZ_VERDICT_CHECKSUM,      /* the decoded bytes fail their checksum */
    LCZ_VERDICT_UNSUPPORTED,   /* a pipeline or step that this version does not know */
    LCZ_VERDICT_HOST_ONLY,     /* from the GPU: a pipeline that only the CPU decodes */
    LCZ_VERDICT_NO_MEMORY,
    LCZ_VERDICT_NO_BASE,    /* an intact payload of pipeline 8, which codec/base has to unwrap */
    LCZ_VERDICT_WRONG_BASE, /* its differences are good, and the bytes that they give are not */
} lcz_verdict;

/* With the level's own chunk size, and no hints. */
static inline lcz_codec_options lcz_level_options(unsigned number) {
    const lcz_level level = lcz_level_numbered(number);
    const lcz_codec_options options = {level, 1U << level.chunk_log, 0, 0, 0, false, {0, 0, {0}}};
    return options;
}

/* So that it is never larger, a level of sections also encodes each chunk as level 5 would, and one
 * with long chunks in pieces, as level 6 would. */
static inline lcz_codec_options lcz_page_options(lcz_codec_options options) {
    options.level = lcz_level_numbered(5);
    return options;
}

static inline lcz_codec_options lcz_piece_options(lcz_codec_options options) {
    options.level = lcz_level_numbered(6);
    options.chunk_size = LCZ_PIECE_BYTES;
    return options;
}

LCZ_INLINE bool lcz_has_pieces(const lcz_codec_options *options) {
    return options->level.pipeline != LCZ_PIPELINE_PAGES && options->chunk_size > LCZ_PIECE_BYTES;
}

/* The most bytes that `size` input bytes take as chunk records, headers included. */
LCZ_INLINE size_t lcz_records_bound(size_t size, uint32_t chunk_size) {
    return size + (size / chunk_size + 1) * LCZ_CHUNK_HEADER_BYTES + LCZ_RECORD_ALIGNMENT;
}

#endif
