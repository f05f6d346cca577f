/* Finds the values that recur in a page, for matches and for a dictionary. */
#ifndef LCZ_CODEC_CUDA_RESIDENT_RECURRENCES_CUH
#define LCZ_CODEC_CUDA_RESIDENT_RECURRENCES_CUH

#include "codec/cuda/resident/moves.cuh"
#include "codec/numeric/order.h"
#include "codec/pages/predictor.h"

#define LCZ_TEMPLATE "codec/cuda/resident/recurrences.cuh"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH) && WIDTH >= 2

/* Gives each element the place of the first that is equal to it, and returns how many are first. It
 * gives up past `limit`. In each round the earliest element wins a slot of a hash table, and
 * settles all that have its value. The others try again with another hash. */
TEAM_STAGE uint32_t W(find_firsts)(uint32_t count, uint32_t limit, parked_line *places) {
    constexpr uint32_t SLOT_BITS = 11;
    static_assert(1 << SLOT_BITS == SIDE_CODE_WORDS, "the table fills its room");
    using line_set = std::conditional_t<LINE <= 32, uint32_t, uint64_t>;
    uint32_t *slots = on_chip()->words;
    const uint32_t own = (uint32_t)min(max(W(left_from_line)(count), 0), (int32_t)LINE);
    line_set open = own ? ~(line_set)0 >> (8 * sizeof open - own) : 0;
    uint32_t sums[2] = {1, 0}; /* of the threads with open elements, and of the first elements */
    uint32_t firsts = 0;
    team_sync();
    TEAM_FOR (i, SIDE_CODE_WORDS / 4)
        ((uint4 *)slots)[i] = make_uint4(UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX);
    team_sync();
    /* A later round's entries are lower than any before. */
    for (uint32_t round = 0xFFFE0000, factor = 0x9E3779B1; sums[0] && sums[1] <= limit;
         round -= 1 << 16, factor *= 0x2C9277B5) {
        auto each_open = [&](auto use) {
            ROLLED for (line_set left = open; left; left &= left - 1) {
                const uint32_t i = LINE <= 32 ? lowest_bit((uint32_t)left) : trailing_zeros64(left);
                const WORD x = W(work_at)(TEAM_RANK * LINE + i);
                use(i, x,
                    &slots[((uint32_t)x * factor +
                            (uint32_t)((uint64_t)x >> 32) * (factor ^ round ^ 0x85EBCA76)) >>
                           (32 - SLOT_BITS)]);
            }
        };
        each_open([&](uint32_t i, WORD, uint32_t *slot) {
            atomicMin(slot, round + TEAM_RANK * LINE + i);
        });
        team_sync();
        each_open([&](uint32_t i, WORD x, const uint32_t *slot) {
            const uint32_t first = *slot & 0xFFFF;
            if (W(work_at)(first) == x) {
                ((WORD *)places)[i] = (WORD)first;
                firsts += first == TEAM_RANK * LINE + i;
                open ^= (line_set)1 << i;
            }
        });
        sums[0] = open != 0, sums[1] = firsts;
        team_sums(sums, 2);
    }
    return sums[1];
}

/* Masks the elements that are not the first with their value, and replaces the list by their
 * distances. */
TEAM_STAGE void W(list_matches)(const parked_line *places, uint32_t count) {
    uint32_t bits[LINE_GROUPS] = {};
    EACH (i, LINE)
        bits[i / LCZ_GROUP] |= (uint32_t)(((const WORD *)places)[i] != TEAM_RANK * LINE + i)
                               << i % LCZ_GROUP;
    (void)W(store_line_bits)(on_chip()->mask, count, bits);
    const lcz_kept_group *kept = list_kept_groups(on_chip()->kept, on_chip()->mask, count);
    STRIDED_FOR (i, 0, (uint32_t)min(max(W(left_from_line)(count), 0), (int32_t)LINE), 1) {
        const uint32_t own = TEAM_RANK * LINE + i, first = (uint32_t)((const WORD *)places)[i];
        const uint32_t values = kept_before(kept[own / LCZ_GROUP], own);
        W(work_at)(own) = (WORD)(values - 1 - kept_before(kept[first / LCZ_GROUP], first));
    }
    W(compact)(on_chip()->mask, true, count);
}

/* A bitonic network. It ends with a barrier. */
TEAM_FN void W(sort_keys)(WORD *keys, uint32_t count) {
    const uint32_t size = 1U << bit_length32(count - 1);
    TEAM_FOR (i, size - count)
        keys[count + i] = (WORD) ~(WORD)0;
    team_sync();
    ROLLED for (uint32_t merged = 2; merged <= size; merged *= 2) {
        ROLLED for (uint32_t gap = merged / 2; gap > 0; gap /= 2) {
            TEAM_FOR (pair, size / 2) {
                const uint32_t low = 2 * pair - (pair & (gap - 1));
                const WORD a = keys[low], b = keys[low + gap];
                if ((a > b) == !(low & merged))
                    keys[low] = b, keys[low + gap] = a;
            }
            /* A warp's 32 pairs cover the same 64 keys at every gap up to 32. */
            if (gap > LCZ_LANES || (gap == 1 && merged >= 2 * LCZ_LANES))
                team_sync();
            else
                warp_sync();
        }
    }
    team_sync();
}

/* Replaces the list by its `distinct` values in order, and the places by ranks among those. */
TEAM_STAGE void W(make_dictionary)(parked_line *places, uint32_t count, uint32_t distinct,
                                   bool is_float) {
    WORD *keys = (WORD *)on_chip()->words;
    const W(order) order = {is_float, W(work_at)(0)};
    auto each_first = [&](auto use) {
        STRIDED_FOR (own, TEAM_RANK * LINE, min_u32(count, (TEAM_RANK + 1) * LINE), 1) {
            if (((const WORD *)places)[own % LINE] == own)
                use(W(work_at)(own));
        }
    };
    uint32_t firsts = 0, done = 0;
    each_first([&](WORD) { firsts++; });
    firsts = team_advance(&done, firsts);
    each_first([&](WORD x) { keys[firsts++] = W(sort_key)(order, x); });
    W(sort_keys)(keys, distinct);
    each_first([&](WORD &x) { x = (WORD)W(rank_of_key)(keys, distinct, W(sort_key)(order, x)); });
    W(look_up)(places, count - 1);
    park(places);
    team_sync();
    TEAM_FOR (i, distinct)
        W(work_at)(i) = W(key_value)(order, keys[i]);
    team_sync();
}

#endif
