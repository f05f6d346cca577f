/* Template: single elements in memory, and whole fields between a chunk and a buffer. */

TEAM_FN WORD W(load_word)(const uint8_t *at) {
    return *(const WORD *)at;
}

TEAM_FN void W(store_word)(uint8_t *at, WORD x) {
    *(WORD *)at = x;
}

TEAM_FN WORD W(load_loose)(const uint8_t *at) {
    if ((uintptr_t)at % WIDTH == 0)
        return W(load_word)(at);
    WORD x = 0;
    EACH (i, WIDTH)
        x = (WORD)(x | (WORD)at[i] << 8 * i);
    return x;
}

TEAM_FN void W(store_loose)(uint8_t *at, WORD x) {
    if ((uintptr_t)at % WIDTH == 0) {
        W(store_word)(at, x);
        return;
    }
    EACH (i, WIDTH)
        at[i] = (uint8_t)(x >> 8 * i);
}

TEAM_FN CELL W(swap_cell)(CELL x) {
#if WIDTH == 8
    return (uint64_t)swap_cell_4((uint32_t)x) << 32 | swap_cell_4((uint32_t)(x >> 32));
#else
    return __byte_perm(x, 0, WIDTH == 1 ? 0x3210 : WIDTH == 2 ? 0x2301 : 0x0123);
#endif
}

TEAM_FN WORD W(swap_bytes)(WORD x) {
    return (WORD)W(swap_cell)(x);
}

TEAM_FN uint4 W(swap_vector)(uint4 vector) {
    CELL cells[VECTOR_CELLS];
    W(vector_cells)(vector, cells);
    EACH (i, VECTOR_CELLS)
        cells[i] = W(swap_cell)(cells[i]);
    return W(cells_vector)(cells);
}

TEAM_FN uint4 W(rotate_vector)(uint4 vector, uint32_t bits) {
    CELL cells[VECTOR_CELLS];
    W(vector_cells)(vector, cells);
    EACH (i, VECTOR_CELLS)
        cells[i] = W(rotate_cell)(cells[i], bits);
    return W(cells_vector)(cells);
}

#if WIDTH >= 2
TEAM_FN WORD W(swap_if_equal)(WORD *at, WORD expected, WORD x) {
#if WIDTH == 8
    return atomicCAS((unsigned long long *)at, expected, x);
#else
    return atomicCAS(at, expected, x);
#endif
}
#endif

TEAM_FN uint32_t W(set_log)(const lcz_team * /*team*/) {
    return WIDTH == 8 ? 12 : 13;
}

TEAM_STAGE void W(gather_view)(const lcz_view view, WORD *elements) {
    constexpr uint32_t IN_FLIGHT = 8;
    if (view.step == WIDTH) {
        lcz_each_vector(lcz_whole_block(), view.first, view.count * WIDTH,
                        [=](uint32_t at, uint4 vector) {
                            *W(vector_at)(elements, at / WIDTH) =
                                view.big_endian ? W(swap_vector)(vector) : vector;
                        });
    }
    STRIDED_FOR (first, TEAM_RANK, view.step == WIDTH ? 0 : view.count, IN_FLIGHT * TEAM_SIZE) {
        WORD batch[IN_FLIGHT];
        EACH (i, IN_FLIGHT)
            batch[i] = W(load_loose)(view.first +
                                     min_u32(first + i * TEAM_SIZE, view.count - 1) * view.step);
        EACH (i, IN_FLIGHT) {
            if (first + i * TEAM_SIZE < view.count)
                AT(elements, first + i * TEAM_SIZE) =
                    view.big_endian ? W(swap_bytes)(batch[i]) : batch[i];
        }
    }
    team_sync();
}

TEAM_STAGE void W(scatter_view)(const lcz_view view, uint8_t *work) {
    WORD *elements = (WORD *)work;
    if (view.big_endian) {
        TEAM_FOR (i, (view.count + RUN - 1) / RUN)
            *W(vector_at)(elements, i * RUN) = W(swap_vector)(*W(vector_at)(elements, i * RUN));
        team_sync();
    }
    if (view.step == WIDTH)
        lcz_work_store(view.first, work, 0, view.count * WIDTH);
    TEAM_FOR (i, view.step == WIDTH ? 0 : view.count)
        W(store_loose)(view.first + i * view.step, AT(elements, i));
    team_sync();
}

TEAM_FN void W(load_view)(const lcz_view *view, WORD *elements) {
    W(gather_view)(*view, elements);
}

TEAM_FN void W(store_view)(const lcz_view *view, uint8_t *work) {
    W(scatter_view)(*view, work);
}
