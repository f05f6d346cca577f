/* Small counts, most of them zero, coded as the places of their events: an element of 2 has two.
 * The low bits of each place are stored as they are, and the rest in unary (Elias and Fano). That
 * takes about half a bit an event more than their entropy, and no groups. */
#ifndef LCZ_CODEC_PAGES_COUNTS_H
#define LCZ_CODEC_PAGES_COUNTS_H

#include "codec/numeric/elements.h"

enum { COUNTS_MOST = 15 }; /* in one element, for an encoder */

typedef struct {
    uint32_t events, low_bits, unary_bits, words;
} lcz_event_list;

/* For `events` of at most `count`. */
LCZ_INLINE lcz_event_list event_list(uint32_t events, uint32_t count) {
    const uint32_t low_bits = bit_length32(count / max_u32(events, 1) / 2);
    const uint32_t unary_bits = events + (count >> low_bits);
    const lcz_event_list list = {events, low_bits, unary_bits,
                                 group_count(unary_bits + events * low_bits)};
    return list;
}

#define LCZ_TEMPLATE "codec/pages/counts.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Returns a group's events, and 16 bits up the bits of its largest element. With a `list` it enters
 * them, as the events from number `next` on. */
TEAM_FN uint32_t W(walk_events)(const WORD *elements, uint32_t group, uint32_t count,
                                const lcz_event_list *list, uint32_t next, uint32_t *words) {
    const uint32_t first = next;
    uint64_t all = 0;
    ROLLED for (uint32_t at = group * LCZ_GROUP; at < min_u32((group + 1) * LCZ_GROUP, count);
                at += 8 / WIDTH) {
        uint64_t left = element_at_8((const uint64_t *)elements, at * WIDTH / 8);
        ROLLED for (uint32_t place = at; left && place < count;
                    place++, left = left >> (BITS - 1) >> 1) {
            const uint32_t end = next + (uint32_t)left % (COUNTS_MOST + 1);
            all |= (WORD)left;
            for (; list && next < end; next++) {
                const uint32_t unary = (place >> list->low_bits) + next;
                const uint32_t low = list->unary_bits + next * list->low_bits;
                const uint64_t bits = (uint64_t)(place & ~(UINT32_MAX << list->low_bits))
                                      << low % 32;
                team_set_bits(&words[unary / 32], 1U << unary % 32);
                team_set_bits(&words[low / 32], (uint32_t)bits);
                team_set_bits(&words[low / 32 + 1], (uint32_t)(bits >> 32));
            }
            next = end;
        }
    }
    return next - first + (bit_length_8(all) << 16);
}

/* Leaves the list in `words`, after one that holds its events, and returns how many words that
 * makes. Returns 0 where groups would do better: the events are too many, or lie in clusters. It
 * starts after a barrier, and ends with one. */
TEAM_STAGE uint32_t W(list_events)(const WORD *elements, uint32_t count, uint32_t *words) {
    uint32_t sums[2] = {0, 0}; /* of the events, and of the words that bit packing would take */
    TEAM_FOR (group, group_count(count)) {
        const uint32_t own = W(walk_events)(elements, group, count, NULL, 0, NULL);
        sums[0] += 1U << min_u32(own >> 16, 16) > COUNTS_MOST + 1 ? count : own & 0xFFFF;
        sums[1] += own >> 16;
    }
    team_sums(sums, 2);
    const lcz_event_list list = event_list(min_u32(sums[0], count), count);
    if (list.events > count / 2 || list.words >= sums[1])
        return 0;
    TEAM_FOR (i, list.words + 2)
        words[i] = only_if(i == 0, list.events);
    team_sync();
    uint32_t done = 0;
    TEAM_ROUNDS (group, group_count(count)) {
        const uint32_t own = W(walk_events)(elements, group, count, NULL, 0, NULL) & 0xFFFF;
        const uint32_t first = team_advance(&done, own);
        if (own)
            (void)W(walk_events)(elements, group, count, &list, first, words + 1);
    }
    team_sync();
    return 1 + list.words;
}

/* The reverse. Returns whether this thread found the list's rules kept. It starts and ends with a
 * barrier. */
TEAM_STAGE bool W(count_events)(const uint8_t *words, uint32_t events, WORD *elements,
                                uint32_t count) {
    const lcz_event_list list = event_list(events, count);
    team_sync();
    TEAM_FOR (i, (count * WIDTH + 7) / 8)
        store_word_8((uint8_t *)team_buffer_at(elements, 8 * i), 0);
    team_sync();
    uint32_t done = 0;
    bool valid = true;
    TEAM_ROUNDS (word, group_count(list.unary_bits)) {
        uint32_t own = word < group_count(list.unary_bits)
                           ? load_word_4(words + 4 * word) & group_bits(word, list.unary_bits)
                           : 0;
        for (uint32_t event = team_advance(&done, count_bits(own)); own && event < events;
             own &= own - 1, event++) {
            const uint32_t low = list.unary_bits + event * list.low_bits;
            const uint64_t bits =
                load_word_4(words + min_u32(low / 32, list.words - 1) * 4) |
                (uint64_t)load_word_4(words + min_u32(low / 32 + 1, list.words - 1) * 4) << 32;
            const uint32_t place = (32 * word + lowest_bit(own) - event) << list.low_bits |
                                   ((uint32_t)(bits >> low % 32) & ~(UINT32_MAX << list.low_bits));
            const uint32_t at = min_u32(place, count - 1) * WIDTH;
            const uint32_t before =
                team_add((uint32_t *)team_buffer_at(elements, at & ~3U), 1U << at % 4 * 8);
            valid &= place < count && ((before >> at % 4 * 8 & 255) != 255 || WIDTH > 1);
        }
    }
    team_sync();
    return valid && done == events;
}

#endif
