/* Template: low bits and symbols back to elements, a line to a thread. */

/* Starts each element with its symbol above the bits of its pieces. */
TEAM_FN void W(start_elements)(const uint32_t *pieces, const uint32_t *symbols, bool split,
                               uint32_t shift, CELL *cells) {
    EACH (i, PLANE_WORDS) {
#if WIDTH == 1
        cells[i] = pieces[i] | (split ? (symbols[i] & packed_repeat(255U >> shift, 8)) << shift : 0);
#else
        EACH (half, 2) {
            const uint32_t selector = half ? 0x4342 : 0x4140;
            const uint32_t two = __byte_perm(pieces[i], 0, selector) +
                                 (split ? __byte_perm(symbols[i], 0, selector) * (1U << shift) : 0);
            if (WIDTH == 2)
                cells[2 * i + half] = two;
            EACH (j, WIDTH == 2 ? 0 : 2)
                cells[4 * i + 2 * half + j] = split ? two >> 16 * j & 0xFFFF
                                                    : __byte_perm(pieces[i], 0, 0x4440 + 2 * half + j);
        }
#endif
    }
}

/* Moves each element up by a byte, and puts the plane's byte below it. */
TEAM_FN void W(push_plane)(const uint32_t *plane, CELL *cells) {
    EACH (i, GROUP_CELLS) {
#if WIDTH == 1
        cells[i] = plane[i];
#elif WIDTH == 2
        cells[i] = __byte_perm(cells[i], plane[i / 2], i % 2 ? 0x2706 : 0x2504);
#else
        const uint32_t low = __byte_perm((uint32_t)cells[i], plane[i / 4], 0x2104 + i % 4);
        cells[i] = (CELL)((uint64_t)cells[i] >> 24 << 32 | low);
#endif
    }
}

TEAM_FN void W(get_plane)(const low_source &source, uint32_t offset, uint32_t *words) {
    const uint4 *plane = (const uint4 *)source.at(offset);
    load_plane(plane, plane + 1, words);
}

/* Planes go in from the highest, each loaded while the one before is worked on. */
TEAM_FN void W(get_low_bits)(const low_source &source, piece_cursor *cursor,
                             const loaded_pieces &pieces, uint32_t bits, bool split,
                             const uint32_t *symbols, CELL *cells) {
    uint32_t words[PLANE_WORDS];
    uint32_t next[PLANE_WORDS] = {};
    const uint32_t first = cursor->planes;
    cursor->planes += bits / 8 * LCZ_GROUP;
    if (bits >= 8)
        W(get_plane)(source, cursor->planes - LCZ_GROUP, next);
    unfold_pieces(pieces, bits, words);
    W(start_elements)(words, symbols, split, bits % 8, cells);
    ROLLED for (uint32_t left = bits / 8; left > 0; left--) {
        EACH (i, PLANE_WORDS)
            words[i] = next[i];
        if (WIDTH > 1 && left > 1)
            W(get_plane)(source, first + (left - 2) * LCZ_GROUP, next);
        W(push_plane)(words, cells);
    }
}

/* Replaces the high parts of a group's escaping elements, in memory. */
TEAM_FN void W(get_escapes)(WORD *elements, uint32_t group, uint32_t bits,
                            const group_escapes &escapes, const uint8_t *bytes, uint32_t *at,
                            uint32_t end) {
    ROLLED for (uint32_t left = escapes.places; left; left &= left - 1) {
        const uint32_t size = escapes.size(lowest_bit(left));
        uint64_t high = 0;
        EACH (i, WIDTH)
            high |= i < size && *at + size <= end ? (uint64_t)bytes[*at + i] << 8 * i : 0;
        WORD *element = &AT(elements, group * LCZ_GROUP + lowest_bit(left));
        *element = (WORD)((*element & (((uint64_t)1 << bits) - 1)) | high << bits);
        *at += size;
    }
}

