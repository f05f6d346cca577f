/* Stages that move, mark, map and predict the elements of a field. */
#ifndef LCZ_CODEC_CUDA_GENERAL_ELEMENTS_CUH
#define LCZ_CODEC_CUDA_GENERAL_ELEMENTS_CUH

#include "codec/cuda/primitives/column_sums.cuh"
#include "codec/numeric/maps/maps.h"
#include "codec/numeric/view.h"
#include "codec/sections/memory.h"

/* Sets each bit below `count` to `test(i)`, and returns how many of those are ones. */
template <typename Test> TEAM_FN uint32_t mark_each(uint32_t count, uint32_t *marks, Test test) {
    uint32_t ones = 0;
    team_sync();
    TEAM_ROUNDS (i, count) {
        const uint32_t bits = lcz_lanes_ballot(i < count && test(i));
        if (i < count && lcz_lane() == 0)
            marks[i / LCZ_GROUP] = bits, ones += count_bits(bits);
    }
    team_sums(&ones, 1);
    return ones;
}

/* Calls `put(i, get(i))` for each element, between barriers. A thread gets several before it puts
 * any, so that their waits overlap. */
template <typename Get, typename Put> TEAM_FN void move_each(uint32_t count, Get get, Put put) {
    constexpr uint32_t BATCH = 4;
    team_sync();
    STRIDED_FOR (first, TEAM_RANK, count, BATCH * TEAM_SIZE) {
        decltype(get(0)) held[BATCH];
        EACH (j, BATCH)
            held[j] = get(min_u32(first + j * TEAM_SIZE, count - 1));
        EACH (j, BATCH) {
            if (first + j * TEAM_SIZE < count)
                put(first + j * TEAM_SIZE, held[j]);
        }
    }
    team_sync();
}

/* For a stage that loads a list's last vector whole. It needs a barrier after it. */
TEAM_FN void complete_vector(void *list, uint32_t size) {
    if (TEAM_RANK < -size % LCZ_VECTOR_BYTES)
        ((uint8_t *)list)[size + TEAM_RANK] = 0;
}

/* Both are aligned, and have room for the last vector. */
TEAM_STAGE void copy_vectors(void *to, const void *from, uint32_t size) {
    move_each((size + LCZ_VECTOR_BYTES - 1) / LCZ_VECTOR_BYTES,
              [=](uint32_t i) { return ((const uint4 *)from)[i]; },
              [=](uint32_t i, uint4 vector) { ((uint4 *)to)[i] = vector; });
}

TEAM_STAGE void copy_anywhere(uint8_t *to, const uint8_t *from, uint32_t size) {
    team_sync();
    lcz_copy(in_global(to), size, in_global(from), size);
    team_sync();
}

/* Every kernel of this family has its team at the start of its shared memory. */
TEAM_FN lcz_team *own_team() {
    return team_shared<lcz_team>();
}

/* Replaces each element by `make(i)`, which may read those before it. It goes in rounds from the
 * end, and all threads make each call, also past the last element. */
template <typename Word, typename Make>
TEAM_FN void replace_backwards(Word *elements, uint32_t count, Make make) {
    team_sync();
    TEAM_ROUNDS (back, count) {
        const Word x = make(back < count, count - 1 - back);
        team_sync();
        if (back < count)
            elements[count - 1 - back] = x;
    }
    team_sync();
}

#define LCZ_TEMPLATE "codec/cuda/general/elements.cuh"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Replaces each element by `make(first, i, x)`, where `x` is element `i` of the vector that starts
 * at element `first`. The last vector is changed in full. */
template <typename Make> TEAM_FN void W(change_each)(WORD *elements, uint32_t count, Make make) {
    complete_vector(elements, count * WIDTH);
    team_sync();
    STRIDED_FOR (first, TEAM_RANK * RUN, count, TEAM_SIZE * RUN) {
        CELL cells[VECTOR_CELLS], made[VECTOR_CELLS];
        W(load_cells)<RUN>(in_global(elements), first * WIDTH, cells);
        EACH (i, RUN)
            W(set_element)(made, i, make(first, i, W(element_of)(cells, i)));
        W(store_cells)<RUN>(in_global(elements), first * WIDTH, made);
    }
    team_sync();
}

