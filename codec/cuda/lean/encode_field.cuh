/* Template: a chunk in the work buffer becomes a lean payload, as lean_encode.h defines it. */

/* Loads a line as residuals, with zeros past the last element. */
TEAM_FN void W(load_residuals)(const WORD *elements, uint32_t line, uint32_t count, uint32_t lag,
                               WORD bias, CELL *cells) {
    const uint32_t first = line * LINE_ELEMENTS;
    W(load_line)(elements, line, cells);
    if (lag == 1) {
        W(difference_cells)<LINE_CELLS>(cells, line ? W(cell_of)(AT(elements, first - 1)) : 0);
    } else if (bias) {
        EACH (i, LINE_CELLS)
            cells[i] = W(subtract_cells)(cells[i], W(cell_of)(bias));
    }
    EACH (i, LINE_CELLS)
        cells[i] = W(zigzag_cell)(cells[i]);
    if (first + LINE_ELEMENTS > count)
        W(pad_line)(cells, minus_or_zero(count, first), 0);
}

/* Turns the chunk in the work buffer into the elements of a view that starts at byte `head`. */
TEAM_FN void W(take_view)(uint8_t *work, uint32_t head, const lcz_view &view) {
    constexpr uint32_t BATCH = 4;
    const uint32_t first = TEAM_RANK * LCZ_VECTOR_BYTES;
    if (head == 0 && !view.big_endian)
        return;
    STRIDED_FOR (pass, 0, (view.count * WIDTH + LEAN_PASS_BYTES - 1) / LEAN_PASS_BYTES, BATCH) {
        uint4 vectors[BATCH];
        EACH (i, BATCH)
            vectors[i] = lcz_vector_window(pass_vector(work, first, pass + i),
                                           pass_vector(work, first + LCZ_VECTOR_BYTES, pass + i),
                                           head % WIDTH);
        team_sync();
        EACH (i, BATCH)
            pass_vector(work, first, pass + i) =
                view.big_endian ? W(swap_vector)(vectors[i]) : vectors[i];
    }
    team_sync();
}

/* Leaves the elements in the work buffer. Returns true, with them unmapped, if one misfits. */
TEAM_FN bool W(map_chunk)(uint8_t *work, const lcz_section_header &section, const uint8_t *src,
                          const lcz_field_plan &plan) {
    const lcz_view view = field_view(&section, src, 0);
    ROLLED for (bool misfit = false;; misfit = true) {
        W(take_view)(work, section.head, view);
        if (misfit || plan.map == LCZ_MAP_IDENTITY ||
            !W(map_work)(work, view.count, W(make_map)(plan.map, plan.shift, &plan.constants)))
            return misfit;
        lcz_work_start_load(work, src, section.size);
        lcz_work_wait();
    }
}

TEAM_STAGE void W(difference_in_place)(uint32_t count, uint32_t lag) {
    W(difference_rounds)(((lean_memory *)lcz_dynamic_shared())->work, count, lag, nullptr);
    team_sync();
}

/* Continues `out`, which is in memory->front, and leaves the low bits in the work buffer. Calls
 * `publish(size)` as soon as the payload's size is known, and packs if that returns true. */
template <typename Publish>
TEAM_FN void W(encode_lean)(lean_memory *memory, payload_out *out, const lcz_plan *plan,
                            const lcz_section_header &section, const uint8_t *src,
                            Publish publish) {
    WORD *elements = (WORD *)memory->work;
    const uint32_t count = (section.size - section.head) / WIDTH, start = out->at;
    const bool misfit = W(map_chunk)(memory->work, section, src, plan->fields[0]);
    const uint32_t lag = lean_lag(plan, misfit, count);
    if (lag > 1)
        W(difference_in_place)(count, lag);

    CELL cells[LEAN_ROUNDS][LINE_CELLS];
    piece_cursor cursors[LEAN_ROUNDS], sizes = {};
    EACH (round, LEAN_ROUNDS) {
        W(load_residuals)
        (elements, LEAN_LINE(round), count, lag, lag ? 0 : (WORD)plan->bias, cells[round]);
        uint32_t counts = 0;
        EACH (i, LINE_GROUPS) {
            const uint32_t bits = W(group_level)(cells[round] + i * GROUP_CELLS, false);
            memory->levels[LEAN_LINE(round) * LINE_GROUPS + i] = (uint8_t)bits;
            counts += piece_counts(bits, WIDTH);
        }
        cursors[round] = advance_pieces(&sizes, counts, WIDTH);
    }

    lcz_field_header field = lean_field_header(plan, misfit);
    lcz_series_header series = {{lag, 0, 0, 0}, lag ? 0 : plan->bias, 0, 1, 0, 0, 0};
    out->at += field.series_at + (uint32_t)sizeof series;
    (void)encode_levels(out, memory->levels, group_count(count), &series);
    const uint32_t low_bytes = piece_bytes(sizes), size = out->at + lcz_padded_size(low_bytes);
    if (!publish(size))
        return;
    field.size = size - start;
    if (TEAM_RANK == TEAM_SIZE - 1) {
        uint8_t *at = memory->front + start;
        copy_header(at, &field, sizeof field);
        if (field.map)
            copy_header(at + sizeof field, &plan->fields[0].constants, sizeof(lcz_field_constants));
        copy_header(at + field.series_at, &series, sizeof series);
    }
    if (low_bytes + 4 * TEAM_RANK < lcz_padded_size(low_bytes))
        lcz_work_at<uint32_t>(memory->work, low_bytes + 4 * TEAM_RANK) = 0;
    const work_places places = {memory->work};
    EACH (round, LEAN_ROUNDS) {
        piece_cursor cursor = add_cursors(cursors[round], piece_bases(0, sizes));
        EACH (i, LINE_GROUPS)
            W(put_low_bits)
        (places, places, &cursor, cells[round] + i * GROUP_CELLS,
         memory->levels[LEAN_LINE(round) * LINE_GROUPS + i]);
    }
}
