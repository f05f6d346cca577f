/* The decoding kernel. Resident blocks draw chunks from a queue, and each turn of a block is:
 *   1. check the payload, while the first warp finishes the previous chunk's hash;
 *   2. decode it;
 *   3. store the chunk, summing its hash on the way. */
#define LCZ_TEAM_THREADS LCZ_DECODE_THREADS
#include "codec/cuda/block.cuh"
#include "codec/cuda/decode.cuh"
#include "codec/cuda/payload_check.cuh"
#include "codec/cuda/routes.cuh"
#include "codec/cuda/stages/pipeline.cuh"
#include "format/frame_header.h"

#include <algorithm>

namespace {

struct turn {
    lcz_decode_item item;
    uint32_t check;
    bool last; /* the queue has run out, and `item` is empty */
};

/* The previous turn, the current one and the next. */
constexpr uint32_t TURNS = 3;

/* All that outlives a turn is here, which leaves the registers to the pipelines. */
struct alignas(LCZ_LINE_BYTES) decoder {
    lcz_team team;
    turn turns[TURNS];
    uint8_t *work, *aligned_payload;
    lcz_decode_queue *queue;
    uint64_t carried[LCZ_LANES]; /* from the previous turn's hash sums */
    uint32_t count, blocks;
    uint32_t index; /* of the current turn */
    bool delivered; /* by the previous turn */
};

LCZ_DEVICE decoder *shared_decoder() {
    return (decoder *)lcz_dynamic_shared();
}

static_assert(sizeof(lcz_team::spare) >= LCZ_HASH_SUMS_BYTES, "the hash sums must fit");

LCZ_INLINE uint32_t chunk_size_for(uint32_t max_raw_size) {
    return 1U << lcz_chunk_log(max_raw_size);
}

/* A block's memory holds an aligned copy of a payload, a work buffer, and the pipelines' scratch.
 */
LCZ_INLINE size_t block_bytes(uint32_t chunk_size) {
    return 2 * lcz_chunk_buffer_bytes(chunk_size) + lcz_whole_lines(team_scratch_bytes(chunk_size));
}

LCZ_DEVICE void take(lcz_decode_queue *queue, uint32_t count, uint32_t ticket, turn *next) {
    next->last = ticket >= count;
    next->item = ticket < count ? lcz_decode_items(queue)[ticket] : lcz_decode_item{};
    next->check = 0;
}

LCZ_DEVICE void fail(const lcz_decode_item &item, lcz_verdict verdict) {
    if (threadIdx.x == 0)
        lcz_failure_note(item.failure, item.offset, verdict);
}

/* Step 1, for all warps but the first. Returns whether this thread saw padding that is not zero. */
LCZ_DEVICE bool check_payload(decoder *self, turn *current) {
    const uint8_t *payload = current->item.payload;
    uint32_t size = current->item.chunk.stored_size, padded = lcz_padded_size(size);
    uint32_t padding = size + (blockDim.x - 1 - threadIdx.x);
    uint8_t padding_byte = padding < padded ? payload[padding] : 0;
    lcz_add_payload_check(lcz_other_warps(), payload, padded,
                          lcz_misalignment(payload) != 0 ? self->aligned_payload : nullptr,
                          &current->check);
    return padding_byte != 0;
}

LCZ_DEVICE lcz_verdict decode_payload(decoder *self, const lcz_decode_item &item, bool *in_work) {
    const lcz_chunk &chunk = item.chunk;
    const uint8_t *payload =
        lcz_misalignment(item.payload) != 0 ? self->aligned_payload : item.payload;
    if (chunk.pipeline == LCZ_PIPELINE_NUMERIC)
        return decode_chunk(&self->team, payload, chunk.stored_size, item.dst, chunk.raw_size,
                            in_work);
    if (chunk.pipeline != LCZ_PIPELINE_ZEROS && chunk.pipeline != LCZ_PIPELINE_STORED)
        return chunk.pipeline == LCZ_PIPELINE_ZSTD ? LCZ_VERDICT_HOST_ONLY
                                                   : LCZ_VERDICT_UNSUPPORTED;
    if (chunk.stored_size != (chunk.pipeline == LCZ_PIPELINE_STORED ? chunk.raw_size : 0))
        return LCZ_VERDICT_MALFORMED;
    *in_work = true;
    uint8_t *work = self->work;
    if (chunk.pipeline == LCZ_PIPELINE_STORED)
        lcz_work_load(work, 0, payload, lcz_padded_size(chunk.raw_size));
    else
        for (uint32_t at = threadIdx.x * LCZ_VECTOR_BYTES; at < chunk.raw_size;
             at += blockDim.x * LCZ_VECTOR_BYTES)
            lcz_work_at<uint4>(work, at) = make_uint4(0, 0, 0, 0);
    return LCZ_VERDICT_GOOD;
}

/* Returns what lcz_hash_finish carries on from. */
LCZ_DEVICE uint64_t deliver(decoder *self, const lcz_decode_item &item, bool in_work) {
    return lcz_deliver(item.dst, in_work ? self->work : nullptr, item.chunk.raw_size,
                       (uint64_t *)self->team.spare);
}

/* Step 1, for the first warp. */
LCZ_DEVICE void check_hash(decoder *self, const lcz_decode_item &item, uint64_t carried) {
    const uint64_t *sums = (const uint64_t *)self->team.spare;
    if (lcz_hash_finish(carried, sums, item.dst, item.chunk.raw_size) != item.chunk.raw_hash)
        fail(item, LCZ_VERDICT_CHECKSUM);
}

/* Step 1. Returns whether there is a payload that passes. */
LCZ_STEP bool begin_turn() {
    decoder *self = shared_decoder();
    turn *current = &self->turns[self->index], *next = &self->turns[(self->index + 1) % TURNS];
    bool bad_padding = false;
    if (threadIdx.x == TEAM_SIZE - LCZ_LANES && !current->last)
        take(self->queue, self->count, self->blocks + atomicAdd(&self->queue->drawn, 1U), next);
    if (lcz_warp_index() > 0)
        bad_padding = check_payload(self, current);
    else if (self->delivered)
        check_hash(self, self->turns[(self->index + TURNS - 1) % TURNS].item,
                   self->carried[lcz_lane()]);
    bad_padding = __syncthreads_or(bad_padding) != 0;
    const lcz_chunk &chunk = current->item.chunk;
    return chunk.raw_size > 0 && !bad_padding && current->check == chunk.payload_check;
}

struct outcome {
    lcz_verdict verdict;
    bool in_work;
};

/* Step 2. */
LCZ_STEP outcome decode() {
    decoder *self = shared_decoder();
    outcome result = {LCZ_VERDICT_GOOD, false};
    result.verdict = decode_payload(self, self->turns[self->index].item, &result.in_work);
    return result;
}

/* Step 3. Returns whether there is another turn. */
LCZ_STEP bool end_turn(outcome result) {
    decoder *self = shared_decoder();
    const turn *current = &self->turns[self->index],
               *next = &self->turns[(self->index + 1) % TURNS];
    if (current->last)
        return false;
    lcz_prefetch(lcz_whole_block(), next->item.payload, next->item.chunk.stored_size);
    __syncthreads();
    bool good = result.verdict == LCZ_VERDICT_GOOD;
    uint64_t carried = good ? deliver(self, current->item, result.in_work) : 0;
    if (!good && current->item.chunk.raw_size > 0)
        fail(current->item, result.verdict);
    if (lcz_warp_index() == 0)
        self->carried[lcz_lane()] = carried;
    if (threadIdx.x == 0) {
        self->delivered = good;
        self->index = (uint32_t)(next - self->turns);
    }
    __syncthreads();
    return true;
}

/* Returns false for a block that has no memory or no chunk. */
LCZ_DEVICE bool start(decoder *self, lcz_decode_queue *queue, size_t memory_bytes,
                      uint32_t shared_chunk_size) {
    size_t count = queue->count, used = lcz_whole_lines(lcz_decode_queue_bytes(count));
    uint32_t chunk_size = chunk_size_for(queue->max_raw_size);
    size_t each = block_bytes(chunk_size), buffer = lcz_chunk_buffer_bytes(chunk_size);
    size_t blocks = used <= memory_bytes && count <= INT32_MAX ? (memory_bytes - used) / each : 0;
    if (blocks == 0 && queue->max_raw_size > 0 && blockIdx.x == 0 && threadIdx.x == 0)
        queue->starved = 1;
    if (blockIdx.x >= min(blocks, count) || queue->finished == count)
        return false;
    uint8_t *memory = (uint8_t *)queue + used + blockIdx.x * each;
    uint8_t *work = chunk_size <= shared_chunk_size ? (uint8_t *)(self + 1) : memory + buffer;
    if (threadIdx.x == 0) {
        self->queue = queue;
        self->index = 0;
        self->delivered = false;
        self->work = work;
        self->aligned_payload = memory;
        self->count = (uint32_t)count;
        self->blocks = (uint32_t)min(blocks, (size_t)gridDim.x);
        take(queue, (uint32_t)count, blockIdx.x, &self->turns[0]);
    }
    lcz_team_init(&self->team, work, memory + 2 * buffer, chunk_size, nullptr);
    return true;
}

} // namespace

