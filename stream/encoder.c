/* Turns input into one stream: it feeds the ring, and frames what comes back. */
#include "stream/encoder.h"

#include <string.h>

#include "format/short_form.h"
#include "format/skippable.h"
#include "stream/amounts.h"
#include "stream/base.h"

static bool fits_short_form(const lcz_encoder *encoder, uint64_t size) {
    return lcz_takes_short_form(size, encoder->plan.options.chunk_size);
}

bool lcz_encoder_begin(lcz_encoder *encoder, lcz_context *context, const lcz_input *input,
                       lcz_output output) {
    *encoder = (lcz_encoder){.context = context,
                             .plan = lcz_encode_plan_for(&context->params),
                             .output = output,
                             .base_offset = context->params.base_offset};
    lcz_ring *ring = &context->ring;
    lcz_params params = context->params;
    if (params.base)
        params.device = LCZ_DEVICE_CPU;
    if (!lcz_ring_begin(ring, &params, &lcz_encoding, &encoder->plan, input, &encoder->output))
        return false;
    if (params.base && !lcz_base_check(params.base, &context->error))
        return false;
    if (params.device != context->params.device)
        ring->accelerator.report = "cpu (a base in host memory is compared there)";
    bool from_memory = input && input->kind == LCZ_INPUT_MEMORY;
    encoder->is_short = from_memory && fits_short_form(encoder, input->size);
    if (ring->accelerator.active && from_memory && output.kind == LCZ_OUTPUT_MEMORY &&
        !encoder->is_short) {
        lcz_forecast_stream stream = {input->next, output.memory, output.capacity,
                                      encoder->plan.options.chunk_size};
        lcz_forecast_start(&ring->job.forecast, stream);
    }
    return true;
}

void lcz_encoder_end(lcz_encoder *encoder) {
    lcz_context *context = encoder->context;
    if (encoder->filling)
        lcz_ring_release(&context->ring, encoder->filling);
    lcz_ring_end(&context->ring);
    lcz_output_close(&encoder->output, &context->error);
}

static bool emit(lcz_encoder *encoder, const uint8_t *bytes, size_t size) {
    encoder->context->totals.compressed_bytes += size;
    return lcz_output_write(&encoder->output, bytes, size, &encoder->context->error);
}

static bool open_frame(lcz_encoder *encoder) {
    lcz_frame_header header = {.chunk_log = lcz_chunk_log(encoder->plan.max_chunk_size),
                               .continues = encoder->started,
                               .gpu_decodable = !encoder->plan.fallback};
    uint8_t bytes[LCZ_FRAME_HEADER_BYTES];
    lcz_frame_header_write(bytes, &header);
    lcz_ledger_open_frame(&encoder->context->ledger, header.continues);
    encoder->started = true;
    encoder->context->totals.frames++;
    return emit(encoder, bytes, sizeof bytes);
}

static bool start(lcz_encoder *encoder) {
    return encoder->started || encoder->is_short || open_frame(encoder);
}

static bool close_frame(lcz_encoder *encoder, bool continued) {
    lcz_ledger *ledger = &encoder->context->ledger;
    const uint8_t *tail = lcz_ledger_close_frame(ledger, continued);
    if (!tail)
        return lcz_fail_memory(&encoder->context->error);
    return emit(encoder, tail, lcz_ledger_tail_size(ledger)) && (!continued || open_frame(encoder));
}

/* Writes the part's chunk headers. Records that belong to a frame that closes here go out at once,
 * and leave the part. */
static bool seal(lcz_encoder *encoder, lcz_part *part) {
    lcz_context *context = encoder->context;
    const lcz_chunk *chunks = lcz_encoded_chunks(part);
    size_t sealed = 0;
    for (const lcz_chunk *chunk = chunks; chunk < chunks + part->chunk_count; chunk++) {
        if (!lcz_ledger_has_room(&context->ledger, 1, chunk->raw_size)) {
            if (!emit(encoder, part->slot->out + part->out_offset, sealed) ||
                !close_frame(encoder, true))
                return false;
            part->out_offset += sealed;
            part->out_size -= sealed;
            sealed = 0;
        }
        lcz_chunk_header header = lcz_ledger_next_header(&context->ledger, chunk);
        if (!lcz_ledger_add_chunk(&context->ledger, &header))
            return lcz_fail_memory(&context->error);
        lcz_chunk_header_write(part->slot->out + part->out_offset + sealed, &header);
        sealed += lcz_chunk_record_size(chunk);
    }
    return true;
}

