/* Template: carries a lag from one slice to the next. */

/* Adds the elements `lag` before those of the slice, where they lie in earlier slices, or subtracts
 * them. `end` is the end of that history, and `at` the slice's first byte in its series. */
template <bool ADDS>
TEAM_FN void W(apply_history)(const uint8_t *end, uint32_t at, uint32_t count, uint32_t lag,
                              bool masked) {
    constexpr uint32_t BATCH = 3;
    const uint32_t step = TEAM_SIZE * LCZ_VECTOR_BYTES;
    const uint32_t size = min_u32(lag, count) * WIDTH;
    const uint32_t skip = (0 - lag * WIDTH) % LCZ_VECTOR_BYTES;
    const uint32_t back = lag * WIDTH + skip;
    auto earlier = [=](uint32_t distance) {
        return distance - 1 < at
                   ? *(const uint4 *)(far_pointer(end) + (int32_t)lcz_swizzle(0 - distance))
                   : make_uint4(0, 0, 0, 0);
    };
    STRIDED_FOR (first, TEAM_RANK * LCZ_VECTOR_BYTES, size, BATCH * step) {
        uint4 before[BATCH] = {};
        EACH (i, BATCH) {
            const uint32_t own = first + i * step;
            if (own < size) {
                const uint4 low = earlier(back - own);
                before[i] = skip ? lcz_vector_window(low, earlier(back - own - LCZ_VECTOR_BYTES),
                                                     skip & ~(WIDTH - 1U))
                                 : low;
            }
        }
        EACH (i, BATCH) {
            if (first + i * step >= size)
                break;
            uint4 &vector = lcz_work_at<uint4>(slice_memory(), first + i * step);
            const uint32_t element = (first + i * step) / WIDTH;
            const uint32_t bits =
                masked ? slice_mask()[element / LCZ_GROUP] >> element % LCZ_GROUP : 0;
            CELL cells[VECTOR_CELLS], others[VECTOR_CELLS];
            W(vector_cells)(vector, cells);
            W(vector_cells)(before[i], others);
            EACH (j, VECTOR_CELLS) {
                const CELL other = others[j] & ~W(bit_lanes)(bits >> j * PER_CELL);
                cells[j] =
                    ADDS ? W(add_cells)(cells[j], other) : W(subtract_cells)(cells[j], other);
            }
            vector = W(cells_vector)(cells);
        }
    }
    team_sync();
}

/* Calls `step(lag, masked, history)` for each lag that is not applied in registers, in order or
 * `backwards`. `history` is where the slice's end is to be kept. */
template <typename Step>
TEAM_FN void W(each_slice_lag)(uint8_t *history, uint32_t at, bool backwards, Step step) {
    const lcz_prediction &prediction = team_slices()->job.form.prediction;
    ROLLED for (uint32_t turn = 0; turn < LCZ_MAX_LAGS; turn++) {
        const uint32_t i = backwards ? LCZ_MAX_LAGS - 1 - turn : turn;
        const uint32_t lag = prediction.lags[i];
        if (!lag_needs_history(prediction, lag))
            continue;
        const uint32_t span = history_span(lag, WIDTH);
        step(lag, i && prediction.mask, history + at / SLICE_BYTES * span);
        history += (prediction.count * WIDTH - 1) / SLICE_BYTES * span;
    }
}

TEAM_FN void W(keep_history)(uint8_t *history, uint32_t at, uint32_t lag) {
    const uint32_t span = history_span(lag, WIDTH);
    if (at + SLICE_BYTES < team_slices()->job.form.prediction.count * WIDTH)
        store_rows(history, slice_memory() + SLICE_BYTES - span, span);
}

TEAM_STAGE void W(difference_slice)(uint32_t at, uint32_t count) {
    W(each_slice_lag)
    (team_slices()->team.values, at, false, [=](uint32_t lag, bool masked, uint8_t *history) {
        W(keep_history)(history, at, lag);
        if (masked)
            W(difference_rounds)(slice_memory(), count, lag, slice_mask());
        else
            W(difference_rounds)(slice_memory(), count, lag, nullptr);
        team_sync();
        if (at)
            W(apply_history)<false>(history, at, count, lag, masked);
    });
}

template <uint32_t CELLS, bool MASKED>
TEAM_STAGE void W(scan_slice_columns)(uint32_t count, uint32_t lag) {
    W(scan_stretches)<CELLS, MASKED>(&team_slices()->team, (WORD *)slice_memory(),
                                     {count, lag, slice_mask(), false});
}

template <bool MASKED> TEAM_FN void W(scan_slice_at)(uint32_t count, uint32_t lag) {
    if (lag % RUN == 0)
        W(scan_slice_columns)<VECTOR_CELLS, MASKED>(count, lag);
    else
        W(scan_slice_columns)<1, MASKED>(count, lag);
    team_sync();
}

/* At a lag of 1, where a mask leaves it to this stage. */
TEAM_STAGE void W(scan_slice_lines)(uint32_t count, bool masked) {
    if (WIDTH >= 4 && masked)
        W(accumulate_between_masked)((WORD *)slice_memory(), count, slice_mask());
    else
        W(accumulate_lines)((WORD *)slice_memory(), count);
}

TEAM_STAGE void W(accumulate_slice)(uint32_t at, uint32_t count) {
    lcz_team *team = &team_slices()->team;
    W(each_slice_lag)
    (team->large, at, true, [=](uint32_t lag, bool masked, uint8_t *history) {
        if (at)
            W(apply_history)<true>(history, at, count, lag, masked);
        if (lag == 1 && (WIDTH >= 4 || !masked))
            W(scan_slice_lines)(count, masked);
        else if (lag < count && masked)
            W(scan_slice_at)<true>(count, lag);
        else if (lag < count)
            W(scan_slice_at)<false>(count, lag);
        W(keep_history)(history, at, lag);
        team_sync();
    });
}
