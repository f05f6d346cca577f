/* Template: residuals, their levels, and bit packing, a line to a thread. */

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

/* Gives the elements from `present` on the value `padding`. */
TEAM_FN void W(pad_line)(CELL *cells, uint32_t present, WORD padding) {
    const CELL partial = ((CELL)1 << present % PER_CELL * BITS) - 1;
    EACH (i, LINE_CELLS) {
        const CELL kept = i < present / PER_CELL ? ~(CELL)0 : i == present / PER_CELL ? partial : 0;
        cells[i] = (cells[i] & kept) | (W(cell_of)(padding) & ~kept);
    }
}

/* Loads one of the lines of `count` elements, and takes it through all that its job leaves. */
TEAM_FN void W(load_job_line)(const WORD *elements, uint32_t line, uint32_t count, CELL *cells) {
    constexpr uint32_t BACK = LCZ_MAX_LAGS / PER_CELL, VECTORS = (BACK - 1) / VECTOR_CELLS + 1;
    const series_job *job = &team_slices()->job;
    const uint32_t ones = job->ones;
    const CELL bias = W(cell_of)((WORD)job->form.bias);
    const bool zigzag = job->form.zigzag;
    W(load_line)(elements, line, cells);
    if (ones) {
        CELL earlier[VECTORS * VECTOR_CELLS];
        EACH (i, VECTORS)
            W(vector_cells)
        (*(lcz_lane() ? W(vector_at)(elements, line * LINE_ELEMENTS - (VECTORS - i) * RUN)
                      : &job->tails[line / LCZ_LANES][TAIL_VECTORS - VECTORS + i]),
         earlier + i * VECTOR_CELLS);
        CELL *before = earlier + VECTORS * VECTOR_CELLS - BACK;
        ROLLED for (uint32_t left = ones; left; left--) {
            W(difference_cells)<LINE_CELLS>(cells, before[BACK - 1]);
            W(difference_cells)<BACK>(before, 0);
        }
    }
    if (bias) {
        EACH (i, LINE_CELLS)
            cells[i] = W(subtract_cells)(cells[i], bias);
    }
    if (zigzag) {
        EACH (i, LINE_CELLS)
            cells[i] = W(zigzag_cell)(cells[i]);
    }
    if (count - line * LINE_ELEMENTS < LINE_ELEMENTS)
        W(pad_line)(cells, count - line * LINE_ELEMENTS, (WORD)job->form.padding);
}

