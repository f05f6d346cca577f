/* Template: takes a series through its lags, its mask and the packer, slice after slice.
 *
 * Where the levels follow the groups, the low bits have no place in the payload until all are
 * measured. Measuring therefore packs too, into team->large, and packing then only moves them. */

#ifndef LCZ_CODEC_CUDA_STAGES_SERIES_PACK_CUH
#define LCZ_CODEC_CUDA_STAGES_SERIES_PACK_CUH
/* Room for the most that each kind of piece can take. */
TEAM_FN lcz_low_layout roomy_layout(uint32_t capacity) {
    return {0, capacity, capacity + capacity / 2, capacity + capacity / 4 * 3, 2 * capacity};
}

/* `size` is a multiple of 4, and `from` is aligned. */
TEAM_FN void move_pieces(uint8_t *to, const uint8_t *from, uint32_t size) {
    const uint32_t whole = lcz_misalignment(to) ? 0 : size & ~(LCZ_VECTOR_BYTES - 1);
    lcz_each_vector<6>({TEAM_RANK, TEAM_SIZE}, from, lcz_padded_size(size),
                       [=](uint32_t at, uint4 vector) {
                           const uint32_t words[4] = {vector.x, vector.y, vector.z, vector.w};
                           if (at < whole)
                               *(uint4 *)(to + at) = vector;
                           EACH (i, 4) {
                               if (at >= whole && at + 4 * i < size)
                                   store_u32(to + at + 4 * i, words[i]);
                           }
                       });
}

TEAM_STAGE void move_low_bits(uint8_t *to, lcz_low_layout low) {
    const lcz_team *team = &team_slices()->team;
    const lcz_low_layout roomy = roomy_layout(team->capacity);
    const uint32_t starts[5] = {low.planes, low.nibbles, low.pairs, low.singles, low.end};
    const uint32_t sources[4] = {roomy.planes, roomy.nibbles, roomy.pairs, roomy.singles};
    ROLLED for (uint32_t kind = 0; kind < 4; kind++) move_pieces(
        far_pointer(to) + lag_at(starts, kind), far_pointer(team->large) + lag_at(sources, kind),
        lag_at(starts + 1, kind) - lag_at(starts, kind));
    team_sync();
}
#endif

/* Packing destroys a warp's lines, so the ends that the next warp's lags of 1 need are set aside.
 */
TEAM_FN void W(keep_tails)(bool first_slice) {
    constexpr uint32_t BYTES = LCZ_LANES * LINE_ELEMENTS * WIDTH, WARPS = SLICE_BYTES / BYTES;
    auto &tails = team_slices()->job.tails;
    const uint32_t warp = TEAM_RANK / TAIL_VECTORS + 1, part = TEAM_RANK % TAIL_VECTORS;
    if (warp == WARPS)
        tails[0][part] = first_slice ? make_uint4(0, 0, 0, 0) : tails[WARPS][part];
    if (warp <= WARPS)
        tails[warp][part] = lcz_work_at<uint4>(
            slice_memory(), warp * BYTES - (TAIL_VECTORS - part) * LCZ_VECTOR_BYTES);
}

/* Appends the slice's unmasked elements to the `queued` ones. Returns how many there are then. */
TEAM_STAGE uint32_t W(queue_unmasked)(uint32_t count, uint32_t queued) {
    return W(compact_lines)((const WORD *)slice_memory(), count, slice_mask(),
                            (WORD *)slice_memory(0), queued);
}

template <series_kind KIND> TEAM_STEP void W(pack_slices)() {
    const series_job *job = &team_slices()->job;
    const lcz_prediction &prediction = job->form.prediction;
    const bool masked = KIND != ANY_SERIES && prediction.mask;
    const bool hashes =
        KIND != ANY_SERIES && is_unhashed_chunk(job->series.elements, prediction.count * WIDTH);
    uint32_t line = 0, queued = 0;
    STRIDED_FOR (at, 0, prediction.count * WIDTH, SLICE_BYTES) {
        const uint32_t left = prediction.count - at / WIDTH;
        uint32_t count = min_u32(left, SLICE_BYTES / WIDTH);
        if (masked)
            start_slice_mask(prediction.mask + at / (WIDTH * LCZ_GROUP), count);
        load_slice<KIND != ANY_SERIES>(job->series.elements, at, prediction.count * WIDTH,
                                       prediction.source != SOURCE_BUFFER);
        if (hashes)
            hash_slice<true>(at);
        if (KIND != ANY_SERIES && prediction.source == SOURCE_INPUT_TO_ROTATE)
            change_slice(count * WIDTH, [](uint4 own) { return W(rotate_vector)(own, 1); });
        if (KIND != ANY_SERIES && needs_history(prediction))
            W(difference_slice)(at, count);
        if (job->ones)
            W(keep_tails)(at == 0);
        if (masked) {
            const uint32_t all = W(queue_unmasked)(count, queued);
            queued = count < left ? all % LINE_ELEMENTS : 0;
            count = all - queued;
        }
        team_sync();
        W(pack_lines)<KIND>(masked ? 0 : (uint32_t)QUEUE_BYTES, line, team_agreed(count));
        line += count / LINE_ELEMENTS;
        if (count && TEAM_RANK < queued)
            AT((WORD *)slice_memory(0), TEAM_RANK) = AT((WORD *)slice_memory(0), count + TEAM_RANK);
    }
}

TEAM_FN void W(run_packer)(const lcz_series &series, const lcz_residual_form &form, uint8_t *low,
                           bool measures, bool sliced) {
    series_job *job = &team_slices()->job;
#ifdef LCZ_SIMT
    if (sliced && !history_fits(&team_slices()->team, &form.prediction, WIDTH))
        abort();
#endif
    team_sync();
    if (TEAM_RANK == 0) {
        start_series_job(series, form);
        job->low = low;
        job->measures = measures;
    }
    if (!sliced)
        CALL_ALONE(W(pack_slices) < ANY_SERIES >);
    else if (series.tables)
        CALL_ALONE(W(pack_slices) < MAIN_SPLIT >);
    else
        CALL_ALONE(W(pack_slices) < MAIN_PACKED >);
}

/* Leaves each group's width, or for rANS its scale, in team->levels. The elements stay. */
TEAM_FN void W(measure)(lcz_team *team, const lcz_series *given, lcz_residual_form *form,
                        bool entropy, bool sliced) {
    lcz_series series = make_series(given->elements, given->count, entropy ? LCZ_MAX_TABLES : 0);
    series.last_plain = ADAPTIVE_LAST_PLAIN;
    series.low = roomy_layout(team->capacity);
    W(run_packer)(series, *form, team->large, true, sliced);
}

/* Writes the low bits. With tables it leaves the symbols counted and the escapes in team->dense,
 * and returns their size. */
TEAM_FN uint32_t W(pack)(lcz_team * /*team*/, const lcz_series *series,
                         const lcz_residual_form *form, uint8_t *low, bool sliced) {
    if (series->tables == 1)
        W(run_packer)(*series, *form, low, false, sliced);
    else
        move_low_bits(low, series->low);
    return team_slices()->job.done.escapes;
}
