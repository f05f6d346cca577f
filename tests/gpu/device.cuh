/* Device memory for tests that run both on a GPU and in the emulator. */
#ifndef LCZ_TESTS_GPU_DEVICE_CUH
#define LCZ_TESTS_GPU_DEVICE_CUH

#include "codec/cuda/launch/launch.cuh"
#include "tests/support/check.h"

#include <vector>

#define CHECK_CUDA(call) CHECK_EQ(call, cudaSuccess)

using Bytes = std::vector<uint8_t>;

static inline void skip_without_gpu() {
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (error == cudaSuccess && count > 0)
        return;
    (void)printf("skipped, as there is no GPU: %s\n", cudaGetErrorString(error));
    exit(TEST_SKIPPED);
}

/* An array that starts `offset` bytes into its allocation and ends with it, so that a sanitizer
 * sees any access past the end. Reading it back checks the guard bytes before it, and the
 * `guard` bytes that may be asked for after it. */
template <typename T> class DeviceArray {
  public:
    explicit DeviceArray(size_t count, size_t offset = 0, size_t guard = 0, bool filled = true)
        : count_(count), offset_(offset), guard_(guard) {
        size_t size = offset + bytes() + guard;
        CHECK_CUDA(cudaMalloc(&memory_, size > 0 ? size : 1));
        CHECK_CUDA(cudaMemsetAsync(memory_, GUARD, filled ? size : 0, nullptr));
        CHECK_CUDA(cudaDeviceSynchronize());
    }
    explicit DeviceArray(const std::vector<T> &values, size_t offset = 0)
        : DeviceArray(values.size(), offset) {
        write(values);
    }
    DeviceArray(const DeviceArray &) = delete;
    DeviceArray &operator=(const DeviceArray &) = delete;
    ~DeviceArray() {
        CHECK_CUDA(cudaFree(memory_));
    }

    T *data() const {
        return reinterpret_cast<T *>(static_cast<uint8_t *>(memory_) + offset_);
    }
    size_t size() const {
        return count_;
    }
    void write(const std::vector<T> &values) {
        CHECK_LE(values.size(), count_);
        if (!values.empty())
            CHECK_CUDA(cudaMemcpy(data(), values.data(), values.size() * sizeof(T),
                                  cudaMemcpyHostToDevice));
        CHECK_CUDA(cudaDeviceSynchronize());
    }
    std::vector<T> read() const {
        check_guard(memory_, offset_);
        check_guard(data() + count_, guard_);
        return download(data(), count_);
    }

  private:
    static constexpr uint8_t GUARD = 0xA5;

    size_t bytes() const {
        return count_ * sizeof(T);
    }
    template <typename U> static std::vector<U> download(const U *from, size_t count) {
        std::vector<U> values(count);
        CHECK_CUDA(cudaDeviceSynchronize());
        if (count > 0)
            CHECK_CUDA(cudaMemcpy(values.data(), from, count * sizeof(U), cudaMemcpyDeviceToHost));
        return values;
    }
    static void check_guard(const void *from, size_t size) {
        CHECK(download(static_cast<const uint8_t *>(from), size) == Bytes(size, GUARD));
    }

    void *memory_ = nullptr;
    size_t count_, offset_, guard_;
};

#endif
