/* Encodes one field of a page. codec/cpu/page_field_encode.h writes the same bytes. */
#ifndef LCZ_CODEC_CUDA_RESIDENT_FIELD_ENCODE_CUH
#define LCZ_CODEC_CUDA_RESIDENT_FIELD_ENCODE_CUH

#include "codec/cuda/resident/bitmaps_encode.cuh"
#include "codec/cuda/resident/integers_encode.cuh"
#include "codec/cuda/resident/recurrences.cuh"
#include "codec/numeric/maps/grid_search.h"
#include "codec/numeric/narrow.h"
#include "codec/pages/patterns.h"

/* What is next for a field. */
enum field_step : uint32_t { FIELD_MAP, FIELD_INTEGERS, FIELD_DONE, FIELD_AGAIN };

#define LCZ_TEMPLATE "codec/cuda/resident/field_encode.cuh"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Loads a field that has only some bytes of the page, a column after the other. */
TEAM_STAGE void W(gather_field)(lcz_view view, uint32_t columns, uint32_t stored_width,
                                bool is_unsigned) {
    const bool narrow = WIDTH == 4 && stored_width == 3;
    STRIDED_FOR (column, 0, columns, 1) {
        const uint8_t *first = in_global(view.first) + column * stored_width;
#pragma unroll 4
        for (uint32_t i = TEAM_RANK; i < view.count; i += TEAM_SIZE) {
            const uint8_t *at = first + i * view.step;
            const WORD x =
                narrow ? (WORD)load_narrow(at, view.big_endian, is_unsigned) : W(load_loose)(at);
            W(work_at)(column * view.count + i) = view.big_endian && !narrow ? W(swap_bytes)(x) : x;
        }
    }
}

/* For a field that is not what `work` holds, which at the first try is the page. */
TEAM_STAGE void W(load_field)(const page_writer *own) {
    team_state_is_shared(own);
    const lcz_page_cut &cut = own->page.cut;
    const lcz_view view =
        page_columns(cut.shape, own->page.header, own->source.bytes, cut.offset).first;
    const bool scattered = view.step != cut.columns * WIDTH || cut.fields > 1;
    team_sync();
    if (scattered) {
        W(gather_field)(view, cut.columns, cut.stored_width, cut.is_unsigned);
    } else if (own->again) {
        load_any_page(view.first, view.count * view.step);
    } else if (cut.shape.head) {
        lcz_page_share share;
        EACH (i, LCZ_LINE_VECTORS)
            share.vectors[i] =
                work_vector(min_u32(share.offset(i) + cut.shape.head, LCZ_PAGE_BYTES));
        team_sync();
        store_share(share);
    }
    team_sync();
    if (!scattered)
        W(transpose)(view.count, cut.columns, cut.big_endian);
    team_sync();
}

/* Marks the elements that are `value`, or for repeats like the one before. Returns how many. */
TEAM_STAGE uint32_t W(mark)(uint32_t *bitmap, uint32_t count, WORD value, bool repeats,
                            bool equal) {
    team_state_is_shared(bitmap);
    CELL cells[LINE_CELLS];
    uint32_t bits[LINE_GROUPS] = {};
    team_sync();
    W(load_cells)<LINE>(on_chip()->work, own_line(), cells);
    const CELL before = W(cell_of)(TEAM_RANK ? W(work_at)(TEAM_RANK * LINE - 1) : (WORD)~cells[0]);
    EACH (i, LINE_CELLS) {
        const CELL other =
            repeats ? W(predecessors)(i ? cells[i - 1] : before, cells[i]) : W(cell_of)(value);
        bits[i / GROUP_CELLS] |= W(equal_bits)(cells[i], other) << i % GROUP_CELLS * PER_CELL;
    }
    EACH (i, LINE_GROUPS)
        bits[i] = equal ? bits[i] : ~bits[i];
    return W(store_line_bits)(bitmap, count, bits);
}

#if WIDTH >= 2
TEAM_STAGE uint32_t W(write_matches)(uint32_t count) {
    parked_line places, elements;
    const W(firsts) firsts = W(find_firsts)(count, MATCH_MAX_VALUES, MAIN_CODE_WORDS, &places);
    const uint32_t kept = firsts.count;
    if (!matches_pay(count - kept, count, field_plan()->bits))
        return count;
    park(&elements);
    W(list_matches)(&places, firsts.own, count);
    write_front([](page_cursor *, lcz_page_field *header) { header->mask = LCZ_MASK_MATCH; });
    write_bitmap(on_chip()->mask, count, count - kept);
    W(write_list)(SIDE_DISTANCES, count - kept);
    unpark(&elements);
    W(compact)(on_chip()->mask, false, count);
    return kept;
}
#endif

