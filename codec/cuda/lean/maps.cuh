/* Template: applies a map to the work buffer and undoes it, a vector at a time. */

/* Narrow floats that only have their sign rotated cannot misfit, and need not leave their cells. */
TEAM_FN bool W(rotates_in_cells)(const W(map) & map) {
    return WIDTH < 4 && map.form == LCZ_MAP_ROTATED && map.shift == 0;
}

TEAM_FN void W(rotate_left)(uint8_t *work, uint32_t count, uint32_t bits) {
    change_vectors<4>(work, count * WIDTH,
                      [=](uint4 own, bool) { return W(rotate_vector)(own, bits); });
}

template <typename Change>
TEAM_FN void W(change_each)(uint8_t *work, uint32_t count, Change change) {
    change_vectors<(WIDTH < 4 ? 1 : 4)>(work, count * WIDTH, [&](uint4 vector, bool present) {
        CELL cells[VECTOR_CELLS], changed[VECTOR_CELLS];
        W(vector_cells)(vector, cells);
        EACH (i, RUN)
            W(set_element)(changed, i, change(W(element_of)(cells, i), present));
        return W(cells_vector)(changed);
    });
}

TEAM_FN bool W(map_vectors)(uint8_t *work, uint32_t count, const W(map) & map, uint32_t form) {
    bool misfit = false;
    /* Without a shift these two lose nothing, so no element can misfit. */
    if ((form == LCZ_MAP_ORDERED || form == LCZ_MAP_ROTATED) && map.shift == 0) {
        W(map) plain = map;
        plain.shift = 0;
        W(change_each)(work, count, [&](WORD x, bool) { return W(map_forward)(&plain, form, x); });
        return false;
    }
    W(change_each)
    (work, count, [&](WORD x, bool present) {
        const WORD k = W(map_forward)(&map, form, x);
        misfit |= present & (W(map_inverse)(&map, form, k) != x);
        return k;
    });
    return misfit;
}

/* Returns whether an element misfits, in which case the buffer is spoilt. */
TEAM_FN bool W(map_work)(uint8_t *work, uint32_t count, const W(map) & map) {
    bool misfit = false;
    if (count % RUN != 0) {
        if (TEAM_RANK < RUN - count % RUN)
            AT((WORD *)work, count + TEAM_RANK) = AT((WORD *)work, count - 1);
        team_sync();
    }
    if (W(rotates_in_cells)(map))
        W(rotate_left)(work, count, 1);
    else
        BY_MAP_FORM(map.form,
                    misfit = form == (int)LCZ_MAP_GRID || W(map_vectors)(work, count, map, form))
    return team_any(misfit);
}

TEAM_FN void W(unmap_vectors)(uint8_t *work, uint32_t count, const W(map) & map, uint32_t form) {
    if (form != LCZ_MAP_GRID)
        W(change_each)(work, count, [&](WORD k, bool) { return W(map_inverse)(&map, form, k); });
}

TEAM_FN void W(unmap_work)(uint8_t *work, uint32_t count, const W(map) & map) {
    if (W(rotates_in_cells)(map))
        W(rotate_left)(work, count, LANE_BITS - 1);
    else
        BY_MAP_FORM(map.form, W(unmap_vectors)(work, count, map, form))
    team_sync();
}
