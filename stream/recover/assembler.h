/* Puts the chunks and records of each stream in order, verifies them, fills the gaps, and tells the
 * caller what is lost. Calls that return false leave the cause in the context. */
#ifndef LCZ_STREAM_RECOVER_ASSEMBLER_H
#define LCZ_STREAM_RECOVER_ASSEMBLER_H

#include "stream/context.h"
#include "stream/recover/backlog.h"
#include "stream/recover/product.h"

typedef struct {
    lcz_context *context;
    lcz_worker *worker;
    lcz_error *fault; /* the first damage that was met */
    const lcz_product_kind *kind;
    lcz_product product;
    lcz_loss_fn on_loss;
    void *user;
    lcz_backlog backlog;
    bool takes_base_faults; /* as losses. A repair must not drop what another base restores */
    lcz_error base_fault;
    bool in_last_stream;
    uint64_t spoiled;       /* bytes decoded in vain, which the limit on the output bounds too */
    uint64_t unknown_until; /* past the offset of the last unknown loss, or 0 */

    uint64_t position; /* the original bytes of this stream that are out */
    uint64_t digest;   /* of its chunks among them */
    bool has_gap;
} lcz_assembler;

bool lcz_assembler_begin_stream(lcz_assembler *assembler, const lcz_frame_header *frame,
                                bool is_short);

/* The item is in the window. */
bool lcz_assembler_add(lcz_assembler *assembler, lcz_item item);

/* Gives out all that still waits. Unless the stream is `closed`, `size` is only the least that it
 * had, and the digest is unknown. */
bool lcz_assembler_end_stream(lcz_assembler *assembler, bool closed, uint64_t size,
                              uint64_t digest);

/* Reports that any amount may be missing after the bytes so far. */
bool lcz_assembler_lose_unknown(lcz_assembler *assembler);

/* The same before the current stream's first byte. */
bool lcz_assembler_lose_earlier_stream(lcz_assembler *assembler);

#endif
