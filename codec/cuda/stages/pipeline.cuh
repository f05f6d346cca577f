/* The numeric pipelines as block-wide device functions. There are none yet, so every chunk is
 * declined, as the CPU engine declines it. */
#ifndef LCZ_CODEC_CUDA_STAGES_PIPELINE_CUH
#define LCZ_CODEC_CUDA_STAGES_PIPELINE_CUH

#include "codec/cuda/warp.cuh"
#include "codec/options.h"

struct lcz_team {
    alignas(16) uint8_t spare[32768];
};
struct lcz_survey {};
struct lcz_survey_state {};
struct lcz_plan {};
struct lcz_plan_state {};

LCZ_INLINE size_t lcz_encode_scratch_bytes(const lcz_codec_options *) {
    return 0;
}
LCZ_INLINE size_t lcz_decode_scratch_bytes(uint32_t) {
    return 0;
}
LCZ_INLINE bool lcz_wants_survey(const lcz_codec_options *options) {
    return options->level > 1;
}
LCZ_INLINE uint32_t lcz_plan_bytes(const lcz_codec_options *options) {
    return options->chunk_size;
}
LCZ_DEVICE void lcz_team_init(lcz_team *, uint8_t *, uint8_t *, uint32_t,
                              const lcz_codec_options *) {
}
LCZ_DEVICE void lcz_survey_span(lcz_survey_state *, const lcz_codec_options *, const uint8_t *,
                                uint32_t, lcz_survey *) {
}
LCZ_DEVICE void lcz_plan_region(lcz_plan_state *, const lcz_codec_options *, const lcz_survey *,
                                const uint8_t *, uint32_t, lcz_plan *) {
}
LCZ_DEVICE uint32_t lcz_encode_numeric(lcz_team *, const lcz_plan *, const uint8_t *, uint32_t,
                                       uint8_t *) {
    return 0;
}
LCZ_DEVICE lcz_verdict lcz_decode_numeric(lcz_team *, const uint8_t *, uint32_t, uint8_t *,
                                          uint32_t, bool *) {
    return LCZ_VERDICT_UNSUPPORTED;
}

#endif
