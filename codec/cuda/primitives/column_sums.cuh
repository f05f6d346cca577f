/* Undoes a difference at a lag. The elements form rows of that length, and threads add up the
 * columns. Few columns are cut into bands, so that more threads have work. */
#ifndef LCZ_CODEC_CUDA_PRIMITIVES_COLUMN_SUMS_CUH
#define LCZ_CODEC_CUDA_PRIMITIVES_COLUMN_SUMS_CUH

#include "codec/cuda/primitives/cells.cuh"

#include <type_traits>

struct lcz_column_job {
    void *elements;
    const uint32_t *mask; /* or null. A masked element is zero, and starts its column anew... */
    bool holds; /* ...or instead takes the value before it, while the others keep theirs */
    uint32_t count, lag;
    uint4 (*bands)[2]; /* shared memory, for each thread */
};

#define LCZ_TEMPLATE "codec/cuda/primitives/column_sums.cuh"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Walks from element `at` down to `end`, `COUNT` neighbours at a time, which are one or a vector.
 * Lanes of `reach` are cleared where the sums no longer depend on those that came in. */
template <uint32_t COUNT, bool MASKED, bool STORES>
TEAM_FN void W(walk_column)(const lcz_column_job &job, uint32_t at, uint32_t end, CELL *sums,
                            CELL *reach) {
    constexpr uint32_t CELLS = (COUNT + PER_CELL - 1) / PER_CELL, BATCH = COUNT > 1 ? 4 : 8;
    auto take = [&](auto batch) {
        CELL own[BATCH][CELLS];
        uint32_t bits[BATCH];
        EACH (row, batch.value) {
            const uint32_t index = at + row * job.lag;
            own[row][0] = COUNT > 1 ? 0U : buffer_at<WORD>(job.elements, index * WIDTH);
            W(load_cells)<COUNT>(job.elements, index * WIDTH, own[row]);
            bits[row] = MASKED ? job.mask[index / LCZ_GROUP] >> index % LCZ_GROUP : 0;
        }
        EACH (row, batch.value) {
            EACH (i, CELLS) {
                const CELL masked =
                    COUNT > 1 ? W(bit_lanes)(bits[row] >> i * PER_CELL) : 0 - (CELL)(bits[row] & 1);
                const CELL carries = job.holds ? masked : ~masked;
                const CELL x = own[row][i] & ~masked;
                sums[i] = COUNT > 1 ? W(add_cells)(sums[i] & carries, x) : (sums[i] & carries) + x;
                reach[i] &= carries;
            }
            if (STORES && COUNT == 1)
                buffer_at<WORD>(job.elements, at * WIDTH) = (WORD)sums[0];
            W(store_cells)<STORES * COUNT>(job.elements, at * WIDTH, sums);
            at += job.lag;
        }
    };
    ROLLED while (at + (BATCH - 1) * job.lag < end) {
        take(std::integral_constant<uint32_t, BATCH>());
    }
    ROLLED while (at < end) { /* NOLINT(bugprone-infinite-loop): `take` moves `at`. */
        take(std::integral_constant<uint32_t, 1>());
    }
}

template <uint32_t COUNT, bool MASKED>
TEAM_FN void W(sum_bands)(const lcz_column_job &job, WORD bias) {
    const uint32_t columns = (min_u32(job.lag, job.count) + COUNT - 1) / COUNT;
    CELL sums[VECTOR_CELLS], reach[VECTOR_CELLS], start[VECTOR_CELLS];
    EACH (i, VECTOR_CELLS)
        sums[i] = 0, reach[i] = ~(CELL)0, start[i] = W(cell_of)(bias);
    uint32_t first = TEAM_RANK * COUNT, end = job.count, last = columns * COUNT;
    if (columns <= LCZ_LANES && job.count > 64 * job.lag) {
        /* With an odd number of rows, bands lie in different banks. */
        const uint32_t size =
            (max_u32(job.count / job.lag / (TEAM_SIZE / columns) + 1, 32) | 1) * job.lag;
        first = TEAM_RANK / columns * size + TEAM_RANK % columns * COUNT;
        end = min_u32((TEAM_RANK / columns + 1) * size, job.count);
        last = first + only_if(first < end, 1);
        W(walk_column)<COUNT, MASKED, false>(job, first, end, sums, reach);
        job.bands[TEAM_RANK][0] = W(cells_vector)(sums);
        job.bands[TEAM_RANK][1] = W(cells_vector)(reach);
        team_sync();
        STRIDED_FOR (other, TEAM_RANK % columns, only_if(first < end, TEAM_RANK), columns) {
            W(vector_cells)(job.bands[other][0], sums);
            W(vector_cells)(job.bands[other][1], reach);
            EACH (i, COUNT > 1 ? VECTOR_CELLS : 1)
                start[i] = W(add_cells)(MASKED ? start[i] & reach[i] : start[i], sums[i]);
        }
    }
    STRIDED_FOR (at, first, last, TEAM_SIZE * COUNT) {
        EACH (i, VECTOR_CELLS)
            sums[i] = start[i];
        W(walk_column)<COUNT, MASKED, true>(job, at, end, sums, reach);
    }
}

/* `bias` is added to the first row. It starts and ends with a barrier. */
TEAM_FN void W(sum_columns)(const lcz_column_job &job, WORD bias) {
    team_sync();
    if (job.lag % RUN == 0)
        job.mask ? W(sum_bands)<RUN, true>(job, bias) : W(sum_bands)<RUN, false>(job, bias);
    else
        job.mask ? W(sum_bands)<1, true>(job, bias) : W(sum_bands)<1, false>(job, bias);
    team_sync();
}

#endif