/* The head and the tail together take less room than was left for the chunk's header. */
static void seal_short_form(lcz_encoder *encoder, lcz_part *part) {
    const lcz_chunk *chunk = lcz_encoded_chunks(part);
    uint8_t *stream = part->slot->out + part->out_offset;
    memmove(stream + LCZ_SHORT_HEAD_BYTES, stream + LCZ_CHUNK_HEADER_BYTES,
            lcz_padded_size(chunk->stored_size));
    lcz_short_head_write(stream, chunk);
    lcz_short_tail_write(stream + lcz_short_tail_offset(chunk), chunk);
    part->out_size = lcz_short_size(chunk);
    encoder->context->totals.frames++;
}

static bool deliver_part(lcz_encoder *encoder, lcz_part *part) {
    lcz_context *context = encoder->context;
    if (part->error.status)
        return lcz_fail_with(&context->error, &part->error);
    if (encoder->is_short)
        seal_short_form(encoder, part);
    else if (!seal(encoder, part))
        return false;
    if (!lcz_ring_place(&context->ring, part))
        return false;
    context->totals.original_bytes += part->in_size;
    context->totals.compressed_bytes += part->out_size;
    context->totals.chunks += part->chunk_count;
    return true;
}

static bool deliver(lcz_encoder *encoder, bool wait) {
    lcz_context *context = encoder->context;
    for (lcz_slot *slot; (slot = lcz_ring_collect(&context->ring, wait)); wait = false) {
        bool good = true;
        for (unsigned i = 0; good && i < slot->part_count; i++)
            good = deliver_part(encoder, &slot->parts[i]);
        lcz_ring_release(&context->ring, slot);
        if (!good || !lcz_progress_report(&context->progress, &context->error))
            break;
    }
    return !context->error.status;
}

bool lcz_encoder_deliver(lcz_encoder *encoder) {
    return deliver(encoder, false);
}

static lcz_slot *acquire(lcz_encoder *encoder) {
    while (!encoder->filling && !encoder->context->error.status)
        if (!(encoder->filling = lcz_ring_acquire(&encoder->context->ring)))
            deliver(encoder, true);
    return encoder->filling;
}

static size_t batch_size(const lcz_slot *slot) {
    return (size_t)slot->part_limit * LCZ_SPAN_BYTES;
}

/* The link idles while the last batch is coded and fetched, so batches from memory shrink towards
 * the end. Halving them keeps them from straddling the end of a frame. */
static size_t tapered_size(const lcz_slot *slot, uint64_t remaining) {
    enum { LEAST_PARTS = 2, BATCHES_LEFT = 3 };
    size_t parts = slot->part_limit;
    while (parts >= 2 * LEAST_PARTS && parts * LCZ_SPAN_BYTES > remaining / BATCHES_LEFT)
        parts /= 2;
    return parts * LCZ_SPAN_BYTES;
}

/* With no slot before it and no frame boundary within it, a slot's place in the caller's memory
 * is known before it is coded. */
static uint8_t *output_room(lcz_encoder *encoder, lcz_slot *slot, bool last) {
    const lcz_output *output = &encoder->output;
    lcz_context *context = encoder->context;
    if (output->kind == LCZ_OUTPUT_MEMORY && slot->out_size <= output->capacity - output->offset &&
        lcz_ring_codes_here(&context->ring, slot, last) &&
        (encoder->is_short ||
         lcz_ledger_has_room(&context->ledger, slot->parts[0].chunk_count + LCZ_MOST_DIVIDED_CHUNKS,
                             (uint32_t)slot->in_size)))
        return output->memory + output->offset;
    return lcz_slot_stage(slot, &slot->out_staging, slot->out_size);
}

static bool submit(lcz_encoder *encoder, bool last) {
    lcz_slot *slot = encoder->filling;
    if (!lcz_encoder_held(encoder))
        return true;
    if (!start(encoder))
        return false;
    if (!lcz_encode_divide(&encoder->plan, slot) || !(slot->out = output_room(encoder, slot, last)))
        return lcz_fail_memory(&encoder->context->error);
    slot->base_offset = encoder->base_offset;
    encoder->base_offset += (int64_t)slot->in_size;
    encoder->filling = NULL;
    lcz_ring_code(&encoder->context->ring, slot, last);
    return deliver(encoder, false);
}

