/* Template: encodes a field in slices: its mask and map in one pass, and its main series in a
 * second. */

#ifndef LCZ_CODEC_CUDA_STAGES_FIELD_SLICING_CUH
#define LCZ_CODEC_CUDA_STAGES_FIELD_SLICING_CUH
static_assert(SLICE_BYTES / LCZ_GROUP / 4 * (2 * 4 + 4) <= SIDE_SCRATCH_BYTES,
              "the grids of a slice need scratch memory");
#endif

static_assert(sizeof(W(map)) <= sizeof(front_job::map), "the map must fit");

TEAM_FN W(map) & W(front_map)() {
    return *(W(map) *)team_slices()->front.map;
}

/* `value` is the fill value, or for repeats the element before the slice. */
TEAM_STAGE void W(mark_slice)(uint32_t count, WORD value, bool repeats, uint32_t *marks) {
    if (repeats)
        W(mark_lines)((const WORD *)slice_memory(), count, value, true, slice_mask());
    else
        W(mark_lines)((const WORD *)slice_memory(), count, value, false, slice_mask());
    TEAM_FOR (group, group_count(count))
        far_pointer(marks)[group] = slice_mask()[group];
    team_sync();
}

/* `held` is the last unmasked element before the slice. Returns the same for the next slice. */
TEAM_STAGE WORD W(hold_slice)(uint32_t count, WORD held) {
    return W(hold_lines)((WORD *)slice_memory(), count, slice_mask(), held);
}

#if WIDTH >= 4
TEAM_STAGE void W(find_slice_grids)(uint32_t count, uint32_t usual, uint8_t *tiles) {
    WORD *elements = (WORD *)slice_memory();
    if (count % LCZ_GROUP)
        W(pad_group)(elements, count, AT(elements, count - 1));
    W(find_grids)(elements, count, usual, far_pointer(tiles), (uint8_t *)&team_slices()->team.side);
}
#endif

/* Returns nonzero to a thread that found a misfit. */
TEAM_STAGE uint32_t W(map_slice)(uint32_t first, uint32_t count, bool masked,
                                 const uint8_t *tiles) {
    const W(map) map = W(front_map)();
    uint32_t any = 0;
    BY_MAP_FORM(map.form,
                any = W(map_groups)(&team_slices()->team, map, form, (WORD *)slice_memory(), first,
                                    count, masked ? slice_mask() : nullptr, far_pointer(tiles)))
    team_sync();
    return any;
}

/* Does what encode_front does for the team's prepare_job.
 * The grids go to team->values. Returns nonzero to a thread that found a misfit. */
TEAM_STEP uint32_t W(prepare_slices)() {
    lcz_team *team = &team_slices()->team;
    const prepare_job &job = team_slices()->prepare;
    const lcz_field_plan *plan = &job.plan;
    const lcz_view &view = job.view;
    const uint32_t kind = plan->mask;
    const WORD *elements = (const WORD *)slice_memory();
    const bool plain = view.step == WIDTH;
    const bool hashes = plain && is_unhashed_chunk(view.first, view.count * WIDTH);
    WORD before = (WORD)plan->constants.fill, held = 0;
    [[maybe_unused]] WORD held_float = 0;
    uint32_t missed = 0;
    STRIDED_FOR (first, 0, view.count, SLICE_BYTES / WIDTH) {
        const uint32_t count = min_u32(view.count - first, SLICE_BYTES / WIDTH);
        uint8_t *tiles = team->values + first / LCZ_GRID_TILE * WIDTH;
        load_slice<true>(plain ? view.first : team->work, first * WIDTH, view.count * WIDTH, plain);
        if (hashes)
            hash_slice<true>(first * WIDTH);
        if (WIDTH > 1 && plain && view.big_endian)
            change_slice(count * WIDTH, [](uint4 own) { return W(swap_vector)(own); });
        if (kind) {
            /* The first element repeats nothing. */
            const bool repeats = kind == LCZ_MASK_REPEAT;
            const WORD value = repeats && !first ? (WORD)~AT(elements, 0) : before;
            before = repeats ? AT(elements, count - 1) : before;
            W(mark_slice)(count, value, repeats, team->mask + first / LCZ_GROUP);
        }
#if WIDTH >= 4
        if (plan->map == LCZ_MAP_GRID && kind)
            held_float = W(hold_slice)(count, held_float);
        if (plan->map == LCZ_MAP_GRID)
            W(find_slice_grids)(count, (uint32_t)plan->constants.a, tiles);
#endif
        if (plan->map)
            missed |= W(map_slice)(first, count, kind != 0, tiles);
        if (kind && job.holds)
            held = W(hold_slice)(count, held);
        store_rows(team->work + first * WIDTH, slice_memory(), count * WIDTH);
    }
    return missed;
}

/* The same as encode_front, for a field without a dictionary or matches. */
TEAM_STEP bool W(encode_front_in_slices)(lcz_team *team, payload_out *out,
                                         const lcz_field_plan *plan, const lcz_view *view,
                                         uint32_t stride, lcz_field_front *front) {
    team_is_near(team);
    const uint32_t count = view->count;
    const bool rotates = plan->map == LCZ_MAP_ROTATED && !plan->shift;
    const bool borrows = !plan->mask && (!plan->map || rotates) && view->step == WIDTH &&
                         !view->big_endian && (uintptr_t)view->first % WIDTH == 0;
    const bool holds = stride == 1 && mask_needs_hold(plan->mask, plan->map, stride);
    uint32_t masked = 0;
    bool patched = false;
    /* A mask that marks too few to pay has spoilt the first attempt. */
    ROLLED for (uint32_t kind = plan->mask; !borrows; kind = LCZ_MASK_NONE) {
        if (view->step != WIDTH)
            W(load_view)(view, (WORD *)team->work);
        if (TEAM_RANK == 0) {
            team_slices()->prepare = {*plan, *view, holds};
            team_slices()->prepare.plan.mask = (uint8_t)kind;
            W(front_map)() = W(make_map)(plan->map, plan->shift, &plan->constants);
        }
        patched = team_any(CALL_ALONE(W(prepare_slices)) != 0);
        masked = kind ? trim_bitmap(team->mask, count) : 0;
        if (!masked || mask_pays(kind, masked, count))
            break;
    }
    if (!W(open_field)(team, out, plan, count, masked, front))
        return false;
    front->header.patched = patched;
    front->held = holds;
    front->source = !borrows ? SOURCE_BUFFER : rotates ? SOURCE_INPUT_TO_ROTATE : SOURCE_INPUT;
    if (plan->map == LCZ_MAP_GRID) {
        uint8_t *tiles = payload_reserve(out, grid_tiles(count) * WIDTH);
        if (!tiles)
            return false;
        TEAM_FOR (tile, grid_tiles(count))
            ((WORD *)tiles)[tile] = ((const WORD *)team->values)[tile];
    }
    return !patched || CALL_STEP(W(encode_patches), team, out, count);
}

/* The same as encode_field, for a plan without trials. */
TEAM_STEP bool W(encode_sliced_field)(lcz_team *team, payload_out *out, const lcz_field_plan *plan,
                                      const lcz_field_job *job) {
    team_is_near(team);
    const uint32_t start = out->at;
    lcz_field_front front = {};
    const bool fits = plan->dictionary || plan->mask == LCZ_MASK_MATCH
                          ? CALL_STEP(W(encode_front), team, out, plan, &job->view, &front)
                          : CALL_STEP(W(encode_front_in_slices), team, out, plan, &job->view,
                                      job->series.stride, &front);
    return fits && W(close_field)(team, out, plan, job, front, start, true);
}
