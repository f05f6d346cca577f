/* Open addressing, as a tree would take three times the memory for a million files. */
#include "cli/key_set.h"

#include <stdlib.h>
#include <xxhash.h>

/* A high half of 0 marks a free slot. */
set_key key_of_file(const lcz_os_status *file) {
    return (set_key){file->volume + 1, file->number};
}

set_key key_of_bytes(const void *bytes, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (set_key){hash.high64 | 1, hash.low64};
}

static set_key *slot_for(const key_set *set, set_key key) {
    for (size_t i = (size_t)(key.low * 0x9E3779B97F4A7C15U >> 32);; i++) {
        set_key *slot = &set->slots[i & (set->capacity - 1)];
        if (!slot->high || is_same_key(*slot, key))
            return slot;
    }
}

static bool grow(key_set *set) {
    key_set larger = {.capacity = set->capacity ? 2 * set->capacity : 64, .count = set->count};
    if (!(larger.slots = calloc(larger.capacity, sizeof *larger.slots)))
        return false;
    for (size_t i = 0; i < set->capacity; i++)
        if (set->slots[i].high)
            *slot_for(&larger, set->slots[i]) = set->slots[i];
    free(set->slots);
    *set = larger;
    return true;
}

bool key_set_add(key_set *set, set_key key) {
    if (set->count >= set->capacity / 4 * 3 && !grow(set))
        return false;
    set_key *slot = slot_for(set, key);
    set->count += !slot->high;
    *slot = key;
    return true;
}

bool key_set_has(const key_set *set, set_key key) {
    return set->count > 0 && slot_for(set, key)->high;
}

void key_set_free(key_set *set) {
    free(set->slots);
}
