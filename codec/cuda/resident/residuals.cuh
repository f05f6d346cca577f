/* Adjacent differences in a page, and their reverse. */
#ifndef LCZ_CODEC_CUDA_RESIDENT_RESIDUALS_CUH
#define LCZ_CODEC_CUDA_RESIDENT_RESIDUALS_CUH

#include "codec/cuda/resident/lines.cuh"

/* What an encoder has found out about a line's groups, a byte for each. */
struct line_grades {
    uint32_t widths;
    uint32_t rice;
};

/* add_rows takes a barrier for each row, which short rows do not repay. */
enum : uint32_t { LONG_ROW_BYTES = 2048 };

#define LCZ_TEMPLATE "codec/cuda/resident/residuals.cuh"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Subtracts the element `lag` before each, or `bias` where there is none. */
TEAM_STAGE void W(subtract_lag)(uint32_t lag, WORD bias) {
    constexpr uint32_t PASS = TEAM_SIZE * LCZ_VECTOR_BYTES;
    const uint32_t own = TEAM_RANK * LCZ_VECTOR_BYTES, skip = (0 - lag * WIDTH) % LCZ_VECTOR_BYTES;
    const int32_t first = (int32_t)(own - lag * WIDTH - skip);
    CELL cells[LINE_CELLS], earlier[VECTOR_CELLS];
    EACH (i, VECTOR_CELLS)
        earlier[i] = W(cell_of)(bias);
    const uint4 none = W(cells_vector)(earlier);
    /* A pass is a multiple of the swizzle's period. */
    auto fetch = [=](int32_t offset, uint32_t pass) {
        const buffer_place place =
            swizzled(BUFFER_PLACE(on_chip()->work) + (buffer_place)offset) + pass * PASS;
        return offset < -(int32_t)(pass * PASS) ? none : *(const uint4 *)BUFFER_POINTER(place);
    };
    team_sync();
    EACH (pass, LCZ_LINE_VECTORS) {
        uint4 vector = fetch(first, pass);
        if (skip)
            vector = lcz_vector_window(vector, fetch(first + 16, pass), skip);
        W(vector_cells)(vector, earlier);
        CELL *later = cells + pass * VECTOR_CELLS;
        W(vector_cells)((&buffer_at<uint4>(on_chip()->work, own))[pass * TEAM_SIZE], later);
        EACH (i, VECTOR_CELLS)
            later[i] = W(subtract_cells)(later[i], earlier[i]);
    }
    team_sync();
    EACH (pass, LCZ_LINE_VECTORS)
        (&buffer_at<uint4>(on_chip()->work, own))[pass * TEAM_SIZE] =
            W(cells_vector)(cells + pass * VECTOR_CELLS);
    team_sync();
}

/* `count` is a constant. */
TEAM_FN WORD W(or_elements)(const CELL *cells, uint32_t count) {
    CELL all = 0;
    EACH (i, count / PER_CELL)
        all |= cells[i];
    all |= WIDTH < 4 ? all >> 16 : 0;
    return (WORD)(all | (WIDTH == 1 ? all >> 8 : 0));
}

/* Lanes share a group of the widest elements in pairs. */
TEAM_FN uint32_t W(group_maximum)(uint32_t own) {
    return WIDTH == 8 ? max_u32(own, lcz_lanes_shuffle_xor(own, 1)) : own;
}

/* Whether the index-th group of this thread's line has any of `count` elements. */
TEAM_FN bool W(has_group)(uint32_t count, uint32_t index) {
    return (WIDTH == 8 ? TEAM_RANK / 2 : TEAM_RANK * LINE_GROUPS + index) * LCZ_GROUP < count;
}

TEAM_FN lcz_group_sizes W(group_sizes)(const CELL *cells) {
    lcz_group_sizes sizes = {{0, 0}, 0};
    EACH (quad, GROUP_CELLS * PER_CELL / 4) {
        const uint32_t length = W(bit_length)(W(or_elements)(cells + quad * 4 / PER_CELL, 4));
        sizes.scales[quad / 4] += length;
        sizes.width = max_u32(sizes.width, length);
    }
    if (WIDTH == 8)
        sizes.scales[1] = lcz_lanes_shuffle_xor(sizes.scales[0], 1);
    sizes.width = W(group_maximum)(sizes.width);
    return sizes;
}

