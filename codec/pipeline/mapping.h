/* Template: applies a map to an array of elements and undoes it, with the patches. */

#ifndef LCZ_CODEC_PIPELINE_MAPPING_H
#define LCZ_CODEC_PIPELINE_MAPPING_H
enum { PATCHES_WORTH_A_SEARCH = 768 };

/* For the arrays beside the main one. */
TEAM_FN lcz_series_plan side_plan(const lcz_team *team, uint32_t predictors) {
    lcz_series_plan plan = {
        1,     {0, 0}, 0,           predictors,   0, false, team->effort.entropy,
        false, false,  FILTER_NONE, SOURCE_BUFFER};
    return plan;
}
#endif

/* Takes the list from entry `done` on, and returns where it stopped. */
TEAM_FN uint32_t W(add_marked)(WORD *dense, const uint32_t *marks, uint32_t count, const WORD *list,
                               uint32_t done) {
    TEAM_ROUNDS (group, group_count(count)) {
        uint32_t bits = group < group_count(count) ? marks[group] : 0;
        for (uint32_t at = team_advance(&done, count_bits(bits)); bits; bits &= bits - 1, at++) {
            WORD *element = &AT(dense, group * LCZ_GROUP + lowest_bit(bits));
            *element = (WORD)(*element + AT(list, at));
        }
    }
    team_sync();
    return done;
}

TEAM_FN void W(enter_group)(W(map) * map, uint32_t form, const uint8_t *tiles, uint32_t group) {
#if WIDTH >= 4
    if (form == LCZ_MAP_GRID)
        W(enter_grid_tile)(map, W(load_word)(tiles + group / GRID_GROUPS * WIDTH));
#else
    (void)map, (void)form, (void)tiles, (void)group;
#endif
}

/* Marks in team->marks the elements that the inverse misses, with the misses in team->dense. The
 * elements are those of a field from `first` on, a multiple of 1024. */
TEAM_FN uint32_t W(map_groups)(lcz_team *team, W(map) map, uint32_t form, WORD *elements,
                               uint32_t first, uint32_t count, const uint32_t *mask,
                               const uint8_t *tiles) {
    WORD *dense = (WORD *)team->dense + first;
    uint32_t *marks = team->marks + first / LCZ_GROUP;
    const bool exact = (form == LCZ_MAP_ORDERED || form == LCZ_MAP_ROTATED) && map.shift == 0;
    uint32_t any = 0;
    TEAM_FOR (group, group_count(count)) {
        uint32_t missed = 0;
        uint32_t wanted = group_bits(group, count) & (mask ? ~mask[group] : UINT32_MAX);
        W(enter_group)(&map, form, tiles, group);
        EACH_BATCH (at, group) {
            WORD batch[RUN_BATCH];
            WORD misses[RUN_BATCH];
            WORD all = 0;
            W(load_batch)(elements, at, batch);
            if (exact) {
                EACH (i, RUN_BATCH)
                    batch[i] = W(map_forward)(&map, form, batch[i]);
                W(store_batch)(elements, at, batch);
                continue;
            }
            EACH (i, RUN_BATCH) {
                WORD k = W(map_forward)(&map, form, batch[i]);
                misses[i] = (WORD)(batch[i] - W(map_inverse)(&map, form, k));
                all |= misses[i];
                batch[i] = k;
            }
            W(store_batch)(elements, at, batch);
            if (all && wanted) {
                W(store_batch)(dense, at, misses);
                EACH (part, RUN_BATCH / RUN)
                    missed |= W(nonzero_bits)(misses + part * RUN) << (at % LCZ_GROUP + part * RUN);
            }
        }
        marks[group] = missed & wanted;
        any |= missed & wanted;
    }
    return any;
}

/* Writes what map_groups found. */
TEAM_STEP bool W(encode_patches)(lcz_team *team, payload_out *out, uint32_t count) {
    team_is_near(team);
    const uint32_t patches = trim_bitmap(team->marks, count);
    W(gather_marked)((const WORD *)team->dense, team->marks, count, (WORD *)team->list);
    /* A few patches are not worth a search. */
    lcz_series_plan side = side_plan(team, patches < PATCHES_WORTH_A_SEARCH ? 0 : 2);
    side.stride = side.predictors != 0;
    if (TEAM_RANK == 0)
        team->centre = 0;
    return CALL_STEP(encode_bitmap, team, out, team->marks, count) &&
           CALL_STEP(W(encode_series), team, out, (WORD *)team->list, patches, NULL, 0, &side);
}

/* Replaces the elements by their integers, and writes the grids and the patches. Masked elements
 * get no patch. */
TEAM_STEP bool W(encode_map)(lcz_team *team, payload_out *out, const lcz_field_plan *plan,
                             WORD *elements, uint32_t count, const uint32_t *mask, bool *patched) {
    team_is_near(team);
    const W(map) map = W(make_map)(plan->map, plan->shift, &plan->constants);
    uint8_t *tiles = NULL;
#if WIDTH >= 4
    if (plan->map == LCZ_MAP_GRID) {
        if (!(tiles = payload_reserve(out, grid_tiles(count) * WIDTH)))
            return false;
        W(pad_group)(elements, count, AT(elements, count - 1));
        W(find_grids)
        (elements, count, (uint32_t)plan->constants.a, tiles,
         grid_scratch_bytes(count, WIDTH) <= TEAM_SPARE_BYTES ? team->spare : team->list);
    }
#endif
    uint32_t any = 0;
    BY_MAP_FORM(map.form, any = W(map_groups)(team, map, form, elements, 0, count, mask, tiles))
    *patched = team_any(any != 0);
    return !*patched || CALL_STEP(W(encode_patches), team, out, count);
}

/* Reads what encode_map wrote: the patches go to team->marks and team->list. */
TEAM_FN bool W(decode_patches)(lcz_team *team, payload_in *in, const lcz_field_header *header,
                               uint32_t count, const uint8_t **tiles) {
    if (header->map == LCZ_MAP_GRID && !(*tiles = payload_take(in, grid_tiles(count) * WIDTH)))
        return false;
    uint32_t patches;
    uint32_t lag;
    return !header->patched ||
           (CALL_STEP(decode_bitmap, team, in, team->marks, count, &patches) && patches &&
            CALL_STEP(W(decode_series), team, in, (WORD *)team->list, patches, NULL, 0, &lag));
}

TEAM_FN void W(unmap_groups)(W(map) map, uint32_t form, WORD *elements, uint32_t count,
                             const uint8_t *tiles) {
    TEAM_FOR (group, group_count(count)) {
        W(enter_group)(&map, form, tiles, group);
        EACH_BATCH (at, group) {
            WORD batch[RUN_BATCH];
            W(load_batch)(elements, at, batch);
            EACH (i, RUN_BATCH)
                batch[i] = W(map_inverse)(&map, form, batch[i]);
            W(store_batch)(elements, at, batch);
        }
    }
}

TEAM_STEP void W(undo_map)(lcz_team *team, const lcz_field_header *header,
                           const lcz_field_constants *constants, WORD *elements, uint32_t count,
                           const uint8_t *tiles) {
    const W(map) map = W(make_map)(header->map, header->shift, constants);
    BY_MAP_FORM(map.form, W(unmap_groups)(map, form, elements, count, tiles))
    team_sync();
    if (header->patched)
        (void)W(add_marked)(elements, team->marks, count, (const WORD *)team->list, 0);
}
