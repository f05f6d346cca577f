/* The second encoding kernel: a block plans each region, or pair of regions. */
#define LCZ_TEAM_THREADS LCZ_PLAN_THREADS
#include "codec/cuda/block.cuh"
#include "codec/cuda/encode.cuh"
#include "codec/cuda/stages/pipeline.cuh"

/* Clearing the next kernel's counters here saves a launch. */
LCZ_DEVICE void clear_tickets(const lcz_encode_job &job) {
    size_t tickets = (size_t)job.buffers.count * job.chunks_per_buffer;
    for (size_t ticket = (size_t)blockIdx.x * blockDim.x + threadIdx.x; ticket < tickets;
         ticket += (size_t)gridDim.x * blockDim.x)
        job.record_sizes[ticket] = 0;
    if (blockIdx.x == 0 && threadIdx.x == 0)
        *job.next_ticket = 0;
}

static __global__ void __launch_bounds__(LCZ_PLAN_THREADS, LCZ_PLAN_BLOCKS_PER_SM)
    lcz_plan_kernel(const __grid_constant__ lcz_encode_job job) {
    clear_tickets(job);
    lcz_input_piece region =
        lcz_input_piece_at(job, blockIdx.x, job.plans_per_buffer, job.plan_bytes);
    if (region.size == 0)
        return;
    size_t span = region.buffer_index * job.spans_per_buffer + region.offset / LCZ_SPAN_BYTES;
    const lcz_survey survey = job.surveys != nullptr ? job.surveys[span] : lcz_survey{};
    const uint32_t at = (uint32_t)(region.offset % LCZ_SPAN_BYTES);
    const size_t span_size =
        min(region.buffer.src_size - region.offset + at, (size_t)LCZ_SPAN_BYTES);
    plan_regions((lcz_plan_state *)lcz_dynamic_shared(), &job.options, survey,
                 region.buffer.src + region.offset,
                 lcz_planned_together(&job.options, survey, at, (uint32_t)span_size),
                 &job.plans[blockIdx.x]);
}

cudaError_t lcz_launch_plan(const lcz_encode_job &job, cudaStream_t stream) {
    lcz_grid grid = {job.buffers.count * job.plans_per_buffer, LCZ_PLAN_THREADS,
                     sizeof(lcz_plan_state)};
    return lcz_launch(lcz_plan_kernel, grid, stream, job);
}
