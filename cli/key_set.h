/* A set of files, known by device and inode, or of any other bytes, known by their hash. */
#ifndef LCZ_CLI_KEY_SET_H
#define LCZ_CLI_KEY_SET_H

#include "os/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t high, low;
} set_key;

set_key key_of_file(const lcz_os_status *file);
set_key key_of_bytes(const void *bytes, size_t size);

static inline bool is_same_key(set_key a, set_key b) {
    return a.high == b.high && a.low == b.low;
}

/* Zeroed, it is empty. */
typedef struct {
    set_key *slots;
    size_t capacity, count;
} key_set;

/* False if memory runs out. */
bool key_set_add(key_set *set, set_key key);
bool key_set_has(const key_set *set, set_key key);
void key_set_free(key_set *set);

#endif
