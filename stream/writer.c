/* The push writer. */
#include "format/skippable.h"
#include "stream/encoder.h"
#include "stream/hints.h"
#include "stream/seek/copy.h"

_Static_assert((int)LCZ_RECORD_MAX_SIZE == (int)LCZ_SKIPPABLE_MAX_BYTES, "one limit, two names");

struct lcz_writer {
    lcz_encoder encoder;
    bool finished;
};

static lcz_status open_writer(lcz_context *context, lcz_output output, lcz_writer **writer) {
    lcz_writer *opened = lcz_new(sizeof *opened);
    if (!opened) {
        lcz_fail_memory(&context->error);
        return lcz_context_leave(context);
    }
    bool begun = lcz_encoder_begin(&opened->encoder, context, NULL, output);
    lcz_status status = context->error.status;
    context->has_writer = true;
    if (begun)
        *writer = opened;
    else
        lcz_writer_close(opened);
    return status;
}

lcz_status lcz_writer_open(lcz_context *context, lcz_write_fn sink, void *user,
                           lcz_writer **writer) {
    if (writer)
        *writer = NULL;
    lcz_status status = lcz_context_enter(&context, sink && writer);
    return status ? status : open_writer(context, lcz_output_to_callback(sink, user), writer);
}

lcz_status lcz_writer_open_fd(lcz_context *context, int fd, lcz_writer **writer) {
    if (writer)
        *writer = NULL;
    lcz_status status = lcz_context_enter(&context, fd >= 0 && writer);
    return status ? status
                  : open_writer(context, lcz_output_to_stream(fd, &context->progress), writer);
}

static lcz_status check_open(lcz_writer *writer) {
    if (!writer)
        return LCZ_ERROR_ARGUMENT;
    (void)lcz_ring_has_its_memory(&writer->encoder.context->ring);
    lcz_status status = lcz_context_status(writer->encoder.context);
    if (!status && writer->finished)
        return lcz_context_refuse(writer->encoder.context, "the writer is finished");
    return status;
}

static lcz_status run(lcz_writer *writer, bool (*step)(lcz_encoder *)) {
    lcz_status status = check_open(writer);
    if (status || step(&writer->encoder))
        return status;
    return lcz_context_status(writer->encoder.context);
}

/* The bytes that are held keep the hints under which they were written. */
static bool follow_hints(lcz_encoder *encoder) {
    lcz_context *context = encoder->context;
    if (!context->has_new_hints)
        return true;
    context->has_new_hints = false;
    lcz_codec_options options = lcz_params_codec_options(&context->params);
    bool moves =
        context->has_new_base_offset && encoder->plan.base &&
        context->params.base_offset != encoder->base_offset + (int64_t)lcz_encoder_held(encoder);
    context->has_new_base_offset = false;
    if ((moves || !lcz_hints_are_equal(&options, &encoder->plan.options)) &&
        !lcz_encoder_cut(encoder))
        return false;
    encoder->plan.options = options;
    if (moves)
        encoder->base_offset = context->params.base_offset;
    return true;
}

lcz_status lcz_writer_write(lcz_writer *writer, const void *data, size_t size) {
    lcz_status status = check_open(writer);
    if (status)
        return status;
    lcz_encoder *encoder = &writer->encoder;
    if (!data && size)
        return lcz_context_refuse(encoder->context, "the data is null");
    if (size > 0 && follow_hints(encoder))
        lcz_encoder_add_bytes(encoder, data, size);
    return lcz_context_status(encoder->context);
}

lcz_status lcz_writer_copy(lcz_writer *writer, lcz_seekable *seekable, uint64_t offset,
                           uint64_t size) {
    lcz_status status = check_open(writer);
    if (status)
        return status;
    uint64_t total = lcz_seekable_size(seekable);
    if (!seekable || offset > total || size > total - offset)
        return lcz_context_refuse_arguments(writer->encoder.context);
    if (size > 0 && follow_hints(&writer->encoder))
        lcz_copy_range(&writer->encoder, seekable, offset, offset + size);
    return lcz_context_status(writer->encoder.context);
}

lcz_status lcz_writer_cut(lcz_writer *writer) {
    return run(writer, lcz_encoder_cut);
}

lcz_status lcz_writer_flush(lcz_writer *writer) {
    return run(writer, lcz_encoder_flush);
}

lcz_status lcz_writer_record(lcz_writer *writer, uint32_t kind, const void *data, size_t size) {
    lcz_status status = check_open(writer);
    if (status)
        return status;
    if ((!data && size) || size > LCZ_RECORD_MAX_SIZE)
        return lcz_context_refuse(writer->encoder.context, "the record is null or above 1 MiB");
    lcz_encoder_add_record(&writer->encoder, kind, data, (uint32_t)size);
    return lcz_context_status(writer->encoder.context);
}

lcz_status lcz_writer_finish(lcz_writer *writer) {
    lcz_status status = run(writer, lcz_encoder_finish);
    if (!status)
        writer->finished = true;
    return status;
}

void lcz_writer_close(lcz_writer *writer) {
    if (!writer)
        return;
    lcz_encoder_end(&writer->encoder);
    lcz_context_leave(writer->encoder.context);
    lcz_delete(writer);
}
