/* Decodes the chunks of sections that are in a queue. */
#define LCZ_TEAM_THREADS 256
#include "codec/cuda/launch/queue.cuh"
#include "codec/sections/chunk_decode.h"

namespace {

struct section_decoder {
    lcz_team team;
    lcz_hash_state hash;
    lcz_queue_reader reader;
    lcz_decode_item item;
    uint32_t check;
};

TEAM_FN lcz_verdict decode(section_decoder *self) {
    const lcz_decode_item &item = self->item;
    const uint8_t *payload = lcz_aligned_payload(self->reader, item);
    if (team_any(!lcz_check_payload(TEAM_RANK, TEAM_SIZE, payload, item.chunk.stored_size,
                                    &self->check)) ||
        self->check != item.chunk.payload_check)
        return LCZ_VERDICT_PAYLOAD_CHECK;
    const lcz_verdict verdict = decode_section_payload(&self->team, payload, item.chunk.stored_size,
                                                       item.dst, item.chunk.raw_size);
    if (verdict != LCZ_VERDICT_GOOD)
        return verdict;
    return lcz_hash_chunk(&self->hash, item.dst, item.chunk.raw_size) == item.chunk.raw_hash
               ? LCZ_VERDICT_GOOD
               : LCZ_VERDICT_CHECKSUM;
}

} // namespace

static __global__ void __launch_bounds__(LCZ_CODER_THREADS, LCZ_GENERAL_BLOCKS_PER_SM)
    lcz_section_decode_kernel(lcz_decode_queue *queue, size_t memory_bytes,
                              const __grid_constant__ lcz_xxh3_secret secret) {
    section_decoder *self = team_shared<section_decoder>();
    const uint32_t chunk_size = lcz_queue_chunk_size(queue->max_raw_size);
    if (!queue->has_general || !lcz_open_queue(&self->reader, queue, LCZ_FAMILY_GENERAL,
                                               memory_bytes, general_block_bytes(chunk_size)))
        return;
    if (TEAM_RANK == 0)
        team_place(&self->team, self->reader.memory + chunk_size, chunk_size);
    lcz_xxh3_init(secret);
    for (;;) {
        if (team_warp() == 0)
            lcz_next_item(&self->reader, &self->item);
        if (TEAM_RANK == 0)
            self->check = 0;
        team_sync();
        if (self->item.chunk.raw_size == 0)
            return;
        if (TEAM_RANK == 0)
            self->team.extended = self->item.chunk.pipeline == LCZ_PIPELINE_EXTENDED;
        const lcz_verdict verdict = decode(self);
        team_sync();
        if (TEAM_RANK == 0)
            lcz_note_verdict(self->item, verdict);
    }
}

const lcz_gpu_decoder lcz_general_decoder = {lcz_section_decode_kernel, sizeof(section_decoder),
                                             general_block_bytes};
