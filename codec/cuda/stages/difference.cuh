/* Template: adjacent differences at any lag, and the scans at lag 1 that undo them. */

/* Rounds run from the end, and each reads all before it writes. A thread's vectors lie a multiple
 * of 1024 bytes apart, which is the swizzle's period, so their addresses are found once. */
TEAM_FN void W(difference_rounds)(uint8_t *bytes, uint32_t count, uint32_t lag,
                                  const uint32_t *mask) {
    constexpr uint32_t BATCH = 4;
    const int32_t step = (int32_t)(TEAM_SIZE * LCZ_VECTOR_BYTES);
    const int32_t size = (int32_t)(count * WIDTH);
    const uint32_t skip = (0 - lag * WIDTH) % LCZ_VECTOR_BYTES;
    const int32_t back = (int32_t)(lag * WIDTH + skip);
    const int32_t round = (int32_t)BATCH * step;
    auto vector = [=](int32_t first, uint32_t i) {
        return (uint4 *)(bytes + (int32_t)lcz_swizzle((uint32_t)first) + (int32_t)i * step);
    };
    ROLLED for (int32_t first =
                    (size - 1) / round * round + (int32_t)(TEAM_RANK * LCZ_VECTOR_BYTES);
                first >= 0; first -= round) {
        uint4 own[BATCH] = {}, low[BATCH] = {}, high[BATCH] = {};
        uint32_t bits[BATCH] = {};
        EACH (i, BATCH) {
            const int32_t at = first + (int32_t)i * step;
            if (at < size)
                own[i] = *vector(first, i);
            if (at < size && at >= back)
                low[i] = *vector(first - back, i);
            if (at < size && at + 16 >= back && skip)
                high[i] = *vector(first + 16 - back, i);
            if (at < size && mask)
                bits[i] = mask[(uint32_t)at / (WIDTH * LCZ_GROUP)] >> TEAM_RANK * RUN % LCZ_GROUP;
        }
        team_sync();
        EACH (i, BATCH) {
            CELL cells[VECTOR_CELLS], before[VECTOR_CELLS];
            W(vector_cells)(own[i], cells);
            W(vector_cells)(lcz_vector_window(low[i], high[i], skip & ~(WIDTH - 1U)), before);
            EACH (j, VECTOR_CELLS) {
                cells[j] = W(subtract_cells)(cells[j], before[j]);
                cells[j] &= mask ? ~W(bit_lanes)(bits[i] >> j * PER_CELL) : ~(CELL)0;
            }
            if (first + (int32_t)i * step < size)
                *vector(first, i) = W(cells_vector)(cells);
        }
    }
}

TEAM_STAGE void W(difference)(WORD *elements, uint32_t count, uint32_t lag, const uint32_t *mask) {
    W(difference_rounds)((uint8_t *)elements, count, lag, mask);
    team_sync();
}