TEAM_FN void W(undo_form)(const lcz_residual_form &form, CELL *cells, CELL *sum) {
    if (form.zigzag) {
        EACH (i, LINE_CELLS)
            cells[i] = W(unzigzag_cell)(cells[i]);
    }
    if ((WORD)form.bias) {
        EACH (i, LINE_CELLS)
            cells[i] = W(add_cells)(cells[i], W(cell_of)((WORD)form.bias));
    }
    if (form.difference)
        W(scan_lines)(cells, sum);
}

template <bool SPLIT>
TEAM_STAGE bool W(unpack_lines)(lcz_team *team, const lcz_series *series,
                                const lcz_residual_form *given, const uint8_t *low,
                                const uint8_t *escape_block) {
    team_is_near(team);
    const lcz_residual_form form = *given;
    const low_source source = {low, team->upper, SPLIT ? series->seed_at : UINT32_MAX};
    WORD *elements = (WORD *)series->elements;
    const uint32_t groups = group_count(series->count);
    const uint32_t tables = SPLIT ? series->tables : 0;
    const uint32_t last_plain = series->last_plain;
    piece_cursor done = {0, series->low.nibbles, series->low.pairs, series->low.singles, 0};
    CELL sum = 0;
    TEAM_ROUNDS (line, W(line_count)(series->count)) {
        uint32_t levels[LINE_GROUPS];
        uint32_t symbols[LINE_GROUPS][PLANE_WORDS] = {};
        group_escapes escapes[LINE_GROUPS] = {};
        uint32_t escape_bytes = 0;
        const uint32_t counts = W(line_levels)(team->levels, line, groups, tables, levels);
        EACH (i, SPLIT ? LINE_GROUPS : 0) {
            const uint32_t group = line * LINE_GROUPS + i;
            if (group < groups)
                W(load_symbols)(elements, group, symbols[i]);
            escapes[i].places = escaping_symbols(symbols[i], last_plain);
            ROLLED for (uint32_t left = escapes[i].places; left; left &= left - 1) {
                const uint32_t size = *W(symbol_at)(elements, group, lowest_bit(left)) - last_plain;
                escapes[i].set_size(lowest_bit(left), size, WIDTH);
                escape_bytes += size;
            }
        }
        piece_cursor cursor = advance_pieces(&done, counts, PLANE_SHIFT, SPLIT, escape_bytes);
        loaded_pieces pieces[LINE_GROUPS];
        CELL cells[LINE_CELLS];
        EACH (i, LINE_GROUPS)
            pieces[i] = get_pieces(source, &cursor, level_low_bits(levels[i], tables));
        EACH (i, LINE_GROUPS)
            W(get_low_bits)(source, &cursor, pieces[i], level_low_bits(levels[i], tables), SPLIT,
                            symbols[i], cells + i * GROUP_CELLS);
        if (SPLIT && escape_bytes) {
            W(store_line)(elements, line, cells);
            keep_order();
            EACH (i, LINE_GROUPS)
                W(get_escapes)(elements, line * LINE_GROUPS + i, level_low_bits(levels[i], tables),
                               escapes[i], escape_block, &cursor.escapes, series->escape_bytes);
            keep_order();
            W(load_line)(elements, line, cells);
        }
        W(undo_form)(form, cells, &sum);
        if (line * LINE_GROUPS < groups)
            W(store_line)(elements, line, cells);
    }
    team_sync();
    return done.escapes == series->escape_bytes;
}

/* The reverse of measure and pack. Returns whether the escapes were used up exactly. */
TEAM_FN bool W(unpack)(lcz_team *team, const lcz_series *series, const lcz_residual_form *form,
                       const uint8_t *low, const uint8_t *escapes) {
    return series->tables ? W(unpack_lines)<true>(team, series, form, low, escapes)
                          : W(unpack_lines)<false>(team, series, form, low, escapes);
}
