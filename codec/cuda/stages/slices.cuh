/* A team's buffers are in global memory, and the hot stages take them through shared memory a
 * slice at a time. That leaves room for several teams on a multiprocessor, and each one's waits
 * are the others' turn to compute. */
#ifndef LCZ_CODEC_CUDA_STAGES_SLICES_CUH
#define LCZ_CODEC_CUDA_STAGES_SLICES_CUH

#include "codec/cuda/routes.cuh"
#include "codec/cuda/stages/pieces.cuh"
#include "codec/pipeline/levels.h"
#include "codec/pipeline/view.h"

enum : uint32_t {
    SLICE_BYTES = TEAM_SPARE_BYTES,
    SLICE_HASH_BLOCKS = SLICE_BYTES / LCZ_XXH3_BLOCK,
    SWIZZLE_PERIOD = 1024,
    QUEUE_BYTES = SWIZZLE_PERIOD,
    /* A warp's lines cover at least this much, and a line's lags of 1 reach back two vectors. */
    WARP_LINES_BYTES = LCZ_LANES * 128,
    TAIL_VECTORS = 2,
    SIDE_SCRATCH_BYTES = 4096,
};

static_assert(SIDE_SCRATCH_BYTES + SLICE_BYTES / 8 <= sizeof(lcz_team::side),
              "a slice's mask must fit");

/* The series that is being packed or unpacked. */
struct series_job {
    lcz_series series;
    lcz_residual_form form;
    lcz_coded_tiles tiles;
    const uint8_t *escapes;
    uint8_t *low;
    piece_cursor done;
    uint32_t ones; /* lags of 1, which are applied in registers */
    bool measures; /* packing finds the levels */
    union {
        uint4 tails[SLICE_BYTES / WARP_LINES_BYTES + 1][TAIL_VECTORS];
        uint64_t sums[LCZ_MAX_LAGS];
    };
};

/* The stages for a field's main series have copies of their own, as in CALL_OWN_STEP, one with
 * tables and one without. Those for all other series serve both kinds. */
enum series_kind { MAIN_PACKED, MAIN_SPLIT, ANY_SERIES };

/* A field on its way to its main series. */
struct prepare_job {
    lcz_field_plan plan;
    lcz_view view;
    bool holds; /* gives masked cells the value before them */
};

/* What remains to be undone after a field's main series. */
struct front_job {
    lcz_field_header header;
    uint64_t map[6]; /* of the field's width */
    uint64_t fill, held;
    const uint8_t *tiles;
    uint32_t patches_done;
};

/* The start of a kernel's dynamic shared memory. The slice is team.spare, and `queue` continues it
 * backwards for residuals that a mask leaves between two slices. */
struct lcz_slices {
    uint64_t sums[SLICE_HASH_BLOCKS * LCZ_XXH3_SUMS];
    uint64_t carried[LCZ_XXH3_SUMS];
    /* A stage that moves exactly these bytes hashes them on the way, and sets `hashed`. */
    uint8_t *chunk;
    uint32_t chunk_size;
    bool hashed;
    uint8_t *symbols;                 /* of a series, 32 for each group */
    uint4 parts[2 + LCZ_MAX_LAGS][3]; /* of prefix sums: a word for each warp */
    uint4 parked[12];
    series_job job;
    prepare_job prepare;
    front_job front;
    alignas(128) uint8_t queue[QUEUE_BYTES];
    lcz_team team;
};

static_assert(offsetof(lcz_slices, team.spare) == offsetof(lcz_slices, queue) + QUEUE_BYTES,
              "the slice must follow the queue");

TEAM_FN lcz_slices *team_slices() {
    return (lcz_slices *)lcz_dynamic_shared();
}

/* A team's address is a constant, and needs no register. */
TEAM_FN void team_is_near(lcz_team *&team) {
    team = &team_slices()->team;
}

/* `from_queue` is QUEUE_BYTES for the slice itself. */
TEAM_FN uint8_t *slice_memory(uint32_t from_queue = QUEUE_BYTES) {
    return lcz_dynamic_shared() + offsetof(lcz_slices, queue) + from_queue;
}

/* The slice's part of a mask. It lies in team.side, behind the scratch of the stages that use both.
 */
TEAM_FN uint32_t *slice_mask() {
    return (uint32_t *)((uint8_t *)&team_slices()->team.side + SIDE_SCRATCH_BYTES);
}

/* Starts to load it for `count` elements. */
TEAM_FN void start_slice_mask(const uint32_t *mask, uint32_t count) {
    TEAM_FOR (quad, (group_count(count) + 3) / 4)
        lcz_start_vector((uint8_t *)(slice_mask() + 4 * quad), (const uint8_t *)(mask + 4 * quad));
}

/* Frees the registers of some values, which all threads share, while a statement runs that has a
 * barrier and does not change them. */
#define WHILE_PARKED(parks, statement, ...)                                                        \
    while_parked(                                                                                  \
        parks, [&] { statement; }, __VA_ARGS__)

