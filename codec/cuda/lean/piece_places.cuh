/* Where each thread's pieces lie in a lean payload. With no escapes to count, a warp scans one word
 * where the general kernels scan two. */
#ifndef LCZ_CODEC_CUDA_LEAN_PIECE_PLACES_CUH
#define LCZ_CODEC_CUDA_LEAN_PIECE_PLACES_CUH

#include "codec/cuda/lean/memory.cuh"

/* A warp's lines of 8-byte elements have up to 256 planes, but few other pieces. */
TEAM_FN uint32_t planes_shift(uint32_t width) {
    return width == 8 ? 23 : 24;
}

/* The pieces of a group, counted in the fields of one word, which a warp's total fits. */
TEAM_FN uint32_t piece_counts(uint32_t bits, uint32_t width) {
    return (bits >> 2 & 1) | (bits & 2) << 7 | (bits & 1) << 16 | bits / 8 << planes_shift(width);
}

/* One prefix sum over a round for all cursors. `done` moves on to the round's end. */
TEAM_FN piece_cursor advance_pieces(piece_cursor *done, uint32_t counts, uint32_t width) {
    const uint32_t plane_shift = planes_shift(width);
    const uint32_t single_mask = (1U << (plane_shift - 16)) - 1;
    const uint32_t inclusive = lcz_lanes_inclusive_sum(counts);
    if (lcz_lane() == LCZ_LANES - 1) {
        leave_part(0, inclusive & (single_mask << 16 | 255));
        leave_part(1, (inclusive >> 8 & 255) | inclusive >> plane_shift << 16);
    }
    team_sync();
    const uint32_t parts[2] = {fetch_part(0), fetch_part(1)};
    team_sync();
    uint32_t totals[2] = {0, 0};
    const uint32_t first = advance_by_parts(&totals[0], parts[0]);
    const uint32_t second = advance_by_parts(&totals[1], parts[1]);
    const uint32_t below = inclusive - counts;
    const piece_cursor own = {done->planes + 32 * ((second >> 16) + (below >> plane_shift)),
                              done->nibbles + 16 * ((first & 0xFFFF) + (below & 255)),
                              done->pairs + 8 * ((second & 0xFFFF) + (below >> 8 & 255)),
                              done->singles + 4 * ((first >> 16) + (below >> 16 & single_mask)), 0};
    done->planes += 32 * (totals[1] >> 16);
    done->nibbles += 16 * (totals[0] & 0xFFFF);
    done->pairs += 8 * (totals[1] & 0xFFFF);
    done->singles += 4 * (totals[0] >> 16);
    return own;
}

/* Where the arrays of pieces start, from their sizes. */
TEAM_FN piece_cursor piece_bases(uint32_t start, const piece_cursor &sizes) {
    const uint32_t nibbles = start + sizes.planes, pairs = nibbles + sizes.nibbles;
    return {start, nibbles, pairs, pairs + sizes.pairs, 0};
}

TEAM_FN uint32_t piece_bytes(const piece_cursor &sizes) {
    return sizes.planes + sizes.nibbles + sizes.pairs + sizes.singles;
}

TEAM_FN piece_cursor add_cursors(const piece_cursor &a, const piece_cursor &b) {
    return {a.planes + b.planes, a.nibbles + b.nibbles, a.pairs + b.pairs, a.singles + b.singles,
            0};
}

/* Gives the stages the places of pieces in the work buffer. */
struct work_places {
    uint8_t *work;

    __device__ uint8_t *at(uint32_t offset) const {
        return &lcz_work_at<uint8_t>(work, offset);
    }
};

#endif
