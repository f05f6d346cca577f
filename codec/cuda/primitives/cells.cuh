/* Elements in registers. A cell is a register's worth: four bytes, two 16-bit lanes, or one wider
 * element. */
#ifndef LCZ_CODEC_CUDA_PRIMITIVES_CELLS_CUH
#define LCZ_CODEC_CUDA_PRIMITIVES_CELLS_CUH

#include "codec/numeric/elements.h"

#define CELL W(cell)
#define PER_CELL (WIDTH < 4 ? 4U / WIDTH : 1U)
#define VECTOR_CELLS (RUN / PER_CELL)
#define LANE_BITS (WIDTH == 1 ? 8U : 16U)

typedef uint32_t cell_1, cell_2, cell_4;
typedef uint64_t cell_8;

#define LCZ_TEMPLATE "codec/cuda/primitives/cells.cuh"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN CELL W(cell_of)(WORD x) {
    return WIDTH < 4 ? packed_repeat((uint32_t)x, LANE_BITS) : (CELL)x;
}

TEAM_FN CELL W(add_cells)(CELL a, CELL b) {
    return WIDTH < 4 ? packed_add((uint32_t)a, (uint32_t)b, LANE_BITS) : a + b;
}

TEAM_FN CELL W(subtract_cells)(CELL a, CELL b) {
    return WIDTH < 4 ? packed_subtract((uint32_t)a, (uint32_t)b, LANE_BITS) : a - b;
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

/* The element before each of `own`. */
TEAM_FN CELL W(predecessors)(CELL before, CELL own) {
    return WIDTH < 4 ? __funnelshift_l((uint32_t)before, (uint32_t)own, BITS) : before;
}

TEAM_FN WORD W(element_of)(const CELL *cells, uint32_t index) {
    return (WORD)(cells[index / PER_CELL] >> index % PER_CELL * BITS);
}

/* The elements of a cell are set in order. Only the low bits of `x` count. */
TEAM_FN void W(set_element)(CELL *cells, uint32_t index, CELL x) {
    const uint32_t lane = index % PER_CELL;
    const uint32_t selector = WIDTH == 2 ? 0x5410 : lane == 1 ? 0x40 : lane == 2 ? 0x410 : 0x4210;
    CELL *cell = &cells[index / PER_CELL];
    *cell = lane ? __byte_perm((uint32_t)*cell, (uint32_t)x, selector) : x;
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

/* `COUNT` elements in whole vectors, at a multiple of their size in a team's buffer. */
template <uint32_t COUNT>
TEAM_FN void W(load_cells)(const void *buffer, uint32_t offset, CELL *cells) {
    EACH (i, COUNT / RUN)
        W(vector_cells)(vector_at(buffer, offset, i), cells + i * VECTOR_CELLS);
}

template <uint32_t COUNT>
TEAM_FN void W(store_cells)(void *buffer, uint32_t offset, const CELL *cells) {
    EACH (i, COUNT / RUN)
        vector_at(buffer, offset, i) = W(cells_vector)(cells + i * VECTOR_CELLS);
}

#endif
