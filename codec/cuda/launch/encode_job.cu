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

static void lay_out_plans(lcz_encode_job *job, lcz_arena *arena) {
    const size_t buffers = job->buffers.count;
    job->region_bytes = lcz_region_bytes(&job->options);
    job->plan_bytes = lcz_plan_bytes(&job->options);
    job->plans_per_buffer = (uint32_t)lcz_pieces(job->max_size, job->region_bytes);
    job->plans = arena->take<uint8_t>(buffers * job->plans_per_buffer * job->plan_bytes);
    job->surveys = job->options.level.row_windows
                       ? arena->take<lcz_survey>(buffers * job->spans_per_buffer)
                       : nullptr;
}

/* What a job of sections runs first. They share all with it but their options and their plans. */
struct lower_jobs {
    lcz_encode_job pages, pieces;

    lower_jobs(const lcz_encode_job &job, lcz_arena *arena) : pages(job), pieces(job) {
        pages.options = lcz_page_options(job.options);
        lay_out_plans(&pages, arena);
        pieces.options = lcz_piece_options(job.options);
        pieces.plans = nullptr;
        if (lcz_has_pieces(&job.options))
            lay_out_plans(&pieces, arena);
    }
};

/* Takes all but the blocks' own memory, and sets how many blocks could be kept busy. */
static void lay_out(lcz_encode_job *job, lcz_arena *arena) {
    job->chunks_per_buffer = (uint32_t)lcz_pieces(job->max_size, job->options.chunk_size);
    job->spans_per_buffer = (uint32_t)lcz_pieces(job->max_size, LCZ_SPAN_BYTES);
    const size_t tickets = lcz_ticket_count(*job);
    job->next_ticket = arena->take<uint32_t>(1);
    job->record_sizes = arena->take<uint32_t>(tickets);
    job->chunks = arena->take<lcz_chunk>(tickets);
    job->record_offsets = arena->take<uint64_t>(tickets);
    lay_out_plans(job, arena);
    if (job->options.level.pipeline != LCZ_PIPELINE_PAGES) {
        job->lower_plans = arena->take<uint8_t>(0);
        job->piece_plans = (const lcz_plan *)lower_jobs(*job, arena).pieces.plans;
    }
    job->blocks = (uint32_t)tickets;
    job->block_bytes = encoder_for(*job).block_bytes(job->options.chunk_size);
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

/* This also clears the tickets. */
static cudaError_t launch_planning(const lcz_encode_job &job, cudaStream_t stream) {
    if (job.surveys != nullptr)
        LCZ_CUDA_TRY(lcz_launch_survey(job, stream));
    return lcz_launch_plan(job, stream);
}

static cudaError_t launch_encoder(lcz_encode_job job, lcz_encode_pass pass, cudaStream_t stream) {
    lcz_grid grid = {};
    job.pass = pass;
    LCZ_CUDA_TRY(grid_for(job, &grid));
    return lcz_launch(encoder_for(job).kernel, grid, stream, job, lcz_xxh3_default_secret());
}

static cudaError_t launch_pass(const lcz_encode_job &job, lcz_encode_pass pass,
                               cudaStream_t stream) {
    LCZ_CUDA_TRY(launch_planning(job, stream));
    return launch_encoder(job, pass, stream);
}

cudaError_t lcz_encode_launch(const lcz_encode_job &job, cudaStream_t stream) {
    if (job.blocks == 0)
        return cudaSuccess;
    if (job.options.level.pipeline == LCZ_PIPELINE_PAGES)
        return launch_pass(job, LCZ_PASS_ALL, stream);
    lcz_arena arena(job.lower_plans, 0);
    const lower_jobs lower(job, &arena);
    LCZ_CUDA_TRY(launch_pass(lower.pages, LCZ_PASS_SIZES, stream));
    if (job.piece_plans != nullptr)
        LCZ_CUDA_TRY(launch_planning(lower.pieces, stream));
    LCZ_CUDA_TRY(launch_pass(job, LCZ_PASS_ALL, stream));
    LCZ_CUDA_TRY(cudaMemsetAsync(job.next_ticket, 0, sizeof *job.next_ticket, stream));
    return launch_encoder(lower.pages, LCZ_PASS_LEFT, stream);
}
