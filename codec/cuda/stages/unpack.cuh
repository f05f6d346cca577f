/* Template: low bits and symbols back to elements, a line to a thread. */

/* Starts each element with its symbol above the bits of its pieces. */
TEAM_FN void W(start_elements)(const uint32_t *pieces, const uint32_t *symbols, bool split,
                               uint32_t shift, CELL *cells) {
    EACH (i, GROUP_CELLS) {
#if WIDTH == 1
        cells[i] =
            pieces[i] | (split ? (symbols[i] & packed_repeat(255U >> shift, 8)) << shift : 0);
#else
        const uint32_t word = i * PER_CELL / 4;
        const uint32_t selector = WIDTH == 2 ? 0x4140 + i % 2 * 0x202 : 0x4440 + i % 4;
        cells[i] = __byte_perm(pieces[word], 0, selector) +
                   (split ? __byte_perm(symbols[word], 0, selector) * (1U << shift) : 0);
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

/* Planes go in from the highest. `planes.at(offset)` gives the place of each half of one. */
template <typename Planes>
TEAM_FN void W(get_low_bits)(const Planes &planes, piece_cursor *cursor,
                             const loaded_pieces &pieces, uint32_t bits, bool split,
                             const uint32_t *symbols, CELL *cells) {
    uint32_t words[PLANE_WORDS];
    const uint32_t first = cursor->planes;
    cursor->planes += bits / 8 * LCZ_GROUP;
    unfold_pieces(pieces, bits, words);
    W(start_elements)(words, symbols, split, bits % 8, cells);
    ROLLED for (uint32_t end = cursor->planes; end > first; end -= LCZ_GROUP) {
        load_plane((const uint4 *)planes.at(end - 32), (const uint4 *)planes.at(end - 16), words);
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
TEAM_STEP bool W(unpack_lines)(lcz_team *team, const lcz_series *series,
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
    const uint32_t escapes_end = series->escape_bytes;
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
        const warp_planes planes = find_warp_planes(elements, line, LINE_ELEMENTS * WIDTH,
                                                    cursor.planes, 32 * (counts >> PLANE_SHIFT));
        fetch_planes(planes, source);
        EACH (i, LINE_GROUPS)
            W(get_low_bits)
        (planes, &cursor, pieces[i], level_low_bits(levels[i], tables), SPLIT, symbols[i],
         cells + i * GROUP_CELLS);
        lcz_lanes_sync();
        if (SPLIT && escape_bytes) {
            W(store_line)(elements, line, cells);
            keep_order();
            EACH (i, LINE_GROUPS)
                W(get_escapes)
            (elements, line * LINE_GROUPS + i, level_low_bits(levels[i], tables), escapes[i],
             escape_block, &cursor.escapes, escapes_end);
            keep_order();
            W(load_line)(elements, line, cells);
        }
        W(undo_form)(form, cells, &sum);
        if (line * LINE_GROUPS < groups)
            W(store_line)(elements, line, cells);
    }
    team_sync();
    return done.escapes == escapes_end;
}

/* The reverse of measure and pack. Returns whether the escapes were used up exactly. */
TEAM_FN bool W(unpack)(lcz_team *team, const lcz_series *series, const lcz_residual_form *form,
                       const uint8_t *low, const uint8_t *escapes) {
    return series->tables ? CALL_STEP(W(unpack_lines) < true >, team, series, form, low, escapes)
                          : CALL_STEP(W(unpack_lines) < false >, team, series, form, low, escapes);
}
