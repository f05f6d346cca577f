/* The second encoding kernel: a block plans each region, or pair of regions. */
#include "codec/cuda/launch/encode.cuh"
#include "codec/cuda/launch/recipe.cuh"
#include "codec/planner/planner.h"

/* Clearing the next kernel's counters here saves a launch. */
LCZ_DEVICE void clear_tickets(const lcz_encode_job &job) {
    const size_t tickets = lcz_ticket_count(job);
    for (size_t ticket = (size_t)blockIdx.x * blockDim.x + threadIdx.x; ticket < tickets;
         ticket += (size_t)gridDim.x * blockDim.x)
        job.record_sizes[ticket] = 0;
    if (blockIdx.x == 0 && threadIdx.x == 0)
        *job.next_ticket = 0;
}

static __global__ void __launch_bounds__(LCZ_PLAN_WIDE_THREADS, LCZ_PLAN_BLOCKS_PER_SM)
    lcz_plan_kernel(const __grid_constant__ lcz_encode_job job) {
    clear_tickets(job);
    /* The second region of a pair has no work, so the odd ones come last. */
    const uint32_t evens = (gridDim.x + 1) / 2;
    const uint32_t number = blockIdx.x < evens ? 2 * blockIdx.x : 2 * (blockIdx.x - evens) + 1;
    lcz_input_piece region =
        lcz_input_piece_at(job, number, job.plans_per_buffer, job.region_bytes);
    if (region.size == 0)
        return;
    size_t span = region.buffer_index * job.spans_per_buffer + region.offset / LCZ_SPAN_BYTES;
    const lcz_survey survey = job.surveys != nullptr ? job.surveys[span] : lcz_survey{};
    const uint32_t index = (uint32_t)(region.offset % LCZ_SPAN_BYTES) / job.region_bytes;
    const bool paired = survey.paired >> index & 1;
    if (paired && index % 2) /* Its plan is the other block's to clear and fill. */
        return;
    auto plan = [&](uint32_t i) {
        return (lcz_plan *)(job.plans + ((size_t)number + i) * job.plan_bytes);
    };
    /* Plans and recipes are copied whole, with the parts that they do not use. */
    TEAM_FOR (word, job.plan_bytes / 8 << paired)
        ((uint64_t *)plan(0))[word] = 0;
    team_sync();
    plan_region(team_shared<lcz_plan_state>(), &job.options, survey, index,
                region.buffer.src + region.offset, region.size, plan(0), plan(1));
    if (job.options.level.pipeline != LCZ_PIPELINE_PAGES)
        return;
    team_sync();
    if (threadIdx.x <= paired && lcz_pages_are_alike(plan(threadIdx.x)))
        lcz_make_recipe(lcz_recipe_in(plan(threadIdx.x)), plan(threadIdx.x), &job.options.level, 0,
                        LCZ_PAGE_BYTES);
}

cudaError_t lcz_launch_plan(const lcz_encode_job &job, cudaStream_t stream) {
    const uint32_t regions = job.buffers.count * job.plans_per_buffer;
    const uint32_t threads =
        regions <= LCZ_PLAN_FEW_REGIONS ? LCZ_PLAN_WIDE_THREADS : LCZ_PLAN_THREADS;
    lcz_grid grid = {regions, threads, sizeof(lcz_plan_state)};
    return lcz_launch(lcz_plan_kernel, grid, stream, job);
}

cudaError_t lcz_load_plan() {
    return lcz_load(lcz_plan_kernel);
}
