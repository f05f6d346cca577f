/* The numeric pipelines as block-wide device functions: the GPU's stages, with the shared steps on
 * top of them. Every thread of a block makes each call, and gets the same result. */
#ifndef LCZ_CODEC_CUDA_STAGES_PIPELINE_CUH
#define LCZ_CODEC_CUDA_STAGES_PIPELINE_CUH

#include "codec/cuda/stages/team.cuh"

#include "codec/cuda/stages/pieces.cuh"
#include "codec/cuda/stages/rans_decode.cuh"
#include "codec/cuda/stages/rans_encode.cuh"
#include "codec/cuda/stages/series_job.cuh"
#include "codec/cuda/workspace.cuh"
#include "codec/pipeline/bitmap.h"
#include "codec/pipeline/view.h"

#define LCZ_TEMPLATE "codec/pipeline/word.h"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/cuda/stages/line_stages.cuh"
#include "codec/pipeline/each_width.h"

#define TEAM_FIELD_STAGES "codec/cuda/stages/field_stages.cuh"
#include "codec/pipeline/pipeline.h"

static_assert(!is_copied<const lcz_plan *>, "steps take a plan to be in shared memory");

/* `options` is null for decoding. The caller places a barrier after it. */
TEAM_FN void lcz_team_init(uint8_t *memory, uint32_t chunk_size, const lcz_codec_options *options) {
    lcz_slices *own = team_slices();
    if (TEAM_RANK != 0)
        return;
    uint8_t *work = carve(&memory, team_capacity(chunk_size));
    own->symbols = carve(&memory, team_capacity(chunk_size));
    own->chunk = nullptr;
    team_place(&own->team, work, memory, chunk_size);
    if (options)
        own->team.effort = level_effort(options->level);
}

#endif
