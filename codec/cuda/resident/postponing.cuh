/* Pages differ in the time that they take, and one slow page would make all blocks after it wait
 * for their places. So a payload may wait at the end of its block's buffer for a turn, by when the
 * sizes before it are known. */
#ifndef LCZ_CODEC_CUDA_RESIDENT_POSTPONING_CUH
#define LCZ_CODEC_CUDA_RESIDENT_POSTPONING_CUH

#include "codec/cuda/resident/encoder_state.cuh"

/* All warps but one move a payload, in one round. What that leaves of the buffer holds all that a
 * page writes between two series. */
enum : uint32_t {
    MOVING_THREADS = TEAM_SIZE - LCZ_LANES,
    POSTPONED_MOST = MOVING_THREADS * LCZ_LINE_BYTES,
};

/* Whether a payload of this size can wait behind `front` bytes. */
TEAM_FN bool can_wait(uint32_t size, uint32_t front) {
    return front + size <= POSTPONED_MOST;
}

TEAM_FN uint8_t *waiting_place(const lcz_turn &turn) {
    return in_global(writer()->out.base) + LCZ_PAGE_BYTES - turn.chunk.stored_size;
}

/* For the moving threads. Where no payload waits, its size is 0. */
TEAM_FN lcz_page_share take_postponed() {
    lcz_turn *turn = &encoder()->postponed;
    lcz_page_share share;
    EACH (i, LCZ_LINE_VECTORS) {
        const uint32_t at = min_u32((i * MOVING_THREADS + TEAM_RANK) * LCZ_VECTOR_BYTES,
                                    turn->chunk.stored_size - LCZ_VECTOR_BYTES);
        share.vectors[i] = __ldcs((const uint4 *)(waiting_place(*turn) + at));
    }
    lcz_look_back(turn, MOVING_THREADS);
    return share;
}

/* For the same threads, after a barrier. */
TEAM_FN void place_postponed(const lcz_encode_job &job, const lcz_page_share &share) {
    const lcz_turn &turn = encoder()->postponed;
    uint8_t *place = lcz_place_of(job, turn);
    const uint32_t size = only_if(place != nullptr, turn.chunk.stored_size);
    EACH (i, LCZ_LINE_VECTORS) {
        const uint32_t at = (i * MOVING_THREADS + TEAM_RANK) * LCZ_VECTOR_BYTES;
        if (at < size)
            lcz_store_once(in_global(place) + at, share.vectors[i]);
    }
    lcz_turn *later = &encoder()->current;
    if (TEAM_RANK == 0) {
        lcz_report(job, turn);
        later->before = later->unsummed < later->index ? turn.before : 0;
    }
}

/* For a page that needs the room, or cannot wait itself. It starts after a barrier, and ends with
 * one. */
TEAM_STAGE void end_postponing() {
    lcz_page_share share = {};
    if (TEAM_RANK < MOVING_THREADS)
        share = take_postponed();
    team_sync();
    if (TEAM_RANK < MOVING_THREADS)
        place_postponed(*writer()->job, share);
    team_sync();
    if (TEAM_RANK == 0)
        encoder()->postponed.chunk.stored_size = 0;
    team_sync();
}

#endif
