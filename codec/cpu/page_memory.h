/* The working memory in which one thread codes pages. */
#ifndef LCZ_CODEC_CPU_PAGE_MEMORY_H
#define LCZ_CODEC_CPU_PAGE_MEMORY_H

#include "codec/numeric/maps/ranked.h"
#include "codec/pages/predictor.h"

/* Stages run over the rest of a last group, and use a few elements before the first. */
typedef struct {
    uint8_t before[64] TEAM_ALIGNED;
    uint8_t elements[LCZ_PAGE_BYTES + 512];
} lcz_page_buffer;

/* What decoding has learnt of a field. */
typedef struct {
    lcz_page_shape shape;
    lcz_page_field header;
    lcz_pattern pattern;
    lcz_field_constants constants;
    lcz_page_predictor predictor;
    lcz_page_series series; /* these two are the last that were read */
} lcz_field_report;

typedef struct {
    lcz_page_buffer work;      /* the field's elements */
    lcz_page_buffer distances; /* of its matches */
    lcz_page_buffer patches;
    lcz_page_buffer values; /* its distinct elements */
    /* What one stage needs at a time. */
    union {
        uint8_t quad_lengths[LCZ_PAGE_BYTES / 4];
        uint8_t codes[2][4 * MAIN_CODE_WORDS + 1024]; /* a batch may pass the limit */
        struct {
            uint8_t unary_ends[LCZ_GROUP + LCZ_PAGE_BYTES + 128];
            uint8_t extras[4 * SERIES_MAX_EXTRA_WORDS + 1024];
        };
        struct {
            uint16_t slots[1 << 14], numbers[LCZ_PAGE_BYTES / 2];
            uint32_t digits[8][256];
        };
        uint16_t ranks[LCZ_RANKED_TABLE];
        uint32_t events[SIDE_CODE_WORDS];
        lcz_kept_group kept[LCZ_PAGE_GROUPS];
        uint8_t grid_scratch[LCZ_PAGE_BYTES / 4];
    } TEAM_ALIGNED;
    uint32_t mask[LCZ_PAGE_GROUPS], marks[LCZ_PAGE_GROUPS]; /* the marks are those of patches */
    uint8_t grades[LCZ_PAGE_GROUPS + 8], widths[LCZ_PAGE_GROUPS];
    uint16_t gaps[LCZ_PAGE_MAX_GAPS + LCZ_GROUP];

    lcz_predictor_scores scores;
    lcz_field_report report;
    void (*on_field)(void *user, const lcz_field_report *report); /* may be null */
    void *user;
} lcz_page_memory;

#endif
