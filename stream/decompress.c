/* Decompressing a whole buffer or descriptor. */
#include "stream/decoder.h"

static void decode_all(lcz_decoder *decoder) {
    for (lcz_part *part; (part = lcz_decoder_next(decoder));)
        if (!lcz_ring_place(&decoder->context->ring, part))
            return;
}

lcz_status lcz_decompress(lcz_context *context, const void *src, size_t src_size, void *dst,
                          size_t dst_capacity, size_t *dst_size) {
    if (dst_size)
        *dst_size = 0;
    lcz_status status =
        lcz_context_enter(&context, (src || !src_size) && (dst || !dst_capacity) && dst_size);
    if (status)
        return status;
    lcz_decoder decoder;
    if (lcz_decoder_begin(&decoder, context, lcz_input_from_memory(src, src_size),
                          lcz_output_to_memory(dst, dst_capacity)))
        decode_all(&decoder);
    lcz_decoder_end(&decoder);
    *dst_size = (size_t)decoder.output.offset;
    return lcz_context_leave(context);
}

static bool is_foreign(lcz_input *input, lcz_error *error) {
    lcz_arrival arrival = lcz_input_peek(input, LCZ_MAGIC_BYTES, LCZ_WAIT_FOREVER, error);
    return arrival == LCZ_INPUT_END ||
           (arrival == LCZ_INPUT_READY && lcz_get_le64(input->next) != LCZ_MAGIC);
}

static void copy_all(lcz_decoder *decoder) {
    lcz_context *context = decoder->context;
    lcz_input *input = &decoder->input;
    lcz_input_become_stream(input);
    while (lcz_input_peek(input, 1, LCZ_WAIT_FOREVER, &context->error) == LCZ_INPUT_READY) {
        if (input->available > decoder->limit - input->offset) {
            lcz_error_set(&context->error, LCZ_ERROR_OUTPUT_FULL,
                          "the output passes %" PRIu64 " bytes", decoder->limit);
            return;
        }
        if (!lcz_output_write(&decoder->output, input->next, input->available, &context->error))
            return;
        lcz_input_skip(input, input->available);
        context->totals.original_bytes = context->totals.compressed_bytes = input->offset;
        if (!lcz_progress_report(&context->progress, &context->error))
            return;
    }
}

lcz_status lcz_decompress_fd(lcz_context *context, int in, int out) {
    lcz_status status = lcz_context_enter(&context, in >= 0 && out >= -1);
    if (status)
        return status;
    lcz_input input = lcz_input_from_descriptor(in, &context->progress);
    lcz_output output = lcz_output_to_descriptor(out, context->params.sparse, &context->progress);
    if (output.kind == LCZ_OUTPUT_DESCRIPTOR)
        lcz_input_allow_read_ahead(&input, context->params.threads);
    lcz_decoder decoder;
    if (lcz_decoder_begin(&decoder, context, input, output)) {
        if (context->params.pass_through && is_foreign(&decoder.input, &context->error))
            copy_all(&decoder);
        else
            decode_all(&decoder);
    }
    lcz_decoder_end(&decoder);
    return lcz_context_leave(context);
}
