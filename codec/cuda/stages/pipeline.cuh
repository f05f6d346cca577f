/* The numeric pipelines as block-wide device functions: the GPU's stages, with the shared steps on
 * top of them. Every thread of a block makes each call, and gets the same result. */
#ifndef LCZ_CODEC_CUDA_STAGES_PIPELINE_CUH
#define LCZ_CODEC_CUDA_STAGES_PIPELINE_CUH

#include "codec/cuda/stages/team.cuh"

#include "codec/cuda/stages/pieces.cuh"
#include "codec/cuda/stages/rans.cuh"
#include "codec/pipeline/bitmap.h"
#include "codec/pipeline/view.h"

#define LCZ_TEMPLATE "codec/pipeline/word.h"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/cuda/stages/line_stages.cuh"
#include "codec/pipeline/each_width.h"

#include "codec/pipeline/pipeline.h"

/* `options` is null for decoding. The caller places a barrier after it. */
TEAM_FN void lcz_team_init(lcz_team *team, uint8_t *work, uint8_t *scratch, uint32_t chunk_size,
                           const lcz_codec_options *options) {
    if (TEAM_RANK != 0)
        return;
    team_place(team, work, scratch, chunk_size);
    if (options)
        team->effort = level_effort(options->level);
}

#endif
