/* Runs the stage cases of tests/codec on the stages of the general kernels. */
#define LCZ_TEAM_THREADS 256
#include "tests/codec/stages/team_side.h"
#include "tests/gpu/device.cuh"

static __global__ void __launch_bounds__(LCZ_TEAM_THREADS)
    stage_kernel(stage_call *call, uint8_t *memory) {
    lcz_team *team = team_shared<lcz_team>();
    if (TEAM_RANK == 0) {
        team_place(team, memory, STAGE_CAPACITY);
        team->extended = false;
    }
    team_sync();
    perform_stage(team, call);
}

void run_stage_call(stage_call *call) {
    static const DeviceArray<uint8_t> *memory =
        new DeviceArray<uint8_t>(team_buffer_bytes(STAGE_CAPACITY));
    static const DeviceArray<stage_call> *copy = new DeviceArray<stage_call>(1);
    CHECK_CUDA(cudaFuncSetAttribute(stage_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    (int)sizeof(lcz_team)));
    CHECK_CUDA(cudaMemcpy(copy->data(), call, sizeof *call, cudaMemcpyHostToDevice));
    CHECK_CUDA(lcz_launch(stage_kernel, {1, LCZ_TEAM_THREADS, sizeof(lcz_team)}, nullptr,
                          copy->data(), memory->data()));
    CHECK_CUDA(cudaMemcpy(call, copy->data(), sizeof *call, cudaMemcpyDeviceToHost));
}

int main() {
    skip_without_gpu();
    test_all_stages();
    return 0;
}
