/* The running account of a stream's records. */
#include "stream/ledger.h"

#include "format/skippable.h"

void lcz_ledger_open_frame(lcz_ledger *ledger, bool continues) {
    lcz_footer next = {.frame_size = LCZ_FRAME_HEADER_BYTES, .continues = continues};
    if (continues) {
        next.position = ledger->frame.position + ledger->frame.raw_size;
        next.digest = ledger->frame.digest;
        next.tag = ledger->frame.tag;
        next.number = (uint16_t)(ledger->frame.number + 1);
    }
    ledger->frame = next;
}

bool lcz_ledger_has_room(const lcz_ledger *ledger, uint32_t chunks, uint32_t raw_size) {
    return ledger->frame.chunks + chunks <= LCZ_FRAME_MAX_CHUNKS &&
           ledger->frame.raw_size + raw_size <= LCZ_FRAME_MAX_RAW_BYTES;
}

lcz_chunk_header lcz_ledger_next_header(const lcz_ledger *ledger, const lcz_chunk *chunk) {
    uint64_t position = ledger->frame.position + ledger->frame.raw_size;
    uint32_t tag = position == 0 ? lcz_stream_tag(chunk->raw_hash) : ledger->frame.tag;
    return (lcz_chunk_header){*chunk, position, tag};
}

static bool add_entry(lcz_ledger *ledger, lcz_buffer *index, uint32_t *count, uint32_t size) {
    if (!lcz_buffer_grow(index, lcz_frame_tail_size(*count + 1)))
        return false;
    lcz_index_entry entry = {ledger->frame.raw_size, ledger->frame.frame_size};
    lcz_index_entry_write(index->data, (*count)++, entry);
    ledger->frame.frame_size += size;
    return true;
}

bool lcz_ledger_add_chunk(lcz_ledger *ledger, const lcz_chunk_header *header) {
    lcz_footer *frame = &ledger->frame;
    if (!add_entry(ledger, &ledger->tail, &frame->chunks, lcz_chunk_record_size(&header->chunk)))
        return false;
    frame->raw_size += header->chunk.raw_size;
    frame->digest += lcz_digest_term(header->chunk.raw_hash, header->position);
    frame->tag = header->tag;
    return true;
}

bool lcz_ledger_add_skippable(lcz_ledger *ledger, uint32_t size) {
    return add_entry(ledger, &ledger->skippables, &ledger->frame.skippables,
                     lcz_skippable_record_size(size));
}

const uint8_t *lcz_ledger_close_frame(lcz_ledger *ledger, bool continued) {
    lcz_footer footer = ledger->frame;
    uint32_t entries = footer.chunks + footer.skippables;
    if (!lcz_buffer_grow(&ledger->tail, lcz_frame_tail_size(entries)))
        return NULL;
    uint8_t *index = ledger->tail.data;
    for (uint32_t i = 0; i < footer.skippables; i++)
        lcz_index_entry_write(index, footer.chunks + i,
                              lcz_index_entry_read(ledger->skippables.data, i));
    lcz_index_outline_write(index, footer.chunks, footer.skippables);
    for (uint32_t i = 0; i < entries; i++)
        footer.index_check += lcz_index_term(i, lcz_index_entry_read(index, i));
    footer.frame_size += lcz_frame_tail_size(entries);
    footer.continued = continued;
    lcz_footer_write(index + lcz_index_size(entries), &footer);
    return index;
}

void lcz_ledger_free(lcz_ledger *ledger) {
    lcz_buffer_free(&ledger->tail);
    lcz_buffer_free(&ledger->skippables);
}
