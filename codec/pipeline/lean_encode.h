/* Template: encodes a lean field: a map without patches, one lag or a bias, and bit packing. The
 * kernel in codec/cuda/lean/ writes the same bytes. */

/* Maps team->work. Returns whether an element misfits. */
TEAM_FN bool W(try_map)(lcz_team *team, const lcz_field_plan *plan, uint32_t count) {
    const W(map) map = W(make_map)(plan->map, plan->shift, &plan->constants);
    uint32_t any = 0;
    BY_MAP_FORM(map.form, any = form == (int)LCZ_MAP_GRID
                                    ? 1
                                    : W(map_groups)(team, map, form, (WORD *)team->work, 0, count,
                                                    NULL, NULL))
    return team_any(any != 0);
}

/* Returns where the field ends, or 0 if it does not fit. */
TEAM_STAGE uint32_t W(encode_lean_field)(lcz_team *team, payload_out out, const lcz_plan *plan,
                                         lcz_view view) {
    team_is_near(team);
    team_is_near(plan);
    const lcz_field_plan *field = &plan->fields[0];
    const uint32_t start = out.at;
    WORD *elements = (WORD *)team->work;
    W(load_view)(&view, elements);
    const bool misfit = field->map != LCZ_MAP_IDENTITY && W(try_map)(team, field, view.count);
    if (misfit)
        W(load_view)(&view, elements);
    lcz_field_header header = lean_field_header(plan, misfit);
    uint8_t *header_block = payload_reserve(&out, sizeof header);
    if (!header_block ||
        (header.map && !payload_write(&out, &field->constants, sizeof field->constants)))
        return 0;
    if (TEAM_RANK == 0)
        team->centre = plan->bias;
    team_sync();
    lcz_series_plan series = side_plan(team, 0);
    series.stride = lean_lag(plan, misfit, view.count);
    series.entropy = false;
    if (!CALL_STEP(W(encode_series), team, &out, elements, view.count, NULL, 0, &series))
        return 0;
    header.size = out.at - start;
    if (TEAM_RANK == 0)
        copy_header(header_block, &header, sizeof header);
    return out.at;
}
