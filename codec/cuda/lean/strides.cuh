/* Template: undoes the differences at a short stride in the work buffer. A thread takes a run of
 * whole records, so that each column's sum stays in a register of its own. */

#ifndef LCZ_CODEC_CUDA_LEAN_STRIDES_CUH
#define LCZ_CODEC_CUDA_LEAN_STRIDES_CUH
enum : uint32_t {
    LEAN_MAX_STRIDE = 4,
    STRIDE_STEP_VECTORS = 6, /* hold whole records at any of these strides */
    STRIDE_STEP_BYTES = STRIDE_STEP_VECTORS * LCZ_VECTOR_BYTES,
    STRIDE_RUN_BYTES = 4 * STRIDE_STEP_BYTES, /* an odd number of rows, which spreads the banks */
};
static_assert(STRIDE_RUN_BYTES * LCZ_TEAM_THREADS >= LEAN_CHUNK_BYTES, "the runs must cover it");
#endif

/* A dot product picks out bytes and adds them at once. Where only the totals are wanted, the first
 * byte of a column takes the cell's others with it. */
template <uint32_t STRIDE, bool EACH_SUM>
TEAM_FN CELL W(add_element)(CELL sum, CELL cell, uint32_t lane) {
#if WIDTH == 1
    const uint32_t column = EACH_SUM || STRIDE == 4 ? 1U : 1U | 1U << 8 * (STRIDE % 4);
    return EACH_SUM || lane < STRIDE ? __dp4a(cell, column << 8 * lane, sum) : sum;
#else
    return sum + (cell >> lane * BITS);
#endif
}

/* Adds this thread's run to `sums`, whose bits above an element's mean nothing. */
template <uint32_t STRIDE, bool STORES>
TEAM_FN void W(walk_run)(uint8_t *work, uint32_t count, CELL *sums) {
    const uint32_t first = TEAM_RANK * STRIDE_RUN_BYTES;
    STRIDED_FOR (at, first, min_u32(first + STRIDE_RUN_BYTES, count * WIDTH), STRIDE_STEP_BYTES) {
        CELL cells[STRIDE_STEP_VECTORS][VECTOR_CELLS], summed[VECTOR_CELLS];
        EACH (part, STRIDE_STEP_VECTORS)
            W(vector_cells)(lcz_work_at<uint4>(work, at + part * LCZ_VECTOR_BYTES), cells[part]);
        EACH (part, STRIDE_STEP_VECTORS) {
            EACH (i, RUN) {
                CELL &sum = sums[(part * RUN + i) % STRIDE];
                sum = W(add_element)<STRIDE, STORES>(sum, cells[part][i / PER_CELL], i % PER_CELL);
                W(set_element)(summed, i, (WORD)sum);
            }
            if (STORES)
                lcz_work_at<uint4>(work, at + part * LCZ_VECTOR_BYTES) = W(cells_vector)(summed);
        }
    }
}

template <uint32_t STRIDE> TEAM_FN void W(accumulate_runs)(uint8_t *work, uint32_t count) {
    CELL sums[STRIDE] = {};
    W(walk_run)<STRIDE, false>(work, count, sums);
    EACH (column, STRIDE) {
        CELL done = 0;
#if WIDTH == 8
        sums[column] = team_advance64(&done, sums[column]);
#else
        sums[column] = team_advance(&done, sums[column]);
#endif
    }
    W(walk_run)<STRIDE, true>(work, count, sums);
    team_sync();
}

TEAM_FN void W(accumulate_stride)(uint8_t *work, uint32_t count, uint32_t stride) {
    if (stride == 2)
        W(accumulate_runs)<2>(work, count);
    if (stride == 3)
        W(accumulate_runs)<3>(work, count);
    if (stride == 4)
        W(accumulate_runs)<4>(work, count);
}
