/* Encodes one field of a page on the CPU. codec/cuda/resident/ writes the same bytes. */
#ifndef LCZ_CODEC_CPU_PAGE_FIELD_ENCODE_H
#define LCZ_CODEC_CPU_PAGE_FIELD_ENCODE_H

#include "codec/cpu/generic/columns.h"
#include "codec/cpu/generic/mapping.h"
#include "codec/cpu/generic/matches.h"
#include "codec/cpu/generic/page_bitmaps.h"
#include "codec/cpu/generic/page_integers.h"
#include "codec/cpu/generic/sort.h"
#include "codec/numeric/maps/grid_search.h"
#include "codec/numeric/order.h"
#include "codec/numeric/patches.h"
#include "codec/pages/patterns.h"

typedef struct {
    lcz_page_memory *memory;
    const lcz_level *level;
    const lcz_plan *region;
    const lcz_page_cut *cut;
    const lcz_field_plan *plan;
    page_cursor *out;
    lcz_page_field header;
    uint32_t count; /* of all elements */
    uint32_t kept;  /* of those that are not masked */
} page_field_job;

#define LCZ_TEMPLATE "codec/cpu/page_field_encode.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* `list` is a SIDE_. */
TEAM_FN void W(write_list)(const page_field_job *job, uint32_t list, WORD *elements,
                           uint32_t count) {
    W(write_integers)
    (job->memory, job->out, elements, count, count, side_predictor(list, elements[0]), 0,
     side_style(job->level->rice_gain, count));
}

TEAM_STAGE lcz_page_predictor W(find_predictor)(const page_field_job *job, const WORD *elements) {
    if (!(job->level->finds & LCZ_FIND_PREDICTORS) || job->region->predictor.lag > 1)
        return planned_predictor(job->region->predictor, elements[0]);
    lcz_predictor_job search = field_job(job->cut, job->kept, job->level->rice_gain);
    if (job->kept < job->count && has_lags(&search))
        search.kept = list_kept_groups(job->memory->kept, job->memory->mask, job->count);
    return W(choose_predictor)(&job->memory->scores, elements, &search);
}

/* Returns how many elements the mask takes out. Only the others are left, at the front. */
TEAM_FN uint32_t W(take_out_masked)(const page_field_job *job, WORD *elements) {
    lcz_page_memory *memory = job->memory;
    const uint32_t kind = job->plan->mask;
#if WIDTH >= 2
    if (kind == LCZ_MASK_MATCH) {
        WORD *values = (WORD *)memory->values.elements;
        const uint32_t kept = W(number_values)(elements, job->count, MATCH_MAX_VALUES,
                                               memory->slots, values, memory->numbers);
        if (!matches_pay(job->count - kept, job->count, job->plan->bits))
            return 0;
        W(list_matches)
        (memory->numbers, job->count, memory->mask, (WORD *)memory->distances.elements);
        memcpy(elements, values, (size_t)kept * WIDTH);
        return job->count - kept;
    }
#endif
    if (kind == LCZ_MASK_FILL)
        W(mark_equal)(elements, job->count, (WORD)job->plan->constants.fill, memory->mask);
    else
        W(mark_repeats)(elements, job->count, memory->mask);
    const uint32_t masked = trim_page_bitmap(memory->mask, job->count);
    if (!mask_pays(kind, masked, job->count))
        return 0;
    W(compact)(elements, job->count, memory->mask);
    return masked;
}

TEAM_FN void W(write_page_mask)(page_field_job *job, WORD *elements) {
    lcz_page_memory *memory = job->memory;
    const uint32_t masked = job->plan->mask ? W(take_out_masked)(job, elements) : 0;
    if (masked == 0)
        return;
    job->kept -= masked;
    job->header.mask = job->plan->mask;
    if (job->header.mask == LCZ_MASK_FILL)
        page_write_constant(job->out, &job->header, PAGE_HAS_FILL, job->plan->constants.fill);
    write_page_bitmap(memory, job->out, memory->mask, job->count, masked, job->level->rice_gain);
    if (job->header.mask == LCZ_MASK_MATCH)
        W(write_list)
    (job, SIDE_DISTANCES, (WORD *)memory->distances.elements, masked);
}

#if WIDTH < 8
TEAM_FN void W(write_ranks)(page_field_job *job, WORD *elements) {
    lcz_page_memory *memory = job->memory;
    const lcz_field_plan *plan = job->plan;
    const uint8_t *runs = lcz_runs_of(job->region, plan);
    page_write_ranking(job->out, plan->ranks.ranking, runs);
    build_rank_table(memory->ranks, plan->ranks.ranking, runs, plan->map, plan->shift, WIDTH, true);
    const uint32_t all = W(replace_top_bits)(elements, job->kept, memory->ranks, plan->shift);
    W(write_page_series)
    (memory, job->out, elements, job->kept, as_they_are, ranked_style(plan, all));
    job->header.map = plan->map;
    job->header.shift = plan->shift;
}
#endif

