/* Template: repetition elimination on the GPU: marking, and compaction by a prefix sum. */

/* `first` is the value to mark, or for repeats the element before all. */
TEAM_FN void W(mark_lines)(const WORD *elements, uint32_t count, WORD first, bool repeats,
                           uint32_t *marks) {
    TEAM_FOR (line, W(line_count)(count)) {
        CELL cells[LINE_CELLS];
        uint32_t bits[LINE_GROUPS] = {};
        W(load_line)(elements, line, cells);
        const WORD value = repeats && line ? AT(elements, line * LINE_ELEMENTS - 1) : first;
        EACH (i, LINE_CELLS) {
            CELL other = W(cell_of)(value);
            if (repeats)
                other = W(predecessors)(i ? cells[i - 1] : other, cells[i]);
            bits[i / GROUP_CELLS] |= W(equal_bits)(cells[i], other) << i % GROUP_CELLS * PER_CELL;
        }
        EACH (i, LINE_GROUPS)
            marks[line * LINE_GROUPS + i] = bits[i];
    }
    team_sync();
}

TEAM_STAGE void W(mark_equal)(const WORD *elements, uint32_t count, WORD value, uint32_t *marks) {
    W(mark_lines)(elements, count, value, false, marks);
}

TEAM_STAGE void W(mark_repeats)(const WORD *elements, uint32_t count, uint32_t *marks) {
    W(mark_lines)(elements, count, (WORD)~AT(elements, 0), true, marks);
}

/* Sets `bits` to the line's unmasked elements, and counts them. */
TEAM_FN uint32_t W(kept_in_line)(const uint32_t *mask, uint32_t line, uint32_t count,
                                 uint32_t *bits) {
    uint32_t kept = 0;
    W(load_line_bits)(mask, line, count, UINT32_MAX, bits);
    EACH (i, LINE_GROUPS)
        kept += count_bits(bits[i] = ~bits[i]);
    return kept;
}

/* Appends the unmasked elements to the `done` in `list`, and returns how many it has then. The list
 * may overlap them from below: the scan's barrier parts a round's reads from its writes. */
TEAM_FN uint32_t W(compact_lines)(const WORD *elements, uint32_t count, const uint32_t *mask,
                                  WORD *list, uint32_t done) {
    TEAM_ROUNDS (line, W(line_count)(count)) {
        CELL cells[LINE_CELLS] = {};
        uint32_t bits[LINE_GROUPS];
        const uint32_t kept = W(kept_in_line)(mask, line, count, bits);
        if (kept)
            W(load_line)(elements, line, cells);
        uint32_t at = team_advance(&done, kept);
        if (!kept)
            continue;
        EACH (i, LINE_ELEMENTS) {
            if (bits[i / LCZ_GROUP] >> i % LCZ_GROUP & 1)
                AT(list, at++) = W(element_of)(cells, i);
        }
    }
    team_sync();
    return done;
}

TEAM_STAGE void W(compact)(lcz_team * /*team*/, WORD *elements, uint32_t count,
                           const uint32_t *mask) {
    (void)W(compact_lines)(elements, count, mask, elements, 0);
}

/* The reverse, from the entries of `list` before `end`. Masked elements become zero. */
TEAM_FN void W(expand_lines)(const WORD *list, uint32_t end, WORD *elements, uint32_t count,
                             const uint32_t *mask) {
    TEAM_ROUNDS_BACK (line, W(line_count)(count)) {
        CELL cells[LINE_CELLS] = {};
        uint32_t bits[LINE_GROUPS];
        const uint32_t kept = W(kept_in_line)(mask, line, count, bits);
        uint32_t round_total = 0;
        uint32_t at = team_advance(&round_total, kept);
        at += end -= round_total;
        if (kept) {
            EACH (i, LINE_ELEMENTS) {
                const bool own = bits[i / LCZ_GROUP] >> i % LCZ_GROUP & 1;
                W(set_element)(cells, i, own ? AT(list, at++) : (WORD)0);
            }
        }
        team_sync();
        if (line < W(line_count)(count))
            W(store_line)(elements, line, cells);
    }
    team_sync();
}

TEAM_STAGE void W(expand)(lcz_team * /*team*/, WORD *elements, uint32_t count, const uint32_t *mask,
                          uint32_t kept_count) {
    W(expand_lines)(elements, kept_count, elements, count, mask);
}

/* Copies the marked elements of `dense` to the start of `list`. Both are in global memory, so a
 * warp takes its marked groups a few at a time, with a lane to an element. */
TEAM_STAGE void W(gather_marked)(const WORD *dense, const uint32_t *marks, uint32_t count,
                                 WORD *list) {
    constexpr uint32_t BATCH = 6;
    uint32_t done = 0;
    TEAM_ROUNDS (group, group_count(count)) {
        const uint32_t bits = group < group_count(count) ? marks[group] : 0;
        const uint32_t rank = team_advance(&done, count_bits(bits));
        ROLLED for (uint32_t left = lcz_lanes_ballot(bits != 0); left;) {
            WORD values[BATCH] = {};
            uint32_t places[BATCH];
            EACH (i, BATCH) {
                const uint32_t lane = bit_length32(left | 1) - 1;
                const uint32_t own = lcz_lanes_shuffle(left ? bits : 0, lane);
                const uint32_t place =
                    lcz_lanes_shuffle(rank, lane) + count_bits(own & lcz_lanes_below());
                places[i] = own >> lcz_lane() & 1 ? place : UINT32_MAX;
                if (places[i] != UINT32_MAX)
                    values[i] = AT(dense, (group - lcz_lane() + lane) * LCZ_GROUP + lcz_lane());
                left &= ~(1U << lane);
            }
            EACH (i, BATCH) {
                if (places[i] != UINT32_MAX)
                    AT(list, places[i]) = values[i];
            }
        }
    }
    team_sync();
}
