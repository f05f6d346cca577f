/* What the workers and the GPU do to compress a slot. Each part is one span. */
#ifndef LCZ_STREAM_ENCODE_BATCH_H
#define LCZ_STREAM_ENCODE_BATCH_H

#include "stream/slot.h"

enum { LCZ_MOST_DIVIDED_CHUNKS = 48 };

/* The coder that goes with lcz_encoding. */
typedef struct {
    lcz_codec_options options; /* for the calling thread; the others have their slot's */
    uint32_t max_chunk_size;   /* the fallback may merge chunks up to this */
    const lcz_base *base;      /* or NULL */
    bool fallback;
    bool divides; /* it may also cut them, into up to LCZ_MOST_DIVIDED_CHUNKS for a span */
    bool verify;
} lcz_encode_plan;

extern const lcz_coding lcz_encoding;

lcz_encode_plan lcz_encode_plan_for(const lcz_params *params);

/* Cuts the slot's input into parts, and sets out_size to the room that they need. Fails when
 * memory runs out. */
bool lcz_encode_divide(const lcz_encode_plan *plan, lcz_slot *slot);

/* Does nothing where the plan has no fallback. Fails when memory runs out. */
bool lcz_run_fallback(const lcz_encode_plan *plan, const lcz_codec_options *options,
                      lcz_worker *worker, lcz_encoded_span *span);

static inline lcz_chunk *lcz_encoded_chunks(const lcz_part *part) {
    return (lcz_chunk *)part->slot->table.data + part->first_chunk;
}

#endif
