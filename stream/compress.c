/* Compressing a whole buffer or descriptor. */
#include "os/clock.h"
#include "os/descriptor.h"
#include "stream/encoder.h"

size_t lcz_compress_bound(const lcz_context *context, size_t src_size) {
    lcz_params params = context ? context->params : LCZ_DEFAULT_PARAMS;
    uint32_t chunk_log = lcz_chunk_log(lcz_params_codec_options(&params).chunk_size);
    uint64_t overhead = lcz_container_overhead(src_size, chunk_log);
    return overhead <= SIZE_MAX - src_size ? src_size + (size_t)overhead : 0;
}

lcz_status lcz_compress(lcz_context *context, const void *src, size_t src_size, void *dst,
                        size_t dst_capacity, size_t *dst_size) {
    if (dst_size)
        *dst_size = 0;
    lcz_status status =
        lcz_context_enter(&context, (src || !src_size) && (dst || !dst_capacity) && dst_size);
    if (status)
        return status;
    lcz_input input = lcz_input_from_memory(src, src_size);
    lcz_encoder encoder;
    if (lcz_encoder_begin(&encoder, context, &input, lcz_output_to_memory(dst, dst_capacity)) &&
        lcz_encoder_add_range(&encoder, &input, src_size) && lcz_encoder_finish(&encoder))
        *dst_size = (size_t)encoder.output.offset;
    lcz_encoder_end(&encoder);
    return lcz_context_leave(context);
}

/* How long to wait for input before looking after coded slots, or after bytes that are due. */
static int patience_ms(const lcz_encoder *encoder, uint64_t due) {
    if (lcz_ring_is_busy(&encoder->context->ring))
        return LCZ_GLANCE_MS;
    if (!due)
        return LCZ_WAIT_FOREVER;
    uint64_t now = lcz_now();
    return now < due ? (int)((due - now - 1) / LCZ_MILLISECOND) + 1 : 0;
}

/* Cuts if the bytes held are past their time. *due is 0 while none are waiting for one. */
static bool cut_when_due(lcz_encoder *encoder, uint64_t *due) {
    uint64_t interval = (uint64_t)encoder->context->params.flush_ms * LCZ_MILLISECOND;
    if (!interval || !lcz_encoder_held(encoder)) {
        *due = 0;
    } else if (!*due) {
        *due = lcz_now() + interval;
    } else if (lcz_now() >= *due) {
        *due = 0;
        return lcz_encoder_cut(encoder);
    }
    return true;
}

static bool add_stream(lcz_encoder *encoder, lcz_input *input) {
    for (uint64_t due = 0;;) {
        size_t capacity = 0, got = 0;
        uint8_t *room = lcz_encoder_room(encoder, &capacity);
        if (!room)
            return false;
        lcz_arrival arrival = lcz_input_read(input, room, capacity, patience_ms(encoder, due), &got,
                                             &encoder->context->error);
        if (arrival == LCZ_INPUT_END || arrival == LCZ_INPUT_FAILED)
            return arrival == LCZ_INPUT_END;
        lcz_input_skip(input, got);
        if (!lcz_encoder_commit(encoder, got) || !cut_when_due(encoder, &due) ||
            !lcz_encoder_deliver(encoder))
            return false;
    }
}

/* The workers read a file's whole spans. The rest is read here, up to wherever the end now is. */
static bool add_descriptor(lcz_encoder *encoder, lcz_input *input) {
    if (!lcz_encoder_add_range(encoder, input, input->size - input->size % LCZ_SPAN_BYTES))
        return false;
    lcz_input_become_stream(input);
    return add_stream(encoder, input);
}

lcz_status lcz_compress_fd(lcz_context *context, int in, int out) {
    lcz_status status = lcz_context_enter(&context, in >= 0 && out >= -1);
    if (status)
        return status;
    lcz_input input = lcz_input_from_descriptor(in, &context->progress);
    lcz_output output = lcz_output_to_descriptor(out, false, &context->progress);
    if (output.kind == LCZ_OUTPUT_DESCRIPTOR)
        lcz_input_allow_read_ahead(&input, context->params.threads);
    lcz_encoder encoder;
    if (lcz_encoder_begin(&encoder, context, &input, output) && add_descriptor(&encoder, &input))
        lcz_encoder_finish(&encoder);
    lcz_encoder_end(&encoder);
    lcz_input_close(&input);
    return lcz_context_leave(context);
}
