/* Decodes a payload of sections, plain or extended. */
#ifndef LCZ_CODEC_SECTIONS_CHUNK_DECODE_H
#define LCZ_CODEC_SECTIONS_CHUNK_DECODE_H

#include "codec/sections/field_decode.h"
#include "codec/sections/members.h"
#include "codec/sections/section_header.h"

TEAM_FN lcz_verdict decode_section(lcz_team *team, payload_in *in, const lcz_section *section,
                                   uint8_t *dst) {
    const lcz_section_header *header = &section->header;
    TEAM_FOR (i, only_if(!section->record, section_edge_bytes(header)))
        dst[section_edge_offset(header, i)] = section->tail[i];
    for (uint32_t field = 0, offset = 0; field < header->fields; field++) {
        const lcz_member member = section_member(section, field);
        lcz_member_view own = {
            {NULL, 0, 0, false}, field_width(member.kind), member.columns, false};
        const lcz_view in_records = {dst + offset, header->size / max_u32(section->record, 1),
                                     section->record, member.kind != own.width};
        own.view = section->record ? in_records : field_view(header, dst, field);
        offset += own.width * own.columns;
        const lcz_verdict verdict =
            BY_WIDTH(held_width(&own), decode_field, team, in, member_elements(&own));
        if (verdict != LCZ_VERDICT_GOOD)
            return verdict;
        BY_WIDTH(held_width(&own), move_member, &own, team->work, false);
    }
    return LCZ_VERDICT_GOOD;
}

/* team->extended tells the pipeline. */
TEAM_FN lcz_verdict decode_section_payload(lcz_team *team, const uint8_t *payload,
                                           uint32_t stored_size, uint8_t *dst, uint32_t size) {
    payload_in in = {payload, 0, stored_size};
    lcz_section section;
    if (stored_size % LCZ_RECORD_ALIGNMENT != 0)
        return LCZ_VERDICT_MALFORMED;
    uint32_t allowed = team->extended ? LCZ_MAX_EXTENDED_SECTIONS : LCZ_MAX_SECTIONS;
    for (uint32_t at = 0; at < size; at += section.header.size) {
        if (allowed-- == 0 || !read_section(&in, team->extended, size - at, &section))
            return LCZ_VERDICT_MALFORMED;
        const lcz_verdict verdict = decode_section(team, &in, &section, dst + at);
        if (verdict != LCZ_VERDICT_GOOD)
            return verdict;
    }
    team_sync();
    return in.at == in.end ? LCZ_VERDICT_GOOD : LCZ_VERDICT_MALFORMED;
}

#endif
