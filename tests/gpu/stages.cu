/* Runs the stage cases of tests/codec on the GPU's stages. */
#include "codec/cuda/stages/pipeline.cuh"
#include "tests/gpu/device.cuh"

#include "tests/codec/stages/team_side.h"

constexpr uint32_t THREADS = 128;
constexpr size_t WORK_BYTES = STAGE_CAPACITY + TEAM_MARGIN;

static __global__ void __launch_bounds__(THREADS) stage_kernel(stage_call *call, uint8_t *memory) {
    lcz_team *team = (lcz_team *)lcz_dynamic_shared();
    lcz_team_init(team, memory, memory + WORK_BYTES, STAGE_CAPACITY, nullptr);
    team_sync();
    perform_stage(team, call);
}

void run_stage_call(stage_call *call) {
    static const DeviceArray<uint8_t> *memory =
        new DeviceArray<uint8_t>(WORK_BYTES + team_scratch_bytes(STAGE_CAPACITY));
    static const DeviceArray<stage_call> *copy = new DeviceArray<stage_call>(1);
    CHECK_CUDA(cudaMemcpy(copy->data(), call, sizeof *call, cudaMemcpyHostToDevice));
    CHECK_CUDA(lcz_launch(stage_kernel, {1, THREADS, sizeof(lcz_team)}, nullptr, copy->data(),
                          memory->data()));
    CHECK_CUDA(cudaMemcpy(call, copy->data(), sizeof *call, cudaMemcpyDeviceToHost));
}

int main() {
    skip_without_gpu();
    test_all_stages();
    return 0;
}
