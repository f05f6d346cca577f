/* Template: decodes one field into team->work. */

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

/* The field ends at `end`. */
TEAM_FN bool W(decode_main)(lcz_team *team, payload_in *in, const lcz_field_header *header,
                            const lcz_field_constants *constants, const uint8_t *tiles,
                            uint32_t count, uint32_t masked, uint32_t end) {
    uint32_t lag = 0;
#ifdef TEAM_FIELD_STAGES
    if (W(decodes_in_slices)(team, *in, count))
        return W(decode_sliced_main)(team, in, header, constants, tiles, count, masked, end);
#endif
    return CALL_STEP(W(decode_series), team, in, (WORD *)team->work, count,
                     header->mask ? team->mask : NULL, masked, &lag) &&
           in->at == end && CALL_STEP(W(undo_front), team, header, constants, tiles, count, lag);
}

TEAM_STEP lcz_verdict W(decode_field)(lcz_team *team, payload_in *in, uint32_t count) {
    team_is_near(team);
    team_is_far(in->base);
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

    WORD *values = (WORD *)team->values;
    const uint8_t *tiles = NULL;
    uint32_t masked;
    uint32_t lag;
    if (!W(decode_mask)(team, in, header.mask, count, &masked) ||
        !W(decode_patches)(team, in, &header, header.distinct ? header.distinct : count, &tiles) ||
        (header.distinct &&
         !CALL_STEP(W(decode_series), team, in, values, header.distinct, NULL, 0, &lag)) ||
        in->at - start != header.series_at)
        return LCZ_VERDICT_MALFORMED;
    if (header.distinct && header.map)
        CALL_STEP(W(undo_map), team, &header, &constants, values, header.distinct, tiles);
    return W(decode_main)(team, in, &header, &constants, tiles, count, masked, start + header.size)
               ? LCZ_VERDICT_GOOD
               : LCZ_VERDICT_MALFORMED;
}
