/* Divides global memory among a kernel's arrays. */
#ifndef LCZ_CODEC_CUDA_LAUNCH_WORKSPACE_CUH
#define LCZ_CODEC_CUDA_LAUNCH_WORKSPACE_CUH

#include "codec/cuda/launch/launch.cuh"
#include "format/portable.h"

enum : uint32_t { LCZ_LINE_BYTES = 128 };

LCZ_INLINE size_t lcz_whole_lines(size_t size) {
    return (size + LCZ_LINE_BYTES - 1) & ~(size_t)(LCZ_LINE_BYTES - 1);
}

LCZ_INLINE size_t lcz_pieces(size_t size, size_t piece) {
    return size / piece + (size % piece != 0 ? 1 : 0);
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

#endif
