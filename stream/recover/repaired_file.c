/* The product of lcz_repair_fd: the old payloads and records in new frames. */
#include "format/short_form.h"
#include "stream/amounts.h"
#include "stream/recover/product.h"

static const lcz_frame_header frame_for_any_chunk = {.chunk_log = LCZ_CHUNK_LOG_MAX};

static bool open_frame(lcz_product *product, lcz_frame_header frame, bool continues) {
    uint8_t bytes[LCZ_FRAME_HEADER_BYTES];
    product->frame = frame;
    product->frame.continues = continues;
    lcz_frame_header_write(bytes, &product->frame);
    lcz_ledger_open_frame(&product->ledger, continues);
    return lcz_product_write(product, bytes, sizeof bytes);
}

static bool close_frame(lcz_product *product, bool continued) {
    const uint8_t *tail = lcz_ledger_close_frame(&product->ledger, continued);
    return tail ? lcz_product_write(product, tail, lcz_ledger_tail_size(&product->ledger))
                : lcz_fail_memory(product->error);
}

static bool next_frame(lcz_product *product, lcz_frame_header frame) {
    return close_frame(product, true) && open_frame(product, frame, true);
}

static bool open_stream(lcz_product *product) {
    product->may_be_short = false;
    product->in_stream = true;
    return open_frame(product, product->frame, false);
}

/* A stream keeps the short form unless something has to stand before its chunk, or for it. */
static bool begin_stream(lcz_product *product, const lcz_frame_header *frame, bool is_short) {
    product->lost_since_members = false;
    product->frame = frame ? *frame : frame_for_any_chunk;
    product->may_be_short = is_short;
    lcz_ledger_open_frame(&product->ledger, false);
    return is_short || open_stream(product);
}

static bool copy_short_form(lcz_product *product, const lcz_chunk *chunk, const uint8_t *payload) {
    uint8_t head[LCZ_SHORT_HEAD_BYTES], tail[LCZ_SHORT_TAIL_BYTES];
    lcz_short_head_write(head, chunk);
    lcz_short_tail_write(tail, chunk);
    product->may_be_short = false;
    return lcz_product_write(product, head, sizeof head) &&
           lcz_product_write(product, payload, lcz_padded_size(chunk->stored_size)) &&
           lcz_product_write(product, tail, sizeof tail);
}

static bool make_room(lcz_product *product, const lcz_chunk *chunk) {
    if (chunk->raw_size > 1U << product->frame.chunk_log ||
        (product->frame.gpu_decodable && lcz_pipeline_needs_host(chunk->pipeline)))
        return next_frame(product, frame_for_any_chunk);
    return lcz_ledger_has_room(&product->ledger, 1, chunk->raw_size) ||
           next_frame(product, product->frame);
}

/* The header is made anew, since the tag changes if the first chunk was lost. */
static bool copy_chunk(lcz_product *product, const lcz_chunk *chunk, const uint8_t *payload) {
    if ((!product->in_stream && !open_stream(product)) || !make_room(product, chunk))
        return false;
    uint8_t bytes[LCZ_CHUNK_HEADER_BYTES];
    lcz_chunk_header header = lcz_ledger_next_header(&product->ledger, chunk);
    if (!lcz_ledger_add_chunk(&product->ledger, &header))
        return lcz_fail_memory(product->error);
    lcz_chunk_header_write(bytes, &header);
    return lcz_product_write(product, bytes, sizeof bytes) &&
           lcz_product_write(product, payload, lcz_padded_size(chunk->stored_size));
}

static bool copy_record(lcz_product *product, const uint8_t *record, uint32_t size) {
    if (product->may_be_short && !open_stream(product))
        return false;
    if (product->in_stream) {
        if (product->ledger.frame.skippables == LCZ_FRAME_MAX_SKIPPABLES &&
            !next_frame(product, product->frame))
            return false;
        if (!lcz_ledger_add_skippable(&product->ledger, size))
            return lcz_fail_memory(product->error);
    }
    return lcz_product_write(product, record, lcz_skippable_record_size(size));
}

