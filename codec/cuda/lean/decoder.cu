/* The decoding kernel for chunks of level 1. It empties the queue's items that it has decoded and
 * found good, and leaves every other verdict to the general kernel. Each turn of a block is:
 *   1. load the payload, while one warp finishes the previous hash and one fetches the next item;
 *   2. sum the payload's check, and unpack it over itself;
 *   3. store the chunk, summing its hash on the way. */
#include "codec/cuda/lean/piece_places.cuh"

#include "codec/cuda/decode.cuh"

#define LCZ_TEMPLATE "codec/cuda/lean/maps.cuh"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/cuda/lean/strides.cuh"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/cuda/lean/decode_field.cuh"
#include "codec/pipeline/each_width.h"

namespace {

struct lean_turn {
    lcz_decode_item item; /* empty past the queue's end */
    uint32_t check;
};

/* The previous turn, the current one and the next. */
constexpr uint32_t LEAN_TURNS = 3;

struct lean_decoder {
    lean_memory memory;
    lean_turn turns[LEAN_TURNS];
};

/* A warp fetches an item, and asks the L2 cache for its payload. */
LCZ_DEVICE void fetch(lcz_decode_queue *queue, uint32_t count, uint32_t number, lean_turn *next) {
    const lcz_decode_item item =
        number < count ? lcz_decode_items(queue)[number] : lcz_decode_item{};
    if (lcz_lane() == 0)
        *next = {item, 0};
    lcz_prefetch(item.payload, item.chunk.stored_size);
}

/* A warp finishes a chunk's hash. */
LCZ_DEVICE void finish(lcz_decode_queue *queue, uint32_t number, const lean_turn &turn,
                       const uint64_t *sums) {
    const lcz_chunk &chunk = turn.item.chunk;
    const uint64_t hash = lcz_hash_finish(lcz_xxh3_start(lcz_lane() % LCZ_XXH3_SUMS), sums, 0,
                                          turn.item.dst, chunk.raw_size);
    if (lcz_lane() == 0 && hash == chunk.raw_hash && turn.check == chunk.payload_check) {
        lcz_decode_items(queue)[number].chunk = lcz_chunk{};
        atomicAdd(&queue->finished, 1U);
    }
}

/* Also copies the payload's front. Returns whether the padding is zero. */
LCZ_DEVICE bool check_payload(lean_memory *memory, lean_turn *current) {
    const uint32_t size = current->item.chunk.stored_size, own = threadIdx.x * LCZ_VECTOR_BYTES;
    uint32_t sum = 0;
    if (own < min(size, (uint32_t)LEAN_FRONT_BYTES))
        *(uint4 *)(memory->front + own) = lcz_work_at<uint4>(memory->work, own);
    each_work_vector(memory->work, own, size,
                     [&](uint32_t at, uint4 vector) { sum += lcz_vector_terms(at, vector); });
    lcz_add_terms(&current->check, sum);
    const uint32_t padding = size + threadIdx.x;
    return !team_any(padding < lcz_padded_size(size) &&
                     lcz_work_at<uint8_t>(memory->work, padding) != 0);
}

LCZ_DEVICE bool decode_numeric(lean_memory *memory, const lcz_decode_item &item, bool *in_work) {
    const uint32_t size = item.chunk.raw_size, stored = item.chunk.stored_size;
    payload_in in = {memory->front, 0, min(stored, (uint32_t)LEAN_FRONT_BYTES)};
    lcz_section_header section;
    if (stored % LCZ_RECORD_ALIGNMENT != 0 || !read_section_header(&in, &section, item.dst, size) ||
        section.size != size || section.fields != 1 ||
        !BY_WIDTH(section.width, decode_lean, memory, &in, stored, section_elements(&section)))
        return false;
    *in_work = section_is_plain(&section, size);
    if (!*in_work) {
        const lcz_view view = field_view(&section, item.dst, 0);
        BY_WIDTH(section.width, store_view, &view, memory->work);
    }
    return true;
}

/* Step 2. */
LCZ_DEVICE bool decode(lean_memory *memory, lean_turn *current, bool *in_work) {
    const lcz_chunk &chunk = current->item.chunk;
    if (chunk.raw_size == 0 || !check_payload(memory, current))
        return false;
    if (chunk.pipeline == LCZ_PIPELINE_NUMERIC)
        return decode_numeric(memory, current->item, in_work);
    if (chunk.pipeline != LCZ_PIPELINE_ZEROS)
        return chunk.pipeline == LCZ_PIPELINE_STORED && chunk.stored_size == chunk.raw_size;
    each_work_vector(memory->work, threadIdx.x * LCZ_VECTOR_BYTES, chunk.raw_size,
                     [](uint32_t, uint4 &vector) { vector = make_uint4(0, 0, 0, 0); });
    __syncthreads();
    return chunk.stored_size == 0;
}

} // namespace

