/* Encodes buffers in device memory as chunk records: the survey, plan and encode kernels. */
#ifndef LCZ_CODEC_CUDA_LAUNCH_ENCODE_CUH
#define LCZ_CODEC_CUDA_LAUNCH_ENCODE_CUH

#include "codec/cuda/launch/buffers.cuh"
#include "codec/cuda/launch/workspace.cuh"
#include "codec/cuda/primitives/xxh3.cuh"
#include "codec/planner/plan.h"

/* Room to leave for the container: `lead` bytes before a buffer's first record, and `gap` bytes
 * after every 2^chunks_log records. In a buffer of up to `headless` bytes, the payload follows the
 * lead at once. */
struct lcz_record_spacing {
    uint32_t lead, gap, chunks_log, headless;
};

/* At a level of sections the encoder of pages runs twice: first only for the sizes that the
 * sections have to beat, and last for the chunks where they did not. */
enum lcz_encode_pass : uint32_t { LCZ_PASS_ALL, LCZ_PASS_SIZES, LCZ_PASS_LEFT };

/* Chunks are numbered by "tickets": each buffer has as many as the largest could need. */
struct lcz_encode_job {
    lcz_codec_options options;
    lcz_buffer_list buffers;
    size_t max_size; /* a larger buffer is left alone */
    lcz_record_spacing spacing;
    /* Null, or by ticket: room to leave after the payload, as far as the chunk's size allows. */
    const uint8_t *tail_bytes;

    /* lcz_encode_prepare sets the rest. */
    uint32_t chunks_per_buffer, plans_per_buffer, spans_per_buffer, region_bytes, plan_bytes;
    uint32_t blocks; /* that have memory */
    uint32_t *next_ticket;
    uint32_t *record_sizes; /* by ticket; 0 until known, and free once the job has run */
    lcz_survey *surveys;    /* null at levels that make none */
    uint8_t *plans;         /* of plan_bytes each */
    uint8_t *lower_plans;   /* at a level of sections: those of pages, and then those of pieces */
    const lcz_plan *piece_plans;
    lcz_encode_pass pass;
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

LCZ_INLINE uint32_t lcz_ticket_count(const lcz_encode_job &job) {
    return job.buffers.count * job.chunks_per_buffer;
}

using lcz_gpu_encoder = lcz_coder<lcz_encode_job, lcz_xxh3_secret>;
extern const lcz_gpu_encoder lcz_resident_encoder, lcz_general_encoder;

/* The workspace that keeps the current device busy. */
cudaError_t lcz_encode_workspace_bytes(lcz_encode_job job, size_t *bytes);

/* Lays the job out in a workspace. False if not even one block fits. */
bool lcz_encode_prepare(lcz_encode_job *job, lcz_arena workspace);

cudaError_t lcz_encode_launch(const lcz_encode_job &job, cudaStream_t stream);

/* The launches that it makes before the encoder's. */
cudaError_t lcz_launch_survey(const lcz_encode_job &job, cudaStream_t stream);
cudaError_t lcz_launch_plan(const lcz_encode_job &job, cudaStream_t stream);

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
    piece.buffer_index = number < per_buffer ? 0 : number / per_buffer;
    piece.index = number - piece.buffer_index * per_buffer;
    piece.buffer = lcz_buffer_at(job.buffers, piece.buffer_index);
    piece.offset = (size_t)piece.index * piece_bytes;
    size_t size = piece.buffer.src_size <= job.max_size ? piece.buffer.src_size : 0;
    piece.size = piece.offset < size ? (uint32_t)min(size - piece.offset, (size_t)piece_bytes) : 0;
    return piece;
}

#endif
