/* Recognises the container's structures by their markers and checks, each in constant time. */
#include "stream/recover/structure.h"

#include <string.h>

enum {
    MARKER_BYTES = 4,
    MARKER_LEAD = 0x8C, /* the first byte of every marker */
    FOOTER_MARKER_OFFSET = LCZ_FOOTER_BYTES - LCZ_END_MARKER_DISTANCE,
};

/* NULL if the input ends first. */
static const uint8_t *bytes_at(lcz_window *window, uint64_t offset, uint32_t size) {
    return lcz_window_reach(window, offset + size) ? lcz_window_at(window, offset) : NULL;
}

static bool read_short_form(lcz_window *window, lcz_structure *found) {
    lcz_chunk *chunk = &found->header.chunk;
    if (lcz_short_head_read(lcz_window_at(window, found->start), chunk))
        return false;
    uint32_t tail = lcz_short_tail_offset(chunk);
    const uint8_t *bytes = bytes_at(window, found->start, lcz_short_size(chunk));
    bool whole = bytes && !lcz_short_read(bytes, bytes + tail, chunk);
    found->kind = whole ? LCZ_STRUCTURE_SHORT : LCZ_STRUCTURE_SHORT_START;
    found->end = found->start + (whole ? lcz_short_size(chunk) : tail);
    found->header.position = 0;
    found->header.tag = whole ? lcz_stream_tag(chunk->raw_hash) : 0;
    return true;
}

static bool read_frame_header(lcz_window *window, lcz_structure *found) {
    const uint8_t *bytes = bytes_at(window, found->start, LCZ_FRAME_HEADER_BYTES);
    if (bytes && lcz_is_short_head(bytes))
        return read_short_form(window, found);
    found->kind = LCZ_STRUCTURE_FRAME_HEADER;
    found->end = found->start + LCZ_FRAME_HEADER_BYTES;
    return bytes && !lcz_frame_header_read(bytes, &found->frame);
}

static bool read_chunk_header(lcz_window *window, lcz_structure *found) {
    const uint8_t *bytes = bytes_at(window, found->start, LCZ_CHUNK_HEADER_BYTES);
    if (!bytes || lcz_chunk_header_read(bytes, LCZ_CHUNK_LOG_MAX, &found->header))
        return false;
    found->kind = LCZ_STRUCTURE_CHUNK;
    found->end = found->start + lcz_chunk_record_size(&found->header.chunk);
    return found->header.position <= INT64_MAX;
}

static bool read_skippable_head(lcz_window *window, lcz_structure *found) {
    const uint8_t *bytes = bytes_at(window, found->start, LCZ_SKIPPABLE_EDGE_BYTES);
    if (!bytes || lcz_skippable_head_read(bytes, &found->skippable))
        return false;
    found->kind = LCZ_STRUCTURE_SKIPPABLE;
    found->end = found->start + lcz_skippable_record_size(found->skippable.size);
    return true;
}

static bool read_footer(lcz_window *window, uint64_t offset, lcz_structure *found) {
    const uint8_t *bytes = bytes_at(window, offset, LCZ_FOOTER_BYTES);
    found->kind = LCZ_STRUCTURE_TAIL;
    found->end = offset + LCZ_FOOTER_BYTES;
    return bytes && !lcz_footer_read(bytes, &found->footer);
}

static bool read_index(lcz_window *window, lcz_structure *found) {
    const uint8_t *head = bytes_at(window, found->start, LCZ_INDEX_HEAD_BYTES);
    if (!head)
        return false;
    uint32_t chunks = lcz_get_le16(head + 4), skippables = lcz_get_le16(head + 6);
    return read_footer(window, found->start + lcz_index_size(chunks + skippables), found) &&
           found->footer.chunks == chunks && found->footer.skippables == skippables;
}

static bool read_marked(lcz_window *window, uint32_t marker, lcz_structure *found) {
    switch (marker) {
    case (uint32_t)LCZ_MAGIC:
        return read_frame_header(window, found);
    case LCZ_CHUNK_MARKER:
        return read_chunk_header(window, found);
    case LCZ_SKIPPABLE_MARKER:
        return read_skippable_head(window, found);
    case LCZ_INDEX_MARKER:
        return read_index(window, found);
    default:
        return false;
    }
}

bool lcz_structure_at(lcz_window *window, uint64_t offset, lcz_structure *found) {
    const uint8_t *marker = bytes_at(window, offset, MARKER_BYTES);
    found->start = offset;
    return marker &&
           (read_marked(window, lcz_get_le32(marker), found) || read_footer(window, offset, found));
}

bool lcz_structure_search(lcz_window *window, uint64_t from, uint64_t limit, lcz_structure *found) {
    /* A footer's marker is near its end, and so may lie past the limit. */
    uint64_t end = limit + FOOTER_MARKER_OFFSET + MARKER_BYTES - 1;
    if (!lcz_window_reach(window, end))
        end = lcz_window_end(window);
    for (uint64_t at = from; at + MARKER_BYTES <= end; at++) {
        const uint8_t *rest = lcz_window_at(window, at);
        const uint8_t *lead = memchr(rest, MARKER_LEAD, (size_t)(end - at) - (MARKER_BYTES - 1));
        if (!lead)
            return false;
        at += (uint64_t)(lead - rest);
        uint32_t marker = lcz_get_le32(lead);
        bool is_footer = marker == LCZ_FOOTER_MARKER && at >= from + FOOTER_MARKER_OFFSET;
        found->start = is_footer ? at - FOOTER_MARKER_OFFSET : at;
        if (is_footer ? read_footer(window, found->start, found)
                      : at < limit && read_marked(window, marker, found))
            return true;
    }
    return false;
}
