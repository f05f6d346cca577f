/* The CPU engine: picks a back end and a pipeline for each chunk, and applies the checks. */
#include "codec/cpu.h"
#include "codec/host/backend.h"
#include "codec/host/float_mode.h"
#include "format/bytes.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

typedef struct {
    lcz_team team;
    union {
        lcz_survey_state survey;
        lcz_plan_state plan;
    } planner;
    lcz_plan plans[2]; /* regions take turns, as two may be planned at once */
} numeric_memory;

struct lcz_cpu {
    void *allocation;
    numeric_memory *numeric; /* in the allocation, with the team's buffers behind it */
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
    free(cpu->allocation);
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

static bool make_room(lcz_cpu *cpu, uint32_t chunk_size) {
    if (cpu->numeric && cpu->numeric->team.capacity >= chunk_size)
        return true;
    const size_t line = _Alignof(numeric_memory);
    const size_t work_bytes = team_capacity(chunk_size) + 2 * (size_t)TEAM_MARGIN;
    /* Zeroed, because stages run over the unused end of a last group. */
    uint8_t *bytes =
        calloc(1, line + sizeof(numeric_memory) + work_bytes + team_scratch_bytes(chunk_size));
    if (!bytes)
        return false;
    free(cpu->allocation);
    cpu->allocation = bytes;
    cpu->numeric = (numeric_memory *)(bytes + line - (uintptr_t)bytes % line);
    uint8_t *buffers = (uint8_t *)(cpu->numeric + 1);
    team_place(&cpu->numeric->team, buffers + TEAM_MARGIN, buffers + work_bytes, chunk_size);
    return true;
}

/* Returns the record's size. */
static size_t encode_record(lcz_cpu *cpu, const lcz_plan *plan, const uint8_t *src, uint32_t size,
                            uint8_t *record, lcz_chunk *chunk) {
    uint8_t *payload = record + LCZ_CHUNK_HEADER_BYTES;
    chunk->raw_size = size;
    /* First, because the hash can work while the bytes arrive from memory. */
    chunk->raw_hash = cpu->backend->hash(src, size);
    chunk->pipeline = LCZ_PIPELINE_ZEROS;
    chunk->stored_size = 0;
    if (!all_zero(src, size)) {
        chunk->pipeline = LCZ_PIPELINE_NUMERIC;
        chunk->stored_size = cpu->backend->encode(&cpu->numeric->team, plan, src, size, payload);
    }
    if (chunk->pipeline == LCZ_PIPELINE_NUMERIC && chunk->stored_size == 0) {
        chunk->pipeline = LCZ_PIPELINE_STORED;
        chunk->stored_size = size;
        memcpy(payload, src, size);
        memset(payload + size, 0, lcz_padded_size(size) - size);
    }
    const uint32_t padded = lcz_padded_size(chunk->stored_size);
    chunk->payload_check = cpu->backend->payload_check(payload, padded);
    return LCZ_CHUNK_HEADER_BYTES + (size_t)padded;
}

size_t lcz_cpu_encode_span(lcz_cpu *cpu, const lcz_codec_options *options, const uint8_t *src,
                           uint32_t size, uint8_t *records, lcz_chunk *chunks) {
    if (!make_room(cpu, min_u32(size, options->chunk_size)))
        return 0;
    numeric_memory *numeric = cpu->numeric;
    const float_mode callers = enter_default_float_mode();
    const uint32_t region = lcz_plan_bytes(options);
    lcz_survey survey = {0};
    size_t used = 0;
    numeric->team.effort = level_effort(options->level);
    if (lcz_wants_survey(options))
        cpu->backend->survey(&numeric->planner.survey, options, src, size, &survey);
    for (uint32_t at = 0; at < size; at += options->chunk_size) {
        lcz_plan *plan = &numeric->plans[at / region % 2];
        if (at % region == 0)
            cpu->backend->plan(&numeric->planner.plan, options, survey, at / region, src + at,
                               min_u32(size - at, region), plan);
        numeric->team.ahead = src + min_u32(at + options->chunk_size, size);
        numeric->team.ahead_end = src + min_u32(at + 2 * options->chunk_size, size);
        used += encode_record(cpu, plan, src + at, min_u32(size - at, options->chunk_size),
                              records + used, chunks++);
    }
    restore_float_mode(callers);
    return used;
}

static lcz_verdict decode_numeric(lcz_cpu *cpu, const lcz_chunk *chunk, const uint8_t *payload,
                                  uint8_t *dst) {
    if (!make_room(cpu, chunk->raw_size))
        return LCZ_VERDICT_NO_MEMORY;
    const float_mode callers = enter_default_float_mode();
    lcz_verdict verdict = cpu->backend->decode(&cpu->numeric->team, payload, chunk->stored_size,
                                               dst, chunk->raw_size);
    restore_float_mode(callers);
    return verdict;
}

static lcz_verdict decode_zstd(lcz_cpu *cpu, const lcz_chunk *chunk, const uint8_t *payload,
                               uint8_t *dst) {
    if (!cpu->zstd && !(cpu->zstd = ZSTD_createDCtx()))
        return LCZ_VERDICT_NO_MEMORY;
    /* libzstd would also take skippable frames, and the formats from before RFC 8878. */
    if (chunk->stored_size < sizeof(uint32_t) || lcz_get_le32(payload) != ZSTD_MAGICNUMBER ||
        ZSTD_findFrameCompressedSize(payload, chunk->stored_size) != chunk->stored_size)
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
    case LCZ_PIPELINE_NUMERIC:
        return decode_numeric(cpu, chunk, payload, dst);
    default:
        return LCZ_VERDICT_UNSUPPORTED;
    }
}

static bool payload_intact(const lcz_cpu *cpu, const lcz_chunk *chunk, const uint8_t *payload) {
    const uint32_t padded = lcz_padded_size(chunk->stored_size);
    return cpu->backend->payload_check(payload, padded) == chunk->payload_check &&
           all_zero(payload + chunk->stored_size, padded - chunk->stored_size);
}

/* Decoding is safe on any payload, and has work to do while it waits for memory. So it goes first,
 * and the check finds the payload in the cache. */
lcz_verdict lcz_cpu_decode_chunk(lcz_cpu *cpu, const lcz_chunk *chunk, const uint8_t *payload,
                                 uint8_t *dst) {
    const lcz_verdict verdict = decode_payload(cpu, chunk, payload, dst);
    if (!payload_intact(cpu, chunk, payload))
        return LCZ_VERDICT_PAYLOAD_CHECK;
    if (verdict == LCZ_VERDICT_GOOD && cpu->backend->hash(dst, chunk->raw_size) != chunk->raw_hash)
        return LCZ_VERDICT_CHECKSUM;
    return verdict;
}
