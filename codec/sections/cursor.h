/* Bounds-checked cursors over a payload, which is a run of blocks padded to 16 bytes. */
#ifndef LCZ_CODEC_SECTIONS_CURSOR_H
#define LCZ_CODEC_SECTIONS_CURSOR_H

#include "codec/numeric/word.h"
#include "codec/sections/layout.h"

typedef struct {
    const uint8_t *base;
    uint32_t at, end;
} payload_in;

typedef struct {
    uint8_t *base;
    uint32_t at, end;
} payload_out;

/* Both ends are multiples of 16, so a block that fits also fits with its padding. */
TEAM_FN const uint8_t *payload_take(payload_in *in, uint32_t size) {
    if (size > in->end - in->at)
        return NULL;
    const uint8_t *block = in->base + in->at;
    in->at += lcz_padded_size(size);
    return block;
}

TEAM_FN bool payload_read(payload_in *in, void *header, uint32_t size) {
    const uint8_t *block = payload_take(in, size);
    if (block)
        copy_header(header, block, size);
    return block != NULL;
}

/* Writes the block's padding. NULL means that the payload would be no smaller than the chunk. */
TEAM_FN uint8_t *payload_reserve(payload_out *out, uint32_t size) {
    if (size > out->end - out->at)
        return NULL;
    uint8_t *block = out->base + out->at;
    TEAM_FOR (i, lcz_padded_size(size) - size)
        block[size + i] = 0;
    out->at += lcz_padded_size(size);
    return block;
}

TEAM_FN bool payload_write(payload_out *out, const void *header, uint32_t size) {
    uint8_t *block = payload_reserve(out, size);
    if (block && TEAM_RANK == 0)
        copy_header(block, header, size);
    return block != NULL;
}

#endif
