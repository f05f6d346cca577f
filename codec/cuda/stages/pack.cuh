/* Template: residuals, their levels, and bit packing, a line to a thread. */

#ifndef PLANE_SHIFT
#define PLANE_SHIFT (WIDTH == 8 ? 23U : 24U)
#endif

TEAM_FN uint32_t W(group_level)(const CELL *cells, bool entropy) {
    constexpr uint32_t QUARTER = GROUP_CELLS / 4;
    CELL eight[QUARTER];
    CELL all = 0;
    EACH (i, QUARTER)
        all |= eight[i] =
            cells[i] | cells[i + QUARTER] | cells[i + 2 * QUARTER] | cells[i + 3 * QUARTER];
    if (!entropy) {
        all |= WIDTH <= 2 ? all >> 16 : 0;
        return W(bit_length)((WORD)(WIDTH == 1 ? all | all >> 8 : all));
    }
    uint32_t sum = 0;
    EACH (i, 8)
        sum += W(bit_length)(W(element_of)(eight, i));
    return group_scale(sum);
}

/* Turns the elements into residuals, with zeros to the end of the last group, and leaves each
 * group's width, or for rANS its scale, in team->levels. A fused difference comes without a bias.
 */
TEAM_STEP void W(measure_lines)(lcz_team *team, const lcz_series *series,
                                const lcz_residual_form *given, bool entropy) {
    team_is_near(team);
    const lcz_residual_form form = *given;
    WORD *elements = (WORD *)series->elements;
    const uint32_t count = series->count;
    TEAM_ROUNDS_BACK (line, W(line_count)(count)) {
        const uint32_t first = line * LINE_ELEMENTS;
        CELL cells[LINE_CELLS] = {};
        CELL before = W(cell_of)((WORD)form.bias);
        if (first < count)
            W(load_line)(elements, line, cells);
        if (form.difference) {
            before = line && first < count ? W(cell_of)(AT(elements, first - 1)) : 0;
            EACH (i, LINE_CELLS) {
                const CELL own = cells[i];
                cells[i] = W(subtract_cells)(own, W(predecessors)(before, own));
                before = own;
            }
            team_sync();
        } else if (before) {
            EACH (i, LINE_CELLS)
                cells[i] = W(subtract_cells)(cells[i], before);
        }
        if (first >= count)
            continue;
        if (form.zigzag) {
            EACH (i, LINE_CELLS)
                cells[i] = W(zigzag_cell)(cells[i]);
        }
        W(store_line)(elements, line, cells);
        if (count - first < LINE_ELEMENTS) {
            keep_order();
            ROLLED for (uint32_t i = count; i < first + LINE_ELEMENTS; i++) AT(elements, i) = 0;
            keep_order();
            W(load_line)(elements, line, cells);
        }
        EACH (i, LINE_GROUPS)
            team->levels[line * LINE_GROUPS + i] =
                (uint8_t)W(group_level)(cells + i * GROUP_CELLS, entropy);
    }
    team_sync();
}

TEAM_FN void W(measure)(lcz_team *team, const lcz_series *series, const lcz_residual_form *form,
                        bool entropy) {
    CALL_STEP(W(measure_lines), team, series, form, entropy);
}

/* Loads the levels of a line's groups, zero past the last, and counts their pieces. */
TEAM_FN uint32_t W(line_levels)(const uint8_t *all, uint32_t line, uint32_t groups, uint32_t tables,
                                uint32_t *levels) {
    uint32_t counts = 0;
    EACH (i, LINE_GROUPS) {
        levels[i] = line * LINE_GROUPS + i < groups ? all[line * LINE_GROUPS + i] : 0;
        counts += piece_counts(level_low_bits(levels[i], tables), PLANE_SHIFT);
    }
    return counts;
}

TEAM_FN void W(load_symbols)(const WORD *elements, uint32_t group, uint32_t *words) {
    load_plane(W(vector_at)(elements, group * LCZ_GROUP),
               W(vector_at)(elements, group * LCZ_GROUP + RUN), words);
}

TEAM_FN uint8_t *W(symbol_at)(WORD *elements, uint32_t group, uint32_t place) {
    return element_at((uint8_t *)elements, group * LCZ_GROUP * WIDTH + place);
}

