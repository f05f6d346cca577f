/* Decodes a numeric payload: sections of fields. */
#ifndef LCZ_CODEC_PIPELINE_CHUNK_DECODE_H
#define LCZ_CODEC_PIPELINE_CHUNK_DECODE_H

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

TEAM_STEP lcz_verdict decode_sections(lcz_team *team, payload_in *in, uint8_t *dst, uint32_t size) {
    team_is_near(team);
    team_is_far(in->base);
    struct {
        uint8_t *dst;
        uint32_t left, sections, field;
        lcz_section_header section;
    } now = {dst, size, 0, 0, {0, 0, 0, 0, 0}};
    team_set_aside(&now);
    for (; now.left; now.dst += now.section.size, now.left -= now.section.size) {
        if (now.sections++ == LCZ_MAX_SECTIONS ||
            !read_section_header(in, &now.section, now.dst, now.left))
            return LCZ_VERDICT_MALFORMED;
        for (now.field = 0; now.field < now.section.fields; now.field++) {
            lcz_verdict verdict = STEP_BY_WIDTH(now.section.width, decode_field, team, in,
                                                field_elements(&now.section, now.field));
            if (verdict != LCZ_VERDICT_GOOD)
                return verdict;
            const lcz_view view = field_view(&now.section, now.dst, now.field);
            BY_WIDTH(now.section.width, store_view, &view, team->work);
        }
    }
    return LCZ_VERDICT_GOOD;
}

/* The elements' width where a payload is of one plain field, and else 0. */
TEAM_FN uint32_t plain_payload_width(const uint8_t *payload, uint32_t stored_size, uint32_t size) {
    payload_in in = {payload, 0, stored_size};
    lcz_section_header first;
    return stored_size % LCZ_RECORD_ALIGNMENT == 0 && payload_read(&in, &first, sizeof first) &&
                   section_valid(&first, size) && section_is_plain(&first, size)
               ? first.width
               : 0;
}

/* `width` is the payload's plain_payload_width. Where that is not 0 the chunk is left in
 * team->work, unless the engine's stages deliver it themselves. */
TEAM_FN lcz_verdict decode_chunk(lcz_team *team, const uint8_t *payload, uint32_t stored_size,
                                 uint8_t *dst, uint32_t size, uint32_t width) {
    payload_in in = {payload, 0, stored_size};
    lcz_verdict verdict = LCZ_VERDICT_MALFORMED;
    if (width) {
        in.at = lcz_padded_size(sizeof(lcz_section_header));
        verdict = STEP_BY_WIDTH(width, decode_field, team, &in, size >> lowest_bit(width));
    } else if (stored_size % LCZ_RECORD_ALIGNMENT == 0) {
        verdict = CALL_STEP(decode_sections, team, &in, dst, size);
    }
    return verdict == LCZ_VERDICT_GOOD && in.at != in.end ? LCZ_VERDICT_MALFORMED : verdict;
}

#endif
