/* The decoding kernel. Resident blocks draw chunks from a queue. In each turn a block checks a
 * payload, decodes it, and stores and hashes the chunk, mostly as its slices are decoded. */
#define LCZ_TEAM_THREADS LCZ_CODER_THREADS
#include "codec/cuda/block.cuh"
#include "codec/cuda/decode.cuh"
#include "codec/cuda/payload_check.cuh"
#include "codec/cuda/stages/pipeline.cuh"
#include "format/frame_header.h"

#include <algorithm>

namespace {

/* All that outlives a step is here, which leaves the registers to the pipelines. */
struct decoder {
    lcz_slices slices;
    lcz_decode_item item;
    lcz_decode_queue *queue;
    uint8_t *aligned_payload;
    uint32_t check, plain_width;
    uint32_t ticket, count, has_refusal;
};

LCZ_DEVICE decoder *shared_decoder() {
    return (decoder *)lcz_dynamic_shared();
}

LCZ_INLINE uint32_t chunk_size_for(uint32_t max_raw_size) {
    return 1U << lcz_chunk_log(max_raw_size);
}

/* A block's memory holds an aligned copy of a payload, and its team's. */
LCZ_INLINE size_t block_bytes(uint32_t chunk_size) {
    return lcz_chunk_buffer_bytes(chunk_size) + lcz_team_bytes(chunk_size);
}

LCZ_DEVICE const uint8_t *aligned_payload(const decoder *self) {
    return far_pointer(lcz_misalignment(self->item.payload) != 0 ? self->aligned_payload
                                                                 : self->item.payload);
}

/* Returns false once the queue has run out. */
LCZ_STEP bool draw() {
    decoder *self = shared_decoder();
    __syncthreads();
    if (threadIdx.x == 0) {
        self->ticket = atomicAdd(&self->queue->drawn, 1U);
        if (self->ticket < self->count)
            self->item = lcz_decode_items(self->queue)[self->ticket];
        if (self->has_refusal && self->ticket < self->count && self->item.chunk.raw_size > 0 &&
            lcz_failure_cause(*self->item.failure) >= LCZ_CAUSE_REFUSAL)
            self->item.chunk.raw_size = 0;
        self->check = 0;
    }
    __syncthreads();
    return self->ticket < self->count;
}

/* Returns whether the payload passes. A stage may store the chunk only if it is one plain field. */
LCZ_STEP bool check_payload() {
    decoder *self = shared_decoder();
    const lcz_decode_item &item = self->item;
    const uint32_t size = item.chunk.stored_size, padded = lcz_padded_size(size);
    const uint8_t padding = size + threadIdx.x < padded ? item.payload[size + threadIdx.x] : 0;
    if (lcz_warp_index() == 0)
        lcz_prefetch(item.payload, size);
    lcz_add_payload_check(lcz_whole_block(), item.payload, padded,
                          lcz_misalignment(item.payload) != 0 ? self->aligned_payload : nullptr,
                          &self->check);
    const bool passes = !team_any(padding != 0) && self->check == item.chunk.payload_check;
    const bool numeric = item.chunk.pipeline == LCZ_PIPELINE_NUMERIC;
    const uint32_t width =
        numeric ? plain_payload_width(aligned_payload(self), size, item.chunk.raw_size) : 0;
    if (threadIdx.x == 0) {
        self->plain_width = width;
        self->slices.chunk = width || !numeric ? item.dst : nullptr;
        self->slices.chunk_size = item.chunk.raw_size;
        self->slices.hashed = false;
    }
    __syncthreads();
    return passes;
}

LCZ_STEP lcz_verdict decode_numeric() {
    decoder *self = shared_decoder();
    const lcz_decode_item &item = self->item;
    return decode_chunk(&self->slices.team, aligned_payload(self), item.chunk.stored_size, item.dst,
                        item.chunk.raw_size, self->plain_width);
}

LCZ_DEVICE lcz_verdict decode() {
    const lcz_chunk &chunk = shared_decoder()->item.chunk;
    if (chunk.pipeline == LCZ_PIPELINE_NUMERIC)
        return decode_numeric();
    if (chunk.pipeline != LCZ_PIPELINE_ZEROS && chunk.pipeline != LCZ_PIPELINE_STORED)
        return chunk.pipeline == LCZ_PIPELINE_ZSTD ? LCZ_VERDICT_HOST_ONLY
                                                   : LCZ_VERDICT_UNSUPPORTED;
    return chunk.stored_size == (chunk.pipeline == LCZ_PIPELINE_STORED ? chunk.raw_size : 0)
               ? LCZ_VERDICT_GOOD
               : LCZ_VERDICT_MALFORMED;
}

/* Hashes a chunk that no stage has, and stores it unless its sections are in place already. */
LCZ_STEP void deliver() {
    decoder *self = shared_decoder();
    const lcz_decode_item &item = self->item;
    const uint32_t size = item.chunk.raw_size, pipeline = item.chunk.pipeline;
    const bool in_place = self->slices.chunk == nullptr;
    __syncthreads();
    if (threadIdx.x == 0)
        self->slices.chunk = item.dst;
    TEAM_FOR (i, pipeline == LCZ_PIPELINE_ZEROS ? SLICE_BYTES / LCZ_VECTOR_BYTES : 0)
        ((uint4 *)slice_memory())[i] = make_uint4(0, 0, 0, 0);
    STRIDED_FOR (at, 0, size, SLICE_BYTES) {
        if (pipeline == LCZ_PIPELINE_ZEROS)
            __syncthreads();
        else if (pipeline == LCZ_PIPELINE_STORED)
            load_slice(aligned_payload(self), at, lcz_padded_size(size), true);
        else
            load_slice(in_place ? item.dst : self->slices.team.work, at, size, in_place);
        if (in_place)
            hash_slice(at);
        else
            deliver_slice(at);
    }
}

LCZ_STEP void conclude(lcz_verdict verdict) {
    const decoder *self = shared_decoder();
    __syncthreads();
    if (verdict == LCZ_VERDICT_GOOD && !self->slices.hashed)
        deliver();
    if (verdict == LCZ_VERDICT_GOOD && team_part() == 0 &&
        finish_hash() != self->item.chunk.raw_hash)
        verdict = LCZ_VERDICT_CHECKSUM;
    if (verdict != LCZ_VERDICT_GOOD && threadIdx.x == 0)
        lcz_failure_note(self->item.failure, self->item.offset, verdict);
}

/* Returns false for a block that has no memory or no chunk. */
LCZ_DEVICE bool start(decoder *self, lcz_decode_queue *queue, size_t memory_bytes) {
    size_t count = queue->count, used = lcz_whole_lines(lcz_decode_queue_bytes(count));
    uint32_t chunk_size = chunk_size_for(queue->max_raw_size);
    size_t each = block_bytes(chunk_size);
    size_t blocks = used <= memory_bytes && count <= INT32_MAX ? (memory_bytes - used) / each : 0;
    if (blocks == 0 && queue->max_raw_size > 0 && blockIdx.x == 0 && threadIdx.x == 0)
        queue->starved = 1;
    if (blockIdx.x >= min(blocks, count) || queue->finished == count)
        return false;
    uint8_t *memory = (uint8_t *)queue + used + blockIdx.x * each;
    if (threadIdx.x == 0) {
        self->queue = queue;
        self->aligned_payload = memory;
        self->count = (uint32_t)count;
        self->has_refusal = queue->has_refusal;
    }
    lcz_team_init(memory + lcz_chunk_buffer_bytes(chunk_size), chunk_size, nullptr);
    return true;
}

} // namespace