bool lcz_encoder_add_range(lcz_encoder *encoder, lcz_input *input, uint64_t size) {
    while (size > 0) {
        lcz_slot *slot = acquire(encoder);
        if (!slot)
            return false;
        slot->unloaded = input->kind == LCZ_INPUT_FILE;
        slot->in_size =
            lcz_at_most(size, slot->unloaded ? batch_size(slot) : tapered_size(slot, size));
        slot->file_offset = input->base + input->offset;
        slot->in =
            slot->unloaded ? lcz_slot_stage(slot, &slot->in_staging, slot->in_size) : input->next;
        if (!slot->in)
            return lcz_fail_memory(&encoder->context->error);
        lcz_input_skip(input, slot->in_size);
        size -= slot->in_size;
        if (!submit(encoder, size == 0))
            return false;
    }
    return true;
}

uint8_t *lcz_encoder_room(lcz_encoder *encoder, size_t *capacity) {
    lcz_slot *slot = acquire(encoder);
    if (!slot)
        return NULL;
    uint8_t *staging = lcz_slot_stage(slot, &slot->in_staging, batch_size(slot));
    if (!staging) {
        lcz_fail_memory(&encoder->context->error);
        return NULL;
    }
    slot->in = staging;
    *capacity = batch_size(slot) - slot->in_size;
    return staging + slot->in_size;
}

bool lcz_encoder_commit(lcz_encoder *encoder, size_t size) {
    encoder->filling->in_size += size;
    return encoder->filling->in_size < batch_size(encoder->filling) || submit(encoder, false);
}

bool lcz_encoder_add_bytes(lcz_encoder *encoder, const uint8_t *data, size_t size) {
    for (size_t done = 0, step = 0; done < size; done += step) {
        uint8_t *room = lcz_encoder_room(encoder, &step);
        if (!room)
            return false;
        step = lcz_at_most(size - done, step);
        memcpy(room, data + done, step);
        if (!lcz_encoder_commit(encoder, step))
            return false;
    }
    return true;
}

bool lcz_encoder_cut(lcz_encoder *encoder) {
    return submit(encoder, false);
}

bool lcz_encoder_flush(lcz_encoder *encoder) {
    bool good = start(encoder) && submit(encoder, true);
    while (good && lcz_ring_is_busy(&encoder->context->ring))
        good = deliver(encoder, true);
    return good;
}

bool lcz_encoder_allows(const lcz_encoder *encoder, const lcz_chunk *chunk, const lcz_base *base) {
    return chunk->raw_size <= encoder->plan.max_chunk_size &&
           (chunk->pipeline != LCZ_PIPELINE_BASED || base == encoder->plan.base) &&
           (encoder->plan.fallback || !lcz_pipeline_needs_host(chunk->pipeline));
}

bool lcz_encoder_add_chunk(lcz_encoder *encoder, const lcz_chunk *chunk, const uint8_t *payload) {
    lcz_context *context = encoder->context;
    if (!lcz_encoder_flush(encoder) ||
        (!lcz_ledger_has_room(&context->ledger, 1, chunk->raw_size) && !close_frame(encoder, true)))
        return false;
    lcz_chunk_header header = lcz_ledger_next_header(&context->ledger, chunk);
    if (!lcz_ledger_add_chunk(&context->ledger, &header))
        return lcz_fail_memory(&context->error);
    uint8_t bytes[LCZ_CHUNK_HEADER_BYTES];
    lcz_chunk_header_write(bytes, &header);
    context->totals.original_bytes += chunk->raw_size;
    context->totals.chunks++;
    encoder->base_offset += chunk->raw_size;
    return emit(encoder, bytes, sizeof bytes) &&
           emit(encoder, payload, lcz_padded_size(chunk->stored_size)) &&
           lcz_progress_report(&context->progress, &context->error);
}

bool lcz_encoder_add_record(lcz_encoder *encoder, uint32_t kind, const void *data, uint32_t size) {
    lcz_context *context = encoder->context;
    if (!lcz_encoder_flush(encoder) ||
        (context->ledger.frame.skippables == LCZ_FRAME_MAX_SKIPPABLES &&
         !close_frame(encoder, true)))
        return false;
    uint8_t *record = lcz_new(lcz_skippable_record_size(size));
    if (!record || !lcz_ledger_add_skippable(&context->ledger, size)) {
        lcz_delete(record);
        return lcz_fail_memory(&context->error);
    }
    if (size > 0)
        memcpy(record + LCZ_SKIPPABLE_EDGE_BYTES, data, size);
    lcz_skippable_enclose(record, (lcz_skippable){kind, size});
    bool good = emit(encoder, record, lcz_skippable_record_size(size));
    lcz_delete(record);
    return good;
}

bool lcz_encoder_finish(lcz_encoder *encoder) {
    encoder->is_short |= !encoder->started && fits_short_form(encoder, lcz_encoder_held(encoder));
    return lcz_encoder_flush(encoder) && (encoder->is_short || close_frame(encoder, false));
}
