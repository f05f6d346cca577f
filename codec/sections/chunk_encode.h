/* Encodes a chunk as extended sections. It tries each way that its plans offer to divide it into
 * sections and fields, and keeps the smallest. */
#ifndef LCZ_CODEC_SECTIONS_CHUNK_ENCODE_H
#define LCZ_CODEC_SECTIONS_CHUNK_ENCODE_H

#include "codec/sections/divisions.h"
#include "codec/sections/trials.h"

/* The bytes from `from` to `to` of a region, which starts at `src`. */
typedef struct {
    const lcz_plan *plan;
    const uint8_t *src;
    uint32_t from, to;
    uint32_t trials;
} lcz_stretch;

TEAM_FN uint32_t lag_in_records(uint32_t bytes, uint32_t step) {
    return bytes % step == 0 ? bytes / step : 0;
}

/* `stride`: the elements of a field between two of one channel. */
TEAM_FN bool encode_member(lcz_team *team, payload_out *out, const lcz_stretch *stretch,
                           uint32_t plan, lcz_member_view member, uint32_t stride) {
    const lcz_survey *survey = &stretch->plan->survey;
    lcz_field_job job = {member, side_plan(TEAM_MAX_PREDICTORS)};
    job.series.stride = stride;
    EACH (i, SURVEY_ROWS)
        job.series.rows[i] = lag_in_records(survey->rows[i], member.view.step) * member.columns;
    job.series.plane = lag_in_records(survey->plane, member.view.step) * member.columns;
    return encode_best_field(team, out, &stretch->plan->fields[plan], &job, stretch->trials);
}

/* With the bytes that belong to no element. `src` is the section's start. */
TEAM_STAGE bool write_section_header(payload_out *out, const lcz_section_header *section,
                                     const uint8_t *src) {
    const uint32_t edges = section_edge_bytes(section);
    uint8_t *block = payload_reserve(out, (uint32_t)sizeof *section + edges);
    if (!block)
        return false;
    if (TEAM_RANK == 0)
        copy_header(block, section, sizeof *section);
    TEAM_FOR (i, edges)
        block[sizeof *section + i] = src[section_edge_offset(section, i)];
    return true;
}

/* `start`: where the planned section starts, which may be before the stretch. */
TEAM_FN bool encode_section(lcz_team *team, payload_out *out, const lcz_stretch *stretch,
                            const lcz_section_plan *own, uint32_t start, bool split) {
    const uint8_t *src = stretch->src + stretch->from;
    const lcz_section_header section = {
        stretch->to - stretch->from, own->width, own->big_endian, split ? own->split : (uint8_t)1,
        (uint8_t)((start + own->head - stretch->from) % own->width)};
    const uint32_t skipped = (stretch->from + section.head - start) / own->width;
    bool fits = section_valid(&section, section.size) && write_section_header(out, &section, src);
    for (uint32_t field = 0; field < section.fields && fits; field++) {
        const lcz_member_view member = {field_view(&section, src, field), own->width, 1, false};
        fits = encode_member(team, out, stretch,
                             own->first + (split ? 1 + (skipped + field) % own->split : 0), member,
                             split ? 1U : own->stride);
    }
    return fits;
}

/* Each planned section as one field, as a field for each member, or else as it is. */
TEAM_STAGE bool encode_sections(lcz_team *team, payload_out *out, const lcz_stretch *all) {
    const lcz_plan *plan = all->plan;
    lcz_stretch part = *all;
    for (uint32_t i = 0; part.from < all->to;) {
        while (i + 1 < plan->section_count && plan->sections[i].end <= part.from)
            i++;
        const lcz_section_plan *own = &plan->sections[i];
        const uint32_t start = i ? plan->sections[i - 1].end : 0;
        part.to = i + 1 < plan->section_count ? min_u32(own->end, all->to) : all->to;
        if (part.from == 0 && part.to >= PREAMBLE_MIN_SECTION)
            part.to = end_of_preamble(all->src, part.to, own);
        const lcz_section_header bare = {part.to - part.from, 0, 0, 0, 0};
        const uint32_t ways = bare.size < PLAN_MIN_BYTES ? 0 : own->split ? 2 : 1;
        contest rivals = open_contest(out);
        for (uint32_t way = 0; way < ways || (way == ways && rivals.best - 1 >= bare.size); way++) {
            payload_out version = next_version(&rivals);
            const bool fits = way < ways
                                  ? encode_section(team, &version, &part, own, start, way == 1)
                                  : write_section_header(&version, &bare, part.src + part.from);
            judge_version(&rivals, &version, fits);
        }
        if (!rivals.best)
            return false;
        part.from = part.to;
    }
    return true;
}

