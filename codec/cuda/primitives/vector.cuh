/* Moves bytes as 16-byte vectors, at any alignment, and never touches a byte outside a buffer. */
#ifndef LCZ_CODEC_CUDA_PRIMITIVES_VECTOR_CUH
#define LCZ_CODEC_CUDA_PRIMITIVES_VECTOR_CUH

#include "codec/cuda/primitives/warp.cuh"

enum : uint32_t { LCZ_VECTOR_BYTES = 16 };

LCZ_DEVICE uint32_t lcz_misalignment(const void *pointer) {
    return (uint32_t)((uintptr_t)pointer % LCZ_VECTOR_BYTES);
}

/* For an aligned vector in global memory that this kernel will not touch again. */
LCZ_DEVICE void lcz_store_once(uint8_t *bytes, uint4 vector) {
    __stcs((uint4 *)bytes, vector);
}

/* Bytes `skip` to `skip` + 15 of the 32 in `low` and `high`, for `skip` below 16. Selecting in two
 * steps keeps the words in registers, where indexing would send them to local memory. */
LCZ_DEVICE uint4 lcz_vector_window(uint4 low, uint4 high, uint32_t skip) {
    if (skip & 8) {
        low = make_uint4(low.z, low.w, high.x, high.y);
        high = make_uint4(high.z, high.w, 0, 0);
    }
    if (skip & 4) {
        low = make_uint4(low.y, low.z, low.w, high.x);
        high.x = high.y;
    }
    uint32_t bits = skip % 4 * 8;
    return make_uint4(__funnelshift_r(low.x, low.y, bits), __funnelshift_r(low.y, low.z, bits),
                      __funnelshift_r(low.z, low.w, bits), __funnelshift_r(low.w, high.x, bits));
}

/* `count` bytes, at most 16, then zeros. Only a buffer's edges come here, so it is kept small. */
static __device__ __noinline__ __attribute__((unused)) uint4 lcz_load_edge(const uint8_t *bytes,
                                                                           uint32_t count) {
    uint32_t words[4] = {0, 0, 0, 0};
#pragma unroll
    for (uint32_t i = 0; i < LCZ_VECTOR_BYTES; i++)
        if (i < count)
            words[i / 4] |= (uint32_t)bytes[i] << (i % 4 * 8);
    return make_uint4(words[0], words[1], words[2], words[3]);
}

/* The first `count` bytes of `vector`, at most 16. */
LCZ_DEVICE void lcz_store_edge(uint8_t *bytes, uint4 vector, uint32_t count) {
#pragma unroll 1
    for (uint32_t i = 0; i < count; i++) {
        bytes[i] = (uint8_t)vector.x;
        vector = lcz_vector_window(vector, make_uint4(0, 0, 0, 0), 1);
    }
}

/* The 16 bytes at any `offset` of a buffer of `size` bytes; those past its end read as zeros. */
LCZ_DEVICE uint4 lcz_load_vector(const uint8_t *buffer, uint32_t size, uint32_t offset) {
    if (offset >= size)
        return make_uint4(0, 0, 0, 0);
    const uint8_t *bytes = buffer + offset;
    uint32_t skip = lcz_misalignment(bytes), left = size - offset;
    if (skip == 0 && left >= LCZ_VECTOR_BYTES)
        return *(const uint4 *)bytes;
    if (skip > offset || left + skip < 2 * LCZ_VECTOR_BYTES)
        return lcz_load_edge(bytes, min(left, (uint32_t)LCZ_VECTOR_BYTES));
    const uint4 *pair = (const uint4 *)(bytes - skip);
    return lcz_vector_window(pair[0], pair[1], skip);
}

/* The block fills the `size` bytes at `dst` with aligned stores. `read(offset)` gives the 16 bytes
 * that belong at any offset below `size`. */
template <typename Read> LCZ_DEVICE void lcz_fill(uint8_t *dst, uint32_t size, Read read) {
    uint32_t head = min(size, (LCZ_VECTOR_BYTES - lcz_misalignment(dst)) % LCZ_VECTOR_BYTES);
    if (threadIdx.x == LCZ_BLOCK_THREADS - 1 && head > 0)
        lcz_store_edge(dst, read(0), head);
    for (uint32_t offset = head + threadIdx.x * LCZ_VECTOR_BYTES; offset < size;
         offset += LCZ_BLOCK_THREADS * LCZ_VECTOR_BYTES) {
        uint4 vector = read(offset);
        if (size - offset >= LCZ_VECTOR_BYTES)
            *(uint4 *)(dst + offset) = vector;
        else
            lcz_store_edge(dst + offset, vector, size - offset);
    }
}

/* Copies `src_size` bytes, then writes zeros up to `dst_size`. */
LCZ_DEVICE void lcz_copy(uint8_t *dst, uint32_t dst_size, const uint8_t *src, uint32_t src_size) {
    lcz_fill(dst, dst_size, [=](uint32_t at) { return lcz_load_vector(src, src_size, at); });
}

/* A warp asks for a buffer in global memory to be brought into the L2 cache. */
LCZ_DEVICE void lcz_prefetch([[maybe_unused]] const uint8_t *buffer,
                             [[maybe_unused]] uint32_t size) {
#if __CUDA_ARCH__ >= 900
    if (lcz_lane() == 0 && size >= LCZ_VECTOR_BYTES)
        asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(
                         __cvta_generic_to_global(buffer) / LCZ_VECTOR_BYTES * LCZ_VECTOR_BYTES),
                     "r"(size / LCZ_VECTOR_BYTES * LCZ_VECTOR_BYTES));
#elif defined(__CUDA_ARCH__)
    constexpr uint32_t LINE = 128;
    for (uint32_t at = lcz_lane() * LINE; at < size; at += LCZ_LANES * LINE)
        asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(buffer + at)));
#endif
}

#endif
