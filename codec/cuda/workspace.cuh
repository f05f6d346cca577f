/* Divides global and shared memory among a kernel's arrays. */
#ifndef LCZ_CODEC_CUDA_WORKSPACE_CUH
#define LCZ_CODEC_CUDA_WORKSPACE_CUH

#include "codec/cuda/launch.cuh"
#include "codec/cuda/work.cuh"
#include "codec/options.h"

enum : size_t { LCZ_LINE_BYTES = 128 };

LCZ_INLINE size_t lcz_whole_lines(size_t size) {
    return (size + LCZ_LINE_BYTES - 1) & ~(size_t)(LCZ_LINE_BYTES - 1);
}

LCZ_INLINE size_t lcz_pieces(size_t size, size_t piece) {
    return size / piece + (size % piece != 0 ? 1 : 0);
}

/* A work buffer or a payload buffer. */
LCZ_INLINE size_t lcz_chunk_buffer_bytes(uint32_t chunk_size) {
    return (size_t)chunk_size + LCZ_WORK_SLACK_BYTES;
}

/* Hands out arrays that start on cache lines. It may run past the memory, or have none, so one
 * piece of code both measures a layout and makes it. */
class lcz_arena {
  public:
    lcz_arena(void *memory, size_t size)
        : start_((uintptr_t)memory), size_(size), used_(lcz_whole_lines(start_) - start_) {
    }
    /* Measures for the worst alignment. */
    lcz_arena() : start_(1), size_(0), used_(LCZ_LINE_BYTES - 1) {
    }

    template <typename T> T *take(size_t count) {
        uintptr_t address = start_ + used_;
        used_ += lcz_whole_lines(count * sizeof(T));
        return (T *)address; /* NOLINT(performance-no-int-to-ptr) */
    }
    size_t used() const {
        return used_;
    }
    size_t left() const {
        return size_ > used_ ? size_ - used_ : 0;
    }

  private:
    uintptr_t start_;
    size_t size_, used_;
};

/* The largest chunk size whose work buffer fits shared memory beside `fixed` bytes, or 0. */
static inline uint32_t lcz_largest_shared_chunk(const lcz_device_limits &limits,
                                                uint32_t blocks_per_multiprocessor, size_t fixed) {
    /* Each further block needs its own static shared memory, and 1 KiB for the system. */
    size_t others = (blocks_per_multiprocessor - 1) * (LCZ_STATIC_SHARED_BYTES + 1024);
    size_t room = (limits.shared_bytes - others) / blocks_per_multiprocessor;
    for (uint32_t size = LCZ_CHUNK_MAX_BYTES; size >= LCZ_CHUNK_MIN_BYTES; size /= 2)
        if (fixed + lcz_chunk_buffer_bytes(size) <= room)
            return size;
    return 0;
}

#endif
