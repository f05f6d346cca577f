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
    for (uint32_t at = 0, sections = 0; at < size; sections++) {
        lcz_section_header section;
        if (sections == LCZ_MAX_SECTIONS || !read_section_header(in, &section, dst + at, size - at))
            return LCZ_VERDICT_MALFORMED;
        for (uint32_t field = 0; field < section.fields; field++) {
            const lcz_view view = field_view(&section, dst + at, field);
            lcz_verdict verdict = STEP_BY_WIDTH(section.width, decode_field, team, in, view.count);
            if (verdict != LCZ_VERDICT_GOOD)
                return verdict;
            BY_WIDTH(section.width, store_view, &view, team->work);
        }
        at += section.size;
    }
    return LCZ_VERDICT_GOOD;
}

/* Where the chunk is one plain field it is left in team->work, and `*in_work` says so. */
TEAM_FN lcz_verdict decode_chunk(lcz_team *team, const uint8_t *payload, uint32_t stored_size,
                                 uint8_t *dst, uint32_t size, bool *in_work) {
    payload_in in = {payload, 0, stored_size};
    payload_in field = in;
    lcz_section_header first;
    *in_work = stored_size % LCZ_RECORD_ALIGNMENT == 0 &&
               payload_read(&field, &first, sizeof first) && section_valid(&first, size) &&
               section_is_plain(&first, size);
    lcz_verdict verdict = LCZ_VERDICT_MALFORMED;
    if (*in_work) {
        in = field;
        verdict = STEP_BY_WIDTH(first.width, decode_field, team, &in, section_elements(&first));
    } else if (stored_size % LCZ_RECORD_ALIGNMENT == 0) {
        verdict = CALL_STEP(decode_sections, team, &in, dst, size);
    }
    return verdict == LCZ_VERDICT_GOOD && in.at != in.end ? LCZ_VERDICT_MALFORMED : verdict;
}

#endif
