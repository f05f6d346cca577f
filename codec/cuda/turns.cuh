/* How the blocks of an encoding kernel draw their chunks, and find each record's place. */
#ifndef LCZ_CODEC_CUDA_TURNS_CUH
#define LCZ_CODEC_CUDA_TURNS_CUH

#include "codec/cuda/encode.cuh"
#include "codec/cuda/payload_check.cuh"
#include "codec/pipeline/plan.h"

struct lcz_turn {
    lcz_chunk chunk; /* raw_size is 0 when the tickets have run out */
    lcz_buffer buffer;
    const uint8_t *src;
    const lcz_plan *plan;
    uint8_t *place; /* of the payload in the output, or null if it does not fit */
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
            next->plan = &job.plans[piece.buffer_index * job.plans_per_buffer +
                                    piece.index / (job.plan_bytes / job.options.chunk_size)];
            next->index = piece.index;
            return;
        }
        atomicMax(job.next_ticket, (piece.buffer_index + 1) * job.chunks_per_buffer);
    }
}

/* A warp adds the published sizes of tickets `from` to `to`, and waits for any that is missing. */
LCZ_DEVICE uint64_t lcz_sum_record_sizes(const volatile uint32_t *sizes, uint32_t from,
                                         uint32_t to) {
    constexpr uint32_t IN_FLIGHT = 10;
    uint64_t total = 0;
    while (from < to) {
        uint32_t sum = 0;
        bool missing = false;
#pragma unroll
        for (uint32_t i = 0; i < IN_FLIGHT; i++) {
            uint32_t ticket = from + i * LCZ_LANES + lcz_lane();
            uint32_t size = ticket < to ? sizes[ticket] : 0;
            missing |= ticket < to && size == 0;
            sum += size;
        }
        if (lcz_lanes_any(missing)) {
            __nanosleep(200);
            continue;
        }
        total += lcz_lanes_add(sum);
        from += IN_FLIGHT * LCZ_LANES;
    }
    return total;
}

LCZ_DEVICE uint32_t lcz_first_unsummed(const lcz_summed &summed, const lcz_turn &held) {
    return max(summed.ticket, held.ticket - held.index);
}

/* One thread calls this, with the `bytes` of the records from the first unsummed one on. */
LCZ_DEVICE void lcz_set_place(const lcz_encode_job &job, lcz_summed *summed, lcz_turn *held,
                              uint64_t bytes) {
    const uint64_t before =
        bytes + (summed->ticket > held->ticket - held->index ? summed->bytes : 0);
    summed->ticket = held->ticket;
    summed->bytes = before;
    uint64_t offset =
        before + job.spacing.lead + (uint64_t)(held->index / job.spacing.chunks) * job.spacing.gap;
    job.record_offsets[held->ticket] = offset;
    offset += LCZ_CHUNK_HEADER_BYTES;
    bool fits = offset + lcz_padded_size(held->chunk.stored_size) <= held->buffer.dst_capacity;
    held->place = fits ? held->buffer.dst + offset : nullptr;
}

/* A warp finds a held payload's place. The look-back stops at this block's previous record, about
 * one ticket per block ago, so it takes a single round of loads. */
LCZ_DEVICE void lcz_find_place(const lcz_encode_job &job, lcz_summed *summed, lcz_turn *held) {
    const uint64_t bytes =
        lcz_sum_record_sizes(job.record_sizes, lcz_first_unsummed(*summed, *held), held->ticket);
    lcz_lanes_sync();
    if (lcz_lane() == 0)
        lcz_set_place(job, summed, held, bytes);
}

/* One thread calls this. `stored` is the size of a numeric payload, or 0. */
LCZ_DEVICE void lcz_publish_size(const lcz_encode_job &job, lcz_turn *current, uint32_t pipeline,
                                 uint32_t stored) {
    lcz_chunk *chunk = &current->chunk;
    chunk->pipeline = pipeline;
    chunk->stored_size = pipeline == LCZ_PIPELINE_STORED ? chunk->raw_size : stored;
    *(volatile uint32_t *)&job.record_sizes[current->ticket] =
        LCZ_CHUNK_HEADER_BYTES + lcz_padded_size(chunk->stored_size);
}

LCZ_DEVICE void lcz_move_to_place(lcz_crew crew, lcz_turn *held, const uint8_t *payload_buffer) {
    uint8_t *place = held->place;
    uint32_t size = held->chunk.stored_size;
    const uint8_t *payload =
        held->chunk.pipeline == LCZ_PIPELINE_STORED ? held->src : payload_buffer;
    bool aligned = lcz_misalignment(place) == 0;
    lcz_add_payload_check(crew, payload, size, aligned ? place : nullptr,
                          &held->chunk.payload_check);
    if (!aligned)
        lcz_copy(crew, place, lcz_padded_size(size), payload, size);
}

#endif
