/* Template: a lean payload in the work buffer becomes its elements. */

#ifndef LCZ_CODEC_CUDA_LEAN_DECODE_FIELD_CUH
#define LCZ_CODEC_CUDA_LEAN_DECODE_FIELD_CUH
/* `size` is the field's. */
TEAM_FN bool is_lean_field(const lcz_field_header &field, uint32_t size) {
    return field.mask == LCZ_MASK_NONE && field.map != LCZ_MAP_GRID && !field.patched &&
           !field.distinct && field.size == size &&
           field.series_at == sizeof field + (field.map ? sizeof(lcz_field_constants) : 0);
}

/* All that this does not name must be zero. */
TEAM_FN bool is_lean_series(const lcz_series_header &series, uint32_t count) {
    const uint32_t lag = series.lags[0];
    const lcz_series_header lean = {{lag, 0, 0, 0},    lag ? 0 : series.bias, 0, 1,
                                    series.level_base, series.level_bits,     0};
    uint32_t own[sizeof series / 4], wanted[sizeof series / 4], differing = 0;
    copy_header(own, &series, sizeof series);
    copy_header(wanted, &lean, sizeof series);
    EACH (i, sizeof series / 4)
        differing |= own[i] ^ wanted[i];
    return differing == 0 && lag <= LEAN_MAX_STRIDE && lag < count;
}
#endif

/* Returns false, with the buffer as it was, unless the pieces fill `low_at` to `end` exactly. */
TEAM_FN bool W(unpack_lean)(lean_memory *memory, uint32_t count, uint32_t low_at, uint32_t end,
                            const lcz_residual_form &form) {
    const work_places places = {memory->work};
    uint32_t levels[LEAN_ROUNDS][LINE_GROUPS];
    piece_cursor cursors[LEAN_ROUNDS], sizes = {};
    EACH (round, LEAN_ROUNDS) {
        uint32_t counts = 0;
        W(line_levels)(memory->levels, LEAN_LINE(round), group_count(count), levels[round]);
        EACH (i, LINE_GROUPS)
            counts += piece_counts(levels[round][i], WIDTH);
        cursors[round] = advance_pieces(&sizes, counts, WIDTH);
    }
    if (low_at + lcz_padded_size(piece_bytes(sizes)) != end)
        return false;
    CELL cells[LEAN_ROUNDS][LINE_CELLS];
    EACH (round, LEAN_ROUNDS) {
        piece_cursor cursor = add_cursors(cursors[round], piece_bases(low_at, sizes));
        EACH (i, LINE_GROUPS) {
            const uint32_t bits = levels[round][i];
            W(get_low_bits)
            (places, &cursor, get_pieces(places, &cursor, bits), bits, false, nullptr,
             cells[round] + i * GROUP_CELLS);
        }
    }
    team_sync();
    CELL sum = 0;
    EACH (round, LEAN_ROUNDS) {
        W(undo_form)(form.zigzag, (WORD)form.bias, cells[round]);
        if (form.difference)
            W(scan_lines)(cells[round], &sum);
        W(store_line)((WORD *)memory->work, LEAN_LINE(round), cells[round]);
    }
    team_sync();
    return true;
}

/* `in` is in memory->front, and the field ends at `end`. False unless it is lean and sound. */
TEAM_FN bool W(decode_lean)(lean_memory *memory, payload_in *in, uint32_t end, uint32_t count) {
    const uint32_t start = in->at;
    lcz_field_header field;
    lcz_field_constants constants = {0, 0, 0, 0};
    lcz_series_header series;
    if (!payload_read(in, &field, sizeof field) || !is_lean_field(field, end - start) ||
        (field.map && !payload_read(in, &constants, sizeof constants)) ||
        !W(map_valid)(field.map, field.shift, &constants) ||
        !payload_read(in, &series, sizeof series) || !is_lean_series(series, count) ||
        !decode_levels(in, memory->levels, group_count(count), &series, BITS))
        return false;
    const uint32_t lag = series.lags[0];
    if (!W(unpack_lean)(memory, count, in->at, end, make_form(series.bias, lag == 1, true)))
        return false;
    W(accumulate_stride)(memory->work, count, lag);
    if (field.map) {
        /* Read again, which spares the registers that would hold them while unpacking. */
        copy_header(&constants, in->base + start + sizeof field, sizeof constants);
        W(unmap_work)(memory->work, count, W(make_map)(field.map, field.shift, &constants));
    }
    return true;
}
