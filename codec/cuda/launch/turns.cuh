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

    uint32_t ticket, index;
};

/* The bytes of a buffer's records before a ticket. The ticket starts as 0. */
struct lcz_summed {
    uint64_t bytes;
    uint32_t ticket;
};

LCZ_DEVICE uint32_t lcz_ticket_count(const lcz_encode_job &job) {
    return job.buffers.count * job.chunks_per_buffer;
}

LCZ_DEVICE uint32_t lcz_draw_ticket(const lcz_encode_job &job) {
    return atomicAdd(in_global(job.next_ticket), 1U);
}

/* One thread takes the chunk of a ticket, and draws others while that has none. */
LCZ_DEVICE void lcz_take_turn(const lcz_encode_job &job, uint32_t ticket, lcz_turn *next) {
    next->chunk = lcz_chunk{};
    for (; ticket < lcz_ticket_count(job); ticket = lcz_draw_ticket(job)) {
        lcz_input_piece piece =
            lcz_input_piece_at(job, ticket, job.chunks_per_buffer, job.options.chunk_size);
        if (piece.size > 0) {
            next->chunk.raw_size = piece.size;
            next->buffer = piece.buffer;
            next->src = piece.buffer.src + piece.offset;
            next->plans =
                job.plans + (size_t)piece.buffer_index * job.plans_per_buffer * job.plan_bytes;
            next->ticket = ticket, next->index = piece.index;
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

/* This thread's part of the sizes of tickets `from` to `to`. It waits for any that is missing. */
LCZ_DEVICE uint64_t lcz_sum_record_sizes(const uint32_t *published, uint32_t from, uint32_t to) {
    uint64_t sum = 0;
    STRIDED_FOR (first, from / 4 * 4 + 4 * TEAM_RANK, to, 4 * TEAM_SIZE) {
        for (;; __nanosleep(200)) {
            const uint4 vector = lcz_load_fresh((const uint4 *)(published + first));
            const uint32_t sizes[4] = {vector.x, vector.y, vector.z, vector.w};
            uint32_t own = 0;
            bool missing = false;
            EACH (i, 4) {
                if (first + i - from < to - from)
                    own += sizes[i], missing |= sizes[i] == 0;
            }
            if (!missing) {
                sum += own;
                break;
            }
        }
    }
    return sum;
}

/* The block completes a record whose size it has published: it finds its place, and copies the
 * payload there, from `coded` unless the chunk is stored. The look-back stops at this block's
 * previous record, about one ticket per block ago, so it takes a single round of loads. When any
 * thread returns, `coded` may change; after one more barrier, `turn` may too. */
TEAM_STAGE void lcz_place_record(const lcz_encode_job &job, lcz_summed *summed,
                                 const lcz_turn *turn, const uint8_t *coded) {
    constexpr uint32_t PASS = LCZ_CODER_THREADS * LCZ_VECTOR_BYTES;
    team_state_is_shared(summed);
    team_state_is_shared(turn);
    const uint32_t size = turn->chunk.stored_size, own = TEAM_RANK * LCZ_VECTOR_BYTES;
    const uint8_t *payload =
        in_global(turn->chunk.pipeline == LCZ_PIPELINE_STORED ? turn->src : coded);
    /* A payload of a page waits in registers, so that its loads overlap with the look-back's. */
    const bool held =
        size <= LCZ_PAGE_BYTES &&
        ((uintptr_t)payload | (uintptr_t)turn->buffer.dst | size) % LCZ_VECTOR_BYTES == 0;
    const int32_t left = held ? (int32_t)(size - own) : 0;
    uint4 vectors[LCZ_PAGE_BYTES / PASS];
    EACH (i, LCZ_PAGE_BYTES / PASS) {
        if (left > (int32_t)(i * PASS))
            vectors[i] = __ldcg((const uint4 *)(payload + own + i * PASS));
    }
    const uint32_t first = turn->ticket - turn->index;
    uint64_t before = summed->ticket > first ? summed->bytes : 0;
    const uint64_t part =
        lcz_sum_record_sizes(in_global(job.record_sizes), max(summed->ticket, first), turn->ticket);
    uint32_t sums[3] = {0, (uint32_t)part & 0xFFFFFF, (uint32_t)(part >> 24)};
    EACH (i, LCZ_PAGE_BYTES / PASS) {
        if (left <= (int32_t)(i * PASS))
            break;
        sums[0] += lcz_vector_terms(own + i * PASS, vectors[i]);
    }
    STRIDED_FOR (at, own, only_if(!held, size), PASS)
        sums[0] += lcz_vector_terms(at, lcz_load_any_vector(payload, size, at));
    team_sums(sums, 3);
    before += sums[1] + ((uint64_t)sums[2] << 24);
    const uint64_t offset = before + job.spacing.lead +
                            (uint64_t)(turn->index >> job.spacing.chunks_log) * job.spacing.gap;
    if (TEAM_RANK == TEAM_SIZE - 1) {
        lcz_chunk chunk = turn->chunk;
        chunk.payload_check = sums[0];
        in_global(job.chunks)[turn->ticket] = chunk;
        in_global(job.record_offsets)[turn->ticket] = offset;
        *summed = {before, turn->ticket};
    }
    if (offset + LCZ_CHUNK_HEADER_BYTES + lcz_padded_size(size) > turn->buffer.dst_capacity)
        return;
    uint8_t *place = in_global(turn->buffer.dst) + offset + LCZ_CHUNK_HEADER_BYTES;
    EACH (i, LCZ_PAGE_BYTES / PASS) {
        if (left > (int32_t)(i * PASS))
            lcz_store_once(place + own + i * PASS, vectors[i]);
    }
    if (!held)
        lcz_copy_padded(place, payload, size);
}

#endif
