/* The CPU engine: picks a back end and a pipeline for each chunk, and applies the checks. */
#include "codec/cpu.h"
#include "codec/cpu/backend.h"
#include "codec/cpu/float_mode.h"
#include "codec/zstd/parting.h"
#include "format/bytes.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

/* A level of pages makes only the first pass over a span. */
enum { PAGES_PASS, SECTIONS_PASS, PIECES_PASS, PASSES };

typedef struct {
    union {
        lcz_survey_state survey;
        lcz_plan_state plan;
    };
    lcz_plan plans[PASSES][2]; /* regions take turns, as two may be planned at once */
    lcz_plan pieces[LCZ_CHUNK_MAX_BYTES / LCZ_PIECE_BYTES];
} planner_memory;

/* Memory that is made when it is first needed. */
typedef struct {
    void *allocation;
    void *aligned;
} lazy_memory;

struct lcz_cpu {
    const lcz_backend *backend;
    lazy_memory planner, pages, parted;
    lazy_memory team; /* with its buffers and its payload behind it */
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
#elif defined(__aarch64__)
    if (isa == LCZ_ISA_NEON)
        return &lcz_backend_neon;
#endif
    return isa == LCZ_ISA_PORTABLE ? &lcz_backend_portable : NULL;
}

bool lcz_isa_available(lcz_isa isa) {
    return backend_for(isa) != NULL;
}

lcz_isa lcz_isa_best(void) {
    lcz_isa isa = LCZ_ISA_COUNT - 1;
    while (!lcz_isa_available(isa))
        isa--;
    return isa;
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
    free(cpu->planner.allocation);
    free(cpu->pages.allocation);
    free(cpu->parted.allocation);
    free(cpu->team.allocation);
    free(cpu);
}

