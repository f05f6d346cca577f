/* Turns concatenated streams back into their bytes. */
#include "stream/decoder.h"

#include <string.h>

#include "os/descriptor.h"
#include "stream/decode_batch.h"

bool lcz_decoder_begin(lcz_decoder *decoder, lcz_context *context, lcz_input input,
                       lcz_output output) {
    *decoder = (lcz_decoder){
        .context = context,
        .input = input,
        .output = output,
        .parser = {.input = &decoder->input,
                   .ledger = &context->ledger,
                   .error = &decoder->failure},
        .finding = LCZ_FOUND_NOTHING,
        .limit = (uint64_t)context->params.max_output,
    };
    if (output.kind == LCZ_OUTPUT_MEMORY && output.capacity < decoder->limit)
        decoder->limit = output.capacity;
    return lcz_ring_begin(&context->ring, &context->params, &lcz_decoding, context->params.base,
                          &decoder->input, &decoder->output);
}

static void release(lcz_decoder *decoder, lcz_slot **slot) {
    if (*slot)
        lcz_ring_release(&decoder->context->ring, *slot);
    *slot = NULL;
}

void lcz_decoder_end(lcz_decoder *decoder) {
    lcz_context *context = decoder->context;
    release(decoder, &decoder->filling);
    release(decoder, &decoder->draining);
    lcz_ring_end(&context->ring);
    lcz_error closing = {0};
    lcz_output_close(&decoder->output, &closing);
    /* Trailing zeros must not hide it, since the caller may forgive those. */
    if (closing.status && (!context->error.status || context->totals.trailing_zeros)) {
        context->error = closing;
        context->totals.trailing_zeros = 0;
    }
    lcz_input_close(&decoder->input);
}

/* Takes a slot for a batch that starts with the chunk just found, if one is free. */
static bool start_batch(lcz_decoder *decoder) {
    const lcz_input *input = &decoder->input;
    lcz_slot *slot = decoder->filling = lcz_ring_acquire(&decoder->context->ring);
    if (!slot)
        return false;
    decoder->filling_offset = input->offset + decoder->parser.payload_offset;
    slot->unloaded = input->kind == LCZ_INPUT_FILE;
    slot->file_offset = input->base + decoder->filling_offset;
    if (input->kind == LCZ_INPUT_MEMORY)
        slot->in = input->next + decoder->parser.payload_offset;
    else
        slot->in =
            lcz_slot_stage(slot, &slot->in_staging, (size_t)slot->part_limit * LCZ_PART_BYTES);
    return (slot->in && lcz_decode_prepare(slot)) || lcz_fail_memory(&decoder->context->error);
}

static bool submit(lcz_decoder *decoder, bool last) {
    lcz_slot *slot = decoder->filling;
    if (!slot)
        return true;
    slot->out = decoder->output.kind == LCZ_OUTPUT_MEMORY
                    ? decoder->output.memory + (decoder->gathered - slot->out_size)
                    : lcz_slot_stage(slot, &slot->out_staging, slot->out_size);
    if (!slot->out)
        return lcz_fail_memory(&decoder->context->error);
    decoder->filling = NULL;
    lcz_ring_code(&decoder->context->ring, slot, last);
    return true;
}

/* Memory and files are taken as one range with all that lies between the payloads. A stream's
 * payloads are copied out of its window. */
static bool add_to_batch(lcz_decoder *decoder) {
    const lcz_input *input = &decoder->input;
    const lcz_parser *parser = &decoder->parser;
    const lcz_chunk *chunk = &parser->chunk;
    lcz_slot *slot = decoder->filling;
    bool copied = lcz_input_is_stream(input);
    uint64_t at =
        copied ? slot->in_size : input->offset + parser->payload_offset - decoder->filling_offset;
    if (!lcz_decode_add(slot, chunk, at,
                        (lcz_record_extent){input->offset, input->offset + parser->size}))
        return false;
    if (copied)
        memcpy(slot->in_staging.bytes.data + at, input->next + parser->payload_offset,
               lcz_padded_size(chunk->stored_size));
    decoder->gathered += chunk->raw_size;
    return true;
}

/* The link idles until the first batch is decoded, so batches from memory start small, and each
 * is about as large as all before it. */
static bool is_large_for_its_place(const lcz_decoder *decoder) {
    size_t size = decoder->filling->out_size;
    return decoder->input.kind == LCZ_INPUT_MEMORY && size >= (size_t)2 * LCZ_SPAN_BYTES &&
           size >= decoder->gathered - size;
}

/* Returns false if the chunk must wait for a slot. */
static bool take_chunk(lcz_decoder *decoder) {
    if (decoder->filling && !is_large_for_its_place(decoder) && add_to_batch(decoder))
        return true;
    return submit(decoder, false) && start_batch(decoder) && add_to_batch(decoder);
}

static lcz_finding find(lcz_decoder *decoder, int timeout_ms) {
    lcz_finding finding = lcz_parser_next(&decoder->parser, timeout_ms);
    decoder->context->totals.frames = decoder->parser.frames;
    if (finding == LCZ_FOUND_SKIPPABLE && !decoder->context->on_record)
        return LCZ_FOUND_FRAMING;
    if (finding != LCZ_FOUND_CHUNK ||
        decoder->parser.chunk.raw_size <= decoder->limit - decoder->gathered)
        return finding;
    lcz_error_set(&decoder->failure, LCZ_ERROR_OUTPUT_FULL,
                  "the output passes %" PRIu64 " bytes with the chunk at offset %" PRIu64,
                  decoder->limit, decoder->input.offset);
    return LCZ_FOUND_ERROR;
}

