/* Bounds-checked cursors over a payload of pages, whose parts are padded to 4 bytes. One warp uses
 * each. One that fails stays failed, and reads zeros, so that several steps can share one test. */
#ifndef LCZ_CODEC_PAGES_CURSOR_H
#define LCZ_CODEC_PAGES_CURSOR_H

#include "codec/numeric/maps/ranked.h"
#include "codec/pages/counts.h"
#include "codec/pages/layout.h"

typedef struct {
    uint8_t *base; /* a decoder only reads through it */
    uint32_t at;   /* past `end` after a failure */
    uint32_t end;  /* a multiple of 16 */
} page_cursor;

enum { PAGE_FAILED = 1 << 30 };

TEAM_FN bool page_failed(const page_cursor *cursor) {
    return cursor->at > cursor->end;
}

TEAM_FN void page_require(page_cursor *cursor, bool condition) {
    cursor->at = condition ? cursor->at : (uint32_t)PAGE_FAILED;
}

/* Passes a part, and returns its offset. The part is only there if the cursor has not failed. */
TEAM_FN uint32_t page_pass(page_cursor *cursor, uint32_t size) {
    const uint32_t at = cursor->at;
    cursor->at += round_up(size, 4);
    return at;
}

TEAM_FN uint32_t page_read_word(page_cursor *in) {
    const uint32_t at = page_pass(in, 4);
    return page_failed(in) ? 0 : load_word_4(in->base + at);
}

/* For a struct of whole words. */
TEAM_FN void page_read(page_cursor *in, void *header, uint32_t size) {
    EACH (i, size / 4) {
        const uint32_t word = page_read_word(in);
        memcpy((uint8_t *)header + 4 * i, &word, 4);
    }
}

TEAM_FN uint64_t page_read_element(page_cursor *in, uint32_t width) {
    const uint64_t low = page_read_word(in);
    return width == 8 ? low | (uint64_t)page_read_word(in) << 32 : low;
}

/* `which` is a PAGE_HAS_. */
TEAM_FN uint64_t page_read_constant(page_cursor *in, lcz_page_field field, uint32_t which) {
    return field.flags & which ? page_read_element(in, field.width) : 0;
}

TEAM_FN lcz_field_constants page_read_map_constants(page_cursor *in, lcz_page_field field) {
    lcz_field_constants constants = {0, 0, 0, 0};
    constants.a = page_read_constant(in, field, PAGE_HAS_A);
    constants.b = page_read_constant(in, field, PAGE_HAS_B);
    constants.c = page_read_constant(in, field, PAGE_HAS_C);
    return constants;
}

TEAM_FN lcz_pattern page_read_pattern(page_cursor *in, lcz_page_field field) {
    lcz_pattern pattern = {0, 0, PATTERN_NONE};
    if (!(field.flags & PAGE_PATTERNED))
        return pattern;
    pattern.kind = page_read_word(in);
    page_require(in, pattern.kind - 1 < PATTERN_RAMP);
    pattern.term = page_read_element(in, field.width);
    pattern.spared = pattern.kind == PATTERN_RAMP ? 0 : page_read_element(in, field.width);
    return pattern;
}

/* Passes the events of `count` elements. */
TEAM_FN lcz_event_list page_read_events(page_cursor *in, lcz_page_field field, uint32_t count) {
    const uint32_t events = page_read_word(in);
    const lcz_event_list list = event_list(min_u32(events, count), count);
    page_require(in, events <= count && field.shift == 0);
    (void)page_pass(in, 4 * list.words);
    return list;
}

/* Returns the runs. */
TEAM_FN const uint8_t *page_read_ranking(page_cursor *in, lcz_page_field field,
                                         lcz_ranking *ranking) {
    page_read(in, ranking, sizeof *ranking);
    const uint32_t at = page_pass(in, ranking->runs);
    if (page_failed(in))
        return NULL;
    page_require(
        in, ranking_valid(*ranking, in->base + at,
                          ranked_symbol_bits(field.map, field.shift, coded_width(field.width))));
    return in->base + at;
}

TEAM_FN lcz_page_predictor page_read_predictor(page_cursor *in, uint32_t width) {
    const uint32_t word = page_read_word(in);
    const lcz_page_predictor predictor =
        predictor_of_word(word, word & PREDICTOR_BIASED ? page_read_element(in, width) : 0);
    page_require(in, predictor.lags[0] || !predictor.lags[1]);
    return predictor;
}

/* Writes a struct of whole words at an offset that the cursor has passed. */
TEAM_FN void page_write_at(const page_cursor *out, uint32_t at, const void *header, uint32_t size) {
    if (WARP_RANK != 0 || at + size > out->end)
        return;
    EACH (i, size / 4) {
        uint32_t word;
        memcpy(&word, (const uint8_t *)header + 4 * i, 4);
        store_word_4(out->base + at + 4 * i, word);
    }
}

