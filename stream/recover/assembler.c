/* Puts each stream's chunks in order. The output never seeks back: a chunk that comes early waits,
 * and a gap is given up only when the stream ends or too much waits behind it. */
#include "stream/recover/assembler.h"

#include "format/short_form.h"

static bool report(lcz_assembler *assembler, lcz_loss kind, uint64_t offset, uint64_t size) {
    return !assembler->on_loss || !assembler->on_loss(assembler->user, kind, offset, size) ||
           lcz_fail(&assembler->context->error, LCZ_ERROR_CANCELLED, "cancelled");
}

static bool report_unknown(lcz_assembler *assembler, uint64_t offset) {
    if (offset < assembler->unknown_until)
        return true;
    assembler->unknown_until = offset + 1;
    return report(assembler, LCZ_LOSS_UNKNOWN, offset, 0);
}

bool lcz_assembler_lose_unknown(lcz_assembler *assembler) {
    uint64_t offset = assembler->context->totals.original_bytes;
    return offset < assembler->unknown_until ||
           (report_unknown(assembler, offset) &&
            (!assembler->kind->unknown || assembler->kind->unknown(&assembler->product)));
}

bool lcz_assembler_lose_earlier_stream(lcz_assembler *assembler) {
    return report_unknown(assembler,
                          assembler->context->totals.original_bytes - assembler->position);
}

static bool add_within_limit(lcz_context *context, uint64_t *total, uint64_t size) {
    uint64_t limit = (uint64_t)context->params.max_output;
    if (size > limit - *total)
        return lcz_fail(&context->error, LCZ_ERROR_OUTPUT_FULL,
                        "the output passes %" PRIu64 " bytes", limit);
    *total += size;
    return true;
}

static bool advance(lcz_assembler *assembler, uint64_t size) {
    lcz_context *context = assembler->context;
    if (!add_within_limit(context, &context->totals.original_bytes, size))
        return false;
    assembler->position += size;
    return true;
}

static bool fill_until(lcz_assembler *assembler, uint64_t position) {
    if (position <= assembler->position)
        return true;
    uint64_t offset = assembler->context->totals.original_bytes;
    uint64_t size = position - assembler->position;
    assembler->has_gap = true;
    return advance(assembler, size) && report(assembler, LCZ_LOSS_ZEROED, offset, size) &&
           assembler->kind->zeros(&assembler->product, size);
}

/* An item may have been read a second time, so nothing that the scan saw of it is relied on. */
static bool fail_as_changed(lcz_assembler *assembler, const lcz_item *item) {
    return lcz_fail(&assembler->context->error, LCZ_ERROR_READ,
                    "read error at offset %" PRIu64 ": the file changed while it was read",
                    item->offset);
}

/* Returns the payload, or NULL if the bytes are not the item's chunk. */
static const uint8_t *read_chunk(const lcz_item *item, const uint8_t *bytes, lcz_chunk *chunk) {
    if (lcz_is_short_head(bytes))
        return !lcz_short_read(bytes, bytes + item->size - LCZ_SHORT_TAIL_BYTES, chunk) &&
                       lcz_short_size(chunk) == item->size
                   ? bytes + LCZ_SHORT_HEAD_BYTES
                   : NULL;
    lcz_chunk_header header;
    if (item->size < LCZ_CHUNK_HEADER_BYTES ||
        lcz_chunk_header_read(bytes, LCZ_CHUNK_LOG_MAX, &header) ||
        header.position != item->position || lcz_chunk_record_size(&header.chunk) != item->size)
        return NULL;
    *chunk = header.chunk;
    return bytes + LCZ_CHUNK_HEADER_BYTES;
}

/* Zeros take a chunk's place only for damage, to the input or to the base. */
static bool lose_chunk(lcz_assembler *assembler, const lcz_chunk *chunk, const lcz_error *cause) {
    lcz_context *context = assembler->context;
    if (cause->status == LCZ_ERROR_WRONG_BASE && assembler->takes_base_faults)
        lcz_fail_with(&assembler->base_fault, cause);
    else if (cause->status != LCZ_ERROR_CORRUPT)
        return lcz_fail_with(&context->error, cause);
    lcz_fail_with(assembler->fault, cause);
    return add_within_limit(context, &assembler->spoiled, chunk->raw_size);
}

