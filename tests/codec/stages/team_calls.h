/* Template: moves a call's arrays into the team's buffers, calls the stage and moves them back. */

TEAM_FN void W(take_in)(uint8_t *buffer, const uint64_t *from, uint32_t count) {
    TEAM_FOR (i, count)
        ((WORD *)buffer)[i] = (WORD)from[i];
    team_sync();
}

TEAM_FN void W(give_out)(uint64_t *to, const uint8_t *buffer, uint32_t count) {
    team_sync();
    TEAM_FOR (i, count)
        to[i] = ((const WORD *)buffer)[i];
}

TEAM_FN void W(perform_packing)(lcz_team *team, stage_call *call, payload_out *out) {
    const uint32_t groups = group_count(call->with.count);
    const lcz_residual_form form = {call->with.value, call->with.zigzag};
    lcz_series series = make_series(team->work, call->with.count, 0);
    if (call->stage == STAGE_PACK) {
        W(make_residuals)((WORD *)team->work, series.count, (WORD)form.bias, form.zigzag);
        W(measure)((const WORD *)team->work, groups, false, team->grades);
    }
    TEAM_FOR (group, groups) {
        if (call->stage == STAGE_PACK)
            call->grades[group] = team->grades[group];
        else
            team->grades[group] = call->grades[group];
    }
    team_sync();
    series.low = lay_out_low_bits(team->grades, groups, 0);
    series.seed_at = out->at = series.low.end;
    if (call->stage == STAGE_PACK)
        (void)W(pack)(team, &series, 0, call->payload);
    else
        (void)W(unpack)(team, &series, &form, call->payload, call->payload);
}

TEAM_FN uint32_t W(perform_sorting)(lcz_team *team, stage_call *call) {
    WORD *keys = (WORD *)team->list;
    WORD *spare = (WORD *)team->each;
    uint32_t count = call->with.count;
    TEAM_FOR (i, count)
        keys[i] = (WORD)call->elements[i];
    team_sync();
    if (call->stage == STAGE_SORT)
        keys = W(sort)(team->tables.digits, keys, spare, count);
    else
        count = W(histogram_by_sorting)(team, keys, spare, count, &keys, team->run_starts);
    TEAM_FOR (i, count)
        call->values[i] = keys[i];
    TEAM_FOR (i, call->stage == STAGE_SORT ? 0 : min_u32(count + 1, 257))
        call->run_starts[i] = team->run_starts[i];
    return count;
}

TEAM_FN uint32_t W(perform_dictionary)(lcz_team *team, stage_call *call) {
    WORD *elements = (WORD *)team->work;
    const uint32_t count = call->with.count;
    uint32_t distinct = call->with.distinct;
    if (call->stage == STAGE_UNDO_DICTIONARY) {
        W(take_in)(team->values, call->values, distinct);
        W(look_up_ranks)(elements, count, (const WORD *)team->values, distinct);
    }
#if WIDTH >= 2
    if (call->stage == STAGE_RANK_BY_SORTING)
        distinct = W(rank_by_sorting)(team, elements, count, call->with.field.is_float);
#endif
    W(give_out)(call->values, team->values, distinct);
    return distinct;
}

TEAM_FN bool W(perform_unmap)(lcz_team *team, const stage_arguments *with, payload_in *in) {
    const lcz_field_header header = {0, with->field.map, with->field.shift, with->patched, 0, 0, 0};
    const uint8_t *grids = NULL;
    if (!W(decode_patches)(team, in, &header, with->count, &grids))
        return false;
    W(undo_map)(team, &header, &with->field.constants, (WORD *)team->work, with->count, grids);
    return in->at == in->end;
}

TEAM_FN uint32_t W(perform_on_work)(lcz_team *team, stage_call *call, payload_out *out) {
    const stage_arguments *with = &call->with;
    const uint32_t count = with->count;
    const uint32_t *mask = with->masked ? team->mask : NULL;
    WORD *elements = (WORD *)team->work;
    payload_in in = {call->payload, 0, call->payload_size};
    uint32_t found = 0;
    bool patched = false;
    switch (call->stage) {
    case STAGE_MARK_EQUAL:
        W(mark_equal)(elements, count, (WORD)with->value, team->mask);
        return trim_bitmap(team->mask, count);
    case STAGE_MARK_REPEATS:
        W(mark_repeats)(elements, count, team->mask);
        return trim_bitmap(team->mask, count);
    case STAGE_COMPACT:
        W(compact)(elements, count, team->mask);
        return 0;
    case STAGE_EXPAND:
        W(expand)(elements, count, team->mask, count - with->masked);
        return 0;
    case STAGE_ENCODE_BITMAP:
        return encode_bitmap(team, out, team->mask, count);
    case STAGE_DECODE_BITMAP:
        return decode_bitmap(team, &in, team->mask, count, &found) ? found : UINT32_MAX;
    case STAGE_DIFFERENCE:
        W(difference)(elements, count, with->lag, mask);
        return 0;
    case STAGE_ACCUMULATE:
        W(accumulate)(elements, count, with->lag, mask);
        return 0;
    case STAGE_HOLD:
        W(hold)(elements, count, with->lag, team->mask);
        return 0;
    case STAGE_PACK:
    case STAGE_UNPACK:
        W(perform_packing)(team, call, out);
        return 0;
    case STAGE_ENCODE_SERIES:
        return W(encode_series)(team, out, elements, count, mask, with->masked, &with->series);
    case STAGE_DECODE_SERIES:
        return W(decode_series)(team, &in, elements, count, mask, with->masked, &found) &&
               in.at == in.end;
    case STAGE_SORT:
    case STAGE_HISTOGRAM:
        return W(perform_sorting)(team, call);
    case STAGE_MAP:
        return W(encode_map)(team, out, &with->field, elements, count, mask, &patched) ? patched
                                                                                       : UINT32_MAX;
    case STAGE_UNMAP:
        return W(perform_unmap)(team, with, &in);
#if WIDTH >= 4
    case STAGE_FIND_MATCHES:
        W(find_matches)(team, elements, count, with->field.match_run);
        give_out_4(call->values, team->each, count);
        return trim_bitmap(team->mask, count);
    case STAGE_COPY_MATCHES:
        take_in_4(team->each, call->values, with->masked);
        return W(copy_matches)(elements, count, team->mask, (const uint32_t *)team->each);
#endif
    default:
        return W(perform_dictionary)(team, call);
    }
}

TEAM_STAGE void W(perform)(lcz_team *team, stage_call *call) {
    const uint32_t mask_words = bitmap_bytes(call->with.count) / 4;
    payload_out out = {call->payload, 0, STAGE_PAYLOAD_BYTES};
    TEAM_FOR (i, mask_words)
        team->mask[i] = call->mask[i];
    W(take_in)(team->work, call->elements, call->with.count);
    const uint32_t result = W(perform_on_work)(team, call, &out);
    W(give_out)(call->elements, team->work, call->with.count);
    TEAM_FOR (i, mask_words)
        call->mask[i] = team->mask[i];
    if (TEAM_RANK == 0) {
        call->result = result;
        call->payload_size = out.at ? out.at : call->payload_size;
    }
}
