/* The third encoding kernel. Resident blocks draw chunks in order, and each turn of a block is:
 *   1. code a chunk into a payload buffer, mostly hashing it on the way;
 *   2. publish its size;
 *   3. move the payloads whose offsets are known to their places.
 * A record's offset needs the sizes of all before it, so a block holds payloads back while slower
 * ones finish, and waits only when it has no room left. A block only ever waits for tickets below
 * its own, which running blocks hold, so the kernel ends however few of its blocks are resident. */
#define LCZ_TEAM_THREADS LCZ_CODER_THREADS
#include "codec/cuda/block.cuh"
#include "codec/cuda/stages/pipeline.cuh"
#include "codec/cuda/turns.cuh"

namespace {

/* All that outlives a step is here, which leaves the registers to the pipelines. The stacks of a
 * multiprocessor's threads overflow the L1 cache, so each value kept on them would cost a miss. */
struct encoder {
    lcz_slices slices;
    lcz_encode_job job;
    lcz_plan plan; /* of the current turn */
    lcz_turn turns[LCZ_HELD_PAYLOADS];
    uint32_t starts[LCZ_HELD_PAYLOADS]; /* of their payloads in the block's memory */
    uint32_t index, oldest;             /* of the current turn, and of the first that is held */
    lcz_summed summed;
};

/* Hopper has 228 KiB, and keeps 1 KiB for each block. */
static_assert(4 * (sizeof(encoder) + LCZ_STATIC_SHARED_BYTES + 1024) <= 228 << 10,
              "four blocks must fit");

LCZ_DEVICE encoder *shared_encoder() {
    return (encoder *)lcz_dynamic_shared();
}

/* A block's memory holds a ring of payloads, and then its team's. */
LCZ_DEVICE uint8_t *block_memory(const lcz_encode_job &job, uint32_t at) {
    return job.block_memory + blockIdx.x * job.block_bytes + at;
}

LCZ_DEVICE uint32_t ring_bytes(const lcz_encode_job &job) {
    return LCZ_PAYLOAD_BUFFERS * (uint32_t)lcz_chunk_buffer_bytes(job.options.chunk_size);
}

/* Where the next payload has room beside those held, or UINT32_MAX. Starting at 0 whenever that is
 * free keeps the ring's traffic in the L2 cache. */
LCZ_DEVICE uint32_t find_room(const encoder *self) {
    if (self->turns[self->oldest].chunk.raw_size == 0)
        return 0;
    const uint32_t newest = (self->index + LCZ_HELD_PAYLOADS - 1) % LCZ_HELD_PAYLOADS;
    const uint32_t needed = (uint32_t)lcz_chunk_buffer_bytes(self->job.options.chunk_size);
    const uint32_t first = self->starts[self->oldest];
    const uint32_t end =
        self->starts[newest] + (uint32_t)lcz_whole_lines(self->turns[newest].chunk.stored_size + 1);
    if (self->index == self->oldest)
        return UINT32_MAX;
    if (end <= first)
        return end + needed <= first ? end : UINT32_MAX;
    return needed <= first ? 0 : end + needed <= ring_bytes(self->job) ? end : UINT32_MAX;
}

/* Returns false where a size before the turn's is yet to be published. */
LCZ_DEVICE bool find_place(encoder *self, lcz_turn *held) {
    constexpr uint32_t BATCH = 8;
    const volatile uint32_t *sizes = far_pointer(self->job.record_sizes);
    uint64_t bytes = 0;
    STRIDED_FOR (first, lcz_first_unsummed(self->summed, *held), held->ticket, BATCH * TEAM_SIZE) {
        uint32_t own[BATCH], sums[2] = {0, 0};
        EACH (i, BATCH)
            own[i] = sizes[min(first + i * TEAM_SIZE + TEAM_RANK, held->ticket - 1)];
        EACH (i, BATCH) {
            sums[0] += first + i * TEAM_SIZE + TEAM_RANK < held->ticket ? own[i] : 0;
            sums[1] += own[i] == 0;
        }
        team_sums(sums, 2);
        if (sums[1])
            return false;
        bytes += sums[0];
    }
    __syncthreads();
    if (threadIdx.x == 0)
        lcz_set_place(self->job, &self->summed, held, bytes);
    __syncthreads();
    return true;
}

/* Step 3. After the `last` turn it places all. */
LCZ_STEP void place(bool last) {
    encoder *self = shared_encoder();
    for (lcz_turn *held; (held = &self->turns[self->oldest])->chunk.raw_size > 0;) {
        const uint8_t *payload = far_pointer(block_memory(self->job, self->starts[self->oldest]));
        if (!find_place(self, held)) {
            if (!last && find_room(self) != UINT32_MAX)
                return;
            __nanosleep(4000);
            continue;
        }
        if (team_part() == 0 && held->chunk.pipeline == LCZ_PIPELINE_NUMERIC)
            lcz_prefetch(payload, held->chunk.stored_size);
        lcz_move_to_place(lcz_whole_block(), held, payload);
        __syncthreads();
        if (threadIdx.x == 0) {
            self->job.chunks[held->ticket] = held->chunk;
            held->chunk.raw_size = 0;
            self->oldest = (self->oldest + 1) % LCZ_HELD_PAYLOADS;
        }
        __syncthreads();
    }
}

/* Most chunks show a nonzero byte at the first look. */
LCZ_DEVICE bool is_zero(const uint8_t *bytes, uint32_t size) {
    for (uint32_t at = 0, step = 2048; at < size; at += step, step = SLICE_BYTES) {
        uint32_t bits = 0;
        lcz_each_vector(
            lcz_whole_block(), bytes + at, min(size - at, step),
            [&](uint32_t, uint4 vector) { bits |= vector.x | vector.y | vector.z | vector.w; });
        if (team_any(bits != 0))
            return false;
    }
    return true;
}

/* Draws the next chunk, and returns whether there is one with a nonzero byte. */
LCZ_STEP bool draw() {
    encoder *self = shared_encoder();
    lcz_turn *current = &self->turns[self->index];
    __syncthreads();
    if (threadIdx.x == 0) {
        self->starts[self->index] = find_room(self);
        lcz_draw(self->job, current);
        self->slices.chunk = (uint8_t *)current->src;
        self->slices.chunk_size = current->chunk.raw_size;
        self->slices.hashed = false;
    }
    __syncthreads();
    const uint32_t size = current->chunk.raw_size;
    if (size == 0)
        return false;
    if (lcz_warp_index() == 0)
        lcz_prefetch(current->src, min(size, (uint32_t)SLICE_BYTES));
    TEAM_FOR (word, sizeof(lcz_plan) / 8)
        ((uint64_t *)&self->plan)[word] = ((const uint64_t *)current->plan)[word];
    return !is_zero(current->src, size);
}

/* Step 1. */
LCZ_STEP uint32_t code() {
    encoder *self = shared_encoder();
    const lcz_turn *current = &self->turns[self->index];
    return encode_chunk(&self->slices.team, &self->plan, current->src, current->chunk.raw_size,
                        block_memory(self->job, self->starts[self->index]));
}

/* Step 2. Returns whether there was a chunk. */
LCZ_STEP bool publish(bool nonzero, uint32_t stored) {
    encoder *self = shared_encoder();
    const uint32_t index = self->index;
    lcz_turn *current = &self->turns[index];
    const uint32_t size = current->chunk.raw_size;
    const uint32_t pipeline = stored > 0 ? LCZ_PIPELINE_NUMERIC : LCZ_PIPELINE_STORED;
    __syncthreads();
    if (threadIdx.x == 0 && size > 0)
        lcz_publish_size(self->job, current, nonzero ? pipeline : (uint32_t)LCZ_PIPELINE_ZEROS,
                         stored);
    STRIDED_FOR (at, 0, self->slices.hashed ? 0 : size, SLICE_BYTES) {
        load_slice(current->src, at, size, true);
        hash_slice(at);
    }
    if (team_part() == 0 && size > 0) {
        const uint64_t hash = finish_hash();
        if (lcz_lane() == 0)
            current->chunk.raw_hash = hash;
    }
    if (threadIdx.x == 0)
        self->index = (index + 1) % LCZ_HELD_PAYLOADS;
    __syncthreads();
    return size > 0;
}

LCZ_DEVICE void start(const lcz_encode_job &job) {
    encoder *self = shared_encoder();
    if (threadIdx.x == 0) {
        self->job = job;
        self->index = self->oldest = 0;
        self->summed.ticket = 0;
        for (lcz_turn &turn : self->turns)
            turn = lcz_turn{};
    }
    lcz_team_init(block_memory(job, ring_bytes(job)), job.options.chunk_size, &job.options);
}

} // namespace

static __global__ void __launch_bounds__(LCZ_CODER_THREADS, LCZ_CODER_BLOCKS_PER_SM)
    lcz_encode_kernel(const __grid_constant__ lcz_encode_job job,
                      const __grid_constant__ lcz_xxh3_secret secret) {
    start(job);
    lcz_xxh3_init(secret);
    for (bool more = true; more;) {
        more = draw() ? publish(true, code()) : publish(false, 0);
        place(!more);
    }
}

cudaError_t lcz_launch_encode(const lcz_encode_job &job, cudaStream_t stream) {
    return lcz_launch(lcz_encode_kernel, {job.blocks, LCZ_CODER_THREADS, sizeof(encoder)}, stream,
                      job, lcz_xxh3_default_secret());
}
