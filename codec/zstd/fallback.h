/* The zstd fallback. It runs on the host after either engine, so both give the same bytes. */
#ifndef LCZ_CODEC_ZSTD_FALLBACK_H
#define LCZ_CODEC_ZSTD_FALLBACK_H

#include "codec/cpu.h"

LCZ_BEGIN_C

/* Working memory for one thread. */
typedef struct lcz_fallback lcz_fallback;

lcz_fallback *lcz_fallback_create(void);
void lcz_fallback_destroy(lcz_fallback *fallback);

/* One span as an engine encoded it. */
typedef struct {
    const uint8_t *raw;
    uint32_t raw_size;
    uint8_t *records;
    size_t records_size;
    lcz_chunk *chunks;
    uint32_t chunk_count;
    uint32_t chunk_capacity; /* above chunk_count where chunks may be cut between their sections */
} lcz_encoded_span;

/* Replaces runs of chunks by zstd chunks of at most `max_chunk_size` original bytes where that is
 * smaller, and joins chunks of zeros. It works in place, within lcz_records_bound.
 * Returns false when memory runs out; the span is then valid, but not what it would have been. */
bool lcz_fallback_improve(lcz_fallback *fallback, const lcz_cpu *cpu, const lcz_level *level,
                          uint32_t max_chunk_size, lcz_encoded_span *span);

/* Judges by a sample of the bytes. */
bool lcz_looks_like_text(const uint8_t *raw, uint32_t size);

LCZ_END_C

#endif