static __global__ void __launch_bounds__(LCZ_TEAM_THREADS, LEAN_BLOCKS_PER_SM)
    lcz_lean_decode_kernel(lcz_decode_queue *queue, size_t memory_bytes,
                           const __grid_constant__ lcz_xxh3_secret secret) {
    lean_decoder *self = (lean_decoder *)lcz_dynamic_shared();
    lean_memory *memory = &self->memory;
    if (queue->max_raw_size > LEAN_CHUNK_BYTES || queue->count > INT32_MAX || queue->has_refusal ||
        lcz_decode_queue_bytes(queue->count) > memory_bytes || blockIdx.x >= queue->count)
        return;
    const uint32_t count = (uint32_t)queue->count;
    if (lcz_warp_index() == 1)
        fetch(queue, count, blockIdx.x, &self->turns[0]);
    lcz_xxh3_init(secret);
    bool delivered = false;
    int32_t credit = 2; /* a block gives up on a queue that is mostly of other levels */
    for (uint32_t number = blockIdx.x, index = 0;; number += gridDim.x) {
        lean_turn *current = &self->turns[index];
        const lcz_decode_item &item = current->item;
        const bool last = number >= count || credit == 0;
        index = (index + 1) % LEAN_TURNS;
        if (!last && item.chunk.stored_size > 0)
            lcz_work_start_load(memory->work, item.payload,
                                lcz_padded_size(min(item.chunk.stored_size, item.chunk.raw_size)));
        if (lcz_warp_index() == 0 && delivered)
            finish(queue, number - gridDim.x, self->turns[(index + 1) % LEAN_TURNS], memory->sums);
        if (last)
            return;
        if (lcz_warp_index() == 1)
            fetch(queue, count, number + gridDim.x, &self->turns[index]);
        lcz_work_wait();

        bool in_work = true;
        delivered =
            item.chunk.stored_size <= item.chunk.raw_size && decode(memory, current, &in_work);
        lcz_route_from_memory stored = {item.dst};
        if (delivered && in_work)
            lcz_deliver(item.dst, memory->work, item.chunk.raw_size, LEAN_CHUNK_BYTES,
                        memory->sums);
        else if (delivered)
            lcz_hash_sums(stored, item.chunk.raw_size, LEAN_CHUNK_BYTES, memory->sums);
        credit += delivered ? 1 : -1;
        __syncthreads();
    }
}

cudaError_t lcz_launch_lean_decode(lcz_decode_queue *queue, size_t memory_bytes,
                                   uint32_t max_raw_size, const lcz_device_limits &limits,
                                   cudaStream_t stream) {
    if (max_raw_size > LEAN_CHUNK_BYTES || sizeof(lean_decoder) > limits.shared_bytes)
        return cudaSuccess;
    const lcz_grid grid = {limits.multiprocessors * LEAN_BLOCKS_PER_SM, LCZ_TEAM_THREADS,
                           sizeof(lean_decoder)};
    return lcz_launch(lcz_lean_decode_kernel, grid, stream, queue, memory_bytes,
                      lcz_xxh3_default_secret());
}