/* Turns the elements into integers, unless the map would need too many patches. */
TEAM_FN void W(write_page_map)(page_field_job *job, WORD *elements, uint32_t count) {
    lcz_page_memory *memory = job->memory;
    const lcz_field_plan *plan = job->plan;
    if (plan->map == LCZ_MAP_IDENTITY || map_is_ranked(plan->map) || count == 0)
        return;
    const W(map) map = W(make_map)(plan->map, plan->shift, &plan->constants);
    WORD *patches = (WORD *)memory->patches.elements;
    uint8_t *grids = memory->grid_scratch;
    const uint32_t grid_bytes = only_if(plan->map == LCZ_MAP_GRID, grid_count(count) * WIDTH);
#if WIDTH >= 4
    if (grid_bytes) {
        W(replace_marked)
        (elements + (count - 1) / LCZ_GROUP * LCZ_GROUP,
         ~group_bits((count - 1) / LCZ_GROUP, count), elements[count - 1]);
        W(find_grids)
        (elements, count, (uint32_t)plan->constants.a, grids, grids + lcz_padded_size(grid_bytes));
    }
#endif
    const uint32_t missed =
        W(map_elements)(&map, grids, elements, count, NULL, memory->marks, patches);
    if (missed)
        W(gather_marked)(patches, memory->marks, count, patches);
    if (!patches_pay(missed, count)) {
        W(unmap_elements)(&map, grids, elements, count);
        W(add_marked)(elements, memory->marks, count, patches);
        return;
    }
    job->header.map = plan->map;
    job->header.shift = plan->shift;
    page_write_map_constants(job->out, &job->header, &plan->constants);
    page_write_words(job->out, grids, grid_bytes / 4);
    if (missed) {
        job->header.flags |= PAGE_PATCHED;
        write_page_bitmap(memory, job->out, memory->marks, count, missed, job->level->rice_gain);
        W(write_list)(job, SIDE_PATCHES, patches, missed);
    }
}

/* Replaces the elements by their ranks in `values`, if they have few enough values. */
TEAM_FN void W(find_dictionary)(page_field_job *job, WORD *elements, WORD *values) {
#if WIDTH >= 2
    lcz_page_memory *memory = job->memory;
    const uint32_t limit = dictionary_limit(job->kept, WIDTH);
    const uint32_t distinct =
        W(number_values)(elements, job->kept, limit, memory->slots, values, memory->numbers);
    if (distinct > limit || distinct == 0)
        return;
    const W(order) order = {job->plan->is_float, elements[0]};
    WORD *keys = (WORD *)memory->patches.elements;
    TEAM_FOR (i, distinct)
        keys[i] = W(sort_key)(order, values[i]);
    keys = W(sort)(memory->digits, keys, keys + distinct, distinct);
    uint16_t *ranks = memory->slots;
    TEAM_FOR (i, distinct) {
        ranks[1 + i] = (uint16_t)W(rank_of_key)(keys, distinct, W(sort_key)(order, values[i]));
        values[i] = W(key_value)(order, keys[i]);
    }
    TEAM_FOR (i, job->kept)
        elements[i] = ranks[memory->numbers[i]];
    job->header.distinct = (uint16_t)distinct;
#else
    (void)job, (void)elements, (void)values;
#endif
}

TEAM_FN void W(write_kept)(page_field_job *job, WORD *elements) {
    WORD *values = (WORD *)job->memory->values.elements;
#if WIDTH < 8
    if (map_is_ranked(job->plan->map) && job->kept) {
        W(write_ranks)(job, elements);
        return;
    }
#endif
    if (job->plan->dictionary)
        W(find_dictionary)(job, elements, values);
    const uint32_t distinct = job->header.distinct;
    W(write_page_map)(job, distinct ? values : elements, distinct ? distinct : job->kept);
    if (distinct)
        W(write_list)(job, SIDE_VALUES, values, distinct);
    const lcz_page_predictor predictor = W(find_predictor)(job, elements);
    const uint32_t records = job->cut->shape.records;
    const uint32_t column = only_if(
        keeps_to_columns(predictor.lags, records, WIDTH) && field_is_plain(job->header), records);
    job->header.flags |= column ? PAGE_BY_COLUMN : 0;
    W(write_integers)
    (job->memory, job->out, elements, job->count, job->kept, predictor, column,
     main_style(job->level->rice_gain));
}

TEAM_STAGE void W(write_page_field)(page_field_job *job, lcz_columns columns) {
    WORD *elements = (WORD *)job->memory->work.elements;
    const uint32_t header_at = page_pass(job->out, sizeof job->header);
    if (WIDTH == 4 && job->header.width == 3)
        load_narrow_columns(columns, job->cut->is_unsigned, (uint32_t *)elements);
    else
        W(load_columns)(columns, elements);
    if (job->plan->pattern) {
        page_write_pattern(job->out, &job->header, planned_pattern(job->plan));
        W(apply_pattern)(elements, job->count, planned_pattern(job->plan), false);
    }
    uint32_t *events = job->memory->events;
    const uint32_t words = job->plan->sparse ? W(list_events)(elements, job->count, events) : 0;
    if (words) {
        job->header.map = LCZ_MAP_COUNTS;
        page_write_words(job->out, (const uint8_t *)events, words);
    } else {
        W(write_page_mask)(job, elements);
        W(write_kept)(job, elements);
    }
    page_write_at(job->out, header_at, &job->header, sizeof job->header);
}

#endif
