/* The pull reader. */
#include <string.h>

#include "stream/amounts.h"
#include "stream/decoder.h"

struct lcz_reader {
    lcz_decoder decoder;
    const uint8_t *next;
    size_t available;
};

static lcz_status open_reader(lcz_context *context, lcz_input input, lcz_reader **reader) {
    lcz_reader *opened = lcz_new(sizeof *opened);
    if (!opened) {
        lcz_fail_memory(&context->error);
        return lcz_context_leave(context);
    }
    lcz_output nowhere = {.kind = LCZ_OUTPUT_NOWHERE};
    bool begun = lcz_decoder_begin(&opened->decoder, context, input, nowhere);
    lcz_status status = context->error.status;
    if (begun)
        *reader = opened;
    else
        lcz_reader_close(opened);
    return status;
}

lcz_status lcz_reader_open(lcz_context *context, lcz_read_fn source, void *user,
                           lcz_reader **reader) {
    if (reader)
        *reader = NULL;
    lcz_status status = lcz_context_enter(&context, source && reader);
    return status ? status : open_reader(context, lcz_input_from_callback(source, user), reader);
}

lcz_status lcz_reader_open_fd(lcz_context *context, int fd, lcz_reader **reader) {
    if (reader)
        *reader = NULL;
    lcz_status status = lcz_context_enter(&context, fd >= 0 && reader);
    return status ? status
                  : open_reader(context, lcz_input_from_descriptor(fd, &context->progress), reader);
}

lcz_status lcz_reader_read(lcz_reader *reader, void *data, size_t capacity, size_t *got) {
    if (got)
        *got = 0;
    if (!reader)
        return LCZ_ERROR_ARGUMENT;
    lcz_context *context = reader->decoder.context;
    if (!got || (!data && capacity))
        return lcz_context_refuse_arguments(context);
    if (!lcz_ring_has_its_memory(&context->ring))
        reader->available = 0;
    if (capacity == 0)
        return reader->available ? LCZ_OK : lcz_context_status(context);
    if (reader->available == 0) {
        const lcz_part *part = lcz_decoder_next(&reader->decoder);
        if (!part)
            return lcz_context_status(context);
        reader->next = part->slot->out + part->out_offset;
        reader->available = part->out_size;
    }
    *got = lcz_at_most(reader->available, capacity);
    memcpy(data, reader->next, *got);
    reader->next += *got;
    reader->available -= *got;
    return LCZ_OK;
}

void lcz_reader_close(lcz_reader *reader) {
    if (!reader)
        return;
    lcz_decoder_end(&reader->decoder);
    lcz_context_leave(reader->decoder.context);
    lcz_delete(reader);
}
