/* The working memory of a team that codes sections. On a GPU this struct is in shared memory, and
 * its buffers are in the workspace. */
#ifndef LCZ_CODEC_SECTIONS_MEMORY_H
#define LCZ_CODEC_SECTIONS_MEMORY_H

#include "codec/planner/plan.h"
#include "codec/sections/layout.h"

enum {
    TEAM_LOOKUP_BYTES = 4 * LCZ_MAX_SLOTS,
    TEAM_MAX_PREDICTORS = 20,
    TEAM_MAX_SPOTS = 1024,
    TEAM_MARGIN = 256, /* past each buffer, for the rest of its last group */
};

typedef struct {
    union {
        uint32_t counts[LCZ_MAX_TABLES][256];
        uint32_t tile_sizes[LCZ_CHUNK_MAX_BYTES / LCZ_GROUP / 64];
    };
    uint16_t frequencies[LCZ_MAX_TABLES][256];
    uint16_t starts[LCZ_MAX_TABLES][256];
    uint8_t codes[LCZ_MAX_TABLES][256];
    uint8_t last_symbol[LCZ_MAX_TABLES];
    uint8_t leader[LCZ_MAX_TABLES];
} lcz_symbol_tables;

typedef struct {
    uint32_t lags[LCZ_MAX_LAGS];
    uint32_t lag_count; /* above LCZ_MAX_LAGS where the candidate does not apply */
    uint32_t cost;
} lcz_predictor;

typedef struct {
    uint64_t samples[LCZ_GROUP];
    lcz_predictor candidates[TEAM_MAX_PREDICTORS];
    uint32_t starts[TEAM_MAX_SPOTS];
} lcz_predictor_search;

typedef struct lcz_team {
    /* A stage's hot memory: the heads of hash chains, the rANS entries. */
    uint8_t lookup[TEAM_LOOKUP_BYTES] TEAM_ALIGNED;
    union {
        lcz_symbol_tables symbols;
        uint32_t digits[8][256];
        lcz_predictor_search search;
    } tables TEAM_ALIGNED;
    uint32_t run_starts[257]; /* of the first values in a histogram by sorting */
    uint32_t counter;
    uint64_t centre;
    lcz_level level;
    uint32_t capacity;

    /* Buffers of `capacity` bytes. */
    uint8_t *work;    /* the field's elements */
    uint8_t *values;  /* the dictionary */
    uint8_t *list;    /* those of `each` that are marked */
    uint8_t *each;    /* a value for each element: patches, distances */
    uint8_t *scratch; /* twice the size: hash tables, rANS words, low bits */
    uint32_t *mask;
    uint32_t *marks; /* a second bitmap */
    uint8_t *layers; /* the upper layers of a bitmap */
    uint8_t *grades; /* one for each group */
} lcz_team;

LCZ_INLINE uint32_t team_capacity(uint32_t chunk_size) {
    return max_u32(1U << bit_length32(chunk_size - 1), LCZ_CHUNK_MIN_BYTES);
}

LCZ_INLINE size_t team_buffer_bytes(uint32_t chunk_size) {
    size_t capacity = team_capacity(chunk_size);
    return 6 * capacity + capacity / 4 + capacity / 16 + 10 * TEAM_MARGIN;
}

LCZ_INLINE uint8_t *carve(uint8_t **next, uint32_t size) {
    uint8_t *part = *next;
    *next += size + TEAM_MARGIN;
    return part;
}

LCZ_INLINE void team_place(lcz_team *team, uint8_t *buffers, uint32_t chunk_size) {
    uint32_t capacity = team_capacity(chunk_size);
    team->capacity = capacity;
    team->work = carve(&buffers, capacity);
    team->values = carve(&buffers, capacity);
    team->list = carve(&buffers, capacity);
    team->each = carve(&buffers, capacity);
    team->scratch = carve(&buffers, 2 * capacity);
    team->mask = (uint32_t *)carve(&buffers, capacity / 8);
    team->marks = (uint32_t *)carve(&buffers, capacity / 8);
    team->layers = carve(&buffers, capacity / 32);
    team->grades = buffers;
}

#endif