/* Also settles the style. It ends with a barrier. */
TEAM_FN line_grades W(choose_grades)(const CELL *cells, uint32_t count, lcz_series_style *style) {
    line_grades grades = {0, 0};
    if (style->rice_gain == NEVER_RICE || style->even_grade) {
        if (W(warp_has_any)(count)) {
            EACH (i, LINE_GROUPS) {
                const WORD all = W(or_elements)(cells + i * GROUP_CELLS, GROUP_CELLS * PER_CELL);
                grades.widths |= W(group_maximum)(W(bit_length)(all)) << 8 * i;
            }
        }
        team_sync();
    } else {
        uint32_t sums[SERIES_SUMS] = {};
        if (W(warp_has_any)(count))
            EACH (i, LINE_GROUPS) {
                const lcz_group_sizes sizes = W(group_sizes)(cells + i * GROUP_CELLS);
                if (W(has_group)(count, i) && (WIDTH < 8 || TEAM_RANK % 2))
                    add_group_sizes(sums, sizes);
                grades.widths |= sizes.width << 8 * i;
                grades.rice |= rice_grade(sizes) << 8 * i;
            }
        team_sums(sums, SERIES_SUMS);
        *style = settled_style(*style, sums, group_count(count));
    }
    grades.rice = style->even_grade ? packed_repeat(style->even_grade, 8) : grades.rice;
    return grades;
}

/* Loads the own line's differences at lag 1, with zeros after the last. */
TEAM_FN void W(take_residuals)(CELL *residuals, uint32_t count, WORD bias, uint32_t order,
                               bool zigzag) {
    if (!W(warp_has_any)(count))
        return;
    constexpr uint32_t BEFORE = WIDTH == 8 ? 2 * VECTOR_CELLS : VECTOR_CELLS;
    constexpr uint32_t FIRST = BEFORE - (LCZ_PAGE_MAX_ORDER + PER_CELL - 1) / PER_CELL;
    CELL all[BEFORE + LINE_CELLS], *cells = all + BEFORE;
    EACH (i, BEFORE)
        all[i] = W(cell_of)(bias);
    if (TEAM_RANK && order)
        W(load_cells)<BEFORE * PER_CELL>(on_chip()->work,
                                         own_line() - BEFORE * (uint32_t)sizeof(CELL), all);
    W(load_cells)<LINE>(on_chip()->work, own_line(), cells);
    if (!order && bias) {
        EACH (i, LINE_CELLS)
            cells[i] = W(subtract_cells)(cells[i], all[0]);
    }
    STRIDED_FOR (pass, 0, order, 1) {
        EACH (back, BEFORE + LINE_CELLS - FIRST) {
            const uint32_t i = BEFORE + LINE_CELLS - 1 - back;
            all[i] = W(subtract_cells)(all[i], W(predecessors)(i > FIRST ? all[i - 1] : 0, all[i]));
        }
    }
    if (zigzag) {
        EACH (i, LINE_CELLS)
            cells[i] = WIDTH < 4 ? packed_zigzag((uint32_t)cells[i], LANE_BITS)
                                 : W(zigzag)((WORD)cells[i]);
    }
    const int32_t left = W(left_from_line)(count);
    if (left < (int32_t)LINE) {
        EACH (i, LINE_CELLS)
            cells[i] = WIDTH < 4 ? cells[i] & low_ones(BITS * (left - (int32_t)(i * PER_CELL)))
                       : (int32_t)i < left ? cells[i]
                                           : 0;
    }
    EACH (i, LINE_CELLS)
        residuals[i] = cells[i];
}

