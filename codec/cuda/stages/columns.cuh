/* Template: scans at a lag above 1, which run down the columns of a matrix that wide. A thread
 * takes a stretch of one column, or of 16 bytes of columns where the lag allows.
 *
 * Every step is sum = (sum & keep) + value. Undoing a difference keeps the sum at unmasked
 * elements; holding keeps it at masked ones, whose values count as zero. */

#ifndef LCZ_CODEC_CUDA_STAGES_COLUMNS_CUH
#define LCZ_CODEC_CUDA_STAGES_COLUMNS_CUH
#define STRETCH W(stretch)
#define COLUMN_STEP W(column_step)

struct column_job {
    uint32_t count, lag; /* in elements */
    const uint32_t *mask;
    bool holds;
};
#endif

/* The effect of a stretch on a sum that passes through it. */
template <uint32_t CELLS> struct STRETCH {
    CELL sum[CELLS], keep[CELLS];

    __device__ void reset() {
        EACH (i, CELLS)
            sum[i] = 0, keep[i] = ~(CELL)0;
    }
    __device__ void extend(const STRETCH &next) {
        EACH (i, CELLS) {
            sum[i] = CELLS == 1 ? (sum[i] & next.keep[i]) + next.sum[i]
                                : W(add_cells)(sum[i] & next.keep[i], next.sum[i]);
            keep[i] &= next.keep[i];
        }
    }
};

template <uint32_t CELLS, bool MASKED>
TEAM_FN STRETCH<CELLS> COLUMN_STEP(const WORD *elements, const column_job &job, uint32_t at) {
    STRETCH<CELLS> step;
    step.reset();
    if constexpr (CELLS == 1)
        step.sum[0] = AT(elements, at);
    else
        W(vector_cells)(*W(vector_at)(elements, at), step.sum);
    if (MASKED) {
        const uint32_t bits = job.mask[at / LCZ_GROUP] >> at % LCZ_GROUP;
        EACH (i, CELLS) {
            const CELL masked =
                CELLS == 1 ? 0 - (CELL)(bits & 1) : W(bit_lanes)(bits >> i * PER_CELL);
            step.keep[i] = job.holds ? masked : ~masked;
            step.sum[i] &= ~masked;
        }
    }
    return step;
}

/* Loads a few rows ahead, since the stores would else keep each load waiting. */
template <uint32_t CELLS, bool MASKED, bool STORES>
TEAM_FN void W(walk_column)(WORD *elements, const column_job &job, uint32_t at, uint32_t end,
                            STRETCH<CELLS> *state) {
    constexpr uint32_t BATCH = CELLS == 1 ? 8 : 4;
    auto take = [&](const STRETCH<CELLS> &step, uint32_t place) {
        state->extend(step);
        if constexpr (STORES && CELLS == 1)
            AT(elements, place) = (WORD)state->sum[0];
        else if constexpr (STORES)
            *W(vector_at)(elements, place) = W(cells_vector)(state->sum);
    };
    ROLLED for (; at + (BATCH - 1) * job.lag < end; at += BATCH * job.lag) {
        STRETCH<CELLS> steps[BATCH];
        EACH (i, BATCH)
            steps[i] = COLUMN_STEP<CELLS, MASKED>(elements, job, at + i * job.lag);
        EACH (i, BATCH)
            take(steps[i], at + i * job.lag);
    }
    ROLLED for (; at < end; at += job.lag) take(COLUMN_STEP<CELLS, MASKED>(elements, job, at), at);
}

/* Turns each thread's stretch into that of all stretches above it in its column. */
template <uint32_t CELLS>
TEAM_FN void W(join_stretches)(lcz_team *team, uint32_t columns, uint32_t threads,
                               STRETCH<CELLS> *own) {
    STRETCH<CELLS> *all = (STRETCH<CELLS> *)&team->side;
    all[TEAM_RANK] = *own;
    team_sync();
    own->reset();
    if (threads <= 12 * columns) {
        ROLLED for (uint32_t above = TEAM_RANK % columns; above < TEAM_RANK; above += columns)
            own->extend(all[above]);
        return;
    }
    ROLLED for (uint32_t distance = columns; distance < threads; distance *= 2) {
        own->reset();
        if (TEAM_RANK >= distance)
            *own = all[TEAM_RANK - distance];
        own->extend(all[TEAM_RANK]);
        team_sync();
        all[TEAM_RANK] = *own;
        team_sync();
    }
    own->reset();
    if (TEAM_RANK >= columns)
        *own = all[TEAM_RANK - columns];
}

template <uint32_t CELLS, bool MASKED>
TEAM_FN void W(scan_stretches)(lcz_team *team, WORD *elements, column_job job) {
    constexpr uint32_t ACROSS = CELLS == 1 ? 1 : RUN;
    const uint32_t columns = job.lag / ACROSS;
    const uint32_t rows = (job.count - 1) / job.lag + 1;
    /* Cutting columns takes a second pass, so it has to bring in more than twice the threads. */
    const uint32_t most = min_u32(TEAM_SIZE / columns, rows / 8);
    const uint32_t stretches = most > 2 ? most : 1;
    /* An odd height spreads the stretches over the banks. */
    const uint32_t length = (((rows - 1) / stretches + 1) | 1) * job.lag;
    TEAM_ROUNDS (index, stretches * columns) {
        const uint32_t first = index / columns * length;
        const uint32_t at = first + index % columns * ACROSS;
        const uint32_t end = index < stretches * columns ? min_u32(first + length, job.count) : 0;
        STRETCH<CELLS> state;
        state.reset();
        if (stretches > 1) {
            W(walk_column)<CELLS, MASKED, false>(elements, job, at, end, &state);
            W(join_stretches)(team, columns, stretches * columns, &state);
        }
        W(walk_column)<CELLS, MASKED, true>(elements, job, at, end, &state);
    }
}

template <uint32_t CELLS, bool MASKED>
TEAM_STAGE void W(scan_columns)(lcz_team *team, WORD *elements, column_job job) {
    team_is_near(team);
    W(scan_stretches)<CELLS, MASKED>(team, elements, job);
    team_sync();
}

template <bool MASKED> TEAM_FN void W(scan_at_lag)(lcz_team *team, WORD *elements, column_job job) {
    if (job.lag % RUN == 0)
        W(scan_columns)<VECTOR_CELLS, MASKED>(team, elements, job);
    else
        W(scan_columns)<1, MASKED>(team, elements, job);
}

/* Masked elements are zero, and stay so. */
TEAM_FN void W(accumulate)(lcz_team *team, WORD *elements, uint32_t count, uint32_t lag,
                           const uint32_t *mask) {
    if (mask)
        W(scan_at_lag)<true>(team, elements, {count, lag, mask, false});
    else if (lag == 1)
        W(accumulate_neighbours)(elements, count);
    else
        W(scan_at_lag)<false>(team, elements, {count, lag, nullptr, false});
}

/* Gives each masked element the value `lag` before it, or zero where there is none. */
TEAM_FN void W(hold)(lcz_team *team, WORD *elements, uint32_t count, uint32_t lag,
                     const uint32_t *mask) {
    if (lag == 1)
        W(hold_neighbours)(elements, count, mask);
    else
        W(scan_at_lag)<true>(team, elements, {count, lag, mask, true});
}
