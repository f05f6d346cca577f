/* Encodes sections. Blocks draw chunks in order, code each into a buffer of their own, and move it
 * once its place is known. */
#define LCZ_TEAM_THREADS 256
#include "codec/cuda/launch/turns.cuh"
#include "codec/sections/chunk_encode.h"

namespace {

struct section_encoder {
    lcz_team team;
    lcz_hash_state hash;
    lcz_turn turn;
};

TEAM_FN bool is_zero(const uint8_t *bytes, uint32_t size) {
    uint32_t bits = 0;
    TEAM_FOR (i, (size + LCZ_VECTOR_BYTES - 1) / LCZ_VECTOR_BYTES) {
        const uint4 vector = lcz_load_any_vector(bytes, size, i * LCZ_VECTOR_BYTES);
        if ((bits = vector.x | vector.y | vector.z | vector.w))
            break;
    }
    return !team_any(bits != 0);
}

} // namespace

static __global__ void __launch_bounds__(LCZ_CODER_THREADS, LCZ_GENERAL_BLOCKS_PER_SM)
    lcz_section_encode_kernel(const __grid_constant__ lcz_encode_job job,
                              const __grid_constant__ lcz_xxh3_secret secret) {
    section_encoder *self = team_shared<section_encoder>();
    lcz_turn *turn = &self->turn;
    uint8_t *payload = job.block_memory + blockIdx.x * job.block_bytes;
    if (TEAM_RANK == 0) {
        team_place(&self->team, payload + job.options.chunk_size, job.options.chunk_size);
        self->team.level = job.options.level;
        turn->ticket = 0;
        lcz_draw(job, turn, turn);
    }
    lcz_xxh3_init(secret);
    while (const uint32_t size = turn->chunk.raw_size) {
        const uint64_t hash = lcz_hash_chunk(&self->hash, turn->src, size);
        const bool zero = is_zero(turn->src, size);
        const uint32_t stored =
            zero ? 0
                 : encode_section_payload(&self->team, lcz_plan_at(job, *turn, 0), turn->src, size,
                                          payload);
        if (TEAM_RANK == 0)
            lcz_publish_best(turn, zero, job.options.level.pipeline, stored);
        lcz_look_back(turn, TEAM_SIZE);
        team_sync();
        lcz_move_to_place(turn, lcz_place_of(job, *turn), payload);
        team_sync();
        if (TEAM_RANK == 0) {
            turn->chunk.raw_hash = hash;
            lcz_report(job, *turn);
            lcz_draw(job, turn, turn);
        }
        team_sync();
    }
}

const lcz_gpu_encoder lcz_general_encoder = {lcz_section_encode_kernel, sizeof(section_encoder),
                                             general_block_bytes};
