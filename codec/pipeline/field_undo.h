/* Template: turns a field's main series into its elements. */

#ifndef LCZ_CODEC_PIPELINE_FIELD_UNDO_H
#define LCZ_CODEC_PIPELINE_FIELD_UNDO_H
/* Whether undoing the first lag has given the repeats their values already. Equal integers become
 * equal elements, unless the map or a patch tells them apart. */
TEAM_FN bool repeats_stand(const lcz_team *team, const lcz_field_header *header,
                           uint32_t first_lag) {
    const bool pointwise = header->distinct || (header->map != LCZ_MAP_GRID && !header->patched);
    return first_lag == 1 && pointwise && !bit_at(team->mask, 0);
}
#endif

TEAM_FN void W(fill_masked)(WORD *elements, uint32_t count, const uint32_t *mask, WORD fill) {
    TEAM_FOR (group, group_count(count)) {
        const uint32_t bits = mask[group];
        if (!bits)
            continue;
        EACH_BATCH (at, group) {
            WORD batch[RUN_BATCH];
            W(load_batch)(elements, at, batch);
            EACH (part, RUN_BATCH / RUN)
                W(replace_marked)(batch + part * RUN, bits >> (at % LCZ_GROUP + part * RUN), fill);
            W(store_batch)(elements, at, batch);
        }
    }
    team_sync();
}

/* Undoes the dictionary or else the map, and then the mask, in team->work. */
TEAM_STEP bool W(undo_front)(lcz_team *team, const lcz_field_header *header,
                             const lcz_field_constants *constants, const uint8_t *tiles,
                             uint32_t count, uint32_t first_lag) {
    team_is_near(team);
    WORD *elements = (WORD *)team->work;
    if (header->distinct)
        W(undo_dictionary)(team, elements, count, header->distinct);
    else if (header->map)
        CALL_STEP(W(undo_map), team, header, constants, elements, count, tiles);
    if (header->mask == LCZ_MASK_FILL)
        W(fill_masked)(elements, count, team->mask, (WORD)constants->fill);
    if (header->mask == LCZ_MASK_REPEAT && !repeats_stand(team, header, first_lag))
        W(hold)(team, elements, count, 1, team->mask);
#if WIDTH >= 4
    if (header->mask == LCZ_MASK_MATCH)
        return W(copy_matches)(team, elements, count, team->mask, (const uint32_t *)team->dense);
#endif
    return true;
}