static bool deliver_chunk(lcz_assembler *assembler, const lcz_item *item, const uint8_t *bytes) {
    lcz_context *context = assembler->context;
    lcz_buffer *raw = &assembler->worker->scratch;
    lcz_chunk found;
    const lcz_chunk *chunk = &found;
    const uint8_t *payload = read_chunk(item, bytes, &found);
    if (!payload)
        return fail_as_changed(assembler, item);
    lcz_error cause;
    lcz_error_clear(&cause);
    lcz_verdict verdict = lcz_buffer_reserve(raw, chunk->raw_size)
                              ? lcz_worker_decode(assembler->worker, context->params.base, chunk,
                                                  payload, raw->data, &cause)
                              : LCZ_VERDICT_NO_MEMORY;
    if (verdict) {
        lcz_error_set_verdict(&cause, verdict, item->offset);
        return lose_chunk(assembler, chunk, &cause);
    }
    if (!fill_until(assembler, item->position) || !advance(assembler, chunk->raw_size))
        return false;
    assembler->digest += lcz_digest_term(chunk->raw_hash, item->position);
    context->totals.chunks++;
    return assembler->kind->chunk(&assembler->product, chunk, payload, raw->data);
}

static bool deliver_record(lcz_assembler *assembler, const lcz_item *item, const uint8_t *bytes) {
    lcz_skippable skippable;
    if (lcz_skippable_head_read(bytes, &skippable) ||
        lcz_skippable_record_size(skippable.size) != item->size ||
        !lcz_skippable_is_intact(bytes, skippable.size))
        return fail_as_changed(assembler, item);
    return fill_until(assembler, item->position) &&
           (!assembler->kind->record ||
            assembler->kind->record(&assembler->product, skippable, bytes, item->is_pinned));
}

static bool deliver(lcz_assembler *assembler, const lcz_item *item, const uint8_t *bytes) {
    lcz_context *context = assembler->context;
    if (item->position < assembler->position)
        return true; /* it is a repeat, or too late */
    return (item->is_chunk ? deliver_chunk : deliver_record)(assembler, item, bytes) &&
           lcz_progress_report(&context->progress, &context->error);
}

static bool deliver_first(lcz_assembler *assembler) {
    lcz_item item;
    const uint8_t *bytes = lcz_backlog_take(&assembler->backlog, &item);
    return bytes ? deliver(assembler, &item, bytes) : !assembler->context->error.status;
}

static bool is_due(const lcz_assembler *assembler, const lcz_item *item) {
    return item && item->position <= assembler->position;
}

bool lcz_assembler_add(lcz_assembler *assembler, lcz_item item) {
    lcz_backlog *backlog = &assembler->backlog;
    while (lcz_backlog_is_full(backlog) || (is_due(assembler, lcz_backlog_first(backlog)) &&
                                            lcz_item_precedes(lcz_backlog_first(backlog), &item)))
        if (!deliver_first(assembler))
            return false;
    return is_due(assembler, &item)
               ? deliver(assembler, &item, lcz_window_at(backlog->window, item.offset))
               : lcz_backlog_add(backlog, item);
}

bool lcz_assembler_begin_stream(lcz_assembler *assembler, const lcz_frame_header *frame,
                                bool is_short) {
    assembler->position = assembler->digest = 0;
    assembler->has_gap = false;
    return !assembler->kind->begin || assembler->kind->begin(&assembler->product, frame, is_short);
}

static bool check_against_footer(lcz_assembler *assembler, uint64_t size, uint64_t digest) {
    uint64_t length = assembler->position;
    if (length == size && (assembler->has_gap || assembler->digest == digest))
        return true;
    return report(assembler, LCZ_LOSS_DOUBTFUL, assembler->context->totals.original_bytes - length,
                  length);
}

bool lcz_assembler_end_stream(lcz_assembler *assembler, bool closed, uint64_t size,
                              uint64_t digest) {
    while (assembler->backlog.count > 0)
        if (!deliver_first(assembler))
            return false;
    /* A base that fits no chunk is another one, and nothing would come out but zeros. */
    if (assembler->in_last_stream && assembler->base_fault.status &&
        assembler->context->totals.chunks == 0)
        return lcz_fail_with(&assembler->context->error, &assembler->base_fault);
    return fill_until(assembler, size) &&
           (closed ? check_against_footer(assembler, size, digest)
                   : lcz_assembler_lose_unknown(assembler)) &&
           (!assembler->kind->end || assembler->kind->end(&assembler->product));
}
