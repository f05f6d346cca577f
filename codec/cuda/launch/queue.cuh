/* How the blocks of a decoding kernel share the chunks, and check the payloads. */
#ifndef LCZ_CODEC_CUDA_LAUNCH_QUEUE_CUH
#define LCZ_CODEC_CUDA_LAUNCH_QUEUE_CUH

#include "codec/cuda/launch/decode.cuh"
#include "codec/cuda/primitives/block_hash.cuh"
#include "codec/cuda/primitives/payload_check.cuh"

struct lcz_queue_reader {
    lcz_decode_queue *queue;
    uint8_t *memory; /* this block's. It starts with room for a payload. */
    uint32_t count, next;
    uint32_t run_mask, skip; /* the block takes a run of chunks, and skips those of the others */
    bool general, has_refusal;
};

/* The first thread fills in `reader`. Returns false for a block that has no memory or no chunk. */
LCZ_DEVICE bool lcz_open_queue(lcz_queue_reader *reader, lcz_decode_queue *queue, lcz_family family,
                               size_t memory_bytes, size_t block_bytes) {
    const size_t count = queue->count, used = lcz_whole_lines(lcz_decode_queue_bytes(count));
    const size_t room =
        used <= memory_bytes && count <= INT32_MAX ? (memory_bytes - used) / block_bytes : 0;
    const uint32_t blocks = (uint32_t)min(min(room, count), (size_t)gridDim.x);
    if (room == 0 && queue->max_raw_size > 0 && blockIdx.x == 0 && threadIdx.x == 0)
        queue->starved = 1;
    /* Neighbouring pages tend to have the same headers, which are then read once. */
    const uint32_t run = count >= 48 * blocks ? 8 : count >= 12 * blocks ? 4 : 1;
    if (threadIdx.x == 0)
        *reader = {queue,
                   (uint8_t *)queue + used + blockIdx.x * block_bytes,
                   (uint32_t)count,
                   blockIdx.x * run,
                   run - 1,
                   (blocks - 1) * run,
                   family == LCZ_FAMILY_GENERAL,
                   queue->has_refusal != 0};
    return blockIdx.x < blocks;
}

/* A warp takes the block's next chunk of its family. The resident one judges those of no family
 * too. Past the queue's end, raw_size is 0. */
LCZ_DEVICE void lcz_next_item(lcz_queue_reader *reader, lcz_decode_item *item) {
    warp_sync();
    lcz_decode_queue *queue = in_global(reader->queue);
    uint32_t next = reader->next;
    bool found = false;
    while (warp_sync(), !found && next < reader->count) {
        warp_assign(item, &lcz_decode_items(queue)[next++]);
        next += only_if((next & reader->run_mask) == 0, reader->skip);
        warp_sync();
        const bool general = lcz_pipeline_family(item->chunk.pipeline) == LCZ_FAMILY_GENERAL;
        if (general && !reader->general)
            queue->has_general = 1;
        found = item->chunk.raw_size > 0 && general == reader->general &&
                !(reader->has_refusal &&
                  lcz_lanes_any(lcz_failure_cause(*item->failure) >= LCZ_CAUSE_REFUSAL));
    }
    if (lcz_lane() == 0)
        reader->next = next, item->chunk.raw_size = only_if(found, item->chunk.raw_size);
    warp_sync();
}

TEAM_STAGE void lcz_copy_payload(uint8_t *to, const uint8_t *from, uint32_t size) {
    lcz_copy(to, size, from, size);
    team_sync();
}

/* The whole block calls this. Returns the payload at an aligned address. */
LCZ_DEVICE const uint8_t *lcz_aligned_payload(const lcz_queue_reader &reader,
                                              const lcz_decode_item &item) {
    if (lcz_misalignment(item.payload) == 0)
        return in_global(item.payload);
    lcz_copy_payload(reader.memory, item.payload, lcz_padded_size(item.chunk.stored_size));
    return in_global(reader.memory);
}

/* Thread `rank` of `count` does its part of the check. Returns whether its padding is zero. */
LCZ_DEVICE bool lcz_check_payload(uint32_t rank, uint32_t count, const uint8_t *payload,
                                  uint32_t size, uint32_t *check) {
    const uint8_t padding = size + rank < lcz_padded_size(size) ? payload[size + rank] : 0;
    lcz_add_payload_check<true>(rank, count, payload, size, nullptr, check);
    return padding == 0;
}

LCZ_DEVICE void lcz_note_verdict(const lcz_decode_item &item, lcz_verdict verdict) {
    if (verdict != LCZ_VERDICT_GOOD)
        lcz_failure_note(item.failure, item.offset, verdict);
}

#endif