template <typename Run, typename... Values>
TEAM_FN void while_parked(bool parks, Run run, Values *...values) {
    static_assert((((sizeof(Values) + 7) / 8 * 8) + ...) <= sizeof(lcz_slices::parked),
                  "they must fit");
    uint8_t *at = (uint8_t *)team_slices()->parked;
    if (parks) {
        team_sync();
        if (TEAM_RANK == 0)
            ((*(Values *)at = *values, at += (sizeof(Values) + 7) / 8 * 8), ...);
    }
    run();
    at = (uint8_t *)team_slices()->parked;
    if (parks)
        ((*values = *(Values *)at, at += (sizeof(Values) + 7) / 8 * 8), ...);
}

/* Both sides are swizzled alike, so whole rows are copied as they are. */
TEAM_FN void store_rows(uint8_t *to, const uint8_t *from, uint32_t size) {
    const uint32_t own = TEAM_RANK * LCZ_VECTOR_BYTES;
    uint8_t *target = far_pointer(to) + own;
#pragma unroll 4
    for (uint32_t at = 0; at + own < round_up(size, 128); at += TEAM_SIZE * LCZ_VECTOR_BYTES)
        *(uint4 *)(target + at) = *(const uint4 *)(from + own + at);
}

/* Starts to load the slice at byte `at` of the `size` in a buffer, or in plain memory. `OWN`
 * is as in CALL_OWN_STEP. */
template <bool OWN>
TEAM_STAGE void start_slice(const uint8_t *bytes, uint32_t at, uint32_t size, bool plain) {
    const uint32_t own = min_u32(size - at, SLICE_BYTES);
    lcz_work_start_load(slice_memory(), bytes + at, plain ? own : round_up(own, 128), plain);
    if (lcz_warp_index() == 0)
        lcz_prefetch(bytes + at + own, min_u32(size - at - own, SLICE_BYTES));
}

template <bool OWN = false>
TEAM_FN void load_slice(const uint8_t *bytes, uint32_t at, uint32_t size, bool plain) {
    team_sync();
    start_slice<OWN>(bytes, at, size, plain);
    lcz_work_wait();
}

/* Replaces the slice's vectors below `size`, and some after it. */
template <typename Change> TEAM_FN void change_slice(uint32_t size, Change change) {
    constexpr uint32_t BATCH = 4;
    STRIDED_FOR (first, 0, round_up(size, 128) / LCZ_VECTOR_BYTES, BATCH * TEAM_SIZE) {
        uint4 *own = (uint4 *)slice_memory() + first + TEAM_RANK, vectors[BATCH];
        EACH (i, BATCH)
            vectors[i] = own[i * TEAM_SIZE];
        EACH (i, BATCH)
            own[i * TEAM_SIZE] = change(vectors[i]);
    }
    team_sync();
}

TEAM_FN bool is_unhashed_chunk(const void *bytes, uint32_t size) {
    const lcz_slices *own = team_slices();
    return bytes == own->chunk && size == own->chunk_size && !own->hashed;
}

TEAM_FN uint64_t hash_before(uint32_t at) {
    const uint32_t index = lcz_lane() % LCZ_XXH3_SUMS;
    return at ? team_slices()->carried[index] : lcz_xxh3_start(index);
}

/* Follows the sums of a slice. The warps take turns, and the others go on meanwhile. */
TEAM_FN void carry_hash(uint32_t at) {
    lcz_slices *own = team_slices();
    const bool last = own->chunk_size - at <= SLICE_BYTES;
    team_sync();
    if (last && TEAM_RANK == 0)
        own->hashed = true;
    if (last || team_part() != at / SLICE_BYTES % TEAM_WARPS)
        return;
    const uint64_t sum = lcz_hash_chain(hash_before(at), own->sums, SLICE_HASH_BLOCKS);
    lcz_lanes_sync();
    if (lcz_lane() < LCZ_XXH3_SUMS)
        own->carried[lcz_lane()] = sum;
}

/* Hashes the slice as the chunk's bytes from `at` on. */
template <bool OWN = false> TEAM_STAGE void hash_slice(uint32_t at) {
    at = team_agreed(at);
    lcz_slices *own = team_slices();
    lcz_route_within_work route = {slice_memory(), 0};
    lcz_hash_sums(route, own->chunk_size - at, SLICE_BYTES, own->sums);
    carry_hash(at);
}

/* The same, and stores it there. */
template <bool OWN = false> TEAM_STAGE void deliver_slice(uint32_t at) {
    lcz_slices *own = team_slices();
    lcz_deliver(far_pointer(own->chunk) + at, slice_memory(), own->chunk_size - at, SLICE_BYTES,
                own->sums);
    carry_hash(at);
}

/* One warp calls this once the chunk is hashed, and a barrier later. */
TEAM_FN uint64_t finish_hash() {
    const lcz_slices *own = team_slices();
    const uint32_t last = (own->chunk_size - 1) / SLICE_BYTES * SLICE_BYTES;
    return lcz_hash_finish(hash_before(last), own->sums, last, own->chunk, own->chunk_size);
}

#endif
