/* Encodes sections. Blocks draw chunks in order, code each into a buffer of their own, and move it
 * once its place is known. The encoder of pages has left each chunk's checksum and the size to
 * beat, and returns for the chunks that stay pages. */
#define LCZ_TEAM_THREADS 256
#include "codec/cuda/launch/turns.cuh"
#include "codec/sections/chunk_encode.h"

namespace {

struct section_encoder {
    lcz_team team;
    lcz_turn turn;
};

static_assert(offsetof(lcz_plan, fields) + PLAN_FIELDS * sizeof(lcz_field_plan) == sizeof(lcz_plan),
              "the plans of pieces are an array");

/* Returns the size of the sections, or 0 where they do not beat the `pages`. */
TEAM_FN uint32_t encode(const lcz_encode_job &job, lcz_team *team, const lcz_turn &turn,
                        const lcz_chunk &pages, uint8_t *payload) {
    if (pages.pipeline == LCZ_PIPELINE_ZEROS)
        return 0;
    const size_t offset = (size_t)turn.index * job.options.chunk_size;
    const size_t first_piece =
        turn.ticket / job.chunks_per_buffer * lcz_pieces(job.max_size, LCZ_PIECE_BYTES) +
        offset / LCZ_PIECE_BYTES;
    const lcz_section_job own = {turn.src,
                                 turn.chunk.raw_size,
                                 (uint32_t)(offset % job.region_bytes),
                                 lcz_plan_at(job, turn, 0),
                                 job.piece_plans ? job.piece_plans + first_piece : nullptr,
                                 only_if(pages.pipeline == LCZ_PIPELINE_PAGES, pages.stored_size)};
    return encode_section_payload(team, &own, payload);
}

LCZ_INLINE size_t block_bytes(uint32_t chunk_size) {
    return lcz_whole_lines(team_payload_bytes(chunk_size) + team_buffer_bytes(chunk_size));
}

} // namespace

static __global__ void __launch_bounds__(LCZ_CODER_THREADS, LCZ_GENERAL_BLOCKS_PER_SM)
    lcz_section_encode_kernel(const __grid_constant__ lcz_encode_job job,
                              const __grid_constant__ lcz_xxh3_secret /*unused*/) {
    section_encoder *self = team_shared<section_encoder>();
    lcz_turn *turn = &self->turn;
    uint8_t *payload = job.block_memory + blockIdx.x * job.block_bytes;
    if (TEAM_RANK == 0) {
        team_place(&self->team, payload + team_payload_bytes(job.options.chunk_size),
                   job.options.chunk_size);
        self->team.level = job.options.level;
        turn->ticket = 0;
        lcz_draw(job, turn, turn);
    }
    team_sync();
    while (turn->chunk.raw_size) {
        const lcz_chunk pages = job.chunks[turn->ticket];
        const uint32_t stored = encode(job, &self->team, *turn, pages, payload);
        team_sync();
        if (TEAM_RANK == 0)
            lcz_publish(turn, stored ? (uint32_t)LCZ_PIPELINE_EXTENDED : pages.pipeline,
                        stored ? stored : pages.stored_size);
        lcz_look_back(turn, TEAM_SIZE);
        team_sync();
        if (turn->chunk.pipeline != LCZ_PIPELINE_PAGES)
            lcz_move_to_place(turn, lcz_place_of(job, *turn), payload);
        team_sync();
        if (TEAM_RANK == 0) {
            turn->chunk.raw_hash = pages.raw_hash;
            lcz_report(job, *turn);
            lcz_draw(job, turn, turn);
        }
        team_sync();
    }
}

const lcz_gpu_encoder lcz_general_encoder = {lcz_section_encode_kernel, sizeof(section_encoder),
                                             block_bytes};
