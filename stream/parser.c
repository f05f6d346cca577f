/* Walks concatenated streams from front to back, and checks all of them but the payloads. */
#include "stream/parser.h"

#include <string.h>

#include "codec/pipelines.h"
#include "format/short_form.h"

enum { MARKER_BYTES = 4 };

static lcz_finding corrupt(lcz_parser *parser, const char *cause) {
    lcz_fail_corrupt(parser->error, cause, parser->input->offset);
    return LCZ_FOUND_ERROR;
}

static lcz_finding flawed(lcz_parser *parser, lcz_flaw flaw, const char *structure, uint32_t at) {
    const lcz_input *input = parser->input;
    lcz_fail_structure(parser->error, flaw, structure, input->next + at, input->available - at,
                       input->offset + at);
    return LCZ_FOUND_ERROR;
}

static lcz_finding past_limit(lcz_parser *parser, lcz_limit limit) {
    lcz_error_set_limit(parser->error, limit, parser->input->offset);
    return LCZ_FOUND_ERROR;
}

static lcz_finding truncated(lcz_parser *parser, const char *structure, uint64_t end) {
    lcz_error_set(parser->error, LCZ_ERROR_TRUNCATED,
                  "truncated: the input ends at offset %" PRIu64 ", inside %s", end, structure);
    return LCZ_FOUND_ERROR;
}

static lcz_finding out_of_memory(lcz_parser *parser) {
    lcz_fail_memory(parser->error);
    return LCZ_FOUND_ERROR;
}

/* Whether `size` bytes of a structure are available; if not, *instead says what to report. */
static bool have(lcz_parser *parser, size_t size, const char *structure, int timeout_ms,
                 lcz_finding *instead) {
    lcz_input *input = parser->input;
    lcz_arrival arrival = lcz_input_peek(input, size, timeout_ms, parser->error);
    if (arrival == LCZ_INPUT_END)
        *instead = truncated(parser, structure, input->offset + input->available);
    else
        *instead = arrival == LCZ_INPUT_WAITING ? LCZ_FOUND_NOTHING : LCZ_FOUND_ERROR;
    return arrival == LCZ_INPUT_READY;
}

static lcz_finding broken_off(lcz_parser *parser) {
    lcz_fail_truncated(parser->error, "a stream breaks off before the next one",
                       parser->input->offset);
    return LCZ_FOUND_ERROR;
}

static lcz_finding parse_short_form(lcz_parser *parser, int timeout_ms) {
    const lcz_input *input = parser->input;
    lcz_chunk *chunk = &parser->chunk;
    lcz_flaw flaw = lcz_short_head_read(input->next, chunk);
    if (flaw)
        return flawed(parser, flaw, "frame header", 0);
    if (parser->must_continue)
        return broken_off(parser);
    lcz_finding instead;
    if (!have(parser, lcz_short_size(chunk), "a chunk", timeout_ms, &instead))
        return instead;
    uint32_t tail = lcz_short_tail_offset(chunk);
    if ((flaw = lcz_short_read(input->next, input->next + tail, chunk)))
        return flawed(parser, flaw, "end of the stream", tail);
    parser->frames++;
    parser->size = lcz_short_size(chunk);
    parser->payload_offset = LCZ_SHORT_HEAD_BYTES;
    return LCZ_FOUND_CHUNK;
}

static lcz_finding parse_frame_header(lcz_parser *parser, int timeout_ms) {
    lcz_finding instead;
    if (!have(parser, LCZ_FRAME_HEADER_BYTES, "a frame header", timeout_ms, &instead))
        return instead;
    if (lcz_is_short_head(parser->input->next))
        return parse_short_form(parser, timeout_ms);
    lcz_flaw flaw = lcz_frame_header_read(parser->input->next, &parser->frame);
    if (flaw)
        return flawed(parser, flaw, "frame header", 0);
    if (parser->frame.continues && !parser->must_continue)
        return corrupt(parser, "the start of the stream is missing before the frame");
    if (!parser->frame.continues && parser->must_continue)
        return broken_off(parser);
    lcz_ledger_open_frame(parser->ledger, parser->frame.continues);
    parser->in_frame = true;
    parser->frames++;
    parser->size = LCZ_FRAME_HEADER_BYTES;
    return LCZ_FOUND_FRAMING;
}

