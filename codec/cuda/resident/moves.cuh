/* Stages that move elements between lines: repetition elimination, look-ups and transposing. */
#ifndef LCZ_CODEC_CUDA_RESIDENT_MOVES_CUH
#define LCZ_CODEC_CUDA_RESIDENT_MOVES_CUH

#include "codec/cuda/resident/lines.cuh"

#define LCZ_TEMPLATE "codec/cuda/resident/moves.cuh"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Moves the elements whose bit is `wanted` to the front. */
TEAM_STAGE void W(compact)(const uint32_t *bitmap, bool wanted, uint32_t count) {
    team_state_is_shared(bitmap);
    CELL cells[LINE_CELLS];
    uint32_t bits[LINE_GROUPS], done = 0;
    W(load_cells)<LINE>(on_chip()->work, own_line(), cells);
    const uint32_t own = W(load_line_bits)(bitmap, wanted, count, bits);
    buffer_place next = BUFFER_PLACE(on_chip()->work) + team_advance(&done, own) * WIDTH;
    if (own) {
        EACH (i, LINE) {
            if (bits[i / LCZ_GROUP] >> i % LCZ_GROUP & 1)
                buffer_at<WORD>(next) = W(element_of)(cells, i), next += WIDTH;
        }
    }
    team_sync();
}

/* The reverse. Each other place gets `fill`, or with `repeats` the element before it. */
TEAM_STAGE void W(spread)(const uint32_t *bitmap, bool wanted, uint32_t count, WORD fill,
                          bool repeats) {
    team_state_is_shared(bitmap);
    CELL cells[LINE_CELLS];
    uint32_t bits[LINE_GROUPS], done = 0;
    const uint32_t own = W(load_line_bits)(bitmap, wanted, count, bits);
    buffer_place next = BUFFER_PLACE(on_chip()->work) + team_advance(&done, own) * WIDTH;
    CELL x =
        repeats && next != BUFFER_PLACE(on_chip()->work) ? buffer_at<WORD>(next - WIDTH) : fill;
    EACH (i, LINE_CELLS)
        cells[i] = W(cell_of)((WORD)x);
    if (own) {
        EACH (i, LINE) {
            x = repeats ? x : fill;
            if (bits[i / LCZ_GROUP] >> i % LCZ_GROUP & 1)
                x = buffer_at<WORD>(next), next += WIDTH;
            W(set_element)(cells, i, x);
        }
    }
    team_sync();
    W(store_cells)<LINE>(on_chip()->work, own_line(), cells);
}

/* Makes the masked elements zero. */
TEAM_STAGE void W(clear_masked)(uint32_t count) {
    auto clear = [](CELL *cells, uint32_t index) {
        const uint32_t first = TEAM_RANK * LINE + index * RUN;
        EACH (i, VECTOR_CELLS)
            cells[i] &= ~W(bit_lanes)(on_chip()->mask[first / LCZ_GROUP] >>
                                      (first % LCZ_GROUP + i * PER_CELL));
    };
    W(change_vectors)(count, clear);
}

#if WIDTH >= 2
/* Replaces the list by those of its elements that `indices` name. One above `last` names that. */
TEAM_STAGE void W(look_up)(const parked_line *indices, uint32_t last) {
    CELL cells[LINE_CELLS];
    team_sync();
    EACH (i, LCZ_LINE_VECTORS) {
        CELL own[VECTOR_CELLS];
        W(vector_cells)(indices->vectors[i], own);
        EACH (j, RUN) {
            const uint32_t index = (uint32_t)min((CELL)W(element_of)(own, j), (CELL)last);
            W(set_element)(cells, i * RUN + j, W(work_at)(index));
        }
    }
    team_sync();
    W(store_cells)<LINE>(on_chip()->work, own_line(), cells);
}
#endif

/* Takes the differences at `lag` within each column of `length` elements, or `undoes` them. A
 * thread walks down from each element of a first row. */
TEAM_STAGE void W(lag_in_columns)(uint32_t count, uint32_t length, uint32_t lag, bool undoes) {
    team_sync();
    STRIDED_FOR (column, 0, count, length) {
        TEAM_FOR (i, min_u32(lag, minus_or_zero(length, lag))) {
            WORD above = W(work_at)(column + i);
            STRIDED_FOR (at, column + i + lag, column + length, lag) {
                const WORD own = W(work_at)(at);
                W(work_at)(at) = (WORD)(undoes ? own + above : own - above);
                above = undoes ? (WORD)(own + above) : own;
            }
        }
    }
    team_sync();
}

/* Turns `rows` rows of `length` elements into `length` rows, and may swap each element's bytes. */
TEAM_STAGE void W(transpose)(uint32_t rows, uint32_t length, bool swaps) {
    if (rows > 1 && length > 1) {
        /* Each element but the last comes from its index times `length`, modulo the last index. A
         * warp's cells lie side by side, so that its loads meet in few banks. */
        const uint32_t last = (rows * length - 1) * WIDTH, step = length * WIDTH;
        const uint32_t leap = (TEAM_SIZE * PER_CELL - PER_CELL + 1) * step % last;
        uint32_t offset = TEAM_RANK * PER_CELL * step % last;
        /* Parts move through the registers, which keeps the code for narrow elements short. */
        constexpr uint32_t PART = LINE_CELLS / PER_CELL;
        CELL cells[LINE_CELLS] = {};
        team_sync();
        const WORD end = buffer_at<WORD>(on_chip()->work, last);
        STRIDED_FOR (part, 0, PER_CELL, 1) {
            EACH (i, LINE_CELLS)
                cells[i] = cells[min_u32(i + PART, LINE_CELLS - 1)];
            EACH (i, PART * PER_CELL) {
                W(set_element)
                (cells + LINE_CELLS - PART, i, buffer_at<WORD>(on_chip()->work, offset));
                offset += (i + 1) % PER_CELL ? step : leap;
                offset = min_u32(offset, offset - last);
            }
        }
        team_sync();
        EACH (i, LINE_CELLS)
            (&buffer_at<CELL>(on_chip()->work, TEAM_RANK * (uint32_t)sizeof(CELL)))[i * TEAM_SIZE] =
                cells[i];
        if (TEAM_RANK == last / sizeof(CELL) % TEAM_SIZE)
            buffer_at<WORD>(on_chip()->work, last) = end;
        team_sync();
    }
    auto swap = [](CELL *cells, uint32_t) {
        EACH (i, VECTOR_CELLS)
            cells[i] = WIDTH == 2 ? __byte_perm((uint32_t)cells[i], 0, 0x2301)
                                  : W(swap_bytes)((WORD)cells[i]);
    };
    W(change_vectors)(only_if(swaps && WIDTH > 1, rows * length), swap);
}

#endif
