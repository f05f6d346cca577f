/* Turns input into one stream: it feeds the ring, and frames what comes back. Calls that return
 * false leave the cause in the context. */
#ifndef LCZ_STREAM_ENCODER_H
#define LCZ_STREAM_ENCODER_H

#include "stream/context.h"
#include "stream/encode_batch.h"

typedef struct {
    lcz_context *context;
    lcz_encode_plan plan;
    lcz_output output;
    lcz_slot *filling;
    int64_t base_offset; /* where the first byte that is not yet submitted stands in the base */
    bool started;        /* the first frame header is out */
    bool is_short;       /* all of the input is known, and takes the short form */
} lcz_encoder;

/* lcz_encoder_end must follow, whatever the result. `input` is NULL when bytes are pushed. */
bool lcz_encoder_begin(lcz_encoder *encoder, lcz_context *context, const lcz_input *input,
                       lcz_output output);
void lcz_encoder_end(lcz_encoder *encoder);

/* Encodes the next `size` bytes of memory or of a file, with no copy on this thread. They end
 * with a cut, and stay in use until the encoder is flushed. */
bool lcz_encoder_add_range(lcz_encoder *encoder, lcz_input *input, uint64_t size);

/* For other input: returns room for *capacity bytes, at least 1, of which the caller then commits
 * those that it filled. */
uint8_t *lcz_encoder_room(lcz_encoder *encoder, size_t *capacity);
bool lcz_encoder_commit(lcz_encoder *encoder, size_t size);

bool lcz_encoder_add_bytes(lcz_encoder *encoder, const uint8_t *data, size_t size);

/* Whether a chunk that was coded elsewhere, with this base or none, may stand in this stream. */
bool lcz_encoder_allows(const lcz_encoder *encoder, const lcz_chunk *chunk, const lcz_base *base);
bool lcz_encoder_add_chunk(lcz_encoder *encoder, const lcz_chunk *chunk, const uint8_t *payload);

/* Bytes that were committed but wait for more. */
static inline size_t lcz_encoder_held(const lcz_encoder *encoder) {
    return encoder->filling ? encoder->filling->in_size : 0;
}

/* Outputs what has been coded, without waiting. */
bool lcz_encoder_deliver(lcz_encoder *encoder);

bool lcz_encoder_cut(lcz_encoder *encoder);
bool lcz_encoder_flush(lcz_encoder *encoder);
bool lcz_encoder_add_record(lcz_encoder *encoder, uint32_t kind, const void *data, uint32_t size);
bool lcz_encoder_finish(lcz_encoder *encoder);

#endif
