/* The pipelines, a row each. spec/pipelines.md says what their payloads hold. */
#ifndef LCZ_CODEC_PIPELINES_H
#define LCZ_CODEC_PIPELINES_H

#include "format/portable.h"

/* What decodes a pipeline when its chunks are on a GPU. The CPU decodes them all. */
typedef enum {
    LCZ_FAMILY_UNKNOWN, /* a reserved number */
    LCZ_FAMILY_HOST,    /* nothing: the chunk has to go to the CPU */
    LCZ_FAMILY_RESIDENT,
    LCZ_FAMILY_GENERAL,
} lcz_family;

/* ROW(number, NAME, name, family). The CPU engine decodes a payload with its decode_name. */
#define LCZ_PIPELINES(ROW)                                                                         \
    ROW(0, ZEROS, zeros, RESIDENT)                                                                 \
    ROW(1, STORED, stored, RESIDENT)                                                               \
    ROW(2, ZSTD, zstd, HOST)                                                                       \
    ROW(3, SECTIONS, sections, GENERAL)                                                            \
    ROW(5, PAGES, pages, RESIDENT)                                                                 \
    ROW(6, EXTENDED, extended, GENERAL)                                                            \
    ROW(7, PARTED, parted, HOST)                                                                   \
    ROW(8, BASED, based, RESIDENT)

#define LCZ_PIPELINE_NUMBER(number, NAME, name, family) LCZ_PIPELINE_##NAME = (number),
enum { LCZ_PIPELINES(LCZ_PIPELINE_NUMBER) };

LCZ_INLINE lcz_family lcz_pipeline_family(uint32_t pipeline) {
#define LCZ_PIPELINE_FAMILY(number, NAME, name, family) pipeline == (number) ? LCZ_FAMILY_##family:
    return LCZ_PIPELINES(LCZ_PIPELINE_FAMILY) LCZ_FAMILY_UNKNOWN;
}

LCZ_INLINE bool lcz_pipeline_needs_host(uint32_t pipeline) {
    return lcz_pipeline_family(pipeline) == LCZ_FAMILY_HOST;
}

/* Whether the host decodes it when the base, if there is one, is in host memory. */
LCZ_INLINE bool lcz_pipeline_stays_on_host(uint32_t pipeline) {
    return lcz_pipeline_needs_host(pipeline) || pipeline == LCZ_PIPELINE_BASED;
}

#endif