/* The stretch holds whole records. */
TEAM_FN bool encode_records(lcz_team *team, payload_out *out, const lcz_stretch *stretch,
                            const lcz_grouping *grouping, uint32_t fields) {
    const lcz_record_plan *records = lcz_records_in(stretch->plan);
    const lcz_section_header section = {stretch->to - stretch->from, 0, 0, (uint8_t)fields, 0};
    uint8_t *block = payload_reserve(out, (uint32_t)(sizeof section + fields * sizeof(lcz_member)));
    if (block && TEAM_RANK == 0)
        copy_header(block, &section, sizeof section);
    member_place at = {0, 0, 0};
    bool fits = block != NULL;
    for (uint32_t i = 0; i < fields && fits; i++) {
        uint8_t *first = (uint8_t *)stretch->src + stretch->from + at.offset;
        const lcz_record_field own = next_field(records, grouping, &at);
        const lcz_member listed = {(uint8_t)(own.width | own.big_endian * LCZ_FIELD_BIG_ENDIAN),
                                   own.columns};
        const lcz_member_view member = {
            {first, section.size / records->bytes, records->bytes, own.big_endian},
            own.width,
            own.columns,
            own.is_unsigned};
        if (TEAM_RANK == 0)
            ((lcz_member *)(block + sizeof section))[i] = listed;
        fits = encode_member(team, out, stretch, own.plan, member, field_stride(grouping, own, at));
    }
    return fits;
}

/* As planned sections, and with each grouping of the records, if it has any. */
TEAM_STAGE bool encode_stretch(lcz_team *team, payload_out *out, const lcz_stretch *all) {
    const lcz_record_plan *records = lcz_records_in(all->plan);
    lcz_stretch before = *all, table = *all, after = *all;
    if (records) {
        table.from =
            records->start + round_up(minus_or_zero(all->from, records->start), records->bytes);
        table.to = table.from + minus_or_zero(min_u32(all->to, records->end), table.from) /
                                    records->bytes * records->bytes;
        before.to = table.from;
        after.from = table.to;
    }
    if (!records || table.to == table.from)
        return encode_sections(team, out, all);
    /* The plain view hardly ever wins, so it gets few trials. */
    lcz_stretch plain = *all;
    plain.trials = LCZ_FEW_TRIALS;
    contest rivals = open_contest(out);
    payload_out version = next_version(&rivals);
    judge_version(&rivals, &version, encode_sections(team, &version, &plain));
    lcz_grouping grouping =
        find_kin(all->src + table.from, (table.to - table.from) / records->bytes, records->bytes);
    for (grouping.kind = 0; grouping.kind < GROUP_BY_KIN + (grouping.shift ? 1U : 0);
         grouping.kind++) {
        const uint32_t fields = count_fields(records, &grouping);
        if (fields > UINT8_MAX || (fields == records->count && grouping.kind - 1 < GROUP_BY_TYPE))
            continue;
        version = next_version(&rivals);
        const bool fits = encode_sections(team, &version, &before) &&
                          encode_records(team, &version, &table, &grouping, fields) &&
                          encode_sections(team, &version, &after);
        judge_version(&rivals, &version, fits);
    }
    return rivals.best != 0;
}

TEAM_FN bool encode_pieces(lcz_team *team, payload_out *out, const lcz_section_job *job,
                           uint32_t trials) {
    bool fits = true;
    for (uint32_t at = 0; at < job->size && fits; at += LCZ_PIECE_BYTES) {
        const lcz_stretch piece = {&job->piece_plans[at / LCZ_PIECE_BYTES], job->src + at, 0,
                                   min_u32(job->size - at, LCZ_PIECE_BYTES), trials};
        fits = encode_stretch(team, out, &piece);
    }
    return fits;
}

/* `payload` has team_payload_bytes. Returns the payload's size, or 0 where it would be no smaller
 * than the chunk, or hardly smaller than the pages, which decode faster.
 *
 * One plan may not suit all of a long chunk, so it is also encoded in pieces, as level 6 does it.
 * Where that comes close, the pieces get all trials; the more there are, the less close it need be.
 */
TEAM_FN uint32_t encode_section_payload(lcz_team *team, const lcz_section_job *job,
                                        uint8_t *payload) {
    const uint32_t trials = team->level.trials;
    const lcz_stretch whole = {job->plan, job->src - job->offset, job->offset,
                               job->offset + job->size, trials};
    const uint32_t ways = job->piece_plans && job->size > LCZ_PIECE_BYTES ? 3 : 1;
    payload_out out = {payload, 0, (job->size - 1) & ~15U};
    contest rivals = open_contest(&out);
    for (uint32_t way = 0; way < ways && job->size >= PLAN_MIN_BYTES; way++) {
        if (way == 2 &&
            rivals.last >
                rivals.best + rivals.best / 256 * minus_or_zero(trials, LCZ_TRIAL_MATCH_SINGLES))
            break;
        payload_out version = next_version(&rivals);
        const bool fits = way == 0 ? encode_stretch(team, &version, &whole)
                                   : encode_pieces(team, &version, job,
                                                   way == 1 ? (uint32_t)LCZ_FEW_TRIALS : trials);
        judge_version(&rivals, &version, fits);
    }
    return only_if(!job->rival || rivals.best + rivals.best / 256 < job->rival, rivals.best);
}

#endif
