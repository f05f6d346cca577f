/* Walks concatenated streams from front to back, and checks all of them but the payloads. */
#ifndef LCZ_STREAM_PARSER_H
#define LCZ_STREAM_PARSER_H

#include "format/skippable.h"
#include "stream/input.h"
#include "stream/ledger.h"

typedef enum {
    LCZ_FOUND_CHUNK,
    LCZ_FOUND_SKIPPABLE,
    LCZ_FOUND_FRAMING, /* a frame header, or an index and footer */
    LCZ_FOUND_NOTHING, /* the input is slow to come */
    LCZ_FOUND_END,
    LCZ_FOUND_ERROR,
} lcz_finding;

typedef struct {
    lcz_input *input;
    lcz_ledger *ledger;
    lcz_error *error;
    bool in_frame;
    bool must_continue; /* the last frame was marked continued */
    bool at_garbage;    /* the error is that of bytes after a whole stream */
    lcz_frame_header frame;
    uint64_t frames;

    /* What was found last. It stands at the input's offset until the next call, and is available
     * there, except for a file's payloads. */
    lcz_chunk chunk;
    lcz_skippable skippable;
    uint32_t size;
    uint32_t payload_offset; /* of a chunk, within those `size` bytes */
} lcz_parser;

lcz_finding lcz_parser_next(lcz_parser *parser, int timeout_ms);

#endif
