/* The arithmetic of differences to a base, on a thread's share of a page. Elements of up to 4 bytes
 * are lanes of a 32-bit word. */
#ifndef LCZ_CODEC_CUDA_BASE_ELEMENTS_CUH
#define LCZ_CODEC_CUDA_BASE_ELEMENTS_CUH

#include "codec/base/layout.h"
#include "codec/cuda/primitives/block_hash.cuh"
#include "codec/numeric/word.h"

#include <type_traits>

template <uint32_t BYTES> struct base_lanes {
    using word = std::conditional_t<BYTES == 8, uint64_t, uint32_t>;
    static constexpr uint32_t BITS_EACH = 8 * BYTES;
    static constexpr word LANE = (word) ~(word)0 >> (8 * sizeof(word) - BITS_EACH);
    static constexpr word ONES = (word) ~(word)0 / LANE, TOPS = ONES << (BITS_EACH - 1);

    /* `signs` is TOPS for floats, and else 0. The map is its own inverse. */
    static __device__ word ordered(word x, word signs) {
        signs &= x;
        const word negative = signs >> (BITS_EACH - 1);
        return ((x ^ negative * LANE) + negative) | signs;
    }
    static __device__ word add(word a, word b) {
        return BYTES < 4 ? packed_add((uint32_t)a, (uint32_t)b, BYTES == 1 ? 8 : 16) : a + b;
    }
    static __device__ word subtract(word a, word b) {
        return BYTES < 4 ? packed_subtract((uint32_t)a, (uint32_t)b, BYTES == 1 ? 8 : 16) : a - b;
    }
    static __device__ word zigzag(word x) {
        return (x << 1 & ~ONES) ^ (x >> (BITS_EACH - 1) & ONES) * LANE;
    }
    static __device__ word unzigzag(word x) {
        return (x >> 1 & ~TOPS) ^ (x & ONES) * LANE;
    }
    static __device__ word swap_bytes(word x) {
        return BYTES == 8   ? (word)swap_bytes_8(x)
               : BYTES == 1 ? x
                            : __byte_perm((uint32_t)x, 0, BYTES == 2 ? 0x2301 : 0x0123);
    }

    /* Replaces each word of `share` by what `combine` makes of it and that of `other`. */
    template <typename Combine>
    static __device__ __forceinline__ void
    combine_all(lcz_page_share &share, const lcz_page_share &other, Combine combine) {
        EACH (i, LCZ_LINE_VECTORS) {
            word own[sizeof(uint4) / sizeof(word)], others[sizeof(uint4) / sizeof(word)];
            memcpy(own, &share.vectors[i], sizeof own);
            memcpy(others, &other.vectors[i], sizeof own);
            EACH (j, sizeof own / sizeof(word))
                own[j] = combine(own[j], others[j]);
            memcpy(&share.vectors[i], own, sizeof own);
        }
    }

    /* From the page's byte order to the device's, or back. */
    static __device__ __forceinline__ void turn(lcz_page_share &share, lcz_base_form form) {
        if (form.big_endian)
            combine_all(share, share, [](word x, word) { return swap_bytes(x); });
    }

    /* These two take and give the page's byte order, but for `base`, which is turned. */
    static __device__ __forceinline__ void
    subtract_base(lcz_page_share &share, const lcz_page_share &base, lcz_base_form form) {
        const word signs = form.is_float ? TOPS : 0;
        turn(share, form);
        combine_all(share, base, [=](word x, word old) {
            return subtract(ordered(x, signs), ordered(old, signs));
        });
        if (form.zigzag)
            combine_all(share, share, [](word x, word) { return zigzag(x); });
        turn(share, form);
    }
    static __device__ __forceinline__ void
    add_base(lcz_page_share &share, const lcz_page_share &base, lcz_base_form form) {
        const word signs = form.is_float ? TOPS : 0;
        turn(share, form);
        if (form.zigzag)
            combine_all(share, share, [](word x, word) { return unzigzag(x); });
        combine_all(share, base,
                    [=](word x, word old) { return ordered(add(x, ordered(old, signs)), signs); });
        turn(share, form);
    }
};

#endif
