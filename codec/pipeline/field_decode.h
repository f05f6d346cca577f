/* Template: decodes one field into team->work. */

TEAM_FN void W(fill_masked)(WORD *elements, uint32_t count, const uint32_t *mask, WORD fill) {
    TEAM_FOR (group, group_count(count)) {
        const uint32_t bits = mask[group];
        if (!bits)
            continue;
        EACH_RUN (part) {
            WORD run[RUN];
            W(load_run)(elements, group * LCZ_GROUP + part * RUN, run);
            W(replace_marked)(run, bits >> part * RUN, fill);
            W(store_run)(elements, group * LCZ_GROUP + part * RUN, run);
        }
    }
    team_sync();
}

TEAM_FN bool W(decode_mask)(lcz_team *team, payload_in *in, uint32_t kind, uint32_t count,
                            uint32_t *masked) {
    uint32_t set;
    if (kind && !CALL_STEP(decode_bitmap, team, in, team->mask, count, &set))
        return false;
    *masked = kind ? set : 0;
#if WIDTH >= 4
    return kind != LCZ_MASK_MATCH || CALL_STEP(decode_distances, team, in, *masked);
#else
    return kind != LCZ_MASK_MATCH;
#endif
}

TEAM_FN bool W(undo_mask)(lcz_team *team, const lcz_field_header *header, WORD fill, uint32_t count,
                          uint32_t first_lag) {
    WORD *elements = (WORD *)team->work;
    /* Equal integers have become equal elements, unless the map or a patch told them apart. */
    bool pointwise = header->distinct || (header->map != LCZ_MAP_GRID && !header->patched);
    if (header->mask == LCZ_MASK_FILL)
        W(fill_masked)(elements, count, team->mask, fill);
    if (header->mask == LCZ_MASK_REPEAT && !(first_lag == 1 && pointwise && !bit_at(team->mask, 0)))
        W(hold)(team, elements, count, 1, team->mask);
#if WIDTH >= 4
    if (header->mask == LCZ_MASK_MATCH)
        return W(copy_matches)(team, elements, count, team->mask, (const uint32_t *)team->dense);
#endif
    return true;
}

TEAM_STEP lcz_verdict W(decode_field)(lcz_team *team, payload_in *in, uint32_t count) {
    team_is_near(team);
    const uint32_t start = in->at;
    lcz_field_header header;
    lcz_field_constants constants = {0, 0, 0, 0};
    if (!payload_read(in, &header, sizeof header))
        return LCZ_VERDICT_MALFORMED;
    if (header.mask >= LCZ_MASK_KINDS || header.map >= LCZ_MAP_KINDS)
        return LCZ_VERDICT_UNSUPPORTED;
    if ((field_has_constants(&header) && !payload_read(in, &constants, sizeof constants)) ||
        !W(map_valid)(header.map, header.shift, &constants) || header.distinct > count ||
        header.patched > (header.map != LCZ_MAP_IDENTITY))
        return LCZ_VERDICT_MALFORMED;

    WORD *elements = (WORD *)team->work;
    WORD *values = header.distinct ? (WORD *)team->values : elements;
    const uint32_t value_count = header.distinct ? header.distinct : count;
    const uint8_t *tiles = NULL;
    uint32_t masked;
    uint32_t lag;
    if (!W(decode_mask)(team, in, header.mask, count, &masked) ||
        !W(decode_patches)(team, in, &header, value_count, &tiles) ||
        (header.distinct &&
         !CALL_STEP(W(decode_series), team, in, values, value_count, NULL, 0, &lag)) ||
        in->at - start != header.series_at ||
        !CALL_STEP(W(decode_series), team, in, elements, count, header.mask ? team->mask : NULL,
                   masked, &lag) ||
        in->at - start != header.size)
        return LCZ_VERDICT_MALFORMED;
    if (header.map)
        CALL_STEP(W(undo_map), team, &header, &constants, values, value_count, tiles);
    if (header.distinct)
        W(undo_dictionary)(team, elements, count, header.distinct);
    return W(undo_mask)(team, &header, (WORD)constants.fill, count, lag) ? LCZ_VERDICT_GOOD
                                                                         : LCZ_VERDICT_MALFORMED;
}
