/* What the workers and the GPU do to decompress a slot. A part that fails keeps, as its output,
 * the chunks before the bad one. */
#ifndef LCZ_STREAM_DECODE_BATCH_H
#define LCZ_STREAM_DECODE_BATCH_H

#include "stream/slot.h"

/* Its coder is the base, or NULL. */
extern const lcz_coding lcz_decoding;

/* Where a chunk stands in the input, with its header. */
typedef struct {
    uint64_t start, end;
} lcz_record_extent;

/* Readies an empty slot. Fails when memory runs out. */
bool lcz_decode_prepare(lcz_slot *slot);

/* Adds a chunk whose payload is, or will be, at `in_offset` of the slot's input, and whose header
 * starts `extent`. Returns false when the slot is full. */
bool lcz_decode_add(lcz_slot *slot, const lcz_chunk *chunk, uint64_t in_offset,
                    lcz_record_extent extent);

/* Where a part's last good chunk ends in the operation's input. It must have one. */
uint64_t lcz_decoded_until(const lcz_part *part);

#endif
