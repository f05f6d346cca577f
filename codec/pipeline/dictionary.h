/* Template: replaces elements by their ranks in the sorted list of their distinct values. */

/* Keys sort as unsigned numbers in the order of the values. For integers the seam of that order
 * is put opposite `centre`, which serves signed and unsigned ones alike. */
typedef struct {
    bool is_float;
    WORD centre;
} W(order);

TEAM_FN WORD W(sort_key)(W(order) order, WORD x) {
    return (WORD)((order.is_float ? W(flip_negative)(x) : (WORD)(x - order.centre)) ^ W(top_bit)());
}

TEAM_FN WORD W(key_value)(W(order) order, WORD key) {
    key ^= W(top_bit)();
    return order.is_float ? W(flip_negative)(key) : (WORD)(key + order.centre);
}

#if WIDTH >= 2
/* An open-addressed set. One value that is known to be a member marks the empty slots, and has
 * slot 0 to itself. */
typedef struct {
    WORD *slots;
    uint32_t log;
    WORD vacant;
} W(set);

TEAM_FN uint32_t W(home_slot)(const W(set) * set, WORD x) {
    return x == set->vacant ? 0 : max_u32(hash_value(x) >> (32 - set->log), 1);
}

/* Each value has an odd step of its own. A GPU's set gets three quarters full, where a common step
 * would make long clusters, and a warp waits for its longest search. */
TEAM_FN uint32_t W(next_slot)(const W(set) * set, uint32_t slot, WORD x) {
    const uint32_t step = hash_value(x) >> 6 | 1;
    const uint32_t next = (slot + step) & ((1U << set->log) - 1);
    return next ? next : step & ((1U << set->log) - 1);
}

/* Moves `slot` on to x, or to the first empty slot. Returns whether it is x. */
TEAM_FN bool W(probe)(const W(set) * set, WORD x, uint32_t *slot) {
    for (WORD held = set->slots[*slot]; held != x; held = set->slots[*slot]) {
        if (held == set->vacant)
            return false;
        *slot = W(next_slot)(set, *slot, x);
    }
    return true;
}

/* Returns false once the set holds more than `limit` values, so that it never fills up. */
TEAM_FN bool W(insert)(lcz_team *team, const W(set) * set, WORD x, uint32_t *slot, uint32_t limit) {
    for (;; *slot = W(next_slot)(set, *slot, x)) {
        WORD held = W(swap_if_equal)(&set->slots[*slot], set->vacant, x);
        if (held == x)
            return true;
        if (held == set->vacant) {
            uint32_t index = team_increment(&team->counter);
            ((WORD *)team->list)[index] = x;
            return index < limit;
        }
    }
}

/* Replaces each element by its slot, and lists the values in team->list. Reads and insertions take
 * turns, so that only insertions need atomics. */
TEAM_FN bool W(collect_values)(lcz_team *team, const W(set) * set, WORD *elements, uint32_t count,
                               uint32_t limit) {
    const uint32_t runs = group_count(count) * (LCZ_GROUP / RUN);
    WORD next[RUN] = {0};
    if (TEAM_RANK < runs)
        W(load_run)(elements, TEAM_RANK * RUN, next);
    TEAM_ROUNDS (index, runs) {
        WORD run[RUN];
        uint32_t slots[RUN];
        uint32_t missing = 0;
        EACH (i, RUN)
            run[i] = next[i];
        if (index + TEAM_SIZE < runs)
            W(load_run)(elements, (index + TEAM_SIZE) * RUN, next);
        if (index < runs) {
            EACH (i, RUN)
                slots[i] = W(home_slot)(set, run[i]);
            EACH (i, RUN)
                missing |= (uint32_t)!W(probe)(set, run[i], &slots[i]) << i;
        }
        if (team_any(missing != 0)) {
            bool fits = true;
            EACH (i, RUN) {
                if (missing >> i & 1 && fits)
                    fits = W(insert)(team, set, run[i], &slots[i], limit);
            }
            if (team_any(!fits))
                return false;
        }
        if (index < runs) {
            EACH (i, RUN)
                run[i] = (WORD)slots[i];
            W(store_run)(elements, index * RUN, run);
        }
    }
    return true;
}

#endif

