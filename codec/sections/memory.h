/* The working memory of a team that codes sections. On a GPU this struct is in shared memory, and
 * its buffers are in the workspace. */
#ifndef LCZ_CODEC_SECTIONS_MEMORY_H
#define LCZ_CODEC_SECTIONS_MEMORY_H

#include "codec/planner/plan.h"
#include "codec/sections/layout.h"
#include "codec/sections/sweep_layout.h"

enum {
    TEAM_LOOKUP_BYTES = 4 * LCZ_MAX_SLOTS,
    TEAM_SYMBOLS = 256 * LCZ_MAX_TABLES, /* of all tables together */
    TEAM_MAX_PREDICTORS = 20,
    TEAM_MAX_SPOTS = 1024,
    TEAM_MARGIN = 256, /* past each buffer, for the rest of its last group */
};

typedef struct {
    union {
        uint32_t counts[TEAM_SYMBOLS];
        uint32_t tile_sizes[LCZ_CHUNK_MAX_BYTES / LCZ_GROUP / 64];
    };
    uint16_t frequencies[TEAM_SYMBOLS];
    uint16_t starts[TEAM_SYMBOLS];
    uint8_t codes[TEAM_SYMBOLS];
    uint8_t last_symbol[SWEEP_TABLES];
    uint8_t leader[SWEEP_TABLES];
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

/* What the encoder knows of a chunk. */
typedef struct {
    const uint8_t *src;
    uint32_t size;
    uint32_t offset; /* in its region */
    const lcz_plan *plan;
    const lcz_plan *piece_plans; /* one for each LCZ_PIECE_BYTES, or null */
    uint32_t rival;              /* the size of its payload as pages, or 0 */
} lcz_section_job;

typedef struct lcz_team {
    /* A stage's hot memory: the heads of hash chains, the rANS entries. */
    uint8_t lookup[TEAM_LOOKUP_BYTES] TEAM_ALIGNED;
    union {
        lcz_symbol_tables symbols;
        uint32_t digits[8][256];
        lcz_predictor_search search;
    } tables TEAM_ALIGNED;
    uint32_t run_starts[257]; /* of the first values in a histogram by sorting */
    lcz_placed_tap taps[SWEEP_NEIGHBOURS + SWEEP_MAX_TAPS];
    uint32_t counter;
    uint32_t sweep_cost; /* what the samples promised for the last sweep of this field */
    uint64_t centre;
    lcz_level level;
    uint32_t capacity;
    bool extended; /* the payload to decode is of pipeline 6 */

    /* Buffers for the elements of `capacity` bytes, one after another. */
    uint8_t *work;   /* the field's elements */
    uint8_t *values; /* the dictionary */
    uint8_t *list;   /* those of `each` that are marked */
    uint8_t *each;   /* a value for each element: patches, distances */
    uint8_t
        *scratch; /* 3.75 times `capacity`: hash tables, rANS words, low bits, a sweep's cells */
    uint32_t *mask;
    uint32_t *marks; /* a second bitmap */
    uint8_t *layers; /* the upper layers of a bitmap */
    uint8_t *grades; /* one for each group */
} lcz_team;

LCZ_INLINE uint32_t team_capacity(uint32_t chunk_size) {
    return max_u32(1U << bit_length32(chunk_size - 1), LCZ_CHUNK_MIN_BYTES);
}

/* Elements of three bytes are held in four. */
LCZ_INLINE uint32_t held_bytes(uint32_t capacity) {
    return round_up(capacity / 3 * 4 + 4, TEAM_MARGIN);
}

LCZ_INLINE size_t team_buffer_bytes(uint32_t chunk_size) {
    const uint32_t capacity = team_capacity(chunk_size);
    return 4 * (held_bytes(capacity) + capacity) + capacity / 16 + 12 * TEAM_MARGIN;
}

/* The encoder's room for a payload. A rival is written behind the best version so far, of the
 * chunk, of a section in that rival, and of a field in that section's. */
LCZ_INLINE size_t team_payload_bytes(uint32_t chunk_size) {
    return 4 * (size_t)team_capacity(chunk_size) + TEAM_MARGIN;
}

LCZ_INLINE uint8_t *carve(uint8_t **next, uint32_t size) {
    uint8_t *part = *next;
    *next += size + TEAM_MARGIN;
    return part;
}

LCZ_INLINE void team_place(lcz_team *team, uint8_t *buffers, uint32_t chunk_size) {
    uint32_t capacity = team_capacity(chunk_size);
    team->capacity = capacity;
    team->work = carve(&buffers, held_bytes(capacity));
    team->values = carve(&buffers, held_bytes(capacity));
    team->list = carve(&buffers, held_bytes(capacity));
    team->each = carve(&buffers, held_bytes(capacity));
    /* A sweep of bytes reaches into the third margin too. */
    team->scratch = carve(&buffers, capacity / 4 * 15 + 2 * TEAM_MARGIN);
    team->mask = (uint32_t *)carve(&buffers, capacity / 8);
    team->marks = (uint32_t *)carve(&buffers, capacity / 8);
    team->layers = carve(&buffers, capacity / 32);
    team->grades = buffers;
}

#endif
