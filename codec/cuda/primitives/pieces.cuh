/* Bit packing: a group's bytes as eight words, to and from its pieces among the low bits. */
#ifndef LCZ_CODEC_CUDA_PRIMITIVES_PIECES_CUH
#define LCZ_CODEC_CUDA_PRIMITIVES_PIECES_CUH

#include "codec/cuda/primitives/team.cuh"
#include "codec/numeric/low_bits.h"

enum : uint32_t { PLANE_WORDS = LCZ_GROUP / 4 };

/* The pieces of a group with `bits` low bits: planes, nibbles, pairs and singles, a byte each. */
TEAM_FN uint32_t piece_counts(uint32_t bits) {
    return bits / 8 | (bits & 4) << 6 | (bits & 2) << 15 | (bits & 1) << 24;
}

/* Moves on by the pieces that two words count: planes and pairs, and nibbles and singles. */
TEAM_FN lcz_low_layout pass_pieces(lcz_low_layout low, uint32_t even, uint32_t odd) {
    return {low.planes + 32 * (even & 0xFFFF), low.nibbles + 16 * (odd & 0xFFFF),
            low.pairs + 8 * (even >> 16), low.singles + 4 * (odd >> 16), low.end};
}

/* Returns where this thread's pieces lie among the block's, of which a warp has under 256 of each
 * kind. The same barriers find the greatest of each of `PEAKS` values. */
template <uint32_t PEAKS> TEAM_FN lcz_low_layout place_pieces(uint32_t counts, uint32_t *peaks) {
    const uint32_t inclusive = warp_inclusive_sum(counts), own = inclusive - counts;
    uint32_t parts[2 + PEAKS] = {inclusive & 0x00FF00FF, inclusive >> 8 & 0x00FF00FF};
    EACH (i, PEAKS)
        parts[2 + i] = warp_max(peaks[i]);
    exchange_parts(parts, 2 + PEAKS);
    EACH (i, PEAKS)
        peaks[i] = warp_max(parts[2 + i]);
    const uint32_t even = warp_sum(parts[0]), odd = warp_sum(parts[1]);
    const lcz_low_layout low =
        low_layout_for(8 * (even & 0xFFFF), 4 * (odd & 0xFFFF), 2 * (even >> 16), odd >> 16);
    return pass_pieces(low, parts_before(parts[0]) + (own & 0x00FF00FF),
                       parts_before(parts[1]) + (own >> 8 & 0x00FF00FF));
}

/* `size` bits of each of the 32 bytes, folded into `size` words. */
TEAM_FN void fold_bits(const uint32_t *words, uint32_t shift, uint32_t size, uint32_t *folded) {
    EACH (i, PLANE_WORDS) {
        const uint32_t own = (words[i] >> shift & packed_repeat((1U << size) - 1, 8))
                             << i / size * size;
        folded[i % size] = i < size ? own : folded[i % size] + own;
    }
}

TEAM_FN void unfold_bits(const uint32_t *folded, uint32_t shift, uint32_t size, uint32_t *words) {
    const uint32_t mask = packed_repeat((1U << size) - 1, 8) << shift;
    EACH (i, PLANE_WORDS) {
        const uint32_t turned = __funnelshift_l(folded[i % size], folded[i % size], shift);
        words[i] |= __funnelshift_r(turned, turned, i / size * size) & mask;
    }
}

/* Writes the low `bits` % 8 bits of each byte to a team's buffer, and moves `next` past them. */
TEAM_FN void put_pieces(void *low, lcz_low_layout *next, const uint32_t *words, uint32_t bits) {
    uint32_t folded[4];
    if (bits & 4) {
        fold_bits(words, 0, 4, folded);
        buffer_at<uint4>(low, next->nibbles) =
            make_uint4(folded[0], folded[1], folded[2], folded[3]);
        next->nibbles += 16;
    }
    if (bits & 2) {
        fold_bits(words, bits & 4, 2, folded);
        buffer_at<uint2>(low, next->pairs) = make_uint2(folded[0], folded[1]);
        next->pairs += 8;
    }
    if (bits & 1) {
        fold_bits(words, bits & 6, 1, folded);
        buffer_at<uint32_t>(low, next->singles) = folded[0];
        next->singles += 4;
    }
}

/* The reverse, from plain memory. All loads come first, so that their waits overlap. */
TEAM_FN void get_pieces(const uint8_t *low, lcz_low_layout *next, uint32_t bits, uint32_t *words) {
    const uint4 four = bits & 4 ? *(const uint4 *)(low + next->nibbles) : make_uint4(0, 0, 0, 0);
    const uint2 two = bits & 2 ? *(const uint2 *)(low + next->pairs) : make_uint2(0, 0);
    const uint32_t single = bits & 1 ? *(const uint32_t *)(low + next->singles) : 0;
    const uint32_t nibbles[4] = {four.x, four.y, four.z, four.w}, pairs[2] = {two.x, two.y};
    next->nibbles += 4 * (bits & 4);
    next->pairs += 4 * (bits & 2);
    next->singles += 4 * (bits & 1);
    EACH (i, PLANE_WORDS)
        words[i] = 0;
    unfold_bits(nibbles, 0, 4, words);
    unfold_bits(pairs, bits & 4, 2, words);
    unfold_bits(&single, bits & 6, 1, words);
}

#endif
