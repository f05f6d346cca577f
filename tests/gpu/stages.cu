/* Runs the stage cases of tests/codec on the GPU's stages. */
#include "codec/cuda/stages/pipeline.cuh"
#include "tests/gpu/device.cuh"

#include "tests/codec/stages/team_side.h"

constexpr uint32_t THREADS = LCZ_CODER_THREADS;

static __global__ void __launch_bounds__(THREADS) stage_kernel(stage_call *call, uint8_t *memory) {
    lcz_team_init(memory, STAGE_CAPACITY, nullptr);
    team_sync();
    perform_stage(&team_slices()->team, call);
}

void run_stage_call(stage_call *call) {
    static const DeviceArray<uint8_t> *memory =
        new DeviceArray<uint8_t>(lcz_team_bytes(STAGE_CAPACITY));
    static const DeviceArray<stage_call> *copy = new DeviceArray<stage_call>(1);
    CHECK_CUDA(cudaMemcpy(copy->data(), call, sizeof *call, cudaMemcpyHostToDevice));
    CHECK_CUDA(lcz_launch(stage_kernel, {1, THREADS, sizeof(lcz_slices)}, nullptr, copy->data(),
                          memory->data()));
    CHECK_CUDA(cudaMemcpy(call, copy->data(), sizeof *call, cudaMemcpyDeviceToHost));
}

int main() {
    skip_without_gpu();
    test_all_stages();
    return 0;
}
