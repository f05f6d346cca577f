/* A payload of pages on the CPU. */
#ifndef LCZ_CODEC_CPU_PAGES_H
#define LCZ_CODEC_CPU_PAGES_H

#include "codec/cpu/page_field_decode.h"
#include "codec/cpu/page_field_encode.h"

TEAM_FN void write_page(lcz_page_memory *memory, page_cursor *out, const lcz_level *level,
                        const lcz_plan *plan, lcz_page_cut *cut, const uint8_t *page) {
    page_write_edges(out, cut->shape, page);
    for (uint32_t field = 0; field < cut->fields && !page_failed(out); field++) {
        const lcz_field_plan *own = enter_field(plan, cut, field);
        const uint32_t count = cut->shape.records * cut->columns;
        page_field_job job = {memory, level, plan, cut, own, out, open_page_field(cut),
                              count,  count};
        BY_WIDTH(cut->width, write_page_field, &job,
                 page_columns(cut->shape, job.header, page, cut->offset));
    }
    page_write_padding(out);
}

/* Adds a page to a payload. One that would grow is written as it is. `offset`: of the page within
 * its span. */
TEAM_FN void encode_page(lcz_page_memory *memory, page_cursor *out, const lcz_level *level,
                         const lcz_plan *plan, uint32_t offset, const uint8_t *page,
                         uint32_t size) {
    lcz_page_cut cut = cut_page(plan, level, offset, size);
    page_cursor own = {out->base, out->at, page_limit(out->at, out->end, size)};
    write_page(memory, &own, level, plan, &cut, page);
    if (!page_failed(&own)) {
        out->at = own.at;
        return;
    }
    page_write_edges(out, page_shape(size, 0, 0), page);
    page_write_padding(out);
}

TEAM_FN lcz_verdict decode_page(lcz_page_memory *memory, page_cursor *in, uint8_t *page,
                                uint32_t size) {
    lcz_page_shape shape;
    lcz_verdict verdict = page_read_edges(in, &shape, page, size);
    for (uint32_t offset = 0; verdict == LCZ_VERDICT_GOOD && offset < page_field_bytes(shape);) {
        lcz_page_field field;
        if ((verdict = page_read_field(in, &field, shape, offset)) != LCZ_VERDICT_GOOD)
            break;
        BY_WIDTH(coded_width(field.width), read_page_field, memory, in, field,
                 page_columns(shape, field, page, offset), field_is_page(shape, field));
        verdict = page_failed(in) ? LCZ_VERDICT_MALFORMED : LCZ_VERDICT_GOOD;
        memory->report.shape = shape;
        memory->report.header = field;
        if (memory->on_field && verdict == LCZ_VERDICT_GOOD)
            memory->on_field(memory->user, &memory->report);
        offset += (uint32_t)field.width * field.columns;
    }
    in->at = lcz_padded_size(in->at);
    return verdict;
}

#endif