static __global__ void __launch_bounds__(LCZ_DECODE_THREADS, LCZ_DECODE_BLOCKS_PER_SM)
    lcz_decode_kernel(lcz_decode_queue *queue, size_t memory_bytes, uint32_t shared_chunk_size,
                      const __grid_constant__ lcz_xxh3_secret secret) {
    if (!start(shared_decoder(), queue, memory_bytes, shared_chunk_size))
        return;
    lcz_xxh3_init(secret);
    for (bool more = true; more;)
        more = end_turn(begin_turn() ? decode() : outcome{LCZ_VERDICT_PAYLOAD_CHECK, false});
}

size_t lcz_decode_memory_bytes(size_t count, size_t busy, uint32_t max_raw_size,
                               const lcz_device_limits &limits) {
    size_t blocks = std::min<size_t>(busy, limits.multiprocessors * LCZ_DECODE_BLOCKS_PER_SM);
    return lcz_whole_lines(lcz_decode_queue_bytes(count)) +
           blocks * block_bytes(chunk_size_for(max_raw_size));
}

cudaError_t lcz_decode_launch(lcz_decode_queue *queue, size_t memory_bytes, uint32_t max_raw_size,
                              const lcz_device_limits &limits, cudaStream_t stream) {
    LCZ_CUDA_TRY(lcz_launch_lean_decode(queue, memory_bytes, max_raw_size, limits, stream));
    uint32_t shared_chunk =
        lcz_largest_shared_chunk(limits, LCZ_DECODE_BLOCKS_PER_SM, sizeof(decoder));
    /* Shared memory that would go unused is better left to the L1 cache. */
    if (max_raw_size > 0)
        shared_chunk = max_raw_size <= shared_chunk ? chunk_size_for(max_raw_size) : 0;
    lcz_grid grid = {limits.multiprocessors * LCZ_DECODE_BLOCKS_PER_SM, LCZ_DECODE_THREADS,
                     sizeof(decoder) + lcz_chunk_buffer_bytes(shared_chunk)};
    return lcz_launch(lcz_decode_kernel, grid, stream, queue, memory_bytes, shared_chunk,
                      lcz_xxh3_default_secret());
}