/* Replaces a line's elements by their running sums over all lines. */
TEAM_FN void W(sum_lines)(CELL *cells, bool works) {
    CELL sum = 0, done = 0;
    if (works)
        EACH (i, LINE_CELLS)
            sum = WIDTH == 1 ? __dp4a((uint32_t)cells[i], 0x01010101U, (uint32_t)sum)
                             : W(add_cells)(sum, cells[i]);
    sum = team_advance(&done, WIDTH == 2 ? sum + (sum >> 16) : sum);
    sum = WIDTH == 2 ? sum << 16 : sum;
    if (!works)
        return;
    EACH (i, LINE_CELLS) {
#if WIDTH == 1
        const uint32_t own = cells[i];
        EACH (lane, 3)
            set_element_1(cells + i, lane, __dp4a(own, 0x01010101U >> (24 - 8 * lane), sum));
        set_element_1(cells + i, 3, sum = __dp4a(own, 0x01010101U, sum));
#elif WIDTH == 2
        cells[i] = sum = add_cells_2(cells[i] * 0x10001U, __byte_perm(sum, 0, 0x3232));
#else
        cells[i] = sum += cells[i];
#endif
    }
}

/* The reverse of take_residuals. It needs the whole block, also the warps that do not work. */
TEAM_FN void W(undo_residuals)(CELL *cells, bool works, WORD bias, uint32_t order, bool zigzag) {
    if (zigzag && works) {
        EACH (i, LINE_CELLS)
            cells[i] = WIDTH < 4 ? packed_unzigzag((uint32_t)cells[i], LANE_BITS)
                                 : W(unzigzag)((WORD)cells[i]);
    }
    if (!order && bias) {
        EACH (i, LINE_CELLS)
            cells[i] = W(add_cells)(cells[i], W(cell_of)(bias));
    }
    /* Through one sum, the first element's bias reaches all. */
    ROLLED for (; order; order--) {
        if (order == 1 && TEAM_RANK == 0)
            cells[0] = W(add_cells)(cells[0], bias);
        W(sum_lines)(cells, works);
    }
}

/* The reverse of subtract_lag, for a lag of several vectors and a part of one. It takes as many
 * whole ones at a time. */
TEAM_STAGE void W(add_rows)(uint32_t count, uint32_t lag, WORD bias) {
    const uint32_t step = lag / RUN * LCZ_VECTOR_BYTES, skip = (0 - lag * WIDTH) % LCZ_VECTOR_BYTES;
    CELL cells[VECTOR_CELLS], earlier[VECTOR_CELLS];
    EACH (i, VECTOR_CELLS)
        earlier[i] = W(cell_of)(bias);
    const uint4 none = W(cells_vector)(earlier);
    auto fetch = [=](uint32_t offset) {
        return (int32_t)offset < 0 ? none : buffer_at<uint4>(on_chip()->work, offset);
    };
    STRIDED_FOR (start, only_if(!bias, step), count * WIDTH, step) {
        team_sync();
        STRIDED_FOR (at, start + TEAM_RANK * LCZ_VECTOR_BYTES, min_u32(start + step, count * WIDTH),
                     TEAM_SIZE * LCZ_VECTOR_BYTES) {
            const uint32_t from = at - step - LCZ_VECTOR_BYTES;
            W(vector_cells)(lcz_vector_window(fetch(from), fetch(from + 16), skip), earlier);
            W(load_cells)<RUN>(on_chip()->work, at, cells);
            EACH (i, VECTOR_CELLS)
                cells[i] = W(add_cells)(cells[i], earlier[i]);
            W(store_cells)<RUN>(on_chip()->work, at, cells);
        }
    }
    team_sync();
}

TEAM_STAGE void W(undo_lag)(uint32_t count, uint32_t lag, bool masked, WORD bias) {
    /* Columns that are no whole vectors would be walked an element at a time. */
    if (WIDTH < 4 && !masked && lag % RUN && lag * WIDTH > LONG_ROW_BYTES)
        return W(add_rows)(count, lag, bias);
    const uint32_t *mask = masked ? on_chip()->mask : nullptr;
    W(sum_columns)({on_chip()->work, mask, false, count, lag, on_chip()->bands}, bias);
}

#endif
