/* The work buffer, which holds a block's chunk or a slice of it. It is swizzled: the eight vectors
 * of each 128-byte row are permuted by the row's number, so that threads which each walk their own
 * row still hit different banks. The caller places the barriers around these functions. */
#ifndef LCZ_CODEC_CUDA_WORK_CUH
#define LCZ_CODEC_CUDA_WORK_CUH

#include "codec/cuda/vector.cuh"

/* The buffer is this much longer than a chunk. */
enum : uint32_t { LCZ_WORK_SLACK_BYTES = 256 };

enum : uint32_t { LCZ_SWIZZLE_BITS = 0x70 };

LCZ_DEVICE uint32_t lcz_swizzle(uint32_t offset, uint32_t bits = LCZ_SWIZZLE_BITS) {
    return offset ^ ((offset >> 3) & bits);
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

/* Copies an aligned vector from global to shared memory. Where the device can, the copy runs by
 * itself until lcz_work_wait. It takes no cache hint: with one, ptxas 13.0 may encode an illegal
 * instruction. */
LCZ_DEVICE void lcz_start_vector(uint8_t *to, const uint8_t *from) {
#if __CUDA_ARCH__ >= 800
    asm volatile(
        "cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((uint32_t)__cvta_generic_to_shared(to)),
        "l"(__cvta_generic_to_global(from)));
#else
    *(uint4 *)to = *(const uint4 *)from;
#endif
}

/* Starts to fill a work buffer in shared memory from `plain` memory, or else from whole rows of
 * another such buffer. */
LCZ_DEVICE void lcz_work_start_load(uint8_t *work, const uint8_t *src, uint32_t size,
                                    bool plain = true) {
    if (lcz_misalignment(src) != 0 || size % LCZ_VECTOR_BYTES != 0) {
        lcz_work_load(work, 0, src, size);
        return;
    }
    const uint32_t first = threadIdx.x * LCZ_VECTOR_BYTES,
                   step = LCZ_BLOCK_THREADS * LCZ_VECTOR_BYTES;
    work += plain ? lcz_swizzle(first) : first;
    src += first;
    uint32_t at = 0;
#pragma unroll 1
    for (; at + 8 * step <= size; at += 8 * step) {
#pragma unroll
        for (uint32_t i = 0; i < 8; i++)
            lcz_start_vector(work + at + i * step, src + at + i * step);
    }
#pragma unroll 1
    for (; at + first < size; at += step)
        lcz_start_vector(work + at, src + at);
}

/* For those that this thread started. */
LCZ_DEVICE void lcz_wait_for_vectors() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

LCZ_DEVICE void lcz_work_wait() {
    lcz_wait_for_vectors();
    __syncthreads();
}

/* The block copies out the `size` bytes at any offset `from`. */
LCZ_DEVICE void lcz_work_store(uint8_t *dst, const uint8_t *work, uint32_t from, uint32_t size) {
    lcz_fill(lcz_whole_block(), dst, size,
             [=](uint32_t offset) { return lcz_work_vector(work, from + offset); });
}

#endif
