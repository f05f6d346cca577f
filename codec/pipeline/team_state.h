/* The working memory of a team: the threads that code one chunk together. On a GPU a team is a
 * block and this struct is in shared memory; on a CPU it is one thread. */
#ifndef LCZ_CODEC_PIPELINE_TEAM_STATE_H
#define LCZ_CODEC_PIPELINE_TEAM_STATE_H

#include "codec/pipeline/plan.h"

enum {
    TEAM_SPARE_BYTES = 4 * LCZ_MAX_SLOTS,
    TEAM_NEAR_GROUPS = 4096,
    TEAM_MAX_PREDICTORS = 20,
    TEAM_MAX_SPOTS = 1024,
    TEAM_MARGIN = 256, /* past each buffer, for the rest of its last group */
};

#define TEAM_ALIGNED __attribute__((aligned(64)))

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
    /* A stage's hot memory: a hash set, a dictionary, the rANS entries, on a GPU a slice. */
    uint8_t spare[TEAM_SPARE_BYTES] TEAM_ALIGNED;
    uint8_t near_levels[TEAM_NEAR_GROUPS + 64] TEAM_ALIGNED;
    union {
        lcz_symbol_tables symbols;
        uint32_t digits[8][256];
        lcz_predictor_search search;
    } side TEAM_ALIGNED;
    uint32_t run_starts[257]; /* of the first values in a histogram by sorting */
    uint32_t counter;
    uint64_t centre;
    lcz_effort effort;
    uint32_t capacity;

    /* Buffers of `capacity` bytes, reached through AT(). During a main series a GPU keeps the lags'
     * history in `values` and `list` to encode, and in `large` to decode. */
    uint8_t *work;   /* the field's elements */
    uint8_t *values; /* the dictionary */
    uint8_t *list;   /* those of `dense` that are marked. It lies right behind `values` */
    uint8_t *dense;  /* a value for each element: patches, distances */
    uint8_t *large;  /* twice the size: hash tables, rANS words, a GPU's low bits */
    uint32_t *mask;
    uint32_t *marks; /* a second bitmap */
    uint8_t *upper;  /* the bitmaps of a bitmap */
    uint8_t *levels; /* one for each group */

    /* On a CPU: the input after this chunk, as far as it has not been prefetched. */
    const uint8_t *ahead, *ahead_end;
} lcz_team;

LCZ_INLINE uint32_t team_capacity(uint32_t chunk_size) {
    return max_u32(1U << bit_length32(chunk_size - 1), LCZ_CHUNK_MIN_BYTES);
}

/* Besides `work`. */
LCZ_INLINE size_t team_scratch_bytes(uint32_t chunk_size) {
    size_t capacity = team_capacity(chunk_size);
    return 5 * capacity + capacity / 4 + capacity / 16 + 8 * TEAM_MARGIN;
}

LCZ_INLINE uint8_t *carve(uint8_t **next, uint32_t size) {
    uint8_t *part = *next;
    *next += size + TEAM_MARGIN;
    return part;
}

LCZ_INLINE void team_place(lcz_team *team, uint8_t *work, uint8_t *scratch, uint32_t chunk_size) {
    uint32_t capacity = team_capacity(chunk_size);
    team->capacity = capacity;
    team->work = work;
    team->values = carve(&scratch, capacity);
    team->list = carve(&scratch, capacity);
    team->dense = carve(&scratch, capacity);
    team->large = carve(&scratch, 2 * capacity);
    team->mask = (uint32_t *)carve(&scratch, capacity / 8);
    team->marks = (uint32_t *)carve(&scratch, capacity / 8);
    team->upper = carve(&scratch, capacity / 32);
    team->levels = capacity / LCZ_GROUP <= TEAM_NEAR_GROUPS ? team->near_levels : scratch;
}

#endif
