/* A header or footer in a thread's registers. format/ reads and writes them byte by byte, which
 * global memory would take as that many transactions. */
#ifndef LCZ_STREAM_DEVICE_STRUCTURE_CUH
#define LCZ_STREAM_DEVICE_STRUCTURE_CUH

#include "codec/cuda/primitives/vector.cuh"
#include "codec/cuda/primitives/xxh3.cuh"

#include "format/chunk_header.h"
#include "format/footer.h"
#include "format/short_form.h"

template <uint32_t Size> struct lcz_structure {
    uint8_t bytes[Size];

    __device__ __forceinline__ const uint8_t *load(const uint8_t *src) {
#pragma unroll
        for (uint32_t at = 0; at < Size; at += LCZ_VECTOR_BYTES) {
            uint4 vector = lcz_load_vector(src, Size, at);
            lcz_put_le64(bytes + at, (uint64_t)vector.y << 32 | vector.x);
            lcz_put_le64(bytes + at + 8, (uint64_t)vector.w << 32 | vector.z);
        }
        return bytes;
    }

    __device__ __forceinline__ void store(uint8_t *dst) const {
#pragma unroll
        for (uint32_t at = 0; at < Size; at += LCZ_VECTOR_BYTES) {
            uint4 vector = make_uint4(lcz_get_le32(bytes + at), lcz_get_le32(bytes + at + 4),
                                      lcz_get_le32(bytes + at + 8), lcz_get_le32(bytes + at + 12));
            if (lcz_misalignment(dst) == 0)
                *(uint4 *)(dst + at) = vector;
            else
                lcz_store_edge(dst + at, vector, LCZ_VECTOR_BYTES);
        }
    }
};

#endif
