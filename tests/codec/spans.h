/* Spans through the CPU engine, in buffers of exactly the sizes that it may touch. */
#ifndef LCZ_TESTS_CODEC_SPANS_H
#define LCZ_TESTS_CODEC_SPANS_H

#include "codec/cpu.h"
#include "tests/support/data.h"

typedef struct {
    uint8_t *records;
    lcz_chunk *chunks;
    size_t size;
    uint32_t count;
} encoded_span;

/* An engine for each instruction set that this processor has, the best last. */
typedef struct {
    lcz_cpu *cpus[LCZ_ISA_COUNT];
    uint32_t count;
} engine_set;

engine_set open_engines(void);
void close_engines(engine_set *engines);

/* A level's options, with a `type` as lcz_set_type takes it. */
lcz_codec_options typed_options(uint32_t level, const char *type);

encoded_span encode_span(lcz_cpu *cpu, const lcz_codec_options *options, const uint8_t *src,
                         uint32_t size);
void free_span(encoded_span *span);
const uint8_t *span_payload(const encoded_span *span, uint32_t index);
void check_same_span(const encoded_span *a, const encoded_span *b);
void check_span_decodes(lcz_cpu *cpu, const encoded_span *span, const uint8_t *src);

/* The size of the records, which must decode. */
size_t round_trip_size(lcz_cpu *cpu, lcz_codec_options options, const uint8_t *src, uint32_t size);

#endif
