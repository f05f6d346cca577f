/* The first encoding kernel: a block surveys each span. */
#define LCZ_TEAM_THREADS LCZ_SURVEY_THREADS
#include "codec/cuda/launch/encode.cuh"
#include "codec/planner/survey.h"

static __global__ void __launch_bounds__(LCZ_SURVEY_THREADS, LCZ_SURVEY_BLOCKS_PER_SM)
    lcz_survey_kernel(const __grid_constant__ lcz_encode_job job) {
    lcz_input_piece span =
        lcz_input_piece_at(job, blockIdx.x, job.spans_per_buffer, LCZ_SPAN_BYTES);
    if (span.size > 0)
        survey_span(team_shared<lcz_survey_state>(), &job.options, span.buffer.src + span.offset,
                    span.size, &job.surveys[blockIdx.x]);
}

cudaError_t lcz_launch_survey(const lcz_encode_job &job, cudaStream_t stream) {
    lcz_grid grid = {job.buffers.count * job.spans_per_buffer, LCZ_SURVEY_THREADS,
                     sizeof(lcz_survey_state)};
    return lcz_launch(lcz_survey_kernel, grid, stream, job);
}

cudaError_t lcz_load_survey() {
    return lcz_load(lcz_survey_kernel);
}
