/* Template: decodes a field's main series in slices, and takes each on to the field's elements. */

#ifndef LCZ_CODEC_CUDA_STAGES_FIELD_UNSLICING_CUH
#define LCZ_CODEC_CUDA_STAGES_FIELD_UNSLICING_CUH
TEAM_STEP bool decode_main_tiles() {
    lcz_slices *own = team_slices();
    return decode_tiles(&own->team, &own->job.series, 0, &own->job.tiles);
}
#endif

/* Loads the slice's mask, and counts the elements that it leaves. */
TEAM_FN uint32_t W(load_slice_mask)(const uint32_t *mask, uint32_t count) {
    uint32_t kept = 0;
    start_slice_mask(mask, count);
    lcz_work_wait();
    TEAM_FOR (group, group_count(count))
        kept += count_bits(~slice_mask()[group] & group_bits(group, count));
    team_sums(&kept, 1);
    return kept;
}

/* Spreads `kept` residuals over the slice: the `queued` ones right before it, and then those of its
 * first `lines`. Queues the rest, and returns how many these are. */
TEAM_STAGE uint32_t W(spread_unmasked)(uint32_t count, uint32_t kept, uint32_t queued,
                                       uint32_t lines) {
    constexpr uint32_t START = QUEUE_BYTES / WIDTH;
    WORD *queue = (WORD *)slice_memory(0);
    const uint32_t rest = queued + lines * LINE_ELEMENTS - kept;
    const WORD own = TEAM_RANK < rest ? AT(queue, START - queued + kept + TEAM_RANK) : 0;
    W(expand_lines)(queue, START - queued + kept, (WORD *)slice_memory(), count, slice_mask());
    if (TEAM_RANK < rest)
        AT(queue, START - rest + TEAM_RANK) = own;
    team_sync();
    return rest;
}

TEAM_STAGE void W(undo_front_in_slice)(uint32_t at, uint32_t count) {
    lcz_team *team = &team_slices()->team;
    front_job *front = &team_slices()->front;
    const lcz_field_header &header = front->header;
    WORD *elements = (WORD *)slice_memory();
    const uint32_t first = at / WIDTH;
    if (header.distinct) {
        W(look_up)(elements, count, (const WORD *)far_pointer(team->list), header.distinct);
    } else if (WIDTH < 4 && header.map == LCZ_MAP_ROTATED && !header.shift) {
        change_slice(count * WIDTH, [](uint4 own) { return W(rotate_vector)(own, BITS - 1); });
    } else if (header.map) {
        const W(map) map = W(front_map)();
        BY_MAP_FORM(map.form,
                    W(unmap_groups)(map, form, elements, count,
                                    form == (int)LCZ_MAP_GRID
                                        ? far_pointer(front->tiles) + first / LCZ_GRID_TILE * WIDTH
                                        : nullptr))
        team_sync();
    }
    if (header.patched && !header.distinct) {
        const uint32_t done =
            W(add_marked)(elements, far_pointer(team->marks) + first / LCZ_GROUP, count,
                          (const WORD *)far_pointer(team->list), front->patches_done);
        if (TEAM_RANK == 0)
            front->patches_done = done;
    }
    if (header.mask == LCZ_MASK_FILL)
        W(fill_masked)(elements, count, slice_mask(), (WORD)front->fill);
    if (header.mask == LCZ_MASK_REPEAT &&
        !repeats_stand(team, &header, team_slices()->job.form.prediction.lags[0])) {
        const WORD held = W(hold_slice)(count, (WORD)front->held);
        if (TEAM_RANK == 0)
            front->held = held;
    }
}

/* Runs the team's series_job and front_job. A whole chunk goes straight to its place. */
TEAM_STEP bool W(restore_slices)() {
    lcz_slices *own = team_slices();
    const series_job *job = &own->job;
    const lcz_prediction &prediction = job->form.prediction;
    uint32_t line = 0, queued = 0;
    STRIDED_FOR (at, 0, prediction.count * WIDTH, SLICE_BYTES) {
        const uint32_t count = min_u32(prediction.count - at / WIDTH, SLICE_BYTES / WIDTH);
        const uint32_t kept =
            prediction.mask ? W(load_slice_mask)(prediction.mask + at / (WIDTH * LCZ_GROUP), count)
                            : count;
        const uint32_t lines = W(line_count)(minus_or_zero(kept, queued));
        if (job->series.tables)
            W(unpack_lines)<MAIN_SPLIT>(line, lines);
        else
            W(unpack_lines)<MAIN_PACKED>(line, lines);
        line += lines;
        if (prediction.mask)
            queued = W(spread_unmasked)(count, kept, queued, lines);
        if (needs_history(prediction))
            W(accumulate_slice)(at, count);
        if (own->front.header.map || own->front.header.distinct || prediction.mask)
            W(undo_front_in_slice)(at, count);
        team_sync();
        if (own->chunk && own->front.header.mask != LCZ_MASK_MATCH)
            deliver_slice<true>(at);
        else
            store_rows(own->team.work + at, slice_memory(), count * WIDTH);
        team_sync();
    }
    return escapes_are_used_up();
}

/* Whether `in` goes on with a series that is sound so far, has no filters, and whose lags fit. */
TEAM_FN bool W(decodes_in_slices)(const lcz_team *team, payload_in in, uint32_t count) {
    lcz_series_header header;
    if (!payload_read(&in, &header, sizeof header) || !series_header_valid(&header, count))
        return false;
    const lcz_prediction prediction = make_prediction(header.lags, nullptr, count, SOURCE_BUFFER);
    return !header.filtered && history_fits(team, &prediction, WIDTH);
}

/* The same as decode_main, where that holds. A dictionary moves to team->list, in a row. */
TEAM_FN bool W(decode_sliced_main)(lcz_team *team, payload_in *in, const lcz_field_header *field,
                                   const lcz_field_constants *constants, const uint8_t *grids,
                                   uint32_t count, uint32_t masked, uint32_t end) {
    lcz_slices *own = team_slices();
    lcz_series_header header = {};
    (void)payload_read(in, &header, sizeof header);
    lcz_series series = make_series(team->work, count - masked, masked < count ? header.tables : 0);
    lcz_coded_tiles tiles = {};
    const uint8_t *low = in->base, *escapes = low;
    if ((series.count &&
         !(escapes = W(read_residuals)(team, in, &series, &header, &low, &tiles))) ||
        in->at != end)
        return false;
    TEAM_FOR (rank, field->distinct)
        ((WORD *)team->list)[rank] = AT((const WORD *)team->values, rank);
    team_sync();
    if (TEAM_RANK == 0) {
        lcz_residual_form form = make_form(header.bias, false, header.zigzag != 0);
        form.prediction =
            make_prediction(header.lags, field->mask ? team->mask : nullptr, count, SOURCE_BUFFER);
        start_unpacking(series, form, low, escapes);
        own->job.tiles = tiles;
        own->front = {*field, {}, constants->fill, 0, grids, 0};
        W(front_map)() = W(make_map)(field->map, field->shift, constants);
    }
    const bool good =
        (!series.tables || CALL_ALONE(decode_main_tiles)) && CALL_ALONE(W(restore_slices));
#if WIDTH >= 4
    if (good && own->front.header.mask == LCZ_MASK_MATCH)
        return W(copy_matches)(team, (WORD *)team->work, own->job.form.prediction.count, team->mask,
                               (const uint32_t *)team->dense);
#endif
    return good;
}
