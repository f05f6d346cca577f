/* A block finds the elements in which each span is compared with the base. */
#define LCZ_TEAM_THREADS LCZ_SURVEY_THREADS
#include "codec/base/view.h"
#include "codec/cuda/base/differences.cuh"

static __global__ void __launch_bounds__(LCZ_SURVEY_THREADS, LCZ_SURVEY_BLOCKS_PER_SM)
    lcz_base_view_kernel(const __grid_constant__ lcz_base_job job,
                         const __grid_constant__ lcz_codec_options options) {
    const size_t at = (size_t)blockIdx.x * LCZ_SPAN_BYTES;
    const uint32_t size = (uint32_t)min(job.size - at, (size_t)LCZ_SPAN_BYTES);
    if (size < BASE_LEAST_BYTES)
        return;
    const lcz_base_view view =
        find_base_view(team_shared<lcz_view_state>(), &options, job.src + at, size);
    if (TEAM_RANK == 0)
        job.views[blockIdx.x] = view;
}

cudaError_t lcz_launch_base_views(const lcz_base_job &job, const lcz_encode_job &encoding,
                                  cudaStream_t stream) {
    const lcz_grid grid = {encoding.spans_per_buffer, LCZ_SURVEY_THREADS, sizeof(lcz_view_state)};
    return lcz_launch(lcz_base_view_kernel, grid, stream, job, encoding.options);
}

cudaError_t lcz_load_base_view() {
    return lcz_load(lcz_base_view_kernel);
}
