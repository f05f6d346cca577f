/* Turns concatenated streams back into their bytes: it feeds the ring with the parser's chunks,
 * and gives out what comes back. A failure surfaces only after all the good bytes before it. */
#ifndef LCZ_STREAM_DECODER_H
#define LCZ_STREAM_DECODER_H

#include "stream/context.h"
#include "stream/parser.h"

typedef struct {
    lcz_context *context;
    lcz_input input;
    lcz_output output;
    lcz_parser parser;
    lcz_finding finding; /* what the parser found and the decoder has yet to deal with */
    lcz_error failure;   /* behind LCZ_FOUND_ERROR */
    uint64_t limit;      /* on the original bytes */
    uint64_t gathered;   /* original bytes put in slots */
    lcz_slot *filling;
    uint64_t filling_offset; /* of its first payload in the input */
    lcz_slot *draining;
    unsigned drained_parts;
} lcz_decoder;

/* lcz_decoder_end must follow, whatever the result. */
bool lcz_decoder_begin(lcz_decoder *decoder, lcz_context *context, lcz_input input,
                       lcz_output output);
void lcz_decoder_end(lcz_decoder *decoder);

/* Returns the next part, whose output is checked and not empty, and stays valid until the next
 * call. The context may already hold the failure that follows it. NULL is the end, or a
 * failure. */
lcz_part *lcz_decoder_next(lcz_decoder *decoder);

#endif
