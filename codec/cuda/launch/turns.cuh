/* How the blocks of an encoding kernel draw their chunks, and find each record's place. A place
 * needs the sizes of all records before it. A block only ever waits for tickets below its own,
 * which running blocks hold, so a kernel ends however few of its blocks run at once. */
#ifndef LCZ_CODEC_CUDA_LAUNCH_TURNS_CUH
#define LCZ_CODEC_CUDA_LAUNCH_TURNS_CUH

#include "codec/cuda/launch/encode.cuh"
#include "codec/cuda/primitives/block_hash.cuh"
#include "codec/cuda/primitives/payload_check.cuh"

struct lcz_turn {
    lcz_chunk chunk; /* raw_size is 0 when the tickets have run out */
    lcz_buffer buffer;
    const uint8_t *src;
    const uint8_t *plans; /* of its buffer */
    uint8_t *place;       /* of the payload in the output, or null if it does not fit */
    uint32_t ticket, index;
};

/* The bytes of a buffer's records before a ticket. The ticket starts as 0. */
struct lcz_summed {
    uint64_t bytes;
    uint32_t ticket;
};

/* One thread draws the next chunk. */
LCZ_DEVICE void lcz_draw(const lcz_encode_job &job, lcz_turn *next) {
    next->chunk = lcz_chunk{};
    while ((next->ticket = atomicAdd(job.next_ticket, 1U)) < lcz_ticket_count(job)) {
        lcz_input_piece piece =
            lcz_input_piece_at(job, next->ticket, job.chunks_per_buffer, job.options.chunk_size);
        if (piece.size > 0) {
            next->chunk.raw_size = piece.size;
            next->buffer = piece.buffer;
            next->src = piece.buffer.src + piece.offset;
            next->plans =
                job.plans + (size_t)piece.buffer_index * job.plans_per_buffer * job.plan_bytes;
            next->index = piece.index;
            return;
        }
        atomicMax(job.next_ticket, (piece.buffer_index + 1) * job.chunks_per_buffer);
    }
}

/* The plan for the bytes at `offset` in a turn's chunk. */
LCZ_DEVICE const lcz_plan *lcz_plan_at(const lcz_encode_job &job, const lcz_turn &turn,
                                       uint32_t offset) {
    const size_t region =
        ((size_t)turn.index * job.options.chunk_size + offset) >> lowest_bit(job.region_bytes);
    return (const lcz_plan *)in_global(turn.plans + region * job.plan_bytes);
}

/* One thread calls this. `stored` is the size of a coded payload, or 0 where there is none. */
LCZ_DEVICE void lcz_publish_size(const lcz_encode_job &job, lcz_turn *turn, bool zeros,
                                 uint32_t stored) {
    lcz_chunk *chunk = &turn->chunk;
    chunk->pipeline = zeros    ? (uint8_t)LCZ_PIPELINE_ZEROS
                      : stored ? job.options.level.pipeline
                               : (uint8_t)LCZ_PIPELINE_STORED;
    chunk->stored_size = zeros ? 0 : stored ? stored : chunk->raw_size;
    *(volatile uint32_t *)in_global(&job.record_sizes[turn->ticket]) =
        LCZ_CHUNK_HEADER_BYTES + lcz_padded_size(chunk->stored_size);
}

/* Four words that other blocks may be writing. */
LCZ_DEVICE uint4 lcz_load_fresh(const uint4 *at) {
    uint4 vector;
#ifdef __CUDA_ARCH__
    asm volatile("ld.relaxed.gpu.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(vector.x), "=r"(vector.y), "=r"(vector.z), "=r"(vector.w)
                 : "l"(__cvta_generic_to_global(at)));
#else
    const volatile uint32_t *words = (const volatile uint32_t *)at;
    vector = make_uint4(words[0], words[1], words[2], words[3]);
#endif
    return vector;
}