/* Loads the levels of a line's groups, zero past the last. */
TEAM_FN void W(line_levels)(const uint8_t *all, uint32_t line, uint32_t groups, uint32_t *levels) {
    EACH (i, LINE_GROUPS)
        levels[i] = line * LINE_GROUPS + i < groups ? all[line * LINE_GROUPS + i] : 0;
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

TEAM_FN WORD W(high_part)(const WORD *elements, uint32_t group, uint32_t place, uint32_t bits) {
    return (WORD)(AT(elements, group * LCZ_GROUP + place) >> bits);
}

/* Sets the sizes of a group's escapes, and returns their sum. */
TEAM_FN uint32_t W(size_escapes)(const WORD *elements, uint32_t group, uint32_t bits,
                                 group_escapes *escapes) {
    uint32_t bytes = WIDTH == 1 ? count_bits(escapes->places) : 0;
    ROLLED for (uint32_t left = WIDTH == 1 ? 0 : escapes->places; left; left &= left - 1) {
        const WORD high = W(high_part)(elements, group, lowest_bit(left), bits);
        const uint32_t size = (W(bit_length)(high) + 7) / 8;
        escapes->set_size(lowest_bit(left), size, WIDTH);
        bytes += size;
    }
    return bytes;
}

TEAM_FN void W(put_escapes)(const WORD *elements, uint32_t group, uint32_t bits, uint32_t places,
                            uint8_t *bytes, uint32_t *at) {
    ROLLED for (; places; places &= places - 1) {
        WORD high = W(high_part)(elements, group, lowest_bit(places), bits);
        ROLLED for (; high; high = (WORD)((uint64_t)high >> 8)) bytes[(*at)++] = (uint8_t)high;
    }
}

/* Packs `count` residuals that lie `from_queue`, as the lines of their series from `first_line` on.
 * Planes and symbols leave through each warp's own lines. */
template <series_kind KIND>
TEAM_STAGE void W(pack_lines)(uint32_t from_queue, uint32_t first_line, uint32_t count) {
    lcz_slices *own = team_slices();
    series_job *job = &own->job;
    WORD *elements = (WORD *)slice_memory(from_queue);
    const uint32_t tables = KIND == MAIN_PACKED ? 0 : job->series.tables;
    const bool split = KIND == MAIN_SPLIT || tables;
    const uint32_t last_plain = job->series.last_plain;
    const bool measures = job->measures;
    uint8_t *low = far_pointer(job->low),
            *series_levels = own->team.levels + first_line * LINE_GROUPS;
    piece_cursor done = job->done;
    TEAM_ROUNDS (line, W(line_count)(count)) {
        const uint32_t group = line * LINE_GROUPS;
        const uint32_t groups = min_u32(minus_or_zero(group_count(count), group), LINE_GROUPS);
        uint8_t *all_levels = series_levels + group;
        CELL cells[LINE_CELLS] = {};
        uint32_t levels[LINE_GROUPS] = {};
        uint32_t symbols[LINE_GROUPS][PLANE_WORDS] = {};
        group_escapes escapes[LINE_GROUPS] = {};
        uint32_t counts[2] = {0, 0}, escaping = 0;
        if (groups) {
            W(load_job_line)(elements, line, count, cells);
            EACH (i, LINE_GROUPS) {
                if (!split || measures) {
                    const uint32_t scale = W(group_level)(cells + i * GROUP_CELLS, split);
                    all_levels[i] = (uint8_t)scale;
                    levels[i] = split ? adaptive_level(scale, BITS) : scale;
                } else if (i < groups) {
                    levels[i] = all_levels[i];
                }
                const uint32_t bits = level_low_bits(levels[i], tables);
                count_pieces(bits, counts);
                if (split) {
                    W(high_bytes)(cells + i * GROUP_CELLS, bits, symbols[i]);
                    escaping |= escapes[i].places =
                        i < groups ? escaping_symbols(symbols[i], last_plain) : 0;
                }
            }
        }
        const uint32_t plane_bytes = 32 * counts[1];
        lcz_lanes_sync();
        if (escaping) {
            W(store_line)(elements, line, cells);
            keep_order();
            EACH (i, LINE_GROUPS)
                counts[1] += W(size_escapes)(elements, group + i, level_low_bits(levels[i], tables),
                                             &escapes[i])
                             << ESCAPES_SHIFT;
        }
        piece_cursor cursor = find_pieces(&done, line, counts);
        const uint32_t warp_groups =
            min_u32(minus_or_zero(group_count(count), group - lcz_lane() * LINE_GROUPS),
                    LCZ_LANES * LINE_GROUPS);
        if (!warp_groups)
            continue;
        if (escaping) {
            EACH (i, LINE_GROUPS)
                W(put_escapes)
            (elements, group + i, level_low_bits(levels[i], tables), escapes[i].places,
             far_pointer(own->team.dense), &cursor.escapes);
        }
        const warp_planes planes =
            find_warp_planes(elements, line, LINE_ELEMENTS * WIDTH, cursor.planes, plane_bytes);
        lcz_lanes_sync();
        EACH (i, LINE_GROUPS)
            W(put_low_bits)
        (planes, low_target{low}, &cursor, cells + i * GROUP_CELLS,
         level_low_bits(levels[i], tables));
        send_planes(planes, low);
        if (!split)
            continue;
        const uint32_t place = (first_line * LINE_GROUPS + group) * LCZ_GROUP;
        const uint32_t first = place - lcz_lane() * LINE_ELEMENTS;
        const warp_planes staged = {planes.lines, first, first + LCZ_GROUP * warp_groups};
        EACH (i, LINE_GROUPS) {
            if (i < groups)
                stage_symbols(staged, place + i * LCZ_GROUP, level_table(levels[i], tables),
                              escapes[i], symbols[i]);
        }
        send_planes(staged, far_pointer(own->symbols));
    }
    if (TEAM_RANK == 0 && count)
        job->done = done;
    team_sync();
}