/* Without the mark, a member that lost bytes would pass for whole, and one that breaks off would be
 * filled with those behind it. Other data needs none: a tar's reader takes it for damage. */
static bool mark_loss(lcz_product *product, uint64_t zeros) {
    uint8_t record[3 * LCZ_SKIPPABLE_EDGE_BYTES];
    lcz_put_le64(record + LCZ_SKIPPABLE_EDGE_BYTES, zeros);
    lcz_skippable_enclose(record, (lcz_skippable){LCZ_RECORD_KIND_LOSS, sizeof zeros});
    return product->watch.seen == LCZ_SEEN_OTHER || copy_record(product, record, sizeof zeros);
}

static bool prepare_zero_chunk(lcz_product *product, uint32_t size) {
    if (product->zero_chunk.raw_size == size)
        return true;
    const uint8_t *zeros = lcz_product_zeros(product, size);
    if (zeros)
        product->zero_chunk = (lcz_chunk){.raw_hash = LCZ_FORMAT_HASH(zeros, size),
                                          .raw_size = size,
                                          .pipeline = LCZ_PIPELINE_ZEROS};
    return zeros != NULL;
}

static bool fill_with_zeros(lcz_product *product, uint64_t size) {
    if (!mark_loss(product, size))
        return false;
    for (uint32_t step = 0; size > 0; size -= step) {
        step = (uint32_t)lcz_at_most(size, (size_t)1 << product->frame.chunk_log);
        if (!prepare_zero_chunk(product, step) ||
            !copy_chunk(product, &product->zero_chunk, NULL) ||
            !lcz_progress_report(product->output.progress, product->error))
            return false;
    }
    return true;
}

static bool release_losses(lcz_product *product) {
    bool is_unknown = product->holds_unknown_loss;
    uint64_t zeros = product->held_zeros;
    product->holds_unknown_loss = false;
    product->held_zeros = 0;
    return (!is_unknown || mark_loss(product, 0)) &&
           (zeros == 0 || fill_with_zeros(product, zeros));
}

/* An unknown loss has no size, so it can wait on for the next stream. */
static bool release_zeros(lcz_product *product) {
    return product->held_zeros == 0 || release_losses(product);
}

static bool write_chunk(lcz_product *product, const lcz_chunk *chunk, const uint8_t *payload,
                        const uint8_t *raw) {
    uint64_t position = lcz_ledger_next_header(&product->ledger, chunk).position;
    lcz_tar_watch_add(&product->watch, raw, chunk->raw_size, position + product->held_zeros);
    if (!release_losses(product))
        return false;
    return product->may_be_short && chunk->raw_size <= LCZ_SHORT_MAX_BYTES
               ? copy_short_form(product, chunk, payload)
               : copy_chunk(product, chunk, payload);
}

static bool write_zeros(lcz_product *product, uint64_t size) {
    product->lost_since_members = true;
    product->held_zeros += size;
    return product->watch.seen == LCZ_SEEN_NOTHING || release_losses(product);
}

static bool mark_unknown_loss(lcz_product *product) {
    if (!release_zeros(product))
        return false;
    product->holds_unknown_loss = true;
    return product->watch.seen == LCZ_SEEN_NOTHING || release_losses(product);
}

/* A piece of a member table counts back from its own place, at most to the piece before. It is
 * true only in that very place, and only if no header that it lists has become zeros. */
static bool write_record(lcz_product *product, lcz_skippable skippable, const uint8_t *record,
                         bool is_pinned) {
    if (skippable.kind == LCZ_RECORD_KIND_MEMBERS) {
        bool is_true = is_pinned && !product->lost_since_members;
        if (is_pinned)
            product->lost_since_members = false;
        if (!is_true)
            return true;
    }
    return release_zeros(product) && copy_record(product, record, skippable.size);
}

static bool end_stream(lcz_product *product) {
    if (!release_zeros(product) || (product->may_be_short && !open_stream(product)))
        return false;
    bool is_open = product->in_stream;
    product->in_stream = false;
    return !is_open || close_frame(product, false);
}

const lcz_product_kind lcz_repaired_file = {begin_stream,      write_chunk,  write_zeros,
                                            mark_unknown_loss, write_record, end_stream};
