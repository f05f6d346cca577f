/* The payload of pipeline 8: the payload of another pipeline, which holds the chunk's differences
 * to a range of a base, and a tail that says how they were taken. */
#ifndef LCZ_CODEC_BASE_LAYOUT_H
#define LCZ_CODEC_BASE_LAYOUT_H

#include "codec/options.h"

enum {
    LCZ_BASE_TAIL_BYTES = 16,
    LCZ_BASE_OFFSET_BITS = 48,
    LCZ_BASE_KEYS = 16, /* the low bits of an exponent tell those that occur together apart */
};

/* How a page's differences are sorted: not at all, or by the exponents of the base's elements. */
enum { LCZ_UNSORTED, LCZ_BY_EXPONENT, LCZ_BY_HALF_EXPONENT };

typedef struct {
    uint8_t width;
    uint8_t head; /* the bytes of a page before its first element */
    bool big_endian;
    bool is_float; /* sign and magnitude */
    bool zigzag;
    uint8_t order;
} lcz_base_form;

/* What the elements of a span are. */
typedef struct {
    uint8_t width, head;
    bool big_endian;
    uint8_t stride;
} lcz_base_view;

/* The tail's two little-endian numbers. */
typedef struct {
    uint64_t differences_hash;
    uint64_t fields;
} lcz_base_tail;

/* Where an element's key starts: bf16, f32 and f64 have the one order, and f16 the other. */
LCZ_INLINE uint32_t lcz_key_shift(uint32_t width, uint32_t order) {
    return order == LCZ_BY_HALF_EXPONENT ? 10 : width == 2 ? 7 : width == 4 ? 23 : 52;
}

/* Whether `size` bytes at `offset` lie in a base, and a tail can say so. */
LCZ_INLINE bool lcz_lies_in_base(int64_t offset, uint32_t size, uint64_t base_size) {
    return (uint64_t)offset >> LCZ_BASE_OFFSET_BITS == 0 && (uint64_t)offset + size <= base_size;
}

LCZ_INLINE uint64_t lcz_tail_offset(lcz_base_tail tail) {
    return tail.fields & ((UINT64_C(1) << LCZ_BASE_OFFSET_BITS) - 1);
}

LCZ_INLINE lcz_base_form lcz_tail_form(lcz_base_tail tail) {
    const uint32_t bits = (uint32_t)(tail.fields >> LCZ_BASE_OFFSET_BITS);
    const lcz_base_form form = {(uint8_t)(1 << (bits & 3)), (uint8_t)(bits >> 2 & 7),
                                (bits >> 5 & 1) != 0,       (bits >> 6 & 1) != 0,
                                (bits >> 7 & 1) != 0,       (uint8_t)(bits >> 8 & 3)};
    return form;
}

/* The tail's part of the payload check, where `before` bytes precede it. */
LCZ_INLINE uint32_t lcz_tail_check(lcz_base_tail tail, uint32_t before) {
    uint32_t check = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const uint64_t half = i < 2 ? tail.differences_hash : tail.fields;
        check += lcz_payload_term(before / 4 + i, (uint32_t)(half >> i % 2 * 32));
    }
    return check;
}

/* Whether a chunk of differences leaves room for a tail. If not, the original bytes are stored. */
LCZ_INLINE bool lcz_takes_tail(const lcz_chunk *differences) {
    return lcz_padded_size(differences->stored_size) + LCZ_BASE_TAIL_BYTES <= differences->raw_size;
}

/* Turns a chunk of differences into one of pipeline 8, and returns the tail for its payload. */
LCZ_INLINE lcz_base_tail lcz_wrap(lcz_chunk *chunk, uint64_t raw_hash, lcz_base_form form,
                                  uint64_t offset) {
    const uint32_t width_log = form.width / 2U - form.width / 8U;
    const uint32_t bits = width_log | (uint32_t)form.head << 2 | (uint32_t)form.big_endian << 5 |
                          (uint32_t)form.is_float << 6 | (uint32_t)form.zigzag << 7 |
                          (uint32_t)form.order << 8 | chunk->pipeline << 10;
    const lcz_base_tail tail = {chunk->raw_hash, offset | (uint64_t)bits << LCZ_BASE_OFFSET_BITS};
    chunk->raw_hash = raw_hash;
    chunk->payload_check += lcz_tail_check(tail, chunk->stored_size);
    chunk->stored_size += LCZ_BASE_TAIL_BYTES;
    chunk->pipeline = LCZ_PIPELINE_BASED;
    return tail;
}

LCZ_INLINE bool lcz_has_tail(const lcz_chunk *chunk) {
    return chunk->stored_size > 0 && chunk->stored_size % LCZ_BASE_TAIL_BYTES == 0;
}

/* The reverse, for a chunk that has a tail. It leaves the chunk alone unless the tail is good. */
LCZ_INLINE lcz_verdict lcz_unwrap(lcz_chunk *chunk, lcz_base_tail tail) {
    const lcz_base_form form = lcz_tail_form(tail);
    const uint32_t pipeline = (uint32_t)(tail.fields >> (LCZ_BASE_OFFSET_BITS + 10));
    if (form.order > LCZ_BY_HALF_EXPONENT || lcz_pipeline_family(pipeline) == LCZ_FAMILY_UNKNOWN)
        return LCZ_VERDICT_UNSUPPORTED;
    if (form.head >= form.width || (form.order != LCZ_UNSORTED && form.width == 1) ||
        (form.order == LCZ_BY_HALF_EXPONENT && form.width != 2) || pipeline == LCZ_PIPELINE_BASED ||
        lcz_pipeline_needs_host(pipeline) ||
        (chunk->stored_size == LCZ_BASE_TAIL_BYTES && pipeline != LCZ_PIPELINE_ZEROS))
        return LCZ_VERDICT_MALFORMED;
    chunk->raw_hash = tail.differences_hash;
    chunk->stored_size -= LCZ_BASE_TAIL_BYTES;
    chunk->payload_check -= lcz_tail_check(tail, chunk->stored_size);
    chunk->pipeline = pipeline;
    return LCZ_VERDICT_GOOD;
}

#endif
