/* The encoding kernel of level 1. Resident blocks draw chunks in order, and each turn of a block
 * is:
 *   1. load the chunk, and sum its hash;
 *   2. measure it, publish its size, and pack it over itself;
 *   3. one warp finishes the hash, one finds the record's place, and one draws the next chunk;
 *   4. store the payload, summing its check on the way.
 * A block only ever waits for lower tickets, so the kernel ends however few blocks are resident. */
#include "codec/cuda/lean/piece_places.cuh"

#include "codec/cuda/turns.cuh"

#include <algorithm>

#define LCZ_TEMPLATE "codec/cuda/lean/maps.cuh"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/cuda/lean/encode_field.cuh"
#include "codec/pipeline/each_width.h"

namespace {

struct lean_encoder {
    lean_memory memory;
    lcz_plan plan;
    lcz_turn turns[2];
    lcz_summed summed;
};

LCZ_DEVICE void fetch_plan(lcz_plan *plan, const lcz_plan *from) {
    if (threadIdx.x != 0)
        return;
    const lcz_section_plan section = from->sections[0];
    const lcz_field_plan field = from->fields[0];
    plan->bias = from->bias;
    plan->sections[0] = section;
    plan->fields[0] = field;
}

/* Step 1. Returns whether the chunk has a nonzero byte. */
LCZ_DEVICE bool load(lean_encoder *self, const lcz_turn *current) {
    const uint32_t size = current->chunk.raw_size;
    lcz_work_start_load(self->memory.work, current->src, size);
    fetch_plan(&self->plan, current->plan);
    lcz_work_wait();
    lcz_route_within_work route = {self->memory.work, 0};
    lcz_hash_sums(route, size, LEAN_CHUNK_BYTES, self->memory.sums);
    return team_any(route.bits != 0);
}

/* Step 2. Returns how much of a numeric payload is in memory.front. */
LCZ_DEVICE uint32_t code(const lcz_encode_job &job, lean_encoder *self, lcz_turn *current,
                         bool nonzero) {
    const uint32_t size = current->chunk.raw_size;
    if (!nonzero || size < PLAN_MIN_BYTES) {
        if (threadIdx.x == 0)
            lcz_publish_size(job, current, nonzero ? LCZ_PIPELINE_STORED : LCZ_PIPELINE_ZEROS, 0);
        return 0;
    }
    auto publish = [&](uint32_t stored) {
        if (threadIdx.x == 0)
            lcz_publish_size(job, current,
                             stored < size ? LCZ_PIPELINE_NUMERIC : LCZ_PIPELINE_STORED, stored);
        return stored < size;
    };
    const lcz_section_plan own = self->plan.sections[0];
    const lcz_section_header section = {size, own.width, own.big_endian, 1, own.head};
    payload_out out = {self->memory.front, 0, LEAN_FRONT_BYTES};
    (void)write_section_header(&out, &section, current->src);
    BY_WIDTH(section.width, encode_lean, &self->memory, &out, &self->plan, section, current->src,
             publish);
    return out.at;
}

/* Step 3. */
LCZ_DEVICE void settle(const lcz_encode_job &job, lean_encoder *self, lcz_turn *current,
                       lcz_turn *next) {
    if (lcz_warp_index() == 0) {
        lcz_lanes_sync();
        lcz_find_place(job, &self->summed, current);
    } else if (lcz_warp_index() == 1) {
        const uint64_t hash =
            lcz_hash_finish(lcz_xxh3_start(lcz_lane() % LCZ_XXH3_SUMS), self->memory.sums, 0,
                            current->src, current->chunk.raw_size);
        if (lcz_lane() == 0)
            current->chunk.raw_hash = hash;
    } else if (lcz_warp_index() == 2) {
        if (lcz_lane() == 0)
            lcz_draw(job, next);
        lcz_lanes_sync();
        lcz_prefetch(next->src, next->chunk.raw_size);
    }
}

/* Step 4, for a numeric payload. */
LCZ_DEVICE void store(lean_memory *memory, lcz_turn *current, uint32_t front_bytes) {
    uint8_t *place = current->place;
    const uint32_t low_bytes = current->chunk.stored_size - front_bytes;
    const bool aligned = place != nullptr && lcz_misalignment(place) == 0;
    uint32_t sum = 0;
    auto send = [&](uint32_t at, uint4 vector) {
        sum += lcz_vector_terms(at, vector);
        if (aligned)
            lcz_store_once(place + at, vector);
    };
    const uint32_t own = threadIdx.x * LCZ_VECTOR_BYTES;
    if (own < front_bytes)
        send(own, *(const uint4 *)(memory->front + own));
    /* A warp's stores cover whole lines of the output. */
    const uint32_t skew = (uint32_t)((uintptr_t)place + front_bytes) % LCZ_LINE_BYTES & ~15U;
    each_work_vector(memory->work, (own - skew) % LEAN_PASS_BYTES, low_bytes,
                     [&](uint32_t at, uint4 vector) { send(front_bytes + at, vector); });
    lcz_add_terms(&current->chunk.payload_check, sum);
    if (place != nullptr && !aligned) {
        team_copy(place, memory->front, front_bytes);
        lcz_work_store(place + front_bytes, memory->work, 0, low_bytes);
    }
}

} // namespace

static __global__ void __launch_bounds__(LCZ_TEAM_THREADS, LEAN_BLOCKS_PER_SM)
    lcz_lean_encode_kernel(const __grid_constant__ lcz_encode_job job,
                           const __grid_constant__ lcz_xxh3_secret secret) {
    lean_encoder *self = (lean_encoder *)lcz_dynamic_shared();
    if (threadIdx.x == 0) {
        self->summed.ticket = 0;
        lcz_draw(job, &self->turns[0]);
    }
    lcz_xxh3_init(secret);
    for (uint32_t index = 0; self->turns[index].chunk.raw_size > 0; index ^= 1) {
        lcz_turn *current = &self->turns[index];
        const uint32_t front_bytes = code(job, self, current, load(self, current));
        settle(job, self, current, &self->turns[index ^ 1]);
        __syncthreads();
        if (current->chunk.pipeline == LCZ_PIPELINE_NUMERIC)
            store(&self->memory, current, front_bytes);
        else
            lcz_move_to_place(lcz_whole_block(), current, nullptr);
        __syncthreads();
        if (threadIdx.x == 0)
            job.chunks[current->ticket] = current->chunk;
    }
}

bool lcz_lean_encodes(const lcz_encode_job &job, const lcz_device_limits &limits) {
    return level_effort(job.options.level).lean && job.options.chunk_size <= LEAN_CHUNK_BYTES &&
           sizeof(lean_encoder) <= limits.shared_bytes;
}

cudaError_t lcz_launch_lean_encode(const lcz_encode_job &job, const lcz_device_limits &limits,
                                   cudaStream_t stream) {
    const uint32_t blocks = std::min(job.buffers.count * job.chunks_per_buffer,
                                     limits.multiprocessors * LEAN_BLOCKS_PER_SM);
    return lcz_launch(lcz_lean_encode_kernel, {blocks, LCZ_TEAM_THREADS, sizeof(lean_encoder)},
                      stream, job, lcz_xxh3_default_secret());
}