TEAM_STAGE void W(swap_elements)(WORD *elements, uint32_t count) {
    W(change_each)(elements, count, [](uint32_t, uint32_t, WORD x) { return W(swap_bytes)(x); });
}

TEAM_STAGE void W(load_view)(const lcz_view *view, WORD *elements) {
    const lcz_view own = *view;
    move_each(
        own.count, [=](uint32_t i) { return W(load_loose)(own.first + i * own.step); },
        [=](uint32_t i, WORD x) { elements[i] = own.big_endian ? W(swap_bytes)(x) : x; });
}

TEAM_STAGE void W(store_view)(const lcz_view *view, uint8_t *work) {
    const lcz_view own = *view;
    if (own.big_endian)
        W(swap_elements)((WORD *)work, own.count);
    if (own.step == WIDTH)
        copy_anywhere(own.first, work, own.count * WIDTH);
    else
        move_each(
            own.count, [=](uint32_t i) { return ((const WORD *)work)[i]; },
            [=](uint32_t i, WORD x) { return W(store_loose)(own.first + i * own.step, x); });
}

TEAM_STAGE void W(look_up_ranks)(WORD *elements, uint32_t count, const WORD *values,
                                 uint32_t distinct) {
    W(change_each)
    (elements, count, [=](uint32_t, uint32_t, WORD rank) {
        return in_global(values)[rank < distinct ? rank : distinct - 1];
    });
}

TEAM_STAGE void W(mark_equal)(const WORD *elements, uint32_t count, WORD value, uint32_t *marks) {
    mark_each(count, marks, [=](uint32_t i) { return elements[i] == value; });
}

TEAM_STAGE void W(mark_repeats)(const WORD *elements, uint32_t count, uint32_t *marks) {
    mark_each(count, marks, [=](uint32_t i) { return i && elements[i] == elements[i - 1]; });
}

TEAM_STAGE void W(fill_masked)(WORD *elements, uint32_t count, const uint32_t *mask, WORD fill) {
    W(change_each)
    (elements, count, [=](uint32_t first, uint32_t i, WORD x) {
        return mask[first / LCZ_GROUP] >> (first % LCZ_GROUP + i) & 1 ? fill : x;
    });
}

/* Lists the elements whose bit is `wanted`. The list may be their own array. */
TEAM_STAGE void W(list_elements)(const WORD *elements, const uint32_t *bits, bool wanted,
                                 uint32_t count, WORD *list) {
    uint32_t done = 0;
    team_sync();
    TEAM_ROUNDS (i, count) {
        const bool listed = i < count && bit_at(bits, i) == wanted;
        const WORD x = listed ? elements[i] : 0;
        const uint32_t at = team_advance(&done, listed);
        if (listed)
            list[at] = x;
    }
    team_sync();
}

TEAM_FN void W(gather_marked)(const WORD *elements, const uint32_t *marks, uint32_t count,
                              WORD *list) {
    W(list_elements)(elements, marks, true, count, list);
}

TEAM_FN void W(compact)(WORD *elements, uint32_t count, const uint32_t *mask) {
    W(list_elements)(elements, mask, false, count, elements);
}

/* A thread finds where its group's elements lie, and then the warp takes its groups in turn. The
 * last is written whole, as unpack leaves it. */
TEAM_STAGE void W(expand)(WORD *elements, uint32_t count, const uint32_t *mask,
                          uint32_t kept_count) {
    constexpr uint32_t BATCH = 4;
    const WORD *kept = (const WORD *)in_global(own_team()->scratch);
    uint32_t done = 0;
    complete_vector(elements, kept_count * WIDTH);
    copy_vectors(own_team()->scratch, elements, kept_count * WIDTH);
    TEAM_ROUNDS (group, group_count(count)) {
        const bool real = group < group_count(count);
        const uint32_t bits = real ? ~mask[group] & group_bits(group, count) : 0;
        const uint32_t start = team_advance(&done, count_bits(bits));
        STRIDED_FOR (first, 0, count_bits(lcz_lanes_ballot(real)), BATCH) {
            WORD held[BATCH];
            EACH (j, BATCH) {
                const uint32_t own = lcz_lanes_shuffle(bits, first + j);
                const uint32_t at =
                    lcz_lanes_shuffle(start, first + j) + count_bits(own & lcz_lanes_below());
                held[j] = own >> lcz_lane() & 1 ? kept[at] : 0;
            }
            EACH (j, BATCH) {
                const uint32_t at = (group - lcz_lane() + first + j) * LCZ_GROUP + lcz_lane();
                if (at < round_up(count, LCZ_GROUP))
                    in_global(elements)[at] = held[j];
            }
        }
    }
    team_sync();
}

