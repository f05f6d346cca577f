/* What the workers and the GPU do to compress a slot: the engine, the fallback, verification. */
#include "stream/encode_batch.h"

#include <string.h>

#include "format/chunk_header.h"
#include "format/short_form.h"
#include "os/clock.h"
#include "stream/amounts.h"
#include "stream/encode_based.h"

lcz_encode_plan lcz_encode_plan_for(const lcz_params *params) {
    lcz_encode_plan plan = {.options = lcz_params_codec_options(params),
                            .base = params->base,
                            .fallback = !params->gpu_decodable,
                            .verify = params->verify};
    plan.max_chunk_size =
        plan.fallback && !params->chunk_size ? LCZ_CHUNK_MAX_BYTES : plan.options.chunk_size;
    plan.divides =
        plan.fallback && !params->chunk_size && plan.options.chunk_size >= LCZ_PIECE_BYTES;
    return plan;
}

bool lcz_encode_divide(const lcz_encode_plan *plan, lcz_slot *slot) {
    uint32_t chunk_size = plan->options.chunk_size;
    /* The table starts with room for each part's chunks after they are cut. */
    uint32_t chunks = plan->divides ? LCZ_SLOT_MAX_PARTS * LCZ_MOST_DIVIDED_CHUNKS : 0;
    slot->options = plan->options;
    for (size_t at = 0; at < slot->in_size; at += LCZ_SPAN_BYTES) {
        lcz_part *part = lcz_slot_add_part(slot, at, (size_t)slot->part_count * LCZ_PART_BYTES);
        part->in_size = lcz_at_most(slot->in_size - at, LCZ_SPAN_BYTES);
        part->first_chunk = chunks;
        part->chunk_count = (uint32_t)(part->in_size - 1) / chunk_size + 1;
        chunks += part->chunk_count;
        slot->out_size = part->out_offset + lcz_records_bound(part->in_size, chunk_size);
    }
    return lcz_buffer_reserve(&slot->table, chunks * sizeof(lcz_chunk));
}

/* The GPU leaves the parts' records back to back. */
static void locate_records(lcz_slot *slot) {
    size_t offset = 0;
    for (lcz_part *part = slot->parts; part < slot->parts + slot->part_count; part++) {
        const lcz_chunk *chunks = lcz_encoded_chunks(part);
        part->out_offset = offset;
        for (uint32_t i = 0; i < part->chunk_count; i++)
            offset += lcz_chunk_record_size(&chunks[i]);
        part->out_size = offset - part->out_offset;
    }
}

static lcz_gpu_status download(lcz_slot *slot, lcz_gpu_slot *gpu_slot, size_t size) {
    uint8_t *place = lcz_forecast_place(&slot->job->forecast, slot->in, slot->in_size, size);
    uint8_t *records = place ? place : slot->out;
    lcz_staging_pin(&slot->out_staging, slot->gpu, records, 0);
    lcz_gpu_status status = lcz_gpu_fetch(gpu_slot, records);
    if (!status.code)
        status = lcz_gpu_wait(gpu_slot, &slot->gpu_report);
    if (!status.code)
        slot->out = records;
    return status;
}

static lcz_gpu_status encode_on_gpu(const void *coder, lcz_slot *slot, lcz_gpu_slot *gpu_slot) {
    const lcz_encode_plan *plan = coder;
    size_t size = 0;
    lcz_staging_pin(&slot->in_staging, slot->gpu, slot->in, slot->in_size);
    lcz_gpu_status status = lcz_gpu_encode(gpu_slot, &slot->options, slot->in, slot->in_size,
                                           lcz_encoded_chunks(slot->parts), &size);
    if (!status.code)
        status = download(slot, gpu_slot, size);
    if (status.code)
        return status;
    locate_records(slot);
    slot->gpu_bytes = slot->in_size;
    slot->complete = !plan->fallback && !plan->verify;
    return status;
}

static bool fail_verification(lcz_error *error) {
    return lcz_fail(error, LCZ_ERROR_VERIFY,
                    "verification failed: a chunk does not decode to its input");
}

