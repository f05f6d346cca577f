/* Encodes buffers in device memory as chunk records: the survey, plan and encode kernels. */
#ifndef LCZ_CODEC_CUDA_ENCODE_CUH
#define LCZ_CODEC_CUDA_ENCODE_CUH

#include "codec/cuda/buffers.cuh"
#include "codec/cuda/workspace.cuh"

struct lcz_survey;
struct lcz_plan;

/* Room to leave for the container: `lead` bytes before a buffer's first record, and `gap` bytes
 * after every `chunks` records. */
struct lcz_record_spacing {
    uint32_t lead, gap, chunks;
};

/* Chunks are numbered by "tickets": each buffer has as many as the largest could need. */
struct lcz_encode_job {
    lcz_codec_options options;
    lcz_buffer_list buffers;
    size_t max_size; /* a larger buffer is left alone */
    lcz_record_spacing spacing;

    /* lcz_encode_prepare sets the rest. */
    uint32_t chunks_per_buffer, plans_per_buffer, spans_per_buffer, plan_bytes, blocks;
    uint32_t *next_ticket;
    uint32_t *record_sizes; /* by ticket; 0 until known */
    lcz_survey *surveys;    /* null at levels that make none */
    lcz_plan *plans;
    uint8_t *block_memory;
    size_t block_bytes;

    /* The results, by ticket. A record that would pass dst_capacity is not written. */
    lcz_chunk *chunks;
    uint64_t *record_offsets;
};

/* Whether the tickets can be counted in 31 bits. All else here assumes so. */
static inline bool lcz_encode_in_range(const lcz_encode_job &job) {
    return lcz_pieces(job.max_size, job.options.chunk_size) < INT32_MAX / (job.buffers.count + 1);
}

/* The workspace that keeps the whole device busy. */
size_t lcz_encode_workspace_bytes(lcz_encode_job job, const lcz_device_limits &limits);

/* Lays the job out in a workspace. False if not even one block fits. */
bool lcz_encode_prepare(lcz_encode_job *job, const lcz_device_limits &limits, lcz_arena workspace);

cudaError_t lcz_encode_launch(const lcz_encode_job &job, const lcz_device_limits &limits,
                              cudaStream_t stream);

/* The three launches that it makes. */
cudaError_t lcz_launch_survey(const lcz_encode_job &job, cudaStream_t stream);
cudaError_t lcz_launch_plan(const lcz_encode_job &job, cudaStream_t stream);
cudaError_t lcz_launch_encode(const lcz_encode_job &job, cudaStream_t stream);

/* The lean kernel takes the place of the third where it can. */
bool lcz_lean_encodes(const lcz_encode_job &job, const lcz_device_limits &limits);
cudaError_t lcz_launch_lean_encode(const lcz_encode_job &job, const lcz_device_limits &limits,
                                   cudaStream_t stream);

/* One of the equal parts that a kernel cuts every buffer into. */
struct lcz_input_piece {
    lcz_buffer buffer;
    uint32_t buffer_index, index;
    size_t offset;
    uint32_t size; /* 0 past the buffer's end */
};

LCZ_DEVICE lcz_input_piece lcz_input_piece_at(const lcz_encode_job &job, uint32_t number,
                                              uint32_t per_buffer, uint32_t piece_bytes) {
    lcz_input_piece piece;
    piece.buffer_index = number / per_buffer;
    piece.index = number % per_buffer;
    piece.buffer = lcz_buffer_at(job.buffers, piece.buffer_index);
    piece.offset = (size_t)piece.index * piece_bytes;
    size_t size = piece.buffer.src_size <= job.max_size ? piece.buffer.src_size : 0;
    piece.size = piece.offset < size ? (uint32_t)min(size - piece.offset, (size_t)piece_bytes) : 0;
    return piece;
}

#endif