TEAM_STAGE void W(difference)(WORD *elements, uint32_t count, uint32_t lag, const uint32_t *mask) {
    replace_backwards(elements, count, [=](bool real, uint32_t i) {
        if (!real || i < lag)
            return real ? elements[i] : (WORD)0;
        return (WORD)(mask && bit_at(mask, i) ? 0 : elements[i] - elements[i - lag]);
    });
}

TEAM_STAGE void W(sum_anywhere)(void *elements, uint32_t count, uint32_t lag, const uint32_t *mask,
                                bool holds) {
    static_assert(sizeof own_team()->tables >= TEAM_SIZE * 2 * sizeof(uint4), "room for the bands");
    W(sum_columns)({elements, mask, holds, count, lag, (uint4(*)[2]) & own_team()->tables}, 0);
}

/* With a short lag each thread walks a stretch of its own, which in global memory would cost a
 * cache line for each element. So slabs pass through shared memory, each behind a group that ends
 * with the last row of the one before. */
TEAM_STAGE void W(follow_columns)(WORD *elements, uint32_t count, uint32_t lag,
                                  const uint32_t *mask, bool holds) {
    constexpr uint32_t ROOM = TEAM_LOOKUP_BYTES / 8 * 7, SLAB = ROOM / WIDTH - LCZ_GROUP;
    WORD *slab = (WORD *)own_team()->lookup;
    uint32_t *bits = (uint32_t *)(own_team()->lookup + ROOM);
    complete_vector(elements, count * WIDTH);
    if (lag > LCZ_GROUP)
        return W(sum_anywhere)(elements, count, lag, mask, holds);
    STRIDED_FOR (first, 0, count, SLAB) {
        const uint32_t size = min_u32(count - first, SLAB);
        copy_vectors(slab + LCZ_GROUP, elements + first, size * WIDTH);
        TEAM_FOR (i, LCZ_GROUP)
            slab[i] = first && i + lag >= LCZ_GROUP ? elements[first - LCZ_GROUP + i] : 0;
        TEAM_FOR (group, only_if(mask != nullptr, group_count(size) + 1))
            bits[group] = group ? mask[first / LCZ_GROUP + group - 1] : 0;
        W(sum_anywhere)(slab, LCZ_GROUP + size, lag, mask ? bits : nullptr, holds);
        copy_vectors(elements + first, slab + LCZ_GROUP, size * WIDTH);
    }
}

TEAM_FN void W(accumulate)(WORD *elements, uint32_t count, uint32_t lag, const uint32_t *mask) {
    W(follow_columns)(elements, count, lag, mask, false);
}

TEAM_FN void W(hold)(WORD *elements, uint32_t count, uint32_t lag, const uint32_t *mask) {
    W(follow_columns)(elements, count, lag, mask, true);
}

TEAM_STAGE uint32_t W(map_elements)(const W(map) * given, const uint8_t *grids, WORD *elements,
                                    uint32_t count, const uint32_t *mask, uint32_t *marks,
                                    WORD *misses) {
    W(map) map = *given;
    return mark_each(count, marks, [&](uint32_t i) {
        const WORD x = elements[i];
        W(enter_group)(&map, map.form, grids, i / LCZ_GROUP);
        const WORD k = elements[i] = W(map_forward)(&map, map.form, x);
        const WORD miss = misses[i] = (WORD)(x - W(map_inverse)(&map, map.form, k));
        return miss && !(mask && bit_at(mask, i));
    });
}

TEAM_STAGE void W(unmap_elements)(const W(map) * given, const uint8_t *grids, WORD *elements,
                                  uint32_t count) {
    W(map) map = *given;
    W(change_each)
    (elements, count, [&](uint32_t first, uint32_t i, WORD k) {
        if (i == 0)
            W(enter_group)(&map, map.form, grids, first / LCZ_GROUP);
        return W(map_inverse)(&map, map.form, k);
    });
}

#endif
