/* Which GPUs a build has machine code for, and calls that do not wait for kernels to load. */
#include "codec/gpu.h"
#include "tests/gpu/streams.cuh"

#ifdef LCZ_SIMT
/* The emulator poses as a build for 75, 86 and 90. */
static void machine_code_serves_later_gpus_of_its_generation() {
    for (unsigned architecture : {75U, 80U, 86U, 89U, 100U, 120U, 90U}) {
        simt::settings().architecture = architecture;
        CHECK_EQ(lcz_gpu_needs_compiling(0), architecture == 80 || architecture >= 100);
    }
    CHECK(!lcz_gpu_needs_compiling(1));
}

template <typename Calls> static bool waits(Calls calls) {
    const size_t before = simt::late_loads();
    calls(nullptr);
    return simt::late_loads() > before;
}
#else
static void machine_code_serves_later_gpus_of_its_generation() {
    CHECK(!lcz_gpu_needs_compiling(9999));
}

enum : int { HELD, RELEASED, GAVE_UP };

/* It gives up after some seconds, so that a call which waits for it does not hang the test. */
static __global__ void holding_kernel(volatile int *state) {
    for (int naps = 0; *state == HELD; naps++) {
        __nanosleep(1000000);
        if (naps == 5000)
            *state = GAVE_UP;
    }
}

/* Makes the calls behind a kernel that ends only once they have returned. */
template <typename Calls> static bool waits(Calls calls) {
    volatile int *state = nullptr;
    cudaStream_t stream = nullptr;
    CHECK_CUDA(cudaHostAlloc((void **)&state, sizeof *state, cudaHostAllocMapped));
    CHECK_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    *state = HELD;
    CHECK_CUDA(lcz_launch(holding_kernel, {1, 1, 0}, stream, state));
    calls(stream);
    const bool waited = *state == GAVE_UP;
    *state = RELEASED;
    CHECK_CUDA(cudaStreamSynchronize(stream));
    CHECK_CUDA(cudaStreamDestroy(stream));
    CHECK_CUDA(cudaFreeHost((void *)state));
    return waited;
}
#endif

/* These calls take every kernel between them. */
static void once_the_kernels_are_loaded_no_call_waits() {
    CHECK_EQ(lcz_cuda_load_kernels(), LCZ_OK);
    const Bytes raw = sample("smooth/2", 1, 40 * KIB);
    for (int level : {5, 6}) {
        const Context context(level);
        const Bytes whole = host_compress(context, Bytes(raw.begin(), raw.begin() + KIB));
        const DeviceArray<uint8_t> src(raw), old(raw), record(whole);
        const DeviceArray<uint8_t> packed(lcz_compress_bound(context, raw.size())), dst(raw.size());
        const DeviceArray<lcz_cuda_buffer> chunk(
            std::vector<lcz_cuda_buffer>(1, {record.data(), whole.size(), dst.data(), KIB}));
        const DeviceArray<lcz_cuda_result> results(3);
        const Workspace workspace(32 * MIB);
        const lcz_cuda_base base = {old.data(), old.size()};
        CHECK(!waits([&](cudaStream_t stream) {
            CHECK_EQ(lcz_cuda_compress_with_base(context, base, src.data(), raw.size(),
                                                 packed.data(), packed.size(), results.data(),
                                                 workspace, stream),
                     LCZ_OK);
            CHECK_EQ(
                lcz_cuda_decompress_chunks(chunk.data(), 1, results.data() + 1, workspace, stream),
                LCZ_OK);
            CHECK_EQ(lcz_cuda_decompress_with_base(base, record.data(), whole.size(), dst.data(),
                                                   dst.size(), results.data() + 2, workspace,
                                                   stream),
                     LCZ_OK);
        }));
        for (const lcz_cuda_result &result : results.read())
            CHECK_EQ(result.status, LCZ_OK);
    }
}

int main() {
    skip_without_gpu();
    RUN_TEST(machine_code_serves_later_gpus_of_its_generation);
    RUN_TEST(once_the_kernels_are_loaded_no_call_waits);
    return 0;
}
