/* The work buffer, which holds a block's chunk. It is swizzled: the eight vectors of each 128-byte
 * row are permuted by the row's number, so that threads which each walk their own row still hit
 * different banks. The caller places the barriers around these functions. */
#ifndef LCZ_CODEC_CUDA_WORK_CUH
#define LCZ_CODEC_CUDA_WORK_CUH

#include "codec/cuda/vector.cuh"

/* The buffer is this much longer than a chunk. */
enum : uint32_t { LCZ_WORK_SLACK_BYTES = 256 };

LCZ_DEVICE uint32_t lcz_swizzle(uint32_t offset) {
    return offset ^ ((offset >> 3) & 0x70);
}

/* The value at `offset`, a multiple of its size, which is at most 16. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the caller writes through the result. */
template <typename T> LCZ_DEVICE T &lcz_work_at(uint8_t *work, uint32_t offset) {
    return *(T *)(work + lcz_swizzle(offset));
}

template <typename T> LCZ_DEVICE const T &lcz_work_at(const uint8_t *work, uint32_t offset) {
    return *(const T *)(work + lcz_swizzle(offset));
}

/* The 16 bytes at any offset. */
LCZ_DEVICE uint4 lcz_work_vector(const uint8_t *work, uint32_t offset) {
    uint32_t skip = offset % LCZ_VECTOR_BYTES, start = offset - skip;
    uint4 low = lcz_work_at<uint4>(work, start);
    if (skip == 0)
        return low;
    return lcz_vector_window(low, lcz_work_at<uint4>(work, start + LCZ_VECTOR_BYTES), skip);
}

/* The block copies `size` bytes to offset `at`, a multiple of 16, and pads them with zeros to the
 * next such multiple. */
LCZ_DEVICE void lcz_work_load(uint8_t *work, uint32_t at, const uint8_t *src, uint32_t size) {
    lcz_each_vector(lcz_whole_block(), src, size, [=](uint32_t offset, uint4 vector) {
        lcz_work_at<uint4>(work, at + offset) = vector;
    });
}

/* The same to offset 0. Where the device can, the copy runs by itself until lcz_work_wait. */
LCZ_DEVICE void lcz_work_start_load(uint8_t *work, const uint8_t *src, uint32_t size) {
#if __CUDA_ARCH__ >= 800
    if (__isShared(work) && lcz_misalignment(src) == 0 && size % LCZ_VECTOR_BYTES == 0) {
        uint32_t first = threadIdx.x * LCZ_VECTOR_BYTES;
        uint32_t to = (uint32_t)__cvta_generic_to_shared(work) + lcz_swizzle(first) - first;
        uint64_t policy;
        if (LCZ_STREAMING)
            asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy));
        else
            asm("createpolicy.fractional.L2::evict_normal.b64 %0;" : "=l"(policy));
#pragma unroll 4
        for (uint32_t at = first; at < size; at += blockDim.x * LCZ_VECTOR_BYTES)
            asm volatile(
                "cp.async.cg.shared.global.L2::cache_hint [%0], [%1], 16, %2;" ::"r"(to + at),
                "l"(__cvta_generic_to_global(src + at)), "l"(policy));
        return;
    }
#endif
    lcz_work_load(work, 0, src, size);
}

LCZ_DEVICE void lcz_work_wait() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
    __syncthreads();
}

/* The block copies out the `size` bytes at any offset `from`. */
LCZ_DEVICE void lcz_work_store(uint8_t *dst, const uint8_t *work, uint32_t from, uint32_t size) {
    lcz_fill(lcz_whole_block(), dst, size,
             [=](uint32_t offset) { return lcz_work_vector(work, from + offset); });
}

#endif
