/* The running account of a stream's records, from which each frame's index and footer follow.
 * The writer writes those bytes; the reader keeps the same account and compares. */
#ifndef LCZ_STREAM_LEDGER_H
#define LCZ_STREAM_LEDGER_H

#include "format/chunk_header.h"
#include "format/footer.h"
#include "stream/buffer.h"

typedef struct {
    lcz_footer frame;      /* so far; frame_size leaves out the tail */
    lcz_buffer tail;       /* the index, with the chunks' entries in place */
    lcz_buffer skippables; /* their entries, which will follow those */
} lcz_ledger;

/* Starts a stream, or the next frame of the same one. */
void lcz_ledger_open_frame(lcz_ledger *ledger, bool continues);

bool lcz_ledger_has_room(const lcz_ledger *ledger, uint32_t chunks, uint32_t raw_size);

/* The header that `chunk` must have as the stream's next. */
lcz_chunk_header lcz_ledger_next_header(const lcz_ledger *ledger, const lcz_chunk *chunk);

/* These fail when memory runs out. */
bool lcz_ledger_add_chunk(lcz_ledger *ledger, const lcz_chunk_header *header);
bool lcz_ledger_add_skippable(lcz_ledger *ledger, uint32_t size);

static inline uint32_t lcz_ledger_tail_size(const lcz_ledger *ledger) {
    return lcz_frame_tail_size(ledger->frame.chunks + ledger->frame.skippables);
}

/* Returns the frame's index and footer, or NULL when memory runs out. */
const uint8_t *lcz_ledger_close_frame(lcz_ledger *ledger, bool continued);

void lcz_ledger_free(lcz_ledger *ledger);

#endif
