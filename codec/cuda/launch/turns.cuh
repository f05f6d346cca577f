/* How the blocks of an encoding kernel draw their chunks, and find each record's place. A place
 * needs the sizes of all records before it. A block only ever waits for tickets below its own,
 * which running blocks hold, so a kernel ends however few of its blocks run at once. */
#ifndef LCZ_CODEC_CUDA_LAUNCH_TURNS_CUH
#define LCZ_CODEC_CUDA_LAUNCH_TURNS_CUH

#include "codec/cuda/launch/encode.cuh"
#include "codec/cuda/primitives/block_hash.cuh"
#include "codec/cuda/primitives/payload_check.cuh"
#include "format/chunk_header.h"

struct lcz_turn {
    lcz_chunk chunk; /* raw_size is 0 when the tickets have run out */
    uint32_t ticket, index;
    const uint8_t *src;
    const uint8_t *plans; /* of its buffer */
    uint32_t *published;  /* its record's size */
    size_t src_left;      /* in its buffer */
    uint8_t *dst;         /* of its buffer's first payload */
    size_t dst_capacity;
    /* The bytes of its buffer's earlier records, but for the last `unsummed` of them. */
    unsigned long long before;
    uint32_t unsummed;
    uint32_t tail_bytes;
};

/* One thread draws the block's next chunk. The look-back will stop at its `last`, whose ticket is 0
 * at the start. The two may be the same. */
LCZ_DEVICE void lcz_draw(const lcz_encode_job &job, const lcz_turn *last, lcz_turn *next) {
    for (uint32_t ticket;
         (ticket = atomicInc(job.next_ticket, UINT32_MAX)) < lcz_ticket_count(job);) {
        const lcz_input_piece piece =
            lcz_input_piece_at(job, ticket, job.chunks_per_buffer, job.options.chunk_size);
        const lcz_buffer &buffer = piece.buffer;
        const uint32_t lead = job.spacing.lead + only_if(buffer.src_size > job.spacing.headless,
                                                         LCZ_CHUNK_HEADER_BYTES);
        const uint32_t behind = ticket - last->ticket;
        *next = {{0, piece.size, 0, 0, 0},
                 ticket,
                 piece.index,
                 buffer.src + piece.offset,
                 job.plans + (size_t)piece.buffer_index * job.plans_per_buffer * job.plan_bytes,
                 job.record_sizes + ticket,
                 buffer.src_size - piece.offset,
                 buffer.dst + lead,
                 job.pass == LCZ_PASS_SIZES
                     ? 0
                     : buffer.dst_capacity - min(buffer.dst_capacity, (size_t)lead),
                 behind < piece.index ? last->before : 0,
                 min(behind, piece.index),
                 job.tail_bytes != nullptr ? job.tail_bytes[ticket] : 0U};
        if (piece.size == 0)
            atomicMax(job.next_ticket, (piece.buffer_index + 1) * job.chunks_per_buffer);
        else if (job.pass != LCZ_PASS_LEFT || job.chunks[ticket].pipeline == LCZ_PIPELINE_PAGES)
            return;
    }
    next->chunk.raw_size = 0;
}

/* The plan for the bytes at `offset` in a turn's chunk. */
LCZ_DEVICE const lcz_plan *lcz_plan_at(const lcz_encode_job &job, const lcz_turn &turn,
                                       uint32_t offset) {
    const size_t region =
        ((size_t)turn.index * job.options.chunk_size + offset) >> lowest_bit(job.region_bytes);
    return (const lcz_plan *)in_global(turn.plans + region * job.plan_bytes);
}

/* For one thread. */
LCZ_DEVICE void lcz_publish(lcz_turn *turn, uint32_t pipeline, uint32_t stored_size) {
    turn->chunk.pipeline = pipeline;
    turn->chunk.stored_size = stored_size;
    *(volatile uint32_t *)in_global(turn->published) =
        LCZ_CHUNK_HEADER_BYTES +
        lcz_padded_size(min(stored_size + turn->tail_bytes, turn->chunk.raw_size));
}

/* The same. `coded` is the size of a payload of this pipeline, or 0 where there is none. */
LCZ_DEVICE void lcz_publish_best(lcz_turn *turn, bool zeros, uint32_t pipeline, uint32_t coded) {
    lcz_publish(turn,
                zeros   ? (uint32_t)LCZ_PIPELINE_ZEROS
                : coded ? pipeline
                        : (uint32_t)LCZ_PIPELINE_STORED,
                zeros   ? 0
                : coded ? coded
                        : turn->chunk.raw_size);
}

/* The first `threads`, in whole warps, add up the sizes that `before` lacks, and wait for any that
 * is not yet published. The oldest come first, and so cost no time. */
LCZ_DEVICE void lcz_look_back(lcz_turn *turn, uint32_t threads) {
    const volatile uint32_t *sizes = in_global(turn->published) - turn->unsummed;
    uint32_t units = 0;
    STRIDED_FOR (i, TEAM_RANK, turn->unsummed, threads) {
        uint32_t size;
        while ((size = sizes[i]) == 0)
            __nanosleep(LCZ_POLL_NANOSECONDS);
        units += size / LCZ_RECORD_ALIGNMENT;
    }
    units = warp_sum(units);
    if (lcz_lane() == 0)
        atomicAdd(&turn->before, (unsigned long long)units * LCZ_RECORD_ALIGNMENT);
}

/* These three need a barrier after the look-back. */
LCZ_DEVICE uint64_t lcz_offset_of(const lcz_encode_job &job, const lcz_turn &turn) {
    return turn.before + (uint64_t)(turn.index >> job.spacing.chunks_log) * job.spacing.gap;
}

/* Of the payload in the output, or null if it does not fit. */
LCZ_DEVICE uint8_t *lcz_place_of(const lcz_encode_job &job, const lcz_turn &turn) {
    const uint64_t offset = lcz_offset_of(job, turn);
    return offset + lcz_padded_size(turn.chunk.stored_size) <= turn.dst_capacity ? turn.dst + offset
                                                                                 : nullptr;
}

/* For one thread, once the chunk's checks are complete. */
LCZ_DEVICE void lcz_report(const lcz_encode_job &job, const lcz_turn &turn) {
    job.chunks[turn.ticket] = turn.chunk;
    job.record_offsets[turn.ticket] = job.spacing.lead + lcz_offset_of(job, turn);
}

/* The block copies the payload, from `coded` unless the chunk is stored, and sums its check. */
TEAM_STAGE void lcz_move_to_place(lcz_turn *turn, uint8_t *place, const uint8_t *coded) {
    team_state_is_shared(turn);
    const uint32_t size = turn->chunk.stored_size;
    const uint8_t *payload =
        in_global(turn->chunk.pipeline == LCZ_PIPELINE_STORED ? turn->src : coded);

    if ((lcz_misalignment(payload) | lcz_misalignment(place) | size % LCZ_VECTOR_BYTES) == 0) {
        lcz_add_payload_check<false>(TEAM_RANK, TEAM_SIZE, payload, size, place,
                                     &turn->chunk.payload_check);
        return;
    }
    uint32_t sum = 0;
    STRIDED_FOR (at, TEAM_RANK * LCZ_VECTOR_BYTES, size, TEAM_SIZE * LCZ_VECTOR_BYTES)
        sum += lcz_vector_terms(at, lcz_load_any_vector(payload, size, at));
    lcz_add_terms(&turn->chunk.payload_check, sum);
    lcz_copy(place, only_if(place != nullptr, lcz_padded_size(size)), payload, size);
}

#endif
