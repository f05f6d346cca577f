/* Estimates from samples what zstd would make of some bytes, at a small part of a trial's cost.
 * All arithmetic is on integers, so every machine gets the same estimate. */
#ifndef LCZ_CODEC_ZSTD_PROBE_H
#define LCZ_CODEC_ZSTD_PROBE_H

#include "format/portable.h"

enum {
    LCZ_PROBE_MAX_CELLS = 16,
    LCZ_PROBE_MIN_BYTES = 1 << 10,
};

typedef enum {
    LCZ_PROBE_TEXT,   /* the least work; sees only recent repeats */
    LCZ_PROBE_GLANCE, /* parses 1/512 of the bytes, and extrapolates hopefully */
    LCZ_PROBE_CLOSE,  /* five times the work of a glance, a twentieth of a trial's */
} lcz_probe_depth;

typedef struct {
    uint32_t bytes[LCZ_PROBE_MAX_CELLS]; /* each cell's share of one zstd frame */
    bool repeats[LCZ_PROBE_MAX_CELLS];   /* without any, zstd can only entropy-code the bytes */
    bool is_text; /* or programs: the repeats do not keep to elements wider than a byte */
} lcz_estimate;

/* The working memory for `size` bytes, which carries nothing from one call to the next. */
size_t lcz_probe_memory_bytes(uint32_t size);

/* Takes LCZ_PROBE_MIN_BYTES to LCZ_CHUNK_MAX_BYTES bytes, in at most LCZ_PROBE_MAX_CELLS cells. */
lcz_estimate lcz_probe_estimate(uint32_t *memory, lcz_probe_depth depth, const uint8_t *raw,
                                uint32_t size, uint32_t cell_size);

#endif