/* Returns how many elements are kept. */
TEAM_FN uint32_t W(write_mask)(const uint32_t &count) {
    const lcz_field_plan *plan = field_plan();
#if WIDTH >= 2
    if (plan->mask == LCZ_MASK_MATCH)
        return W(write_matches)(count);
#endif
    const uint32_t masked = W(mark)(on_chip()->mask, count, (WORD)plan->constants.fill,
                                    plan->mask != LCZ_MASK_FILL, true);
    if (!mask_pays(plan->mask, masked, count))
        return count;
    write_front([=](page_cursor *out, lcz_page_field *header) {
        header->mask = plan->mask;
        page_write_constant(out, header, PAGE_HAS_FILL,
                            plan->mask == LCZ_MASK_FILL ? plan->constants.fill : 0);
    });
    W(compact)(on_chip()->mask, false, count);
    write_bitmap(on_chip()->mask, count, masked);
    return count - masked;
}

/* Returns a bit for each vector of the line that has misses. */
TEAM_FN uint32_t W(map_line)(W(map) map, uint32_t form, uint32_t count, parked_line *misses) {
    uint32_t missed = 0;
    W(enter_group)(&map, form, (const uint8_t *)on_chip()->words, TEAM_RANK * LINE / LCZ_GROUP);
    if (W(map_is_exact)(&map, form)) {
        W(map_vectors)(count, [&](WORD x) { return W(map_forward)(&map, form, x); });
        return 0;
    }
    auto map_and_compare = [&](CELL *cells, uint32_t index) {
        CELL given[VECTOR_CELLS], back[VECTOR_CELLS], differ = 0;
        EACH (i, VECTOR_CELLS)
            given[i] = cells[i];
        EACH (i, RUN) {
            const WORD k = W(map_forward)(&map, form, W(element_of)(given, i));
            W(set_element)(cells, i, k);
            W(set_element)(back, i, W(map_inverse)(&map, form, k));
        }
        EACH (i, VECTOR_CELLS)
            differ |= given[i] ^ back[i];
        if (!differ)
            return;
        stay_a_branch();
        EACH (i, VECTOR_CELLS)
            given[i] = W(subtract_cells)(given[i], back[i]);
        misses->vectors[index] = W(cells_vector)(given);
        missed |= 1U << index;
    };
    W(change_vectors)(count, map_and_compare);
    return missed;
}

/* Returns whether they are few enough. */
TEAM_STAGE bool W(write_patches)(uint32_t count, parked_line *misses, uint32_t missed) {
    parked_line integers;
    park(&integers);
    STRIDED_FOR (i, 0, LCZ_LINE_VECTORS, 1)
        own_vector(i) = missed >> i & 1 ? misses->vectors[i] : make_uint4(0, 0, 0, 0);
    const uint32_t patches = W(mark)(on_chip()->words, count, 0, false, false);
    if (patches && patches_pay(patches, count)) {
        write_front([](page_cursor *, lcz_page_field *header) { header->flags |= PAGE_PATCHED; });
        W(compact)(on_chip()->words, true, count);
        write_bitmap(on_chip()->words, count, patches);
        W(write_list)(SIDE_PATCHES, patches);
    }
    unpark(&integers);
    team_sync();
    return patches_pay(patches, count);
}

#if WIDTH >= 4
TEAM_STAGE void W(search_grids)(uint32_t count) {
    uint8_t *grids = (uint8_t *)on_chip()->words;
    uint8_t *scratch = grids + LCZ_PAGE_BYTES / LCZ_GRID_ELEMENTS;
    TEAM_FOR (i, round_up(count, LCZ_GROUP) - count)
        W(work_at)(count + i) = W(work_at)(count - 1);
    team_sync();
    const uint32_t usual_step = (uint32_t)field_plan()->constants.a;
    W(find_grids)((const WORD *)on_chip()->work, count, usual_step, grids, scratch);
}
#endif

TEAM_STAGE uint32_t W(apply_map)(uint32_t count, parked_line *misses) {
    const lcz_field_plan *plan = field_plan();
    write_front([=](page_cursor *out, lcz_page_field *header) {
        header->map = plan->map, header->shift = plan->shift;
        page_write_map_constants(out, header, &plan->constants);
        page_write_words(out, (const uint8_t *)on_chip()->words,
                         only_if(plan->map == LCZ_MAP_GRID, grid_count(count) * WIDTH / 4));
    });
    const W(map) map = writer()->page.map.W(of);
    BY_MAP_FORM(map.form, return W(map_line)(map, form, count, misses))
    return 0;
}

/* Returns whether the map pays. If not, the list is lost. */
TEAM_FN bool W(write_map)(const uint32_t &count) {
#if WIDTH >= 4
    if (field_plan()->map == LCZ_MAP_GRID)
        W(search_grids)(count);
#endif
    parked_line misses;
    const uint32_t missed = W(apply_map)(count, &misses);
    return !team_any(missed != 0) || W(write_patches)(count, &misses, missed);
}