static lcz_finding parse_chunk(lcz_parser *parser, int timeout_ms) {
    lcz_input *input = parser->input;
    lcz_finding instead;
    if (!have(parser, LCZ_CHUNK_HEADER_BYTES, "a chunk header", timeout_ms, &instead))
        return instead;
    lcz_chunk_header header;
    lcz_flaw flaw = lcz_chunk_header_read(input->next, parser->frame.chunk_log, &header);
    if (flaw)
        return flawed(parser, flaw, "chunk header", 0);
    lcz_chunk_header expected = lcz_ledger_next_header(parser->ledger, &header.chunk);
    if (header.position != expected.position)
        return corrupt(parser, "a chunk is missing, repeated or out of order");
    if (header.tag != expected.tag)
        return corrupt(parser, "a chunk of another stream stands");
    if (!lcz_ledger_has_room(parser->ledger, 1, header.chunk.raw_size))
        return past_limit(parser, parser->ledger->frame.chunks == LCZ_FRAME_MAX_CHUNKS
                                      ? LCZ_LIMIT_FRAME_CHUNKS
                                      : LCZ_LIMIT_FRAME_BYTES);
    if (parser->frame.gpu_decodable && lcz_pipeline_needs_host(header.chunk.pipeline))
        return corrupt(parser, "a frame marked GPU-decodable has a zstd chunk");

    uint32_t size = lcz_chunk_record_size(&header.chunk);
    if (input->kind != LCZ_INPUT_FILE) {
        if (!have(parser, size, "a chunk", timeout_ms, &instead))
            return instead;
    } else if (size > input->size - input->offset) {
        return truncated(parser, "a chunk", input->size);
    }
    if (!lcz_ledger_add_chunk(parser->ledger, &header))
        return out_of_memory(parser);
    parser->chunk = header.chunk;
    parser->size = size;
    parser->payload_offset = LCZ_CHUNK_HEADER_BYTES;
    return LCZ_FOUND_CHUNK;
}

static lcz_finding parse_skippable(lcz_parser *parser, int timeout_ms) {
    lcz_finding instead;
    if (!have(parser, LCZ_SKIPPABLE_EDGE_BYTES, "a skippable record", timeout_ms, &instead))
        return instead;
    lcz_flaw flaw = lcz_skippable_head_read(parser->input->next, &parser->skippable);
    if (flaw)
        return flawed(parser, flaw, "skippable record", 0);
    uint32_t size = lcz_skippable_record_size(parser->skippable.size);
    if (!have(parser, size, "a skippable record", timeout_ms, &instead))
        return instead;
    if (!lcz_skippable_is_intact(parser->input->next, parser->skippable.size))
        return flawed(parser, LCZ_FLAW_CHECK, "skippable record", 0);
    if (parser->in_frame) {
        if (parser->ledger->frame.skippables == LCZ_FRAME_MAX_SKIPPABLES)
            return past_limit(parser, LCZ_LIMIT_FRAME_SKIPPABLES);
        if (!lcz_ledger_add_skippable(parser->ledger, parser->skippable.size))
            return out_of_memory(parser);
    }
    parser->size = size;
    return LCZ_FOUND_SKIPPABLE;
}

