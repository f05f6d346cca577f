/* Decompressing a whole buffer or descriptor. */
#include <string.h>

#include "os/descriptor.h"
#include "stream/amounts.h"
#include "stream/decoder.h"
#include "stream/seek/directory.h"

/* Up to this ratio a false size does little harm, and a visit to each chunk would take time. */
enum { UNCONFIRMED_RATIO = 16 };

static bool chunks_agree_with_footers(lcz_context *context, const void *src, size_t src_size) {
    lcz_input input = lcz_input_from_memory(src, src_size);
    lcz_parser parser = {.input = &input, .ledger = &context->ledger, .error = &context->error};
    lcz_finding finding = LCZ_FOUND_NOTHING;
    while (finding != LCZ_FOUND_END && finding != LCZ_FOUND_ERROR)
        finding = lcz_parser_next(&parser, LCZ_WAIT_FOREVER);
    return finding == LCZ_FOUND_END;
}

lcz_status lcz_decompressed_size(lcz_context *context, const void *src, size_t src_size,
                                 uint64_t *size) {
    lcz_status status = lcz_context_enter(&context, (src || !src_size) && size);
    if (status)
        return status;
    lcz_source source = {.fd = -1, .memory = src, .size = src_size};
    lcz_directory directory = {0};
    bool loaded = lcz_directory_load(&directory, &source, &context->error);
    *size = loaded ? lcz_directory_total(&directory, LCZ_COUNT_RAW_BYTES) : 0;
    lcz_directory_free(&directory);
    if (*size / UNCONFIRMED_RATIO > src_size && !chunks_agree_with_footers(context, src, src_size))
        *size = 0;
    return lcz_context_leave(context);
}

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

/* A part of the magic number is an lcz file that was cut, and must not pass for its contents. */
static bool is_foreign(lcz_input *input, lcz_error *error) {
    if (lcz_input_peek(input, LCZ_MAGIC_BYTES, LCZ_WAIT_FOREVER, error) == LCZ_INPUT_FAILED)
        return false;
    uint8_t magic[LCZ_MAGIC_BYTES];
    lcz_put_le64(magic, LCZ_MAGIC);
    return input->available == 0 ||
           memcmp(input->next, magic, lcz_at_most(input->available, sizeof magic)) != 0;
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