#if WIDTH >= 2
/* Leaves the ranks, if there are few enough values. Returns how many, or UINT32_MAX where the map
 * does not pay. */
TEAM_STAGE uint32_t W(write_dictionary)(uint32_t count, bool maps) {
    parked_line ranks;
    const uint32_t limit = dictionary_limit(count, WIDTH);
    const W(firsts) firsts = W(find_firsts)(count, limit, SIDE_CODE_WORDS, &ranks);
    const uint32_t distinct = firsts.count;
    if (distinct > limit || distinct == 0)
        return 0;
    W(make_dictionary)(&ranks, count, firsts, field_plan()->is_float);
    write_front(
        [=](page_cursor *, lcz_page_field *header) { header->distinct = (uint16_t)distinct; });
    if (maps && !W(write_map)(distinct))
        return UINT32_MAX;
    W(write_list)(SIDE_VALUES, distinct);
    unpark(&ranks);
    team_sync();
    return distinct;
}
#endif

#if WIDTH < 8
/* Completes the field. It starts after a barrier. */
TEAM_STAGE void W(write_ranks)() {
    const lcz_field_plan *plan = field_plan();
    const uint8_t *runs = lcz_runs_of(writer()->plan, plan);
    write_front([=](page_cursor *out, lcz_page_field *header) {
        header->map = plan->map, header->shift = plan->shift;
        page_write_at(out, writer()->header_at, header, sizeof *header);
        page_write_ranking(out, plan->ranks.ranking, runs);
    });
    build_rank_table(on_chip()->ranks, plan->ranks.ranking, runs, plan->map, plan->shift, WIDTH,
                     true);
    uint32_t all = W(replace_top_bits)(writer()->page.kept, plan->shift);
    all = W(or_elements)(&all, PER_CELL);
    lcz_series_style style = ranked_style(plan, all);
    style.tail = team_any(style.tail);
    W(write_series)(writer()->page.kept, 0, 0, false, style);
}
#endif

/* Takes off the field's pattern, or tries it as counts. Returns whether that has completed it. */
TEAM_STAGE bool W(write_pattern_or_counts)() {
    WORD *elements = (WORD *)on_chip()->work;
    if (field_plan()->pattern) {
        const lcz_pattern pattern = planned_pattern(field_plan());
        write_front([=](page_cursor *out, lcz_page_field *header) {
            page_write_pattern(out, header, pattern);
        });
        W(apply_pattern)(elements, writer()->page.total, pattern, false);
        return false;
    }
    const uint32_t words = W(list_events)(elements, writer()->page.total, on_chip()->codes);
    if (!words)
        return false;
    write_front([](page_cursor *out, lcz_page_field *header) {
        header->map = LCZ_MAP_COUNTS;
        page_write_at(out, writer()->header_at, header, sizeof *header);
    });
    if (TEAM_RANK == 0)
        hold_series({0, 0, 0, words, 0, 0, false}, false, 0, true);
    return true;
}

/* All that comes before the map, for a field that is not plain. */
TEAM_STAGE field_step W(open_any_field)() {
    page_writer *own = writer();
    const lcz_field_plan *plan = field_plan();
    if (own->again || !own->page.is_page)
        W(load_field)(own);
    if ((plan->pattern || plan->sparse) && W(write_pattern_or_counts)())
        return FIELD_DONE;
    if (plan->mask) {
        const uint32_t kept = W(write_mask)(own->page.total);
        if (TEAM_RANK == 0)
            own->page.kept = kept;
        team_sync();
    }
#if WIDTH < 8
    if (map_is_ranked(plan->map) && own->page.kept)
        return W(write_ranks)(), FIELD_DONE;
#endif
    const bool maps = !own->again && plan->map != LCZ_MAP_IDENTITY && own->page.kept;
#if WIDTH >= 2
    if (const uint32_t distinct = plan->dictionary ? W(write_dictionary)(own->page.kept, maps) : 0)
        return distinct == UINT32_MAX ? FIELD_AGAIN : FIELD_INTEGERS;
#endif
    return maps ? FIELD_MAP : FIELD_INTEGERS;
}

/* The page is in `work`, behind a barrier. Returns false where the field's map does not pay, so
 * that it has to start again. */
TEAM_FN bool W(write_field)(const page_writer *own) {
    const field_step step = !own->page.plain    ? W(open_any_field)()
                            : field_plan()->map ? FIELD_MAP
                                                : FIELD_INTEGERS;
    if (step >= FIELD_DONE)
        return step == FIELD_DONE;
    if (step == FIELD_MAP && !W(write_map)(own->page.kept))
        return false;
    W(write_integers)();
    return true;
}

#endif
