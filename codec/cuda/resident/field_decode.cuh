/* Decodes one field of a page. */
#ifndef LCZ_CODEC_CUDA_RESIDENT_FIELD_DECODE_CUH
#define LCZ_CODEC_CUDA_RESIDENT_FIELD_DECODE_CUH

#include "codec/cuda/resident/moves.cuh"
#include "codec/cuda/resident/series_decode.cuh"
#include "codec/numeric/narrow.h"
#include "codec/pages/patterns.h"

/* `bits` are on chip. Returns how many are set. It destroys the list in `work`. */
TEAM_STAGE uint32_t read_bitmap(uint32_t *bits, uint32_t count) {
    team_state_is_shared(bits);
    /* Read as wider elements, the gaps are shared by more threads. */
    read_series_4(true, 0, 0, false);
    const uint32_t groups = group_count(count);
    const lcz_page_bitmap header = decoder()->bitmap;
    const uint32_t *raw = payload_at<uint32_t>(decoder()->bitmap_at);
    TEAM_FOR (group, groups)
        bits[group] = header.form == BITMAP_RAW ? raw[group] : 0;
    team_sync();
    uint32_t done = 0, set = 0;
    TEAM_ROUNDS (i, header.gaps) {
        const uint32_t gap = i < header.gaps ? (uint16_t)work_at_4(i) : 0,
                       place = team_advance(&done, gap + 1) + gap;
        if (i < header.gaps && place < count)
            atomicOr(&bits[place / LCZ_GROUP], 1U << place % LCZ_GROUP);
        require_here(i >= header.gaps || place < count);
    }
    team_sync();
    done = 0;
    TEAM_ROUNDS (group, groups) {
        const uint32_t listed = group < groups ? bits[group] : 0;
        const uint32_t before =
            header.form == BITMAP_CHANGES ? team_advance(&done, count_bits(listed)) << 31 : 0;
        if (group < groups)
            set += count_bits(bits[group] = unlisted_bits(header.form, listed, before) &
                                            group_bits(group, count));
    }
    team_sums(&set, 1);
    return set;
}

#define LCZ_TEMPLATE "codec/cuda/resident/field_decode.cuh"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* For a list with lags. If it is `masked`, those count the masked elements too. */
TEAM_STAGE void W(read_lagged)(bool masked) {
    const page_decoder *self = decoder();
    const lcz_page_predictor &predictor = self->predictor;
    if (self->series.count == 0)
        return;
    /* Only under a mask does the order of the differences matter. */
    W(read_series)(true, 0, minus_or_zero(predictor.order, masked), predictor.zigzag);
    if (masked)
        W(spread)(on_chip()->mask, false, self->total, 0, false);
    const uint32_t &count = masked ? self->total : self->series.count;
    if (predictor.lags[1] && self->header.flags & PAGE_BY_COLUMN)
        W(lag_in_columns)(count, self->shape.records, predictor.lags[1], true);
    else if (predictor.lags[1])
        W(undo_lag)(count, predictor.lags[1], masked, 0);
    W(undo_lag)(count, predictor.lags[0], masked, masked ? 0 : (WORD)predictor.bias);
    if (masked) {
        W(compact)(on_chip()->mask, false, count);
        W(read_series)(false, (WORD)predictor.bias, min_u32(predictor.order, 1), false);
    }
}

/* Reads the open list. */
TEAM_FN void W(read_integers)(bool masked) {
    const lcz_page_predictor predictor = decoder()->predictor;
    predictor.lags[0]
        ? W(read_lagged)(masked)
        : W(read_series)(true, (WORD)predictor.bias, predictor.order, predictor.zigzag);
}

TEAM_STAGE void W(read_list)(uint32_t count, bool masked) {
    open_next(OPEN_LIST, count);
    W(read_integers)(masked);
}

#if WIDTH >= 2
/* Gives each element the number of the kept one whose value it has. */
TEAM_STAGE void W(read_matches)(uint32_t masked, parked_line *numbers) {
    W(read_list)(masked, false);
    const uint32_t count = decoder()->total;
    uint32_t bits[LINE_GROUPS], done = 0;
    W(spread)(on_chip()->mask, true, count, 0, false);
    uint32_t kept = team_advance(&done, W(load_line_bits)(on_chip()->mask, false, count, bits));
    uint64_t left = bits[0] | (uint64_t)bits[LINE_GROUPS - 1] << 32;
    bool within = true;
    auto to_numbers = [&](CELL *cells, uint32_t) {
        CELL distances[VECTOR_CELLS];
        EACH (i, VECTOR_CELLS)
            distances[i] = cells[i];
        EACH (i, RUN) {
            kept += (uint32_t)left >> i & 1;
            within &= W(element_of)(distances, i) < kept;
            W(set_element)(cells, i, kept - 1 - (uint32_t)W(element_of)(distances, i));
        }
        left >>= RUN;
    };
    W(change_vectors)(count, to_numbers);
    require_here(within);
    park(numbers);
}

TEAM_STAGE void W(read_ranks)() {
    const page_decoder *self = decoder();
    parked_line values, ranks;
    park(&values);
    W(read_list)(self->kept, self->kept < self->total);
    park(&ranks);
    unpark(&values);
    W(look_up)(&ranks, self->header.distinct - 1U);
}
#endif