/* The sum of a line's elements, in the low bits. */
TEAM_FN CELL W(line_sum)(const CELL *cells) {
    CELL sums[4] = {};
    EACH (i, LINE_CELLS) {
        if (WIDTH == 1)
            sums[i % 4] = __dp4a((uint32_t)cells[i], 0x01010101U, (uint32_t)sums[i % 4]);
        else
            sums[i % 4] += cells[i] + (WIDTH == 2 ? cells[i] >> 16 : 0);
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
}

/* Scans a line on top of `sum`. */
TEAM_FN void W(scan_line)(CELL *cells, CELL sum) {
    EACH (i, LINE_CELLS) {
#if WIDTH == 1
        /* In 16-bit lanes the sums of byte pairs have room, and a product scans them. */
        const uint32_t odd = __byte_perm(cells[i], 0, 0x4341);
        const uint32_t sums = ((cells[i] & 0x00FF00FFU) + odd + (sum & 255)) * 0x00010001U;
        cells[i] = __byte_perm(sums - odd, sums, 0x6240);
        sum = sums >> 16;
#elif WIDTH == 2
        const uint32_t low = sum + cells[i];
        sum = low + (cells[i] >> 16);
        cells[i] = __byte_perm(low, sum, 0x5410);
#else
        cells[i] = sum += cells[i];
#endif
    }
}

/* Scans the lines of one round, on top of `done`. All threads call it. */
TEAM_FN void W(scan_lines)(CELL *cells, CELL *done) {
#if WIDTH == 8
    W(scan_line)(cells, team_advance64(done, W(line_sum)(cells)));
#else
    W(scan_line)(cells, team_advance(done, W(line_sum)(cells)));
#endif
}

TEAM_FN void W(accumulate_lines)(WORD *elements, uint32_t count) {
    const uint32_t lines = W(line_count)(count);
    CELL done = 0;
    TEAM_ROUNDS (line, lines) {
        CELL cells[LINE_CELLS] = {};
        if (line < lines)
            W(load_line)(elements, line, cells);
        W(scan_lines)(cells, &done);
        if (line < lines)
            W(store_line)(elements, line, cells);
    }
    team_sync();
}

TEAM_STAGE void W(accumulate_neighbours)(WORD *elements, uint32_t count) {
    W(accumulate_lines)(elements, count);
}

/* The value of the highest lane in `lanes`, or `otherwise`. */
TEAM_FN CELL W(latest_value)(CELL value, uint32_t lanes, CELL otherwise) {
    const CELL found = lcz_lanes_shuffle(value, bit_length32(lanes) - 1);
    return lanes ? found : otherwise;
}

/* The value of the nearest lower thread that has one, or `done`, which moves on to the last. */
TEAM_FN CELL W(carry_latest)(bool has, CELL value, CELL *done) {
    const uint32_t having = lcz_lanes_ballot(has);
    if (lcz_lane() == bit_length32(having | 1) - 1) {
        leave_part(0, (uint32_t)value);
        leave_part(1, (uint32_t)((uint64_t)value >> 32));
        leave_part(2, having);
    }
    team_sync();
    const CELL part = (CELL)((uint64_t)fetch_part(1) << 32 | fetch_part(0));
    const uint32_t warps = lcz_lanes_ballot(fetch_part(2) != 0);
    team_sync();
    const CELL before = W(latest_value)(part, warps & ((1U << lcz_warp_index()) - 1), *done);
    *done = W(latest_value)(part, warps, *done);
    return W(latest_value)(value, having & lcz_lanes_below(), before);
}

/* Sums that start anew after each masked element, which is zero. For a cell to an element.
 *
 * Such a sum is the plain one less that at the latest masked element. */
TEAM_FN void W(accumulate_between_masked)(WORD *elements, uint32_t count, const uint32_t *mask) {
    CELL done = 0, latest = 0;
    TEAM_ROUNDS (line, W(line_count)(count)) {
        CELL cells[LINE_CELLS] = {};
        uint32_t bits[LINE_GROUPS];
        W(load_line_bits)(mask, line, count, 0, bits);
        if (line < W(line_count)(count))
            W(load_line)(elements, line, cells);
        W(scan_lines)(cells, &done);
        CELL last = 0;
        EACH (i, LINE_CELLS)
            last = bits[0] >> i & 1 ? cells[i] : last;
        CELL base = W(carry_latest)(bits[0] != 0, last, &latest);
        EACH (i, LINE_CELLS) {
            base = bits[0] >> i & 1 ? cells[i] : base;
            cells[i] -= base;
        }
        if (line < W(line_count)(count))
            W(store_line)(elements, line, cells);
    }
    team_sync();
}

/* Starts from `first`, and returns the last unmasked element. */
TEAM_FN WORD W(hold_lines)(WORD *elements, uint32_t count, const uint32_t *mask, WORD first) {
    CELL done = first;
    TEAM_ROUNDS (line, W(line_count)(count)) {
        uint32_t bits[LINE_GROUPS];
        uint32_t end = 0; /* of the line's unmasked elements */
        uint32_t any = 0;
        W(load_line_bits)(mask, line, count, UINT32_MAX, bits);
        EACH (i, LINE_GROUPS) {
            end = ~bits[i] ? i * LCZ_GROUP + bit_length32(~bits[i]) : end;
            any |= bits[i];
        }
        const CELL last = end ? AT(elements, line * LINE_ELEMENTS + end - 1) : 0;
        WORD held = (WORD)W(carry_latest)(end != 0, last, &done);
        if (!any || line >= W(line_count)(count))
            continue;
        EACH (part, LINE_ELEMENTS / RUN) {
            WORD run[RUN];
            W(load_run)(elements, line * LINE_ELEMENTS + part * RUN, run);
            EACH (i, RUN) {
                const uint32_t at = part * RUN + i;
                run[i] = held = bits[at / LCZ_GROUP] >> at % LCZ_GROUP & 1 ? held : run[i];
            }
            W(store_run)(elements, line * LINE_ELEMENTS + part * RUN, run);
        }
    }
    team_sync();
    return (WORD)done;
}

TEAM_STAGE void W(hold_neighbours)(WORD *elements, uint32_t count, const uint32_t *mask) {
    (void)W(hold_lines)(elements, count, mask, 0);
}