/* Gathers byte `index` of each 32-bit word's elements. */
TEAM_FN void W(gather_bytes)(const uint32_t *cells, uint32_t index, uint32_t *words) {
    EACH (i, PLANE_WORDS) {
#if WIDTH == 1
        words[i] = cells[i];
        (void)index;
#elif WIDTH == 2
        words[i] = __byte_perm(cells[2 * i], cells[2 * i + 1], 0x6420 + 0x1111 * index);
#else
        words[i] = __byte_perm(__byte_perm(cells[4 * i], cells[4 * i + 1], 0x40 + 0x11 * index),
                               __byte_perm(cells[4 * i + 2], cells[4 * i + 3], 0x40 + 0x11 * index),
                               0x5410);
#endif
    }
}

TEAM_FN void W(byte_plane)(const CELL *cells, uint32_t index, uint32_t *words) {
    uint32_t halves[GROUP_CELLS];
    EACH (i, GROUP_CELLS)
        halves[i] = (uint32_t)((uint64_t)cells[i] >> (WIDTH == 8 && index >= 4 ? 32 : 0));
    W(gather_bytes)(halves, index % 4, words);
}

/* Each element's part above `bits`, or 255 if that is more. */
TEAM_FN void W(high_bytes)(const CELL *cells, uint32_t bits, uint32_t *words) {
    const uint32_t lanes =
        WIDTH < 4 ? packed_repeat(((1U << LANE_BITS) - 1) >> bits, LANE_BITS) : 0;
    uint32_t highs[GROUP_CELLS];
    EACH (i, GROUP_CELLS) {
        const CELL high = cells[i] >> bits;
        highs[i] = WIDTH == 1   ? (uint32_t)high & lanes
                   : WIDTH == 2 ? __vminu2((uint32_t)high & lanes, 0x00FF00FFU)
                                : (uint32_t)(high < 255 ? high : 255);
    }
    W(gather_bytes)(highs, 0, words);
}

/* `planes.at(offset)` gives the place of each half of a plane. */
template <typename Planes, typename Target>
TEAM_FN void W(put_low_bits)(const Planes &planes, const Target &low, piece_cursor *cursor,
                             const CELL *cells, uint32_t bits) {
    uint32_t words[PLANE_WORDS];
    ROLLED for (uint32_t index = 0;; index++, cursor->planes += LCZ_GROUP) {
        W(byte_plane)(cells, index, words);
        if (index == bits / 8)
            break;
        store_plane((uint4 *)planes.at(cursor->planes), (uint4 *)planes.at(cursor->planes + 16),
                    words);
    }
    put_pieces(low, cursor, words, bits);
}

TEAM_FN WORD W(high_part)(const WORD *elements, uint32_t at, WORD bias, uint32_t bits) {
    return (WORD)((WORD)(AT(elements, at) - bias) >> bits);
}

TEAM_FN void W(put_escapes)(const WORD *elements, uint32_t group, uint32_t bits, WORD bias,
                            uint32_t places, uint8_t *bytes, uint32_t *at) {
    ROLLED for (; places; places &= places - 1) {
        WORD high = W(high_part)(elements, group * LCZ_GROUP + lowest_bit(places), bias, bits);
        ROLLED for (; high; high = (WORD)((uint64_t)high >> 8)) bytes[(*at)++] = (uint8_t)high;
    }
}

/* Writes a group's symbols over its elements. */
TEAM_FN void W(put_symbols)(WORD *elements, uint32_t group, uint32_t last_plain,
                            const group_escapes &escapes, const uint32_t *symbols) {
    store_plane(W(vector_at)(elements, group * LCZ_GROUP),
                W(vector_at)(elements, group * LCZ_GROUP + RUN), symbols);
    keep_order();
    ROLLED for (uint32_t left = escapes.places; left; left &= left - 1) *
        W(symbol_at)(elements, group, lowest_bit(left)) =
        (uint8_t)(last_plain + escapes.size(lowest_bit(left)));
    keep_order();
}