/* Gives each element its patch, or zero, and opens the list after them. */
TEAM_STAGE void W(read_patches)(parked_line *patches) {
    uint32_t *marks = on_chip()->words, own[LINE_GROUPS];
    const uint32_t count = decoder()->mapped, set = read_bitmap(marks, count);
    (void)W(load_line_bits)(marks, true, count, own);
    W(read_list)(set, false);
    team_sync();
    (void)W(store_line_bits)(marks, count, own);
    W(spread)(marks, true, count, 0, false);
    park(patches);
    open_next(OPEN_LIST, count);
}

TEAM_FN void W(unmap_line)(W(map) map, uint32_t form, const uint8_t *grids, uint32_t count) {
    W(enter_group)(&map, form, grids, min_u32(TEAM_RANK * LINE, count - 1) / LCZ_GROUP);
    W(map_vectors)(count, [&](WORD k) { return W(map_inverse)(&map, form, k); });
}

TEAM_STAGE void W(undo_map)(const parked_line *patches) {
    const page_decoder *self = decoder();
    const W(map) map = self->map.W(of);
    const uint32_t count = self->mapped;
    if (count == 0)
        return;
    BY_MAP_FORM(map.form, W(unmap_line)(map, form, payload_at<uint8_t>(self->table_at), count))
    auto add_patches = [&](CELL *cells, uint32_t index) {
        CELL own[VECTOR_CELLS];
        W(vector_cells)(patches->vectors[index], own);
        EACH (i, VECTOR_CELLS)
            cells[i] = W(add_cells)(cells[i], own[i]);
    };
    W(change_vectors)(only_if(patches != nullptr, count), add_patches);
}

#if WIDTH < 8
TEAM_STAGE void W(read_ranking)() {
    const page_decoder *self = decoder();
    build_rank_table(on_chip()->ranks, self->ranking, payload_at<uint8_t>(self->table_at),
                     self->header.map, self->header.shift, WIDTH, false);
}
#endif

TEAM_STAGE void W(read_any_field)() {
    const page_decoder *self = decoder();
    const lcz_page_field &header = self->header;
    [[maybe_unused]] parked_line numbers, patches;
    if (header.mask) {
        const uint32_t masked = read_bitmap(on_chip()->mask, self->total);
        require_here(header.mask == LCZ_MASK_FILL || !bit_at(on_chip()->mask, 0));
#if WIDTH >= 2
        if (header.mask == LCZ_MASK_MATCH)
            W(read_matches)(masked, &numbers);
#endif
        open_next(OPEN_MAP, self->total - masked);
    }
    if (header.flags & PAGE_PATCHED)
        W(read_patches)(&patches);
    if (header.map == LCZ_MAP_COUNTS) {
        require_here(page_failed(&self->in) ||
                     W(count_events)(payload_at<uint8_t>(self->table_at), self->ranking.top,
                                     (WORD *)on_chip()->work, self->kept));
    } else if (!map_is_ranked(header.map)) {
        W(read_integers)(self->kept < self->total && !header.distinct);
        if (header.map != LCZ_MAP_IDENTITY)
            W(undo_map)(header.flags & PAGE_PATCHED ? &patches : nullptr);
    }
#if WIDTH < 8
    else if (self->mapped) {
        W(read_series)(true, 0, 0, false);
        W(read_ranking)();
        (void)W(replace_top_bits)(self->mapped, header.shift);
    }
#endif
#if WIDTH >= 2
    if (header.distinct)
        W(read_ranks)();
    if (header.mask == LCZ_MASK_MATCH)
        W(look_up)(&numbers, self->total - 1);
#endif
    const bool repeats = header.mask == LCZ_MASK_REPEAT;
    if (header.mask == LCZ_MASK_FILL || repeats)
        W(spread)(on_chip()->mask, false, self->total, (WORD)self->fill, repeats);
    if (self->pattern.kind)
        W(apply_pattern)((WORD *)on_chip()->work, self->total, self->pattern, true);
}

/* Reads the open field, and leaves its elements, a column after the other. */
TEAM_FN void W(read_field)(const page_decoder *self) {
    if (!self->plain)
        return W(read_any_field)();
    const bool mapped = self->header.map != LCZ_MAP_IDENTITY;
    W(read_integers)(false);
    if (mapped)
        W(undo_map)(nullptr);
}

/* Stores a field that is not its whole page. */
TEAM_STAGE void W(store_field)(uint8_t *page) {
    const lcz_columns columns =
        page_columns(decoder()->shape, decoder()->header, page, decoder()->offset);
    const lcz_view view = columns.first;
    const uint32_t stored_width = WIDTH == 4 ? decoder()->stored_width : WIDTH;
    if (view.step == columns.columns * WIDTH && stored_width == WIDTH) {
        W(transpose)(columns.columns, view.count, view.big_endian);
        team_sync();
        lcz_fill(in_global(view.first), view.count * view.step,
                 [](uint32_t offset) { return work_vector(offset); });
    } else {
        STRIDED_FOR (column, 0, columns.columns, 1) {
            TEAM_FOR (i, view.count) {
                uint8_t *at = in_global(view.first) + i * view.step + column * stored_width;
                const WORD x = W(work_at)(column * view.count + i);
                if (stored_width != WIDTH)
                    store_narrow(at, view.big_endian, (uint32_t)x);
                else
                    W(store_loose)(at, view.big_endian ? W(swap_bytes)(x) : x);
            }
        }
    }
    team_sync();
}

#endif
