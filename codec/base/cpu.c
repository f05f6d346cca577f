/* The CPU's steps around the engine for chunks that are coded as their differences to a base. */
#include "codec/base/cpu.h"

#include "codec/base/choice.h"
#include "codec/base/cpu_pages.h"
#include "codec/base/view.h"
#include "codec/cpu.h"
#include "codec/cpu/float_mode.h"
#include "format/bytes.h"
#include "os/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct lcz_differ {
    lcz_view_state search;
    lcz_base_view view;
    uint8_t between[LCZ_PAGE_BYTES]; /* a page between its two steps */
    uint8_t keys[LCZ_PAGE_BYTES / 2];
};

lcz_differ *lcz_differ_create(void) {
    return lcz_os_aligned_create(_Alignof(lcz_differ), sizeof(lcz_differ));
}

void lcz_differ_destroy(lcz_differ *differ) {
    lcz_os_aligned_free(differ);
}

void lcz_differ_survey(lcz_differ *differ, const lcz_codec_options *options, const uint8_t *span,
                       uint32_t size) {
    const float_mode callers = enter_default_float_mode();
    if (size >= BASE_LEAST_BYTES)
        differ->view = find_base_view(&differ->search, options, span, size);
    restore_float_mode(callers);
}

/* Zeros need no base. */
static bool is_unchanged(const uint8_t *src, const uint8_t *base, uint32_t size) {
    return memcmp(src, base, size) == 0 && (src[0] != 0 || memcmp(src, src + 1, size - 1) != 0);
}

bool lcz_differ_choose(const lcz_differ *differ, const uint8_t *src, const uint8_t *base,
                       uint32_t size, lcz_base_form *form) {
    if (size < BASE_LEAST_BYTES)
        return false;
    const lcz_base_choice choice = choose_base_form(differ->view, src, base, size);
    *form = choice.form;
    return choice.use == BASE_USED ||
           (choice.use == BASE_IF_EQUAL && is_unchanged(src, base, size));
}

TEAM_FN void combine(bool restores, lcz_base_form form, const uint8_t *from, const uint8_t *base,
                     uint8_t *to, uint32_t count) {
    if (form.big_endian)
        BY_WIDTH(form.width, combine, restores, true, form, from, base, to, count);
    else
        BY_WIDTH(form.width, combine, restores, false, form, from, base, to, count);
}

/* `from` may be `to` when it restores. */
TEAM_FN void convert_page(bool restores, lcz_differ *differ, lcz_base_form form,
                          const uint8_t *from, const uint8_t *base, uint8_t *to, uint32_t size) {
    const uint32_t head = min_u32(form.head, size), count = (size - head) / form.width;
    const uint32_t body = count * form.width;
    for (uint32_t i = 0; i < size - body; i++) {
        const uint32_t at = i < head ? i : body + i;
        to[at] = (uint8_t)(restores ? from[at] + base[at] : from[at] - base[at]);
    }
    from += head, base += head, to += head;
    const bool sorted = form.order != LCZ_UNSORTED;
    if (restores && sorted)
        BY_WIDTH(form.width, sort, true, form, from, base, differ->between, count, differ->keys);
    else if (restores)
        memcpy(differ->between, from, body);
    combine(restores, form, restores ? differ->between : from, base,
            sorted && !restores ? differ->between : to, count);
    if (sorted && !restores)
        BY_WIDTH(form.width, sort, false, form, differ->between, base, to, count, differ->keys);
}

void lcz_differ_subtract(lcz_differ *differ, lcz_base_form form, const uint8_t *src,
                         const uint8_t *base, uint8_t *differences, uint32_t size) {
    for (uint32_t at = 0; at < size; at += LCZ_PAGE_BYTES)
        convert_page(false, differ, form, src + at, base + at, differences + at,
                     min_u32(size - at, LCZ_PAGE_BYTES));
}

void lcz_differ_restore(lcz_differ *differ, lcz_base_form form, const uint8_t *base, uint8_t *bytes,
                        uint32_t size) {
    for (uint32_t at = 0; at < size; at += LCZ_PAGE_BYTES)
        convert_page(true, differ, form, bytes + at, base + at, bytes + at,
                     min_u32(size - at, LCZ_PAGE_BYTES));
}

void lcz_base_tail_write(uint8_t *at, lcz_base_tail tail) {
    lcz_put_le64(at, tail.differences_hash);
    lcz_put_le64(at + 8, tail.fields);
}

lcz_verdict lcz_base_tail_read(lcz_chunk *chunk, const uint8_t *payload, lcz_base_tail *tail) {
    if (!lcz_has_tail(chunk))
        return LCZ_VERDICT_MALFORMED;
    const uint8_t *at = payload + chunk->stored_size - LCZ_BASE_TAIL_BYTES;
    *tail = (lcz_base_tail){lcz_get_le64(at), lcz_get_le64(at + 8)};
    return lcz_unwrap(chunk, *tail);
}

void lcz_describe_with_base(const lcz_chunk *chunk, const uint8_t *payload, char *text,
                            size_t capacity) {
    lcz_chunk inner = *chunk;
    lcz_base_tail tail;
    if (chunk->pipeline != LCZ_PIPELINE_BASED || lcz_base_tail_read(&inner, payload, &tail)) {
        lcz_describe_chunk(chunk, payload, text, capacity);
        return;
    }
    const bool unchanged = inner.pipeline == LCZ_PIPELINE_ZEROS;
    const int length =
        snprintf(text, capacity, "%s the base at %" PRIu64 "%s%s", unchanged ? "equal to" : "less",
                 lcz_tail_offset(tail),
                 !unchanged && lcz_tail_form(tail).order ? ", sorted by its exponents" : "",
                 unchanged ? "" : "; ");
    if (!unchanged && length > 0 && (size_t)length < capacity)
        lcz_describe_chunk(&inner, payload, text + length, capacity - (size_t)length);
}
