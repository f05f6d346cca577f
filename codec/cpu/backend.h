/* The hot functions of the CPU engine, compiled once for each instruction set. */
#ifndef LCZ_CODEC_CPU_BACKEND_H
#define LCZ_CODEC_CPU_BACKEND_H

#include "codec/cpu/page_memory.h"
#include "codec/pages/cursor.h"
#include "codec/planner/state.h"
#include "codec/sections/memory.h"

typedef struct {
    uint64_t (*hash)(const uint8_t *bytes, size_t size);
    uint32_t (*payload_check)(const uint8_t *payload, uint32_t padded_size);
    void (*survey)(lcz_survey_state *state, const lcz_codec_options *options, const uint8_t *src,
                   uint32_t size, lcz_survey *out);
    void (*plan)(lcz_plan_state *state, const lcz_codec_options *options, lcz_survey survey,
                 uint32_t index, const uint8_t *src, uint32_t size, lcz_plan *out, lcz_plan *twin);
    uint32_t (*encode_sections)(lcz_team *team, const lcz_section_job *job, uint8_t *payload);
    lcz_verdict (*decode_sections)(lcz_team *team, const uint8_t *payload, uint32_t stored_size,
                                   uint8_t *dst, uint32_t size);
    void (*encode_page)(lcz_page_memory *memory, page_cursor *out, const lcz_level *level,
                        const lcz_plan *plan, uint32_t offset, const uint8_t *page, uint32_t size);
    lcz_verdict (*decode_page)(lcz_page_memory *memory, page_cursor *in, uint8_t *page,
                               uint32_t size);
} lcz_backend;

extern const lcz_backend lcz_backend_portable;
#ifdef __x86_64__
extern const lcz_backend lcz_backend_avx2;
extern const lcz_backend lcz_backend_avx512;
#elif defined(__aarch64__)
extern const lcz_backend lcz_backend_neon;
#endif

#endif
