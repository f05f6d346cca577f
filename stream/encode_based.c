/* The engine encodes a copy of the span in which some chunks are replaced by their differences to
 * the base. Their records then get their tails, and the fallback looks at the others. */
#include "stream/encode_based.h"

#include <string.h>

#include "format/chunk_header.h"
#include "stream/amounts.h"
#include "stream/base.h"

typedef struct {
    const lcz_encode_plan *plan;
    const lcz_codec_options *options;
    int64_t base_offset;
    lcz_worker *worker;
    lcz_encoded_span *span; /* the result, so far */
    uint32_t chunk_count;   /* before any are joined */
    bool uses_base[LCZ_PART_MAX_CHUNKS];
    bool is_doubted[LCZ_PART_MAX_CHUNKS];
    lcz_base_form forms[LCZ_PART_MAX_CHUNKS];
} job;

static uint32_t start_of(const job *job, uint32_t chunk) {
    return (uint32_t)lcz_at_most((uint64_t)chunk * job->options->chunk_size, job->span->raw_size);
}

/* Returns what the engine should encode, or NULL. */
static const uint8_t *take_differences(job *job, bool with_doubted, lcz_error *error) {
    const lcz_base *base = job->plan->base;
    const lcz_encoded_span *span = job->span;
    lcz_worker *worker = job->worker;
    uint8_t *copy = NULL;
    for (uint32_t i = 0; i < job->chunk_count; i++) {
        uint32_t at = start_of(job, i), size = start_of(job, i + 1) - at;
        job->uses_base[i] = false;
        if ((with_doubted || !job->is_doubted[i]) &&
            lcz_lies_in_base(job->base_offset + at, size, base->size)) {
            const uint8_t *old = lcz_base_view_range(base, &worker->base_bytes, size,
                                                     (uint64_t)(job->base_offset + at), error);
            if (!old)
                return NULL;
            job->uses_base[i] =
                lcz_differ_choose(worker->differ, span->raw + at, old, size, &job->forms[i]);
            if (job->uses_base[i] && !copy)
                copy = memcpy(worker->scratch.data, span->raw, at);
            if (job->uses_base[i])
                lcz_differ_subtract(worker->differ, job->forms[i], span->raw + at, old, copy + at,
                                    size);
        }
        if (copy && !job->uses_base[i])
            memcpy(copy + at, span->raw + at, size);
    }
    return copy ? copy : span->raw;
}

/* Adds a chunk to the result, and returns the room for its payload. */
static uint8_t *add_chunk(lcz_encoded_span *span, lcz_chunk chunk) {
    uint8_t *payload = span->records + span->records_size + LCZ_CHUNK_HEADER_BYTES;
    span->chunks[span->chunk_count++] = chunk;
    span->records_size += lcz_chunk_record_size(&chunk);
    return payload;
}

static void add_stored(const job *job, const uint8_t *raw, uint32_t size) {
    lcz_encoded_span *span = job->span;
    uint8_t *payload = add_chunk(
        span, (lcz_chunk){.raw_size = size, .stored_size = size, .pipeline = LCZ_PIPELINE_STORED});
    memcpy(payload, raw, size);
    memset(payload + size, 0, lcz_padded_size(size) - size);
    lcz_cpu_check_chunk(job->worker->cpu, raw, payload, &span->chunks[span->chunk_count - 1]);
}

static void add_differences(const job *job, uint32_t number, lcz_chunk chunk,
                            const uint8_t *coded) {
    const uint32_t at = start_of(job, number), size = chunk.stored_size;
    const uint8_t *raw = job->span->raw + at;
    if (!lcz_takes_tail(&chunk)) {
        add_stored(job, raw, chunk.raw_size);
        return;
    }
    lcz_base_tail tail = lcz_wrap(&chunk, LCZ_FORMAT_HASH(raw, chunk.raw_size), job->forms[number],
                                  (uint64_t)(job->base_offset + at));
    uint8_t *payload = memcpy(add_chunk(job->span, chunk), coded, size);
    lcz_base_tail_write(payload + size, tail);
}

/* Chunks that equal the base are joined, as the fallback joins zeros. Returns the end of the run.
 */