static __global__ void __launch_bounds__(LCZ_CODER_THREADS, LCZ_CODER_BLOCKS_PER_SM)
    lcz_decode_kernel(lcz_decode_queue *queue, size_t memory_bytes,
                      const __grid_constant__ lcz_xxh3_secret secret) {
    if (!start(shared_decoder(), queue, memory_bytes))
        return;
    lcz_xxh3_init(secret);
    while (draw()) {
        if (shared_decoder()->item.chunk.raw_size > 0)
            conclude(check_payload() ? decode() : LCZ_VERDICT_PAYLOAD_CHECK);
    }
}

size_t lcz_decode_memory_bytes(size_t count, size_t busy, uint32_t max_raw_size,
                               const lcz_device_limits &limits) {
    size_t blocks = std::min<size_t>(busy, limits.multiprocessors * LCZ_CODER_BLOCKS_PER_SM);
    return lcz_whole_lines(lcz_decode_queue_bytes(count)) +
           blocks * block_bytes(chunk_size_for(max_raw_size));
}

cudaError_t lcz_decode_launch(lcz_decode_queue *queue, size_t memory_bytes, uint32_t max_raw_size,
                              const lcz_device_limits &limits, cudaStream_t stream) {
    LCZ_CUDA_TRY(lcz_launch_lean_decode(queue, memory_bytes, max_raw_size, limits, stream));
    lcz_grid grid = {limits.multiprocessors * LCZ_CODER_BLOCKS_PER_SM, LCZ_CODER_THREADS,
                     sizeof(decoder)};
    return lcz_launch(lcz_decode_kernel, grid, stream, queue, memory_bytes,
                      lcz_xxh3_default_secret());
}