static lcz_finding parse_tail(lcz_parser *parser, int timeout_ms) {
    static const char *const mismatch = "the index disagrees with the frame's records";
    lcz_ledger *ledger = parser->ledger;
    uint32_t size = lcz_ledger_tail_size(ledger);
    uint32_t index_size = size - LCZ_FOOTER_BYTES;
    lcz_finding instead;
    if (!have(parser, LCZ_INDEX_HEAD_BYTES, "an index", timeout_ms, &instead))
        return instead;
    /* A wrong count comes first: with it the footer is not where it is expected. */
    if (!lcz_index_head_matches(parser->input->next, ledger->frame.chunks,
                                ledger->frame.skippables))
        return corrupt(parser, mismatch);
    if (!have(parser, size, "an index or footer", timeout_ms, &instead))
        return instead;

    const uint8_t *tail = parser->input->next;
    lcz_footer footer;
    lcz_flaw flaw = lcz_footer_read(tail + index_size, &footer);
    if (flaw)
        return flawed(parser, flaw, "footer", index_size);
    const uint8_t *expected = lcz_ledger_close_frame(ledger, footer.continued);
    if (!expected)
        return out_of_memory(parser);
    if (memcmp(tail, expected, index_size) != 0)
        return corrupt(parser, mismatch);
    if (memcmp(tail + index_size, expected + index_size, LCZ_FOOTER_BYTES) != 0) {
        lcz_fail_corrupt(parser->error, "the footer disagrees with the stream before it",
                         parser->input->offset + index_size);
        return LCZ_FOUND_ERROR;
    }
    parser->in_frame = false;
    parser->must_continue = footer.continued;
    parser->size = size;
    return LCZ_FOUND_FRAMING;
}

static lcz_finding parse_in_frame(lcz_parser *parser, int timeout_ms) {
    lcz_finding instead;
    if (!have(parser, MARKER_BYTES, "a frame", timeout_ms, &instead))
        return instead;
    switch (lcz_get_le32(parser->input->next)) {
    case LCZ_CHUNK_MARKER:
        return parse_chunk(parser, timeout_ms);
    case LCZ_SKIPPABLE_MARKER:
        return parse_skippable(parser, timeout_ms);
    case LCZ_INDEX_MARKER:
        return parse_tail(parser, timeout_ms);
    default:
        return corrupt(parser, "no chunk or index starts");
    }
}

/* Whether the available bytes, however few, agree with the first `size` of a marker. */
static bool starts_like(const lcz_input *input, uint64_t marker, size_t size) {
    for (size_t i = 0; i < size && i < input->available; i++)
        if (input->next[i] != (uint8_t)(marker >> 8 * i))
            return false;
    return true;
}

static lcz_finding parse_between_frames(lcz_parser *parser, int timeout_ms) {
    lcz_input *input = parser->input;
    lcz_arrival arrival = lcz_input_peek(input, LCZ_MAGIC_BYTES, timeout_ms, parser->error);
    if (arrival == LCZ_INPUT_WAITING || arrival == LCZ_INPUT_FAILED)
        return arrival == LCZ_INPUT_WAITING ? LCZ_FOUND_NOTHING : LCZ_FOUND_ERROR;
    bool magic = starts_like(input, LCZ_MAGIC, LCZ_MAGIC_BYTES);
    if (parser->frames == 0 && (arrival == LCZ_INPUT_END || !magic)) {
        lcz_error_set_foreign(parser->error, input->next, input->available);
        return LCZ_FOUND_ERROR;
    }
    if (input->available == 0)
        return parser->must_continue ? truncated(parser, "a stream", input->offset) : LCZ_FOUND_END;
    if (magic)
        return parse_frame_header(parser, timeout_ms);
    if (starts_like(input, LCZ_SKIPPABLE_MARKER, MARKER_BYTES))
        return parse_skippable(parser, timeout_ms);
    parser->at_garbage = !parser->must_continue;
    return corrupt(parser, parser->at_garbage ? "trailing garbage" : "no frame starts");
}

lcz_finding lcz_parser_next(lcz_parser *parser, int timeout_ms) {
    lcz_input_skip(parser->input, parser->size);
    parser->size = 0;
    return parser->in_frame ? parse_in_frame(parser, timeout_ms)
                            : parse_between_frames(parser, timeout_ms);
}
