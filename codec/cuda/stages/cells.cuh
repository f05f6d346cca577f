/* Template: elements in registers. A cell is a register's worth: four bytes, two 16-bit lanes, or
 * one wider element. A line is the 32 cells that one thread works on, in one to four groups. */

#ifndef CELL
#define CELL W(cell)
#define PER_CELL (WIDTH < 4 ? 4U / WIDTH : 1U)
#define VECTOR_CELLS (RUN / PER_CELL)
#define GROUP_CELLS (LCZ_GROUP / PER_CELL)
#define LINE_GROUPS PER_CELL
#define LINE_ELEMENTS (LINE_CELLS * PER_CELL)
#define LANE_BITS (WIDTH == 1 ? 8U : 16U)
enum : uint32_t { LINE_CELLS = 32 };
typedef uint32_t cell_1, cell_2, cell_4;
typedef uint64_t cell_8;
#endif

TEAM_FN uint32_t W(line_count)(uint32_t count) {
    return (count + LINE_ELEMENTS - 1) / LINE_ELEMENTS;
}

TEAM_FN CELL W(cell_of)(WORD x) {
    return WIDTH < 4 ? packed_repeat((uint32_t)x, LANE_BITS) : (CELL)x;
}

TEAM_FN CELL W(add_cells)(CELL a, CELL b) {
    return WIDTH < 4 ? packed_add((uint32_t)a, (uint32_t)b, LANE_BITS) : a + b;
}

TEAM_FN CELL W(subtract_cells)(CELL a, CELL b) {
    return WIDTH < 4 ? packed_subtract((uint32_t)a, (uint32_t)b, LANE_BITS) : a - b;
}

TEAM_FN CELL W(zigzag_cell)(CELL x) {
    return WIDTH < 4 ? packed_zigzag((uint32_t)x, LANE_BITS) : W(zigzag)((WORD)x);
}

TEAM_FN CELL W(unzigzag_cell)(CELL x) {
    return WIDTH < 4 ? packed_unzigzag((uint32_t)x, LANE_BITS) : W(unzigzag)((WORD)x);
}

TEAM_FN CELL W(rotate_cell)(CELL x, uint32_t bits) {
    const CELL wrapped = W(cell_of)((WORD)(((WORD)1 << bits) - 1));
    return (x << bits & ~wrapped) | (x >> (BITS - bits) & wrapped);
}

/* Each element's predecessor. */
TEAM_FN CELL W(predecessors)(CELL before, CELL own) {
    return WIDTH < 4 ? __funnelshift_l((uint32_t)before, (uint32_t)own, BITS) : before;
}

/* Differences at lag 1. `before` ends with the element before the first. */
template <uint32_t COUNT> TEAM_FN void W(difference_cells)(CELL *cells, CELL before) {
    EACH (back, COUNT) {
        const uint32_t i = COUNT - 1 - back;
        cells[i] =
            W(subtract_cells)(cells[i], W(predecessors)(i ? cells[i - 1] : before, cells[i]));
    }
}

/* Ones in the lanes whose bit is set. */
TEAM_FN CELL W(bit_lanes)(uint32_t bits) {
    if (WIDTH >= 4)
        return 0 - (CELL)(bits & 1);
    return WIDTH == 1 ? packed_spread((bits & 15) * 0x00204081U & 0x01010101U, 8)
                      : packed_spread((bits & 3) * 0x8001U & 0x00010001U, 16);
}

/* A bit for each lane in which the cells agree. */
TEAM_FN uint32_t W(equal_bits)(CELL a, CELL b) {
    if (WIDTH >= 4)
        return a == b;
    const uint32_t tops = packed_equal((uint32_t)a, (uint32_t)b, LANE_BITS);
    return WIDTH == 1 ? tops * 0x00204081U >> 28 : tops * 0x8001U >> 30;
}

TEAM_FN WORD W(element_of)(const CELL *cells, uint32_t index) {
    return (WORD)(cells[index / PER_CELL] >> index % PER_CELL * BITS);
}