TEAM_FN void W(count_symbols)(uint32_t *counts, const WORD *elements, uint32_t group) {
    ROLLED for (uint32_t half = 0; half < 2; half++) {
        const uint4 symbols = *W(vector_at)(elements, group * LCZ_GROUP + half * RUN);
        const uint32_t words[4] = {symbols.x, symbols.y, symbols.z, symbols.w};
        EACH (i, LCZ_GROUP / 2)
            atomicAdd(&counts[__byte_perm(words[i / 4], 0, 0x4440 + i % 4)], 1U);
    }
}

template <bool SPLIT>
TEAM_STEP uint32_t W(pack_lines)(lcz_team *team, const lcz_series *series, WORD bias,
                                 uint8_t *low) {
    team_is_near(team);
    WORD *elements = (WORD *)series->elements;
    const uint32_t groups = group_count(series->count);
    const uint32_t tables = SPLIT ? series->tables : 0;
    const uint32_t last_plain = series->last_plain;
    const bool counts_symbols = !series->counted;
    piece_cursor done = {0, series->low.nibbles, series->low.pairs, series->low.singles, 0};
    TEAM_ROUNDS (line, W(line_count)(series->count)) {
        CELL cells[LINE_CELLS] = {};
        uint32_t levels[LINE_GROUPS];
        uint32_t symbols[LINE_GROUPS][PLANE_WORDS];
        group_escapes escapes[LINE_GROUPS] = {};
        uint32_t escape_bytes = 0;
        const uint32_t counts = W(line_levels)(team->levels, line, groups, tables, levels);
        if (line * LINE_GROUPS < groups)
            W(load_line)(elements, line, cells);
        if (SPLIT && bias) {
            EACH (i, LINE_CELLS)
                cells[i] = W(subtract_cells)(cells[i], W(cell_of)(bias));
        }
        EACH (i, SPLIT ? LINE_GROUPS : 0) {
            const uint32_t group = line * LINE_GROUPS + i;
            const uint32_t bits = level_low_bits(levels[i], tables);
            W(high_bytes)(cells + i * GROUP_CELLS, bits, symbols[i]);
            escapes[i].places = group < groups ? escaping_symbols(symbols[i], last_plain) : 0;
            ROLLED for (uint32_t left = escapes[i].places; left; left &= left - 1) {
                WORD high =
                    W(high_part)(elements, group * LCZ_GROUP + lowest_bit(left), bias, bits);
                const uint32_t size = (W(bit_length)(high) + 7) / 8;
                escapes[i].set_size(lowest_bit(left), size, WIDTH);
                escape_bytes += size;
            }
        }
        piece_cursor cursor = advance_pieces(&done, counts, PLANE_SHIFT, SPLIT, escape_bytes);
        const warp_planes planes = find_warp_planes(elements, line, LINE_ELEMENTS * WIDTH,
                                                    cursor.planes, 32 * (counts >> PLANE_SHIFT));
        EACH (i, SPLIT ? LINE_GROUPS : 0)
            W(put_escapes)
        (elements, line * LINE_GROUPS + i, level_low_bits(levels[i], tables), bias,
         escapes[i].places, team->dense, &cursor.escapes);
        lcz_lanes_sync();
        EACH (i, LINE_GROUPS)
            W(put_low_bits)
        (planes, low_target{low}, &cursor, cells + i * GROUP_CELLS,
         level_low_bits(levels[i], tables));
        send_planes(planes, low);
        EACH (i, SPLIT ? LINE_GROUPS : 0) {
            if (line * LINE_GROUPS + i < groups)
                W(put_symbols)
            (elements, line * LINE_GROUPS + i, last_plain, escapes[i], symbols[i]);
        }
        STRIDED_FOR (group, line * LINE_GROUPS,
                     SPLIT && counts_symbols ? min_u32((line + 1) * LINE_GROUPS, groups) : 0, 1)
            W(count_symbols)
        (team->side.symbols.counts[level_table(team->levels[group], tables)], elements, group);
    }
    team_sync();
    return done.escapes;
}

/* Writes the low bits. With tables it leaves the symbols in the elements' place, counted, and the
 * escapes in team->dense, and returns their size. */
TEAM_FN uint32_t W(pack)(lcz_team *team, const lcz_series *series, WORD bias, uint8_t *low) {
    return series->tables ? CALL_STEP(W(pack_lines) < true >, team, series, bias, low)
                          : CALL_STEP(W(pack_lines) < false >, team, series, bias, low);
}
