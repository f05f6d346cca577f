/* The third encoding kernel. Resident blocks draw chunks in order, and each turn of a block is:
 *   1. load the chunk into the work buffer, and sum its hash;
 *   2. the first warp finishes the hash, while the others move an earlier payload to its place;
 *   3. code the chunk into a payload buffer, and publish its size.
 * A record's offset needs the sizes of all before it. Holding payloads back for a turn or two
 * gives slower blocks time to publish theirs. A block only ever waits for lower tickets, which
 * running blocks hold, so the kernel ends however few of its blocks are resident. */
#define LCZ_TEAM_THREADS LCZ_ENCODE_THREADS
#include "codec/cuda/block.cuh"
#include "codec/cuda/routes.cuh"
#include "codec/cuda/stages/pipeline.cuh"
#include "codec/cuda/turns.cuh"

namespace {

/* The held turns, the current one and the next. */
constexpr uint32_t TURNS = LCZ_HELD_PAYLOADS + 2;

/* All that outlives a step is here, which leaves the registers to the pipelines. The stacks of a
 * whole block overflow the L1 cache, so each value kept on them would cost a miss. */
struct alignas(LCZ_LINE_BYTES) encoder {
    lcz_team team;
    lcz_encode_job job;
    lcz_plan plan; /* of the current lcz_turn */
    lcz_turn turns[TURNS];
    uint32_t number; /* of the current lcz_turn */
    uint8_t *work;
    lcz_summed summed;
};

LCZ_DEVICE encoder *shared_encoder() {
    return (encoder *)lcz_dynamic_shared();
}

static_assert(sizeof(lcz_team::spare) >= LCZ_HASH_SUMS_BYTES, "the hash sums must fit");

/* A block's memory holds its payload buffers, a work buffer, and the pipelines' scratch. */
LCZ_DEVICE uint8_t *block_buffer(const lcz_encode_job &job, uint32_t index) {
    return job.block_memory + blockIdx.x * job.block_bytes +
           index * lcz_chunk_buffer_bytes(job.options.chunk_size);
}

/* One thread draws the next chunk. */
LCZ_STEP void draw(uint32_t number) {
    lcz_draw(shared_encoder()->job, &shared_encoder()->turns[number % TURNS]);
}

/* Drawing early hides the latency. Near the end it would leave one block with two chunks and
 * another with none. */
LCZ_DEVICE bool draws_early(const encoder *self) {
    return self->turns[self->number % TURNS].ticket + gridDim.x < lcz_ticket_count(self->job);
}

LCZ_DEVICE lcz_turn *held_turn(encoder *self) {
    return self->number >= LCZ_HELD_PAYLOADS
               ? &self->turns[(self->number - LCZ_HELD_PAYLOADS) % TURNS]
               : nullptr;
}

LCZ_DEVICE uint8_t *payload_buffer(const encoder *self) {
    return block_buffer(self->job, self->number % LCZ_HELD_PAYLOADS);
}

/* Steps 1 and 2. Returns whether the chunk has a nonzero byte. */
LCZ_STEP bool exchange() {
    encoder *self = shared_encoder();
    lcz_turn *current = &self->turns[self->number % TURNS], *held = held_turn(self);
    uint32_t size = current->chunk.raw_size;
    lcz_work_start_load(self->work, current->src, size);
    if (lcz_warp_index() == 0) {
        if (threadIdx.x == 0 && draws_early(self))
            draw(self->number + 1);
    } else if (lcz_warp_index() == 1) {
        if (held != nullptr)
            lcz_find_place(self->job, &self->summed, held);
    } else if (size > 0) {
        STRIDED_FOR (word, threadIdx.x - 2 * LCZ_LANES, sizeof(lcz_plan) / 8,
                     TEAM_SIZE - 2 * LCZ_LANES)
            ((uint64_t *)&self->plan)[word] = ((const uint64_t *)current->plan)[word];
        if (held != nullptr && held->chunk.pipeline == LCZ_PIPELINE_NUMERIC)
            lcz_prefetch({threadIdx.x - 2 * LCZ_LANES, TEAM_SIZE - 2 * LCZ_LANES},
                         payload_buffer(self), held->chunk.stored_size);
    }
    uint64_t *sums = (uint64_t *)self->team.spare;
    lcz_route_within_work route = {self->work, 0};
    lcz_work_wait();
    uint64_t carried = size > 0 ? lcz_hash_absorb(route, size, sums) : 0;
    bool nonzero = __syncthreads_or(route.bits != 0) != 0;

    if (lcz_warp_index() > 0) {
        if (held != nullptr)
            lcz_move_to_place(lcz_other_warps(), held, payload_buffer(self));
    } else if (size > 0) {
        uint64_t hash = lcz_hash_finish(carried, sums, current->src, size);
        if (lcz_lane() == 0)
            current->chunk.raw_hash = hash;
    }
    __syncthreads();
    if (held != nullptr && threadIdx.x == 0)
        self->job.chunks[held->ticket] = held->chunk;
    return nonzero;
}

/* Step 3. */
LCZ_STEP uint32_t code() {
    encoder *self = shared_encoder();
    const lcz_turn *current = &self->turns[self->number % TURNS];
    return encode_chunk(&self->team, &self->plan, current->src, current->chunk.raw_size,
                        payload_buffer(self), true);
}

/* Publishes the size, and moves on. Returns whether there is more to do. */
LCZ_STEP bool end_turn(bool nonzero, uint32_t stored) {
    encoder *self = shared_encoder();
    __syncthreads();
    if (threadIdx.x == 0) {
        lcz_turn *current = &self->turns[self->number % TURNS];
        uint32_t pipeline = stored > 0 ? LCZ_PIPELINE_NUMERIC : LCZ_PIPELINE_STORED;
        if (current->chunk.raw_size > 0)
            lcz_publish_size(self->job, current, nonzero ? pipeline : (uint32_t)LCZ_PIPELINE_ZEROS,
                             stored);
        if (!draws_early(self))
            draw(self->number + 1);
        self->number++;
    }
    __syncthreads();
    return held_turn(self) == nullptr || held_turn(self)->chunk.raw_size > 0;
}

LCZ_DEVICE void start(const lcz_encode_job &job, bool work_is_shared) {
    encoder *self = shared_encoder();
    uint8_t *work = work_is_shared ? (uint8_t *)(self + 1) : block_buffer(job, LCZ_HELD_PAYLOADS);
    if (threadIdx.x == 0) {
        self->job = job;
        self->work = work;
        self->number = 0;
        self->summed.ticket = 0;
        draw(0);
    }
    lcz_team_init(&self->team, work, block_buffer(job, LCZ_HELD_PAYLOADS + 1),
                  job.options.chunk_size, &job.options);
}

} // namespace

static __global__ void __launch_bounds__(LCZ_ENCODE_THREADS, LCZ_ENCODE_BLOCKS_PER_SM)
    lcz_encode_kernel(const __grid_constant__ lcz_encode_job job,
                      const __grid_constant__ lcz_xxh3_secret secret, bool work_is_shared) {
    start(job, work_is_shared);
    lcz_xxh3_init(secret);
    for (bool more = true; more;)
        more = exchange() ? end_turn(true, code()) : end_turn(false, 0);
}

cudaError_t lcz_launch_encode(const lcz_encode_job &job, const lcz_device_limits &limits,
                              cudaStream_t stream) {
    uint32_t chunk_size = job.options.chunk_size;
    bool work_is_shared =
        chunk_size <= lcz_largest_shared_chunk(limits, LCZ_ENCODE_BLOCKS_PER_SM, sizeof(encoder));
    size_t shared = sizeof(encoder) + (work_is_shared ? lcz_chunk_buffer_bytes(chunk_size) : 0);
    return lcz_launch(lcz_encode_kernel, {job.blocks, LCZ_ENCODE_THREADS, shared}, stream, job,
                      lcz_xxh3_default_secret(), work_is_shared);
}
