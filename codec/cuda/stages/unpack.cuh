/* Template: low bits and symbols back to elements, a line to a thread. */

#ifndef LCZ_CODEC_CUDA_STAGES_UNPACK_CUH
#define LCZ_CODEC_CUDA_STAGES_UNPACK_CUH
/* One thread asks the L2 cache for as much of each kind as the last slice took. */
TEAM_FN void prefetch_next_pieces(const piece_cursor &before, const piece_cursor &next) {
    const lcz_slices *own = team_slices();
    const lcz_series &series = own->job.series;
    auto ask = [&](uint32_t from, uint32_t to) {
        const uint32_t start = to & ~(LCZ_VECTOR_BYTES - 1);
        lcz_prefetch_vectors(own->job.low + start,
                             min_u32(to - from + 256, minus_or_zero(series.seed_at, start)));
    };
    ask(before.planes, next.planes);
    ask(before.nibbles, next.nibbles);
    ask(before.pairs, next.pairs);
    ask(before.singles, next.singles);
}
#endif

/* Starts each element with its symbol above the bits of its pieces. */
TEAM_FN void W(start_elements)(const uint32_t *pieces, const uint32_t *symbols, bool split,
                               uint32_t shift, CELL *cells) {
    EACH (i, GROUP_CELLS) {
#if WIDTH == 1
        cells[i] =
            pieces[i] | (split ? (symbols[i] & packed_repeat(255U >> shift, 8)) << shift : 0);
#elif WIDTH == 2
        const uint32_t selector = 0x4140 + i % 2 * 0x202;
        cells[i] = __byte_perm(pieces[i / 2], 0, selector) +
                   (split ? __byte_perm(symbols[i / 2], 0, selector) * (1U << shift) : 0);
#else
        const uint32_t own = __byte_perm(pieces[i / 4], 0, 0x4440 + i % 4);
        cells[i] = split ? __dp4a(symbols[i / 4], 1U << shift << i % 4 * 8, own) : own;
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
        /* The starts of the tiles follow the escapes, so there are 12 more bytes to read. */
        const uint8_t *own = bytes + min_u32(*at, end);
        const WORD high =
            WIDTH == 1 ? *own
                       : (WORD)((WORD)load_window(own) & (WORD) ~(WORD)0 >> (BITS - 8 * size));
        WORD *element = &AT(elements, group * LCZ_GROUP + lowest_bit(left));
        *element = (WORD)((*element & (((WORD)1 << bits) - 1)) | high << bits);
        *at += size;
    }
}

TEAM_FN void W(undo_form)(bool zigzag, WORD bias, CELL *cells) {
    if (zigzag) {
        EACH (i, LINE_CELLS)
            cells[i] = W(unzigzag_cell)(cells[i]);
    }
    if (bias) {
        EACH (i, LINE_CELLS)
            cells[i] = W(add_cells)(cells[i], W(cell_of)(bias));
    }
}

/* Brings each group's symbols to the first 32 bytes of its elements. */
TEAM_FN void W(fetch_symbols)(const uint8_t *symbols, uint32_t groups) {
    const uint32_t own = TEAM_RANK / 2 * LCZ_GROUP * WIDTH + TEAM_RANK % 2 * LCZ_VECTOR_BYTES;
    uint8_t *to = slice_memory() + lcz_swizzle(own);
#pragma unroll 4
    for (uint32_t half = 0; half + TEAM_RANK < 2 * groups; half += TEAM_SIZE)
        lcz_start_vector(to + half * LCZ_VECTOR_BYTES * WIDTH,
                         symbols + (half + TEAM_RANK) * LCZ_VECTOR_BYTES);
    lcz_work_wait();
}

/* Scans a round's lines for the job's lag of 1 with this number. */
TEAM_FN void W(undo_lag_one)(CELL *cells, uint32_t one) {
    /* A sum of 64 bits goes in three pieces that leave room for their carries. */
    constexpr uint32_t PIECES = WIDTH == 8 ? 3 : 1;
    uint64_t *done = &team_slices()->job.sums[one];
    const CELL own = W(line_sum)(cells);
    CELL sum = (CELL)*done, total = sum;
    uint32_t lower[PIECES], totals[PIECES];
    EACH (i, PIECES)
        lower[i] = (uint32_t)(own >> 16 * i) & (i + 1 < PIECES ? 0xFFFF : UINT32_MAX);
    sum_lower<PIECES>(2 + one, lower, totals);
    EACH (i, PIECES) {
        sum += (CELL)lower[i] << 16 * i;
        total += (CELL)totals[i] << 16 * i;
    }
    if (TEAM_RANK == 0)
        *done = total;
    W(scan_line)(cells, sum);
}

