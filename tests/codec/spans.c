/* Spans through the CPU engine, in buffers of exactly the sizes that it may touch. */
#include "tests/codec/spans.h"

#include "stream/context.h"

engine_set open_engines(void) {
    engine_set engines = {{NULL}, 0};
    for (lcz_isa isa = LCZ_ISA_PORTABLE; isa < LCZ_ISA_COUNT; isa++) {
        if (!lcz_isa_available(isa))
            continue;
        engines.cpus[engines.count] = lcz_cpu_create(isa);
        CHECK(engines.cpus[engines.count++] != NULL);
    }
    return engines;
}

void close_engines(engine_set *engines) {
    while (engines->count)
        lcz_cpu_destroy(engines->cpus[--engines->count]);
}

lcz_codec_options typed_options(uint32_t level, const char *type) {
    lcz_context *context = NULL;
    CHECK_EQ(lcz_context_create(&context), LCZ_OK);
    CHECK_EQ(lcz_set(context, LCZ_PARAM_LEVEL, level), LCZ_OK);
    CHECK_EQ(lcz_set_type(context, type), LCZ_OK);
    const lcz_codec_options options = lcz_params_codec_options(&context->params);
    lcz_context_destroy(context);
    return options;
}

encoded_span encode_span(lcz_cpu *cpu, const lcz_codec_options *options, const uint8_t *src,
                         uint32_t size) {
    static uint8_t junk;
    const size_t bound = lcz_records_bound(size, options->chunk_size);
    encoded_span span = {memset(test_alloc(bound), junk += 37, bound), NULL, 0,
                         (size - 1) / options->chunk_size + 1};
    span.chunks = (lcz_chunk *)test_alloc(span.count * sizeof *span.chunks);
    span.size = lcz_cpu_encode_span(cpu, options, src, size, span.records, span.chunks);
    CHECK(span.size > 0 && span.size <= bound);
    return span;
}

void free_span(encoded_span *span) {
    free(span->records);
    free(span->chunks);
}

const uint8_t *span_payload(const encoded_span *span, uint32_t index) {
    const uint8_t *payload = span->records + LCZ_CHUNK_HEADER_BYTES;
    for (uint32_t i = 0; i < index; i++)
        payload += lcz_padded_size(span->chunks[i].stored_size) + LCZ_CHUNK_HEADER_BYTES;
    return payload;
}

void check_same_span(const encoded_span *a, const encoded_span *b) {
    CHECK_EQ(a->size, b->size);
    for (uint32_t i = 0; i < a->count; i++) {
        CHECK_BYTES(span_payload(a, i), span_payload(b, i),
                    lcz_padded_size(a->chunks[i].stored_size));
        CHECK_BYTES(&a->chunks[i], &b->chunks[i], sizeof *a->chunks);
    }
}

/* Every other chunk has its payload and its bytes at odd addresses. */
void check_span_decodes(lcz_cpu *cpu, const encoded_span *span, const uint8_t *src) {
    static uint32_t odd;
    for (uint32_t i = 0; i < span->count; src += span->chunks[i++].raw_size) {
        const lcz_chunk *chunk = &span->chunks[i];
        const uint32_t padded = lcz_padded_size(chunk->stored_size);
        odd = !odd;
        uint8_t *payload = test_alloc(padded + odd);
        uint8_t *raw = test_alloc(chunk->raw_size + odd);
        memcpy(payload + odd, span_payload(span, i), padded);
        CHECK_LE(chunk->stored_size, chunk->raw_size);
        CHECK_EQ(lcz_cpu_decode_chunk(cpu, chunk, payload + odd, raw + odd), LCZ_VERDICT_GOOD);
        CHECK_BYTES(raw + odd, src, chunk->raw_size);
        free(payload);
        free(raw);
    }
}

size_t round_trip_size(lcz_cpu *cpu, lcz_codec_options options, const uint8_t *src, uint32_t size) {
    encoded_span span = encode_span(cpu, &options, src, size);
    check_span_decodes(cpu, &span, src);
    free_span(&span);
    return span.size;
}