static uint32_t add_with_base(const job *job, const lcz_encoded_span *coded, uint32_t first,
                              const uint8_t *record) {
    lcz_chunk chunk = coded->chunks[first];
    uint32_t end = first + 1;
    while (chunk.pipeline == LCZ_PIPELINE_ZEROS && end < job->chunk_count && job->uses_base[end] &&
           coded->chunks[end].pipeline == LCZ_PIPELINE_ZEROS &&
           chunk.raw_size + coded->chunks[end].raw_size <= job->plan->max_chunk_size)
        chunk.raw_size += coded->chunks[end++].raw_size;
    if (end > first + 1)
        chunk.raw_hash = LCZ_FORMAT_HASH(coded->raw + start_of(job, first), chunk.raw_size);
    add_differences(job, first, chunk, record + LCZ_CHUNK_HEADER_BYTES);
    return end;
}

/* Returns the end of the run, or 0 when memory runs out. */
static uint32_t add_without_base(const job *job, const lcz_encoded_span *coded, uint32_t first,
                                 const uint8_t *records) {
    lcz_encoded_span *span = job->span;
    lcz_encoded_span run = {.raw = span->raw + start_of(job, first),
                            .records = span->records + span->records_size,
                            .chunks = span->chunks + span->chunk_count};
    uint32_t end = first;
    for (; end < job->chunk_count && !job->uses_base[end]; end++) {
        run.chunks[run.chunk_count++] = coded->chunks[end];
        run.raw_size += coded->chunks[end].raw_size;
        run.records_size += lcz_chunk_record_size(&coded->chunks[end]);
    }
    if (span->chunk_capacity)
        run.chunk_capacity = span->chunk_capacity - span->chunk_count - (job->chunk_count - end);
    memcpy(run.records, records, run.records_size);
    if (!lcz_run_fallback(job->plan, job->options, job->worker, &run))
        return 0;
    span->records_size += run.records_size;
    span->chunk_count += run.chunk_count;
    return end;
}

static bool assemble(const job *job, const lcz_encoded_span *coded) {
    const uint8_t *record = coded->records;
    job->span->records_size = job->span->chunk_count = 0;
    for (uint32_t i = 0, end = 0; i < job->chunk_count; i++) {
        if (i == end &&
            !(end = (job->uses_base[i] ? add_with_base : add_without_base)(job, coded, i, record)))
            return false;
        record += lcz_chunk_record_size(&coded->chunks[i]);
    }
    return true;
}

static bool encode(job *job, bool with_doubted, lcz_encoded_span *coded, lcz_error *error) {
    coded->raw = take_differences(job, with_doubted, error);
    if (!coded->raw)
        return false;
    return (lcz_cpu_encode_span(job->worker->cpu, job->options, coded->raw, job->span->raw_size,
                                coded->records, coded->chunks) &&
            assemble(job, coded)) ||
           lcz_fail_memory(error);
}

/* The choice of the base prices text as numbers, though zstd may make far less of it. Returns
 * whether any text took the base and did not all but vanish. */
static bool doubt_text(job *job, const lcz_encoded_span *coded) {
    bool any = false;
    for (uint32_t i = 0; i < job->chunk_count; i++) {
        const lcz_chunk *chunk = &coded->chunks[i];
        job->is_doubted[i] =
            job->uses_base[i] && chunk->stored_size > chunk->raw_size / 64 &&
            lcz_looks_like_text(job->span->raw + start_of(job, i), chunk->raw_size);
        any |= job->is_doubted[i];
    }
    return any;
}

bool lcz_encode_based(const lcz_encode_plan *plan, const lcz_codec_options *options,
                      int64_t base_offset, lcz_worker *worker, lcz_encoded_span *span,
                      lcz_error *error) {
    job job = {plan, options, base_offset, worker, span, span->chunk_count, {0}, {0}, {{0}}};
    size_t table_offset = lcz_padded_size(span->raw_size);
    size_t records_offset = table_offset + span->chunk_count * sizeof(lcz_chunk);
    if (!lcz_worker_cpu(worker) || !lcz_worker_differ(worker) ||
        !lcz_buffer_reserve(&worker->scratch,
                            records_offset +
                                lcz_records_bound(span->raw_size, options->chunk_size)))
        return lcz_fail_memory(error);
    lcz_encoded_span coded = {.records = worker->scratch.data + records_offset,
                              .chunks = (lcz_chunk *)(worker->scratch.data + table_offset)};
    lcz_differ_survey(worker->differ, options, span->raw, span->raw_size);
    if (!encode(&job, true, &coded, error))
        return false;
    if (!plan->fallback || !doubt_text(&job, &coded))
        return true;
    /* Coding again spares a second buffer, and only text pays for it. */
    const size_t with_doubted = span->records_size;
    return encode(&job, false, &coded, error) &&
           (span->records_size <= with_doubted || encode(&job, true, &coded, error));
}