/* The elements of a cell are set in order. */
TEAM_FN void W(set_element)(CELL *cells, uint32_t index, WORD x) {
    const uint32_t lane = index % PER_CELL;
    const uint32_t selector = WIDTH == 2 ? 0x5410 : lane == 1 ? 0x40 : lane == 2 ? 0x410 : 0x4210;
    CELL *cell = &cells[index / PER_CELL];
    *cell = lane ? __byte_perm((uint32_t)*cell, (uint32_t)x, selector) : (CELL)x;
}

TEAM_FN void W(vector_cells)(uint4 vector, CELL *cells) {
#if WIDTH == 8
    cells[0] = (uint64_t)vector.y << 32 | vector.x;
    cells[1] = (uint64_t)vector.w << 32 | vector.z;
#else
    cells[0] = vector.x, cells[1] = vector.y, cells[2] = vector.z, cells[3] = vector.w;
#endif
}

TEAM_FN uint4 W(cells_vector)(const CELL *cells) {
#if WIDTH == 8
    return make_uint4((uint32_t)cells[0], (uint32_t)(cells[0] >> 32), (uint32_t)cells[1],
                      (uint32_t)(cells[1] >> 32));
#else
    return make_uint4(cells[0], cells[1], cells[2], cells[3]);
#endif
}

/* The vector that starts with element `at`. */
TEAM_FN uint4 *W(vector_at)(const WORD *elements, uint32_t at) {
    return &lcz_work_at<uint4>((uint8_t *)elements, at * WIDTH);
}

TEAM_FN void W(load_line)(const WORD *elements, uint32_t line, CELL *cells) {
    EACH (i, LINE_CELLS / VECTOR_CELLS)
        W(vector_cells)
    (*W(vector_at)(elements, line * LINE_ELEMENTS + i * RUN), cells + i * VECTOR_CELLS);
}

TEAM_FN void W(store_line)(WORD *elements, uint32_t line, const CELL *cells) {
    EACH (i, LINE_CELLS / VECTOR_CELLS)
        *W(vector_at)(elements, line * LINE_ELEMENTS + i * RUN) =
            W(cells_vector)(cells + i * VECTOR_CELLS);
}

/* A line's bitmap words. Places past `count` get `beyond`. */
TEAM_FN void W(load_line_bits)(const uint32_t *bitmap, uint32_t line, uint32_t count,
                               uint32_t beyond, uint32_t *bits) {
    EACH (i, LINE_GROUPS) {
        const uint32_t group = line * LINE_GROUPS + i;
        bits[i] = group < group_count(count) ? bitmap[group] | (beyond & ~group_bits(group, count))
                                             : beyond;
    }
}

TEAM_FN void W(load_run)(const WORD *elements, uint32_t at, WORD *run) {
    CELL cells[VECTOR_CELLS];
    W(vector_cells)(*W(vector_at)(elements, at), cells);
    EACH (i, RUN)
        run[i] = W(element_of)(cells, i);
}

TEAM_FN void W(store_run)(WORD *elements, uint32_t at, const WORD *run) {
    CELL cells[VECTOR_CELLS];
    EACH (i, RUN)
        W(set_element)(cells, i, run[i]);
    *W(vector_at)(elements, at) = W(cells_vector)(cells);
}

TEAM_FN void W(load_sample)(const WORD *elements, uint8_t source, uint32_t at, WORD *sample) {
    const uint32_t swizzle = source ? 0 : (uint32_t)LCZ_SWIZZLE_BITS;
    EACH (i, TEAM_SAMPLE)
        sample[i] =
            *(const WORD *)((const uint8_t *)elements + lcz_swizzle((at + i) * WIDTH, swizzle));
    if (source == SOURCE_INPUT_TO_ROTATE) {
        EACH (i, TEAM_SAMPLE)
            sample[i] = W(rotate_sign)(sample[i], 1);
    }
}

TEAM_FN uint32_t W(nonzero_bits)(const WORD *run) {
    uint32_t bits = 0;
    EACH (i, RUN)
        bits |= (uint32_t)(run[i] != 0) << i;
    return bits;
}

TEAM_FN void W(replace_marked)(WORD *run, uint32_t bits, WORD value) {
    EACH (i, RUN)
        run[i] = bits >> i & 1 ? value : run[i];
}