/* A warp adds the published sizes of tickets `from` to `to`, and waits for any that is missing. */
LCZ_DEVICE uint64_t lcz_sum_record_sizes(const uint32_t *published, uint32_t from, uint32_t to) {
    constexpr uint32_t IN_FLIGHT = 5, VECTOR = 4, ROUND = LCZ_LANES * VECTOR;
    uint64_t total = 0;
    STRIDED_FOR (base, from / VECTOR * VECTOR, to, IN_FLIGHT * ROUND) {
        const uint32_t first = base + lcz_lane() * VECTOR;
        auto load = [=](uint32_t i) {
            return lcz_load_fresh((const uint4 *)in_global(published) +
                                  min_u32(first + i * ROUND, to - 1) / VECTOR);
        };
        uint4 vectors[IN_FLIGHT];
        uint32_t sum = 0;
        EACH (i, IN_FLIGHT)
            vectors[i] = load(i);
        EACH (i, IN_FLIGHT) {
            for (;; __nanosleep(LCZ_POLL_NANOSECONDS), vectors[i] = load(i)) {
                const uint32_t sizes[VECTOR] = {vectors[i].x, vectors[i].y, vectors[i].z,
                                                vectors[i].w};
                uint32_t own = 0;
                bool missing = false;
                EACH (j, VECTOR) {
                    if (first + i * ROUND + j - from < to - from)
                        own += sizes[j], missing |= sizes[j] == 0;
                }
                if (!lcz_lanes_any(missing)) {
                    sum += own;
                    break;
                }
            }
        }
        total += warp_sum(sum);
    }
    return total;
}

/* A warp finds the place of a record whose size it has published. The look-back stops at this
 * block's previous record, about one ticket per block ago, so it takes a single round of loads. */
LCZ_DEVICE void lcz_find_place(const lcz_encode_job &job, lcz_summed *summed, lcz_turn *turn) {
    const uint32_t first = turn->ticket - turn->index;
    const uint64_t before =
        (summed->ticket > first ? summed->bytes : 0) +
        lcz_sum_record_sizes(job.record_sizes, max(summed->ticket, first), turn->ticket);
    warp_sync();
    if (lcz_lane() != 0)
        return;
    *summed = {before, turn->ticket};
    uint64_t offset = before + job.spacing.lead +
                      (uint64_t)(turn->index >> job.spacing.chunks_log) * job.spacing.gap;
    job.record_offsets[turn->ticket] = offset;
    if (turn->buffer.src_size > job.spacing.headless)
        offset += LCZ_CHUNK_HEADER_BYTES;
    bool fits = offset + lcz_padded_size(turn->chunk.stored_size) <= turn->buffer.dst_capacity;
    turn->place = fits ? turn->buffer.dst + offset : nullptr;
}

/* The block copies the payload, from `coded` unless the chunk is stored, and sums its check. */
TEAM_STAGE void lcz_move_to_place(lcz_turn *turn, const uint8_t *coded) {
    team_state_is_shared(turn);
    const uint32_t size = turn->chunk.stored_size;
    const uint8_t *payload =
        in_global(turn->chunk.pipeline == LCZ_PIPELINE_STORED ? turn->src : coded);
    uint8_t *place = turn->place;
    if ((lcz_misalignment(payload) | lcz_misalignment(place) | size % LCZ_VECTOR_BYTES) == 0) {
        lcz_add_payload_check<false>(TEAM_RANK, TEAM_SIZE, payload, size, place,
                                     &turn->chunk.payload_check);
        return;
    }
    uint32_t sum = 0;
    STRIDED_FOR (at, TEAM_RANK * LCZ_VECTOR_BYTES, size, TEAM_SIZE * LCZ_VECTOR_BYTES)
        sum += lcz_vector_terms(at, lcz_load_any_vector(payload, size, at));
    lcz_add_terms(&turn->chunk.payload_check, sum);
    lcz_copy(place, only_if(turn->place != nullptr, lcz_padded_size(size)), payload, size);
}

#endif