TEAM_FN void page_write(page_cursor *out, const void *header, uint32_t size) {
    page_write_at(out, page_pass(out, size), header, size);
}

TEAM_FN void page_write_words(page_cursor *out, const uint8_t *words, uint32_t count) {
    const uint32_t at = page_pass(out, 4 * count);
    if (!page_failed(out))
        warp_copy(out->base + at, words, 4 * count);
}

/* Writes zeros up to a multiple of 16. */
TEAM_FN void page_write_padding(page_cursor *out) {
    const uint32_t end = lcz_padded_size(out->at);
    WARP_FOR (i, page_failed(out) ? 0 : (end - out->at) / 4)
        store_word_4(out->base + out->at + 4 * i, 0);
    out->at = end;
}

TEAM_FN void page_write_element(page_cursor *out, uint64_t value, uint32_t width) {
    if (width == 8)
        page_write(out, &value, 8);
    else
        page_write(out, &value, 4);
}

/* Writes a constant unless it is zero, and says so in the field's header. */
TEAM_FN void page_write_constant(page_cursor *out, lcz_page_field *field, uint32_t which,
                                 uint64_t value) {
    if (value == 0)
        return;
    field->flags = (uint8_t)(field->flags | which);
    page_write_element(out, value, field->width);
}

TEAM_FN void page_write_pattern(page_cursor *out, lcz_page_field *field, lcz_pattern pattern) {
    field->flags |= PAGE_PATTERNED;
    page_write(out, &pattern.kind, sizeof pattern.kind);
    page_write_element(out, pattern.term, field->width);
    if (pattern.kind != PATTERN_RAMP)
        page_write_element(out, pattern.spared, field->width);
}

TEAM_FN void page_write_ranking(page_cursor *out, lcz_ranking ranking, const uint8_t *runs) {
    page_write(out, &ranking, sizeof ranking);
    page_write_words(out, runs, (ranking.runs + 3U) / 4);
}

TEAM_FN void page_write_map_constants(page_cursor *out, lcz_page_field *field,
                                      const lcz_field_constants *constants) {
    /* A grid's constant only guides the search for its words. */
    if (field->map == LCZ_MAP_GRID)
        return;
    page_write_constant(out, field, PAGE_HAS_A, constants->a);
    page_write_constant(out, field, PAGE_HAS_B, constants->b);
    page_write_constant(out, field, PAGE_HAS_C, constants->c);
}

TEAM_FN void page_write_predictor(page_cursor *out, const lcz_page_predictor *predictor,
                                  uint32_t width) {
    const uint32_t word = predictor_word(predictor);
    page_write(out, &word, sizeof word);
    if (predictor->bias)
        page_write_element(out, predictor->bias, width);
}

/* The header of a page, and its bytes outside the records. */
TEAM_FN void page_write_edges(page_cursor *out, lcz_page_shape shape, const uint8_t *page) {
    const lcz_page_header header = {(uint16_t)shape.record, (uint8_t)shape.head,
                                    (uint8_t)(2 * shape.halved)};
    const uint32_t edges = page_edge_bytes(shape);
    page_write(out, &header, sizeof header);
    uint8_t *to = out->base + page_pass(out, edges);
    if (page_failed(out) || !edges)
        return;
    warp_copy(to, page, shape.head);
    warp_copy(to + shape.head, page + shape.size - (edges - shape.head), edges - shape.head);
    WARP_FOR (i, round_up(edges, 4) - edges)
        to[edges + i] = 0;
}

/* `page` may be null. */
TEAM_FN lcz_verdict page_read_edges(page_cursor *in, lcz_page_shape *shape, uint8_t *page,
                                    uint32_t size) {
    lcz_page_header header;
    page_read(in, &header, sizeof header);
    const lcz_verdict verdict = judge_page_header(header, size);
    if (verdict != LCZ_VERDICT_GOOD)
        return verdict;
    *shape = halved_shape(page_shape(size, header.head, header.record), header.halves);
    const uint32_t edges = page_edge_bytes(*shape), at = page_pass(in, edges);
    if (page_failed(in))
        return LCZ_VERDICT_MALFORMED;
    if (page && edges) {
        warp_copy(page, in->base + at, header.head);
        warp_copy(page + size - (edges - header.head), in->base + at + header.head,
                  edges - header.head);
    }
    return LCZ_VERDICT_GOOD;
}

/* The cursor must not have failed before. */
TEAM_FN lcz_verdict page_read_field(page_cursor *in, lcz_page_field *field, lcz_page_shape shape,
                                    uint32_t offset) {
    page_read(in, field, sizeof *field);
    return page_failed(in) ? LCZ_VERDICT_MALFORMED : judge_page_field(*field, shape, offset);
}

#endif