/* Fills slots until none is free, the input pauses, or something is found that must wait for all
 * the bytes before it. Only the first wait for input may be endless. */
static void gather(lcz_decoder *decoder, int timeout_ms) {
    do {
        if (decoder->finding == LCZ_FOUND_NOTHING || decoder->finding == LCZ_FOUND_FRAMING)
            decoder->finding = find(decoder, timeout_ms);
        if (decoder->finding == LCZ_FOUND_CHUNK && take_chunk(decoder))
            decoder->finding = LCZ_FOUND_FRAMING;
        timeout_ms = 0;
    } while (decoder->finding == LCZ_FOUND_FRAMING);
    if (decoder->finding != LCZ_FOUND_NOTHING && decoder->finding != LCZ_FOUND_CHUNK)
        submit(decoder, true);
}

/* The input has paused. A batch goes as it is unless more comes at once. */
static lcz_slot *await_input(lcz_decoder *decoder) {
    lcz_ring *ring = &decoder->context->ring;
    if (!decoder->filling && !lcz_ring_is_busy(ring)) {
        gather(decoder, LCZ_WAIT_FOREVER);
        return NULL;
    }
    uint64_t before = decoder->gathered;
    gather(decoder, LCZ_GLANCE_MS);
    if (decoder->gathered > before || decoder->finding != LCZ_FOUND_NOTHING ||
        !submit(decoder, true))
        return NULL;
    return lcz_ring_collect(ring, decoder->input.kind == LCZ_INPUT_CALLBACK);
}

static void deliver_record(lcz_decoder *decoder) {
    lcz_context *context = decoder->context;
    const lcz_skippable *record = &decoder->parser.skippable;
    if (context->on_record &&
        context->on_record(context->record_user, record->kind, decoder->gathered,
                           decoder->input.next + LCZ_SKIPPABLE_EDGE_BYTES, record->size))
        lcz_error_set(&context->error, LCZ_ERROR_CANCELLED, "cancelled");
    decoder->finding = LCZ_FOUND_NOTHING;
}

/* Reads on while there are only zeros, and returns their number if nothing else comes. */
static uint64_t count_trailing_zeros(lcz_input *input, lcz_error *error) {
    uint64_t start = input->offset;
    lcz_input_become_stream(input);
    lcz_arrival arrival;
    while ((arrival = lcz_input_peek(input, 1, LCZ_WAIT_FOREVER, error)) == LCZ_INPUT_READY &&
           input->next[0] == 0 && memcmp(input->next, input->next + 1, input->available - 1) == 0)
        lcz_input_skip(input, input->available);
    return arrival == LCZ_INPUT_END ? input->offset - start : 0;
}

static void report_failure(lcz_decoder *decoder) {
    lcz_context *context = decoder->context;
    if (decoder->parser.at_garbage)
        context->totals.trailing_zeros = count_trailing_zeros(&decoder->input, &context->error);
    if (context->totals.trailing_zeros)
        context->totals.compressed_bytes = decoder->input.offset - context->totals.trailing_zeros;
    lcz_fail_with(&context->error, &decoder->failure);
}

static lcz_slot *next_slot(lcz_decoder *decoder) {
    lcz_context *context = decoder->context;
    lcz_slot *slot = NULL;
    while (!slot && !context->error.status) {
        gather(decoder, 0);
        bool paused = decoder->finding == LCZ_FOUND_NOTHING;
        if ((slot = lcz_ring_collect(&context->ring, !paused)) || context->error.status)
            break;
        if (paused) {
            slot = await_input(decoder);
        } else if (lcz_ring_is_busy(&context->ring)) {
            continue;
        } else if (decoder->finding == LCZ_FOUND_SKIPPABLE) {
            deliver_record(decoder);
        } else if (decoder->finding == LCZ_FOUND_ERROR) {
            report_failure(decoder);
        } else if (decoder->finding == LCZ_FOUND_END) {
            context->totals.compressed_bytes = decoder->input.offset;
            break;
        }
    }
    return slot;
}

lcz_part *lcz_decoder_next(lcz_decoder *decoder) {
    lcz_context *context = decoder->context;
    if (decoder->draining && decoder->drained_parts == decoder->draining->part_count) {
        release(decoder, &decoder->draining);
        if (!context->error.status)
            lcz_progress_report(&context->progress, &context->error);
    }
    if (!decoder->draining) {
        decoder->draining = next_slot(decoder);
        decoder->drained_parts = 0;
    }
    if (!decoder->draining || context->error.status)
        return NULL;
    lcz_part *part = &decoder->draining->parts[decoder->drained_parts++];
    if (part->error.status) {
        lcz_fail_with(&context->error, &part->error);
        lcz_error_clear(&part->error);
    }
    if (part->out_size == 0)
        return NULL;
    context->totals.original_bytes += part->out_size;
    context->totals.compressed_bytes = lcz_decoded_until(part);
    context->totals.chunks += part->chunk_count;
    return part;
}