static bool verify(const lcz_encoded_span *span, const lcz_base *base, lcz_worker *worker,
                   lcz_error *error) {
    const uint8_t *raw = span->raw, *end = raw + span->raw_size;
    const uint8_t *record = span->records;
    for (const lcz_chunk *chunk = span->chunks; chunk < span->chunks + span->chunk_count; chunk++) {
        if (chunk->raw_size > (size_t)(end - raw) || chunk->stored_size > chunk->raw_size)
            return fail_verification(error);
        if (!lcz_buffer_reserve(&worker->scratch, chunk->raw_size))
            return lcz_fail_memory(error);
        lcz_verdict verdict = lcz_worker_decode(
            worker, base, chunk, record + LCZ_CHUNK_HEADER_BYTES, worker->scratch.data, error);
        if (verdict == LCZ_VERDICT_NO_MEMORY)
            return lcz_fail_memory(error);
        if (verdict || memcmp(worker->scratch.data, raw, chunk->raw_size) != 0)
            return fail_verification(error);
        raw += chunk->raw_size;
        record += lcz_chunk_record_size(chunk);
    }
    return raw == end || fail_verification(error);
}

static bool run_engine(lcz_cpu *cpu, lcz_part *part, lcz_encoded_span *span) {
    uint64_t start = lcz_now();
    span->records_size = lcz_cpu_encode_span(cpu, &part->slot->options, span->raw, span->raw_size,
                                             span->records, span->chunks);
    part->engine_ns = lcz_now() - start;
    return span->records_size > 0;
}

bool lcz_run_fallback(const lcz_encode_plan *plan, const lcz_codec_options *options,
                      lcz_worker *worker, lcz_encoded_span *span) {
    if (!plan->fallback)
        return true;
    lcz_fallback *fallback = lcz_worker_fallback(worker);
    return fallback &&
           lcz_fallback_improve(fallback, worker->cpu, &options->level, plan->max_chunk_size, span);
}

static bool encode(const lcz_encode_plan *plan, lcz_part *part, lcz_worker *worker,
                   lcz_encoded_span *span) {
    const lcz_slot *slot = part->slot;
    if (plan->base)
        return lcz_encode_based(plan, &slot->options, slot->base_offset + (int64_t)part->in_offset,
                                worker, span, &part->error);
    lcz_cpu *cpu = lcz_worker_cpu(worker);
    return (cpu && (slot->gpu_bytes || run_engine(cpu, part, span)) &&
            lcz_run_fallback(plan, &slot->options, worker, span)) ||
           lcz_fail_memory(&part->error);
}

static void move_to_roomy_table(lcz_part *part) {
    const lcz_chunk *chunks = lcz_encoded_chunks(part);
    part->first_chunk = (uint32_t)(part - part->slot->parts) * LCZ_MOST_DIVIDED_CHUNKS;
    memcpy(lcz_encoded_chunks(part), chunks, part->chunk_count * sizeof *chunks);
}

static void encode_on_cpu(const void *coder, lcz_part *part, lcz_worker *worker) {
    const lcz_encode_plan *plan = coder;
    const lcz_slot *slot = part->slot;
    const bool divides = plan->divides && part->in_size > LCZ_SHORT_MAX_BYTES;
    if (divides)
        move_to_roomy_table(part);
    lcz_encoded_span span = {slot->in + part->in_offset,
                             (uint32_t)part->in_size,
                             slot->out + part->out_offset,
                             part->out_size,
                             lcz_encoded_chunks(part),
                             part->chunk_count,
                             divides ? LCZ_MOST_DIVIDED_CHUNKS : 0};
    if (!encode(plan, part, worker, &span))
        return;
    if (slot->gpu_bytes && span.records_size != part->out_size)
        lcz_forecast_end(&slot->job->forecast);
    part->out_size = span.records_size;
    part->chunk_count = span.chunk_count;
    if (plan->verify)
        verify(&span, plan->base, worker, &part->error);
}

const lcz_coding lcz_encoding = {encode_on_gpu, encode_on_cpu};
