/* Lays out an encoding job's workspace, and queues its kernels. */
#include "codec/cuda/encode.cuh"

#include <algorithm>

/* Takes all but the blocks' own memory, and sets how many blocks could be kept busy. */
static void lay_out(lcz_encode_job *job, const lcz_device_limits &limits, lcz_arena *arena) {
    const lcz_codec_options *options = &job->options;
    job->plan_bytes = lcz_plan_bytes(options);
    job->chunks_per_buffer = (uint32_t)lcz_pieces(job->max_size, options->chunk_size);
    job->plans_per_buffer = (uint32_t)lcz_pieces(job->max_size, job->plan_bytes);
    job->spans_per_buffer = (uint32_t)lcz_pieces(job->max_size, LCZ_SPAN_BYTES);

    uint32_t buffers = job->buffers.count, tickets = buffers * job->chunks_per_buffer;
    job->next_ticket = arena->take<uint32_t>(1);
    job->record_sizes = arena->take<uint32_t>(tickets);
    job->chunks = arena->take<lcz_chunk>(tickets);
    job->record_offsets = arena->take<uint64_t>(tickets);
    job->plans = arena->take<lcz_plan>(buffers * job->plans_per_buffer);
    job->surveys = lcz_wants_survey(options)
                       ? arena->take<lcz_survey>(buffers * job->spans_per_buffer)
                       : nullptr;

    job->blocks = std::min(tickets, limits.multiprocessors * LCZ_CODER_BLOCKS_PER_SM);
    job->block_bytes = LCZ_PAYLOAD_BUFFERS * lcz_chunk_buffer_bytes(options->chunk_size) +
                       lcz_team_bytes(options->chunk_size);
}

size_t lcz_encode_workspace_bytes(lcz_encode_job job, const lcz_device_limits &limits) {
    lcz_arena arena;
    lay_out(&job, limits, &arena);
    return arena.used() + job.blocks * job.block_bytes;
}

bool lcz_encode_prepare(lcz_encode_job *job, const lcz_device_limits &limits, lcz_arena workspace) {
    lay_out(job, limits, &workspace);
    if (job->blocks == 0)
        return true;
    job->blocks = (uint32_t)std::min<size_t>(job->blocks, workspace.left() / job->block_bytes);
    job->block_memory = workspace.take<uint8_t>(job->blocks * job->block_bytes);
    return job->blocks > 0;
}

cudaError_t lcz_encode_launch(const lcz_encode_job &job, const lcz_device_limits &limits,
                              cudaStream_t stream) {
    if (job.blocks == 0)
        return cudaSuccess;
    if (job.surveys != nullptr)
        LCZ_CUDA_TRY(lcz_launch_survey(job, stream));
    LCZ_CUDA_TRY(lcz_launch_plan(job, stream));
    if (lcz_lean_encodes(job, limits))
        return lcz_launch_lean_encode(job, limits, stream);
    return lcz_launch_encode(job, stream);
}
