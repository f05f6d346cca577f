/* Open addressing, as a tree would take three times the memory for a million files. */
#include "cli/archive/file_set.h"

#include <stdint.h>
#include <stdlib.h>

struct file_key {
    uint64_t device; /* plus one, so that 0 marks a free slot */
    uint64_t inode;
};

static file_key key_of(const struct stat *file) {
    return (file_key){(uint64_t)file->st_dev + 1, file->st_ino};
}

static file_key *slot_for(const file_set *set, file_key key) {
    for (size_t i = (size_t)(key.inode * 0x9E3779B97F4A7C15U >> 32);; i++) {
        file_key *slot = &set->slots[i & (set->capacity - 1)];
        if (!slot->device || (slot->device == key.device && slot->inode == key.inode))
            return slot;
    }
}

static bool grow(file_set *set) {
    file_set larger = {.capacity = set->capacity ? 2 * set->capacity : 64, .count = set->count};
    if (!(larger.slots = calloc(larger.capacity, sizeof *larger.slots)))
        return false;
    for (size_t i = 0; i < set->capacity; i++)
        if (set->slots[i].device)
            *slot_for(&larger, set->slots[i]) = set->slots[i];
    free(set->slots);
    *set = larger;
    return true;
}

bool file_set_add(file_set *set, const struct stat *file) {
    if (set->count >= set->capacity / 4 * 3 && !grow(set))
        return false;
    file_key *slot = slot_for(set, key_of(file));
    set->count += !slot->device;
    *slot = key_of(file);
    return true;
}

bool file_set_has(const file_set *set, const struct stat *file) {
    return set->count > 0 && slot_for(set, key_of(file))->device;
}

void file_set_free(file_set *set) {
    free(set->slots);
}
