/* What recovery makes of a stream's contents, which it gets in order: the original bytes, or a new
 * lcz file. */
#ifndef LCZ_STREAM_RECOVER_PRODUCT_H
#define LCZ_STREAM_RECOVER_PRODUCT_H

#include "format/skippable.h"
#include "stream/ledger.h"
#include "stream/output.h"
#include "stream/recover/tar_watch.h"

typedef struct {
    lcz_output output;
    lcz_error *error;
    lcz_buffer zeros;

    /* For a new lcz file. */
    lcz_ledger ledger;
    lcz_frame_header frame;
    lcz_chunk zero_chunk;    /* the last one made */
    bool lost_since_members; /* since the last piece of a member table */
    bool in_stream;
    bool may_be_short; /* the stream was, and nothing of it is written yet */
    lcz_tar_watch watch;
    /* Losses before any data wait for what follows, which tells whether they need marks. */
    bool holds_unknown_loss;
    uint64_t held_zeros;
} lcz_product;

/* Each fails with the product's error. One that is NULL has nothing to do. */
typedef struct {
    /* `frame` is the stream's first header, or NULL if that is lost. */
    bool (*begin)(lcz_product *product, const lcz_frame_header *frame, bool is_short);
    bool (*chunk)(lcz_product *product, const lcz_chunk *chunk, const uint8_t *payload,
                  const uint8_t *raw);
    bool (*zeros)(lcz_product *product, uint64_t size);
    /* Any amount may be missing after what it has got. */
    bool (*unknown)(lcz_product *product);
    bool (*record)(lcz_product *product, lcz_skippable skippable, const uint8_t *record,
                   bool is_pinned);
    bool (*end)(lcz_product *product);
} lcz_product_kind;

extern const lcz_product_kind lcz_original_bytes, lcz_repaired_file;

static inline bool lcz_product_write(lcz_product *product, const uint8_t *bytes, size_t size) {
    return lcz_output_write(&product->output, bytes, size, product->error);
}

/* Up to LCZ_CHUNK_MAX_BYTES zeros, or NULL. */
static inline const uint8_t *lcz_product_zeros(lcz_product *product, size_t size) {
    if (size > product->zeros.capacity) {
        lcz_buffer_free(&product->zeros);
        product->zeros.data = lcz_new(size);
        product->zeros.capacity = product->zeros.data ? size : 0;
    }
    if (!product->zeros.data)
        lcz_fail_memory(product->error);
    return product->zeros.data;
}

#endif
