/* A group's bytes as eight words, and the places of its pieces among the low bits of a series. */
#ifndef LCZ_CODEC_CUDA_STAGES_PIECES_CUH
#define LCZ_CODEC_CUDA_STAGES_PIECES_CUH

#include "codec/cuda/stages/team.cuh"
#include "codec/pipeline/layout.h"

enum : uint32_t { PLANE_WORDS = LCZ_GROUP / 4 };

/* Byte offsets of a thread's next pieces and escapes. */
struct piece_cursor {
    uint32_t planes, nibbles, pairs, singles, escapes;
};

TEAM_FN void load_plane(const uint4 *low, const uint4 *high, uint32_t *words) {
    const uint4 first = *low;
    const uint4 second = *high;
    words[0] = first.x, words[1] = first.y, words[2] = first.z, words[3] = first.w;
    words[4] = second.x, words[5] = second.y, words[6] = second.z, words[7] = second.w;
}

TEAM_FN void store_plane(uint4 *low, uint4 *high, const uint32_t *words) {
    *low = make_uint4(words[0], words[1], words[2], words[3]);
    *high = make_uint4(words[4], words[5], words[6], words[7]);
}

/* A warp's planes lie side by side in the payload, but each thread's are 32 to 256 bytes from the
 * next one's, and global memory is slow at that. So they pass through the warp's own lines, whose
 * elements are in registers at the time. */
struct warp_planes {
    uint8_t *lines; /* a multiple of the swizzle's period into the buffer */
    uint32_t first, end;

    __device__ uint4 *at(uint32_t offset) const {
        return &lcz_work_at<uint4>(lines, offset - first);
    }
};

/* `own` and `size` give this thread's planes, and `line` its line. */
TEAM_FN warp_planes find_warp_planes(void *elements, uint32_t line, uint32_t line_bytes,
                                     uint32_t own, uint32_t size) {
    return {(uint8_t *)elements + (line - lcz_lane()) * line_bytes, lcz_lanes_shuffle(own, 0),
            lcz_lanes_shuffle(own + size, LCZ_LANES - 1)};
}

TEAM_FN void send_planes(const warp_planes &planes, uint8_t *low) {
    lcz_lanes_sync();
#pragma unroll 2
    for (uint32_t at = planes.first + 16 * lcz_lane(); at < planes.end; at += 16 * LCZ_LANES)
        *(uint4 *)(low + at) = *planes.at(at);
    lcz_lanes_sync();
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
    const uint32_t scale = 1U << shift;
    EACH (i, PLANE_WORDS)
        words[i] +=
            (folded[i % size] >> i / size * size & packed_repeat((1U << size) - 1, 8)) * scale;
}

/* Low bits in plain memory. Like any such target or source, it gives a piece's place by offset. */
struct low_target {
    uint8_t *low;

    __device__ uint8_t *at(uint32_t offset) const {
        return low + offset;
    }
};

template <typename Target>
TEAM_FN void put_pieces(const Target &target, piece_cursor *cursor, const uint32_t *words,
                        uint32_t bits) {
    uint32_t folded[4];
    if (bits & 4) {
        fold_bits(words, 0, 4, folded);
        *(uint4 *)target.at(cursor->nibbles) =
            make_uint4(folded[0], folded[1], folded[2], folded[3]);
        cursor->nibbles += 16;
    }
    if (bits & 2) {
        fold_bits(words, bits & 4, 2, folded);
        *(uint2 *)target.at(cursor->pairs) = make_uint2(folded[0], folded[1]);
        cursor->pairs += 8;
    }
    if (bits & 1) {
        fold_bits(words, bits & 6, 1, folded);
        *(uint32_t *)target.at(cursor->singles) = folded[0];
        cursor->singles += 4;
    }
}

/* The low bits of a series that is being decoded: their end came out of the rANS states. */
struct low_source {
    const uint8_t *low, *seeds;
    uint32_t seed_at;

    __device__ const uint8_t *at(uint32_t offset) const {
        return offset < seed_at ? low + offset : seeds + (offset - seed_at);
    }
};

TEAM_FN void fetch_planes(const warp_planes &planes, const low_source &source) {
    lcz_lanes_sync();
#pragma unroll 2
    for (uint32_t at = planes.first + 16 * lcz_lane(); at < planes.end; at += 16 * LCZ_LANES)
        lcz_start_vector((uint8_t *)planes.at(at), source.at(at));
    lcz_wait_for_vectors();
    lcz_lanes_sync();
}

/* A group's pieces as they were loaded. Absent ones are zero. */
struct loaded_pieces {
    uint4 nibbles;
    uint2 pairs;
    uint32_t singles;
};

template <typename Source>
TEAM_FN loaded_pieces get_pieces(const Source &source, piece_cursor *cursor, uint32_t bits) {
    loaded_pieces pieces = {make_uint4(0, 0, 0, 0), make_uint2(0, 0), 0};
    if (bits & 4)
        pieces.nibbles = *(const uint4 *)source.at(cursor->nibbles);
    if (bits & 2)
        pieces.pairs = *(const uint2 *)source.at(cursor->pairs);
    if (bits & 1)
        pieces.singles = *(const uint32_t *)source.at(cursor->singles);
    cursor->nibbles += 4 * (bits & 4);
    cursor->pairs += 4 * (bits & 2);
    cursor->singles += 4 * (bits & 1);
    return pieces;
}

TEAM_FN void unfold_pieces(const loaded_pieces &pieces, uint32_t bits, uint32_t *words) {
    const uint32_t nibbles[4] = {pieces.nibbles.x, pieces.nibbles.y, pieces.nibbles.z,
                                 pieces.nibbles.w};
    const uint32_t pairs[2] = {pieces.pairs.x, pieces.pairs.y};
    EACH (i, PLANE_WORDS)
        words[i] = 0;
    unfold_bits(nibbles, 0, 4, words);
    unfold_bits(pairs, bits & 4, 2, words);
    unfold_bits(&pieces.singles, bits & 6, 1, words);
}

/* A bit for each of the 32 symbols that is above `last_plain`. */
TEAM_FN uint32_t escaping_symbols(const uint32_t *symbols, uint32_t last_plain) {
    const uint32_t tops = packed_tops(8);
    const uint32_t headroom = packed_repeat(~last_plain & 127, 8);
    const uint32_t either = last_plain < 128 ? tops : 0;
    uint32_t above[PLANE_WORDS], any = 0, escaping = 0;
    EACH (i, PLANE_WORDS) {
        /* Below 128 the low bits' carry or the top bit will do; from there up it takes both. */
        const uint32_t carry = (symbols[i] & ~tops) + headroom;
        any |= above[i] = (carry & symbols[i]) | (either & (carry | symbols[i]));
    }
    if (!(any & tops))
        return 0;
    EACH (i, PLANE_WORDS)
        escaping = __funnelshift_l((above[PLANE_WORDS - 1 - i] & tops) * 0x00204081U, escaping, 4);
    return escaping;
}

/* Which elements of a group escape, and the bits of each one's size in bytes less one. */
struct group_escapes {
    uint32_t places, size_bits[3];

    __device__ void set_size(uint32_t place, uint32_t size, uint32_t width) {
        EACH (i, 3)
            size_bits[i] |= 1U << i < width ? ((size - 1) >> i & 1) << place : 0;
    }
    __device__ uint32_t size(uint32_t place) const {
        return 1 + (size_bits[0] >> place & 1) + 2 * (size_bits[1] >> place & 1) +
               4 * (size_bits[2] >> place & 1);
    }
};

#endif