/* Replaces each element by the table's entry, or by its last where there is no such entry. */
TEAM_FN void W(look_up)(WORD *elements, uint32_t count, const WORD *table, uint32_t size) {
    TEAM_FOR (index, group_count(count) * (LCZ_GROUP / RUN_BATCH)) {
        WORD batch[RUN_BATCH];
        W(load_batch)(elements, index * RUN_BATCH, batch);
        EACH (i, RUN_BATCH)
            batch[i] = table[batch[i] < size ? batch[i] : size - 1];
        W(store_batch)(elements, index * RUN_BATCH, batch);
    }
    team_sync();
}

#if WIDTH >= 2
/* For few values: only the distinct ones are sorted. Returns 0, with the elements destroyed, when
 * there are too many. That depends on their count alone, so that all engines agree. */
TEAM_STAGE uint32_t W(rank_by_hashing)(lcz_team *team, WORD *elements, uint32_t count,
                                       bool is_float) {
    team_is_near(team);
    const uint32_t limit = min_u32(WIDTH == 8 ? 3000 : 6144, count / 2);
    const W(set) set = {(WORD *)team_set_memory(team), W(set_log)(team), AT(elements, 0)};
    const W(order) order = {is_float, AT(elements, count / 2)};
    WORD *keys = (WORD *)team->list;
    TEAM_FOR (slot, 1U << set.log)
        set.slots[slot] = set.vacant;
    if (TEAM_RANK == 0) {
        team->counter = 1;
        keys[0] = set.vacant;
    }
    W(pad_group)(elements, count, set.vacant);
    if (limit == 0 || !W(collect_values)(team, &set, elements, count, limit))
        return 0;
    const uint32_t distinct = team->counter;
    TEAM_FOR (i, distinct)
        keys[i] = W(sort_key)(order, keys[i]);
    team_sync();
    WORD *sorted = W(sort)(team, keys, (WORD *)team->dense, distinct);
    WORD *values = (WORD *)team->values;
    TEAM_FOR (rank, distinct) {
        WORD x = W(key_value)(order, sorted[rank]);
        uint32_t slot = W(home_slot)(&set, x);
        (void)W(probe)(&set, x, &slot);
        AT(values, rank) = x;
        sorted[rank] = (WORD)slot;
    }
    team_sync();
    TEAM_FOR (rank, distinct)
        set.slots[sorted[rank]] = (WORD)rank;
    team_sync();
    W(look_up)(elements, count, set.slots, 1U << set.log);
    return distinct;
}

/* For any number of values: all elements are sorted. */
TEAM_STAGE uint32_t W(rank_by_sorting)(lcz_team *team, WORD *elements, uint32_t count,
                                       bool is_float) {
    team_is_near(team);
    const W(order) order = {is_float, AT(elements, count / 2)};
    WORD *keys = (WORD *)team->list;
    TEAM_FOR (i, count)
        keys[i] = W(sort_key)(order, AT(elements, i));
    team_sync();
    const uint32_t distinct =
        W(histogram_by_sorting)(team, keys, (WORD *)team->dense, count, &keys, team->run_starts);
    /* Ranks have to be positive as signed numbers too. */
    if (distinct > count - count / 8 || (WIDTH == 2 && distinct > 1U << 15))
        return 0;
    WORD *values = (WORD *)team->values;
    TEAM_FOR (rank, distinct)
        AT(values, rank) = W(key_value)(order, keys[rank]);
    TEAM_FOR (i, count) {
        WORD key = W(sort_key)(order, AT(elements, i));
        uint32_t rank = 0;
        for (uint32_t left = distinct; left > 1; left -= left / 2)
            rank += keys[rank + left / 2] <= key ? left / 2 : 0;
        AT(elements, i) = (WORD)rank;
    }
    team_sync();
    return distinct;
}

#endif

TEAM_STAGE void W(undo_dictionary)(lcz_team *team, WORD *elements, uint32_t count,
                                   uint32_t distinct) {
    team_is_near(team);
    const WORD *values = (const WORD *)team->values;
    WORD *table = (WORD *)(distinct * WIDTH <= TEAM_SPARE_BYTES ? team->spare : team->list);
    TEAM_FOR (rank, distinct)
        table[rank] = AT(values, rank);
    team_sync();
    W(look_up)(elements, count, table, distinct);
}
