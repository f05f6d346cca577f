/* Decodes a payload of sections. */
#ifndef LCZ_CODEC_SECTIONS_CHUNK_DECODE_H
#define LCZ_CODEC_SECTIONS_CHUNK_DECODE_H

#include "codec/sections/field_decode.h"

TEAM_FN bool read_section_header(payload_in *in, lcz_section_header *section, uint8_t *dst,
                                 uint32_t bytes_left) {
    if (in->at == in->end)
        return false;
    copy_header(section, in->base + in->at, sizeof *section);
    if (!section_valid(section, bytes_left))
        return false;
    const uint32_t edges = section_edge_bytes(section);
    const uint8_t *block = payload_take(in, (uint32_t)sizeof *section + edges);
    if (!block)
        return false;
    TEAM_FOR (i, edges)
        dst[section_edge_offset(section, i)] = block[sizeof *section + i];
    return true;
}

TEAM_FN lcz_verdict decode_section_payload(lcz_team *team, const uint8_t *payload,
                                           uint32_t stored_size, uint8_t *dst, uint32_t size) {
    payload_in in = {payload, 0, stored_size};
    lcz_section_header section;
    if (stored_size % LCZ_RECORD_ALIGNMENT != 0)
        return LCZ_VERDICT_MALFORMED;
    for (uint32_t at = 0, sections = 0; at < size; at += section.size, sections++) {
        if (sections == LCZ_MAX_SECTIONS ||
            !read_section_header(&in, &section, dst + at, size - at))
            return LCZ_VERDICT_MALFORMED;
        for (uint32_t field = 0; field < section.fields; field++) {
            const lcz_view view = field_view(&section, dst + at, field);
            const lcz_verdict verdict =
                BY_WIDTH(section.width, decode_field, team, &in, view.count);
            if (verdict != LCZ_VERDICT_GOOD)
                return verdict;
            BY_WIDTH(section.width, store_view, &view, team->work);
        }
    }
    return in.at == in.end ? LCZ_VERDICT_GOOD : LCZ_VERDICT_MALFORMED;
}

#endif