static bool all_zero(const uint8_t *bytes, uint32_t size) {
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

uint32_t lcz_cpu_payload_check(const lcz_cpu *cpu, const uint8_t *payload, uint32_t stored_size) {
    return cpu->backend->payload_check(payload, lcz_padded_size(stored_size));
}

void lcz_cpu_check_chunk(const lcz_cpu *cpu, const uint8_t *raw, const uint8_t *payload,
                         lcz_chunk *chunk) {
    chunk->raw_hash = cpu->backend->hash(raw, chunk->raw_size);
    chunk->payload_check = lcz_cpu_payload_check(cpu, payload, chunk->stored_size);
}

/* Zeroed, because stages run over the unused end of a last group. Null when memory runs out. */
static void *reach(lazy_memory *memory, size_t size) {
    enum { LINE = 64 };
    if (!memory->allocation && (memory->allocation = calloc(1, LINE + size)))
        memory->aligned =
            (uint8_t *)memory->allocation + LINE - (uintptr_t)memory->allocation % LINE;
    return memory->aligned;
}

static lcz_team *team_for(lcz_cpu *cpu, uint32_t chunk_size) {
    lcz_team *team = cpu->team.aligned;
    if (team && team->capacity >= chunk_size)
        return team;
    free(cpu->team.allocation);
    cpu->team = (lazy_memory){NULL, NULL};
    if ((team = reach(&cpu->team, sizeof *team + team_buffer_bytes(chunk_size) +
                                      team_payload_bytes(chunk_size))))
        team_place(team, (uint8_t *)(team + 1), chunk_size);
    return team;
}

typedef struct {
    lcz_cpu *cpu;
    lcz_codec_options options;
    const uint8_t *src;
    uint32_t size;
    lcz_plan *plans;
    lcz_survey survey;
    uint32_t planned; /* regions */
} span_job;

/* The plan for the bytes at `offset`. Offsets must not fall. */
static const lcz_plan *plan_at(span_job *job, uint32_t offset) {
    planner_memory *planner = job->cpu->planner.aligned;
    const uint32_t region = lcz_region_bytes(&job->options);
    const uint32_t index = offset / region;
    /* The first of a pair plans for both, even where its own chunks needed no plan. */
    const uint32_t first = index - ((uint32_t)job->survey.paired >> index & index & 1);
    for (uint32_t i = max_u32(job->planned, first); i <= index; i++)
        job->cpu->backend->plan(&planner->plan, &job->options, job->survey, i,
                                job->src + i * region, min_u32(job->size - i * region, region),
                                &job->plans[i % 2], &job->plans[1]);
    job->planned = index + 1;
    return &job->plans[index % 2];
}

/* The encoders return the payload's size, or 0 where it would be no smaller than the chunk. */
static uint32_t encode_pages(span_job *job, uint32_t offset, uint32_t size, uint8_t *payload) {
    page_cursor out = {payload, 0, payload_limit(size)};
    for (uint32_t at = offset; at < offset + size && !page_failed(&out); at += LCZ_PAGE_BYTES)
        job->cpu->backend->encode_page(job->cpu->pages.aligned, &out, &job->options.level,
                                       plan_at(job, at), at, job->src + at,
                                       min_u32(offset + size - at, LCZ_PAGE_BYTES));
    return page_failed(&out) ? 0 : out.at;
}

/* `payload` holds the chunk's pages if `rival`, their size, is not 0. They stay unless it wins. */
static uint32_t encode_sections(span_job *passes, uint32_t offset, uint32_t size, uint32_t rival,
                                uint8_t *payload) {
    span_job *own = &passes[SECTIONS_PASS];
    lcz_plan *pieces = ((planner_memory *)own->cpu->planner.aligned)->pieces;
    const bool has_pieces = lcz_has_pieces(&own->options) && size > LCZ_PIECE_BYTES;
    for (uint32_t at = 0; has_pieces && at < size; at += LCZ_PIECE_BYTES)
        pieces[at / LCZ_PIECE_BYTES] = *plan_at(&passes[PIECES_PASS], offset + at);
    const lcz_section_job job = {own->src + offset,
                                 size,
                                 offset & (lcz_region_bytes(&own->options) - 1),
                                 plan_at(own, offset),
                                 has_pieces ? pieces : NULL,
                                 rival};
    lcz_team *team = own->cpu->team.aligned;
    uint8_t *coded = team->work + team_buffer_bytes(team->capacity);
    team->level = own->options.level;
    const uint32_t stored_size = own->cpu->backend->encode_sections(team, &job, coded);
    memcpy(payload, coded, stored_size);
    return stored_size;
}

/* Returns the record's size. */
static size_t encode_record(span_job *passes, uint32_t offset, uint8_t *record, lcz_chunk *chunk) {
    span_job *job = &passes[PAGES_PASS];
    const uint32_t size = min_u32(job->size - offset, job->options.chunk_size);
    const uint8_t *src = job->src + offset;
    uint8_t *payload = record + LCZ_CHUNK_HEADER_BYTES;
    /* First, because the hash can work while the bytes arrive from memory. */
    *chunk = (lcz_chunk){job->cpu->backend->hash(src, size), size, 0, 0, LCZ_PIPELINE_ZEROS};
    if (all_zero(src, size))
        return LCZ_CHUNK_HEADER_BYTES;
    const uint32_t as_pages = encode_pages(job, offset, size, payload);
    const uint32_t as_sections =
        passes[SECTIONS_PASS].cpu ? encode_sections(passes, offset, size, as_pages, payload) : 0;
    chunk->pipeline = as_sections ? LCZ_PIPELINE_EXTENDED : LCZ_PIPELINE_PAGES;
    chunk->stored_size = as_sections ? as_sections : as_pages;
    if (chunk->stored_size == 0) {
        chunk->pipeline = LCZ_PIPELINE_STORED;
        chunk->stored_size = size;
        memcpy(payload, src, size);
        memset(payload + size, 0, lcz_padded_size(size) - size);
    }
    chunk->payload_check = lcz_cpu_payload_check(job->cpu, payload, chunk->stored_size);
    return LCZ_CHUNK_HEADER_BYTES + (size_t)lcz_padded_size(chunk->stored_size);
}

static void start_pass(span_job *passes, uint32_t pass, lcz_cpu *cpu, lcz_codec_options options,
                       const uint8_t *src, uint32_t size) {
    planner_memory *planner = cpu->planner.aligned;
    passes[pass] = (span_job){
        .cpu = cpu, .options = options, .src = src, .size = size, .plans = planner->plans[pass]};
    if (options.level.row_windows)
        cpu->backend->survey(&planner->survey, &options, src, size, &passes[pass].survey);
}

size_t lcz_cpu_encode_span(lcz_cpu *cpu, const lcz_codec_options *options, const uint8_t *src,
                           uint32_t size, uint8_t *records, lcz_chunk *chunks) {
    const bool paged = options->level.pipeline == LCZ_PIPELINE_PAGES;
    if (!reach(&cpu->planner, sizeof(planner_memory)) ||
        !reach(&cpu->pages, sizeof(lcz_page_memory)) ||
        !(paged || team_for(cpu, min_u32(size, options->chunk_size))))
        return 0;
    const float_mode callers = enter_default_float_mode();
    span_job passes[PASSES] = {0};
    start_pass(passes, PAGES_PASS, cpu, paged ? *options : lcz_page_options(*options), src, size);
    if (!paged)
        start_pass(passes, SECTIONS_PASS, cpu, *options, src, size);
    if (lcz_has_pieces(options) && size > LCZ_PIECE_BYTES)
        start_pass(passes, PIECES_PASS, cpu, lcz_piece_options(*options), src, size);
    size_t used = 0;
    for (uint32_t at = 0; at < size; at += options->chunk_size)
        used += encode_record(passes, at, records + used, chunks++);
    restore_float_mode(callers);
    return used;
}

/* The decoders that codec/pipelines.h names follow. */
typedef struct {
    lcz_cpu *cpu;
    const uint8_t *payload;
    uint8_t *dst;
    uint32_t stored_size, raw_size;
} decode_job;

static lcz_verdict decode_zeros(decode_job job) {
    memset(job.dst, 0, job.raw_size);
    return job.stored_size == 0 ? LCZ_VERDICT_GOOD : LCZ_VERDICT_MALFORMED;
}

static lcz_verdict decode_based(decode_job job) {
    (void)job;
    return LCZ_VERDICT_NO_BASE;
}

static lcz_verdict decode_stored(decode_job job) {
    if (job.stored_size != job.raw_size)
        return LCZ_VERDICT_MALFORMED;
    memcpy(job.dst, job.payload, job.raw_size);
    return LCZ_VERDICT_GOOD;
}

static lcz_verdict decode_any_sections(decode_job job, bool extended) {
    lcz_team *team = team_for(job.cpu, job.raw_size);
    if (!team)
        return LCZ_VERDICT_NO_MEMORY;
    team->extended = extended;
    return job.cpu->backend->decode_sections(team, job.payload, job.stored_size, job.dst,
                                             job.raw_size);
}

static lcz_verdict decode_sections(decode_job job) {
    return decode_any_sections(job, false);
}

static lcz_verdict decode_extended(decode_job job) {
    return decode_any_sections(job, true);
}

static lcz_verdict decode_pages(decode_job job) {
    lcz_page_memory *memory = reach(&job.cpu->pages, sizeof *memory);
    if (!memory)
        return LCZ_VERDICT_NO_MEMORY;
    page_cursor in = {(uint8_t *)job.payload, 0, job.stored_size};
    lcz_verdict verdict = in.end % LCZ_RECORD_ALIGNMENT ? LCZ_VERDICT_MALFORMED : LCZ_VERDICT_GOOD;
    for (uint32_t at = 0; at < job.raw_size && verdict == LCZ_VERDICT_GOOD; at += LCZ_PAGE_BYTES)
        verdict = job.cpu->backend->decode_page(memory, &in, job.dst + at,
                                                min_u32(job.raw_size - at, LCZ_PAGE_BYTES));
    return verdict == LCZ_VERDICT_GOOD && in.at != in.end ? LCZ_VERDICT_MALFORMED : verdict;
}

static lcz_verdict decode_zstd(decode_job job) {
    if (!job.cpu->zstd && !(job.cpu->zstd = ZSTD_createDCtx()))
        return LCZ_VERDICT_NO_MEMORY;
    /* libzstd would also take skippable frames, and the formats from before RFC 8878. */
    if (job.stored_size < sizeof(uint32_t) || lcz_get_le32(job.payload) != ZSTD_MAGICNUMBER ||
        ZSTD_findFrameCompressedSize(job.payload, job.stored_size) != job.stored_size)
        return LCZ_VERDICT_MALFORMED;
    size_t size =
        ZSTD_decompressDCtx(job.cpu->zstd, job.dst, job.raw_size, job.payload, job.stored_size);
    return size == job.raw_size ? LCZ_VERDICT_GOOD : LCZ_VERDICT_MALFORMED;
}

static lcz_verdict decode_parted(decode_job job) {
    if (job.stored_size == 0)
        return LCZ_VERDICT_MALFORMED;
    uint8_t *parted = reach(&job.cpu->parted, LCZ_CHUNK_MAX_BYTES);
    if (!parted)
        return LCZ_VERDICT_NO_MEMORY;
    const lcz_verdict verdict = decode_zstd(
        (decode_job){job.cpu, job.payload + 1, parted, job.stored_size - 1, job.raw_size});
    if (verdict == LCZ_VERDICT_GOOD)
        move_places(job.dst, parted, job.raw_size, job.payload[0], true);
    return verdict;
}

static lcz_verdict decode_payload(uint32_t pipeline, decode_job job) {
#define DECODE_CASE(number, NAME, name, family)                                                    \
    case number:                                                                                   \
        return decode_##name(job);
    switch (pipeline) {
        LCZ_PIPELINES(DECODE_CASE)
    default:
        return LCZ_VERDICT_UNSUPPORTED;
    }
}

static bool payload_intact(const lcz_cpu *cpu, const lcz_chunk *chunk, const uint8_t *payload) {
    const uint32_t padded = lcz_padded_size(chunk->stored_size);
    return lcz_cpu_payload_check(cpu, payload, chunk->stored_size) == chunk->payload_check &&
           all_zero(payload + chunk->stored_size, padded - chunk->stored_size);
}

/* Decoding is safe on any payload, and has work to do while it waits for memory. So it goes first,
 * and the check finds the payload in the cache. */
lcz_verdict lcz_cpu_decode_chunk(lcz_cpu *cpu, const lcz_chunk *chunk, const uint8_t *payload,
                                 uint8_t *dst) {
    const float_mode callers = enter_default_float_mode();
    const lcz_verdict verdict = decode_payload(
        chunk->pipeline, (decode_job){cpu, payload, dst, chunk->stored_size, chunk->raw_size});
    restore_float_mode(callers);
    if (!payload_intact(cpu, chunk, payload))
        return LCZ_VERDICT_PAYLOAD_CHECK;
    if (verdict == LCZ_VERDICT_GOOD && cpu->backend->hash(dst, chunk->raw_size) != chunk->raw_hash)
        return LCZ_VERDICT_CHECKSUM;
    return verdict;
}
