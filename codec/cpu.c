/* The CPU engine: picks a back end and a pipeline for each chunk, and applies the checks. */
#include "codec/cpu.h"
#include "codec/host/backend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

struct lcz_cpu {
    const lcz_backend *backend;
    ZSTD_DCtx *zstd;
};

static const lcz_backend *backend_for(lcz_isa isa) {
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
    if (isa == LCZ_ISA_AVX2 && avx2)
        return &lcz_backend_avx2;
    if (isa == LCZ_ISA_AVX512 && avx2 && __builtin_cpu_supports("avx512vbmi2") &&
        __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512cd"))
        return &lcz_backend_avx512;
#endif
    return isa == LCZ_ISA_PORTABLE ? &lcz_backend_portable : NULL;
}

bool lcz_isa_available(lcz_isa isa) {
    return backend_for(isa) != NULL;
}

lcz_isa lcz_isa_best(void) {
    if (lcz_isa_available(LCZ_ISA_AVX512))
        return LCZ_ISA_AVX512;
    return lcz_isa_available(LCZ_ISA_AVX2) ? LCZ_ISA_AVX2 : LCZ_ISA_PORTABLE;
}

lcz_cpu *lcz_cpu_create(lcz_isa isa) {
    const lcz_backend *backend = backend_for(isa);
    lcz_cpu *cpu = backend ? calloc(1, sizeof *cpu) : NULL;
    if (cpu)
        cpu->backend = backend;
    return cpu;
}

void lcz_cpu_destroy(lcz_cpu *cpu) {
    if (!cpu)
        return;
    ZSTD_freeDCtx(cpu->zstd);
    free(cpu);
}

static bool all_zero(const uint8_t *bytes, uint32_t size) {
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

void lcz_cpu_check_chunk(const lcz_cpu *cpu, const uint8_t *raw, const uint8_t *payload,
                         lcz_chunk *chunk) {
    chunk->raw_hash = cpu->backend->hash(raw, chunk->raw_size);
    chunk->payload_check =
        cpu->backend->payload_check(payload, lcz_padded_size(chunk->stored_size));
}

size_t lcz_cpu_encode_span(lcz_cpu *cpu, const lcz_codec_options *options, const uint8_t *src,
                           uint32_t size, uint8_t *records, lcz_chunk *chunks) {
    uint8_t *next = records;
    for (uint32_t at = 0; at < size; at += options->chunk_size) {
        lcz_chunk *chunk = chunks++;
        uint8_t *payload = next + LCZ_CHUNK_HEADER_BYTES;
        chunk->raw_size = size - at < options->chunk_size ? size - at : options->chunk_size;
        bool zero = all_zero(src + at, chunk->raw_size);
        chunk->pipeline = zero ? LCZ_PIPELINE_ZEROS : LCZ_PIPELINE_STORED;
        chunk->stored_size = zero ? 0 : chunk->raw_size;
        memcpy(payload, src + at, chunk->stored_size);
        uint32_t padded = lcz_padded_size(chunk->stored_size);
        memset(payload + chunk->stored_size, 0, padded - chunk->stored_size);
        lcz_cpu_check_chunk(cpu, src + at, payload, chunk);
        next = payload + padded;
    }
    return (size_t)(next - records);
}

static lcz_verdict decode_zstd(lcz_cpu *cpu, const lcz_chunk *chunk, const uint8_t *payload,
                               uint8_t *dst) {
    if (!cpu->zstd && !(cpu->zstd = ZSTD_createDCtx()))
        return LCZ_VERDICT_NO_MEMORY;
    if (ZSTD_findFrameCompressedSize(payload, chunk->stored_size) != chunk->stored_size)
        return LCZ_VERDICT_MALFORMED;
    size_t size = ZSTD_decompressDCtx(cpu->zstd, dst, chunk->raw_size, payload, chunk->stored_size);
    return size == chunk->raw_size ? LCZ_VERDICT_GOOD : LCZ_VERDICT_MALFORMED;
}

static lcz_verdict decode_payload(lcz_cpu *cpu, const lcz_chunk *chunk, const uint8_t *payload,
                                  uint8_t *dst) {
    switch (chunk->pipeline) {
    case LCZ_PIPELINE_ZEROS:
        memset(dst, 0, chunk->raw_size);
        return chunk->stored_size == 0 ? LCZ_VERDICT_GOOD : LCZ_VERDICT_MALFORMED;
    case LCZ_PIPELINE_STORED:
        if (chunk->stored_size != chunk->raw_size)
            return LCZ_VERDICT_MALFORMED;
        memcpy(dst, payload, chunk->raw_size);
        return LCZ_VERDICT_GOOD;
    case LCZ_PIPELINE_ZSTD:
        return decode_zstd(cpu, chunk, payload, dst);
    default:
        return LCZ_VERDICT_UNSUPPORTED;
    }
}

lcz_verdict lcz_cpu_decode_chunk(lcz_cpu *cpu, const lcz_chunk *chunk, const uint8_t *payload,
                                 uint8_t *dst) {
    uint32_t padded = lcz_padded_size(chunk->stored_size);
    if (cpu->backend->payload_check(payload, padded) != chunk->payload_check ||
        !all_zero(payload + chunk->stored_size, padded - chunk->stored_size))
        return LCZ_VERDICT_PAYLOAD_CHECK;
    lcz_verdict verdict = decode_payload(cpu, chunk, payload, dst);
    if (verdict == LCZ_VERDICT_GOOD && cpu->backend->hash(dst, chunk->raw_size) != chunk->raw_hash)
        return LCZ_VERDICT_CHECKSUM;
    return verdict;
}

void lcz_describe_chunk(const lcz_chunk *chunk, const uint8_t *payload, char *text,
                        size_t capacity) {
    static const char *const names[] = {"zeros", "stored", "zstd"};
    (void)payload;
    snprintf(text, capacity, "%s", chunk->pipeline < 3 ? names[chunk->pipeline] : "unknown");
}