/* Fills the slice's first `lines` with those of the series from `first_line` on. */
template <series_kind KIND> TEAM_STAGE void W(unpack_lines)(uint32_t first_line, uint32_t lines) {
    lcz_slices *own = team_slices();
    series_job *job = &own->job;
    WORD *elements = (WORD *)slice_memory();
    const uint32_t first = first_line * LINE_GROUPS;
    const uint32_t groups =
        min_u32(minus_or_zero(group_count(job->series.count), first), lines * LINE_GROUPS);
    const uint32_t tables = KIND == MAIN_PACKED ? 0 : job->series.tables;
    const bool split = KIND == MAIN_SPLIT || tables;
    piece_cursor done = job->done;
    if (split && TEAM_RANK == LCZ_LANES)
        lcz_prefetch_vectors(own->symbols + (first + groups) * LCZ_GROUP,
                             min_u32(minus_or_zero(job->series.count, (first + groups) * LCZ_GROUP),
                                     SLICE_BYTES / WIDTH));
    if (split)
        W(fetch_symbols)(own->symbols + first * LCZ_GROUP, groups);
    const uint32_t last_plain = job->series.last_plain, ones = job->ones;
    const uint8_t *all_levels = own->team.levels + first;
    const low_source source = {far_pointer(job->low), far_pointer(own->team.upper),
                               split ? job->series.seed_at : UINT32_MAX};
    TEAM_ROUNDS (line, lines) {
        uint32_t levels[LINE_GROUPS];
        uint32_t symbols[LINE_GROUPS][PLANE_WORDS] = {};
        group_escapes escapes[LINE_GROUPS] = {};
        uint32_t escape_bytes = 0;
        uint32_t counts[2] = {0, 0};
        W(line_levels)(all_levels, line, groups, levels);
        EACH (i, LINE_GROUPS) {
            if (!split)
                break;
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
        EACH (i, LINE_GROUPS)
            count_pieces(level_low_bits(levels[i], tables), counts);
        const uint32_t plane_bytes = 32 * counts[1];
        counts[1] += escape_bytes << ESCAPES_SHIFT;
        piece_cursor cursor = find_pieces(&done, line, counts);
        const bool zigzag = job->form.zigzag;
        const WORD bias = (WORD)job->form.bias;
        loaded_pieces pieces[LINE_GROUPS];
        CELL cells[LINE_CELLS];
        EACH (i, LINE_GROUPS)
            pieces[i] = get_pieces(source, &cursor, level_low_bits(levels[i], tables));
        const warp_planes planes =
            find_warp_planes(elements, line, LINE_ELEMENTS * WIDTH, cursor.planes, plane_bytes);
        fetch_planes(planes, source);
        EACH (i, LINE_GROUPS)
            W(get_low_bits)
        (planes, &cursor, pieces[i], level_low_bits(levels[i], tables), split, symbols[i],
         cells + i * GROUP_CELLS);
        lcz_lanes_sync();
        if (split && escape_bytes) {
            W(store_line)(elements, line, cells);
            keep_order();
            EACH (i, LINE_GROUPS)
                W(get_escapes)
            (elements, line * LINE_GROUPS + i, level_low_bits(levels[i], tables), escapes[i],
             far_pointer(job->escapes), &cursor.escapes, job->series.escape_bytes);
            keep_order();
            W(load_line)(elements, line, cells);
        }
        W(undo_form)(zigzag, bias, cells);
        ROLLED for (uint32_t one = 0; one < ones; one++) W(undo_lag_one)(cells, one);
        if (line < lines)
            W(store_line)(elements, line, cells);
    }
    if (TEAM_RANK == 0 && lines) {
        prefetch_next_pieces(job->done, done);
        job->done = done;
    }
    team_sync();
}
