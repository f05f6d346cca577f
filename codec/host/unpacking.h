/* Template: the reverse of packing.h. */

/* `symbols` go above the pieces, if `split`. The planes past those that this sets are zero. */
TEAM_FN void W(get_upper)(low_cursor *cursor, uint32_t bits, bool split, const WORD *symbols,
                          plane *upper) {
    const uint32_t shift = bits % 8;
    const uint8_t high = (uint8_t)(255 << shift);
    get_pieces(cursor, (uint8_t *)upper, bits);
    if (split) {
        const plane_pairs top = (plane_pairs) * (const plane *)symbols;
        upper[0] |= (plane)(top << shift) & high;
        if (WIDTH > 1)
            upper[1] = (plane)(top >> (8 - shift)) & (uint8_t)~high;
    }
}

TEAM_FN void W(get_planes)(low_cursor *cursor, uint32_t bits, plane *upper, WORD *run) {
    plane planes[WIDTH] __attribute__((aligned(32)));
    UNROLLED (i, WIDTH)
        planes[i] = *plane_place(cursor, bits, upper, i);
    cursor->planes += bits / 8 * sizeof(plane);
    W(join_planes)(planes, run);
}

/* Returns how many bytes the escapes take, which may be more than there are. */
TEAM_FN uint32_t W(get_escapes)(const lcz_series *series, plane symbols, uint32_t bits,
                                const uint8_t *escapes, uint32_t used, WORD *run) {
    const uint32_t last_plain = series->last_plain;
    for (uint32_t escaping = plane_bits((plane)(symbols > (uint8_t)last_plain)); escaping;
         escaping &= escaping - 1) {
        const uint32_t i = lowest_bit(escaping);
        const uint32_t size = symbols[i] - last_plain;
        uint64_t high = 0;
        for (uint32_t byte = 0; byte < size && used + size <= series->escape_bytes; byte++)
            high |= (uint64_t)escapes[used + byte] << 8 * byte;
        run[i] = (WORD)((run[i] & (((uint64_t)1 << bits) - 1)) | high << bits);
        used += size;
    }
    return used;
}

/* Returns the carry of the difference. */
TEAM_FN VECTOR W(undo_form)(WORD *run, lcz_residual_form form, VECTOR carry) {
    EACH_VECTOR (i) {
        VECTOR x = VECTOR_AT(run, i);
        if (form.zigzag)
            x = (x >> 1) ^ -(x & 1);
        VECTOR_AT(run, i) = x + (WORD)form.bias;
    }
    return form.difference ? W(scan_ordered)(run, carry) : carry;
}

TEAM_FN uint32_t W(unpack_groups)(const lcz_series *series, const uint8_t *all_levels,
                                  lcz_residual_form form, const uint8_t *low,
                                  const uint8_t *escapes, bool split) {
    low_cursor cursor = start_low_cursor(low, &series->low);
    const uint32_t groups = group_count(series->count);
    const uint32_t tables = split ? series->tables : 0;
    const uint8_t last_plain = (uint8_t)series->last_plain;
    W(uppers) uppers = {{{0}}};
    VECTOR carry = {0};
    uint32_t used = 0;
    for (uint32_t first = 0; first < groups; first += BATCH) {
        const size_t size = min_u32(groups - first, BATCH);
        const uint8_t *levels = all_levels + first;
        WORD *own = (WORD *)series->elements + (size_t)first * LCZ_GROUP;
        for (size_t i = 0; i < size; i++)
            W(get_upper)
        (&cursor, level_low_bits(levels[i], tables), split, own + i * LCZ_GROUP,
         W(upper_of)(&uppers, i));
        for (size_t i = 0; i < size; i++, own += LCZ_GROUP) {
            const uint32_t bits = level_low_bits(levels[i], tables);
            WORD run[LCZ_GROUP];
            W(get_planes)(&cursor, bits, W(upper_of)(&uppers, i), run);
            if (split && plane_bits((plane)(*(const plane *)own > last_plain))) {
                const plane symbols = *(const plane *)own;
                W(store_ordered)(own, run);
                used = W(get_escapes)(series, symbols, bits, escapes, used, own);
                W(load_ordered)(own, run);
            }
            carry = W(undo_form)(run, form, carry);
            W(store_ordered)(own, run);
        }
    }
    return used;
}

/* The reverse of measure and pack. Returns whether the escapes were used up exactly. */
TEAM_STAGE bool W(unpack)(lcz_team *team, const lcz_series *series, const lcz_residual_form *form,
                          const uint8_t *low, const uint8_t *escapes) {
    const uint8_t *levels = team->levels;
    const lcz_residual_form slopes = make_form(0, true, true);
    const bool usual = form->difference && form->zigzag && !form->bias;
    if (!series->tables && usual)
        return W(unpack_groups)(series, levels, slopes, low, NULL, false) == 0;
    if (!series->tables)
        return W(unpack_groups)(series, levels, *form, low, NULL, false) == 0;
    memcpy(team->large, low, series->seed_at);
    memcpy(team->large + series->seed_at, team->upper, series->low.end - series->seed_at);
    return W(unpack_groups)(series, levels, *form, team->large, escapes, true) ==
           series->escape_bytes;
}
