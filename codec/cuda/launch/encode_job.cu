/* Lays out an encoding job's workspace, and queues its kernels. */
#include "codec/cuda/launch/encode.cuh"

#include <algorithm>

static const lcz_gpu_encoder &encoder_for(const lcz_encode_job &job) {
    return lcz_pipeline_family(job.options.level.pipeline) == LCZ_FAMILY_RESIDENT
               ? lcz_resident_encoder
               : lcz_general_encoder;
}

static cudaError_t grid_for(const lcz_encode_job &job, lcz_grid *grid) {
    LCZ_CUDA_TRY(encoder_for(job).full_grid(grid));
    grid->blocks = std::min(grid->blocks, job.blocks);
    return cudaSuccess;
}

/* Takes all but the blocks' own memory, and sets how many blocks could be kept busy. */
static void lay_out(lcz_encode_job *job, lcz_arena *arena) {
    const lcz_codec_options *options = &job->options;
    job->region_bytes = lcz_region_bytes(options);
    job->plan_bytes = lcz_plan_bytes(options);
    job->chunks_per_buffer = (uint32_t)lcz_pieces(job->max_size, options->chunk_size);
    job->plans_per_buffer = (uint32_t)lcz_pieces(job->max_size, job->region_bytes);
    job->spans_per_buffer = (uint32_t)lcz_pieces(job->max_size, LCZ_SPAN_BYTES);

    const size_t buffers = job->buffers.count, tickets = lcz_ticket_count(*job);
    job->next_ticket = arena->take<uint32_t>(1);
    job->record_sizes = arena->take<uint32_t>(tickets);
    job->chunks = arena->take<lcz_chunk>(tickets);
    job->record_offsets = arena->take<uint64_t>(tickets);
    job->plans = arena->take<uint8_t>(buffers * job->plans_per_buffer * job->plan_bytes);
    job->surveys = options->level.row_windows
                       ? arena->take<lcz_survey>(buffers * job->spans_per_buffer)
                       : nullptr;
    job->blocks = (uint32_t)tickets;
    job->block_bytes = encoder_for(*job).block_bytes(options->chunk_size);
}

cudaError_t lcz_encode_workspace_bytes(lcz_encode_job job, size_t *bytes) {
    /* With chunks of a page, the blocks stay within 16 MiB and what the tables leave of 1%. */
    constexpr size_t BLOCKS = (16 << 20) / LCZ_PAGE_BYTES;
    lcz_arena arena;
    lay_out(&job, &arena);
    lcz_grid grid = {};
    LCZ_CUDA_TRY(grid_for(job, &grid));
    *bytes =
        arena.used() + std::min<size_t>(grid.blocks, BLOCKS + job.blocks / 2048) * job.block_bytes;
    return cudaSuccess;
}

bool lcz_encode_prepare(lcz_encode_job *job, lcz_arena workspace) {
    lay_out(job, &workspace);
    if (job->blocks == 0)
        return true;
    job->blocks = (uint32_t)std::min<size_t>(job->blocks, workspace.left() / job->block_bytes);
    job->block_memory = workspace.take<uint8_t>(job->blocks * job->block_bytes);
    return job->blocks > 0;
}

cudaError_t lcz_encode_launch(const lcz_encode_job &job, cudaStream_t stream) {
    if (job.blocks == 0)
        return cudaSuccess;
    if (job.surveys != nullptr)
        LCZ_CUDA_TRY(lcz_launch_survey(job, stream));
    LCZ_CUDA_TRY(lcz_launch_plan(job, stream));
    lcz_grid grid = {};
    LCZ_CUDA_TRY(grid_for(job, &grid));
    return lcz_launch(encoder_for(job).kernel, grid, stream, job, lcz_xxh3_default_secret());
}
