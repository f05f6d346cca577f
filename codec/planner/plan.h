/* What the survey and the planner tell the encoder. */
#ifndef LCZ_CODEC_PLANNER_PLAN_H
#define LCZ_CODEC_PLANNER_PLAN_H

#include "codec/numeric/groups.h"
#include "codec/numeric/maps/kinds.h"
#include "codec/options.h"

enum {
    PLAN_SECTIONS = 4,
    PLAN_FIELDS = 36,
    PLAN_PAGE_FIELDS = 24,
    PLAN_LEAST_FIELDS = 4,
    PLAN_MIN_BYTES = 160, /* fewer are too few to sample */
    PLAN_SHORTEST_REGION = 1 << 17,
    PLAN_RUNS = 20,
    SURVEY_ROWS = 2,
};

/* What the filters work on: the differences at the stride, or those at the best lags. */
enum { FILTER_NONE, FILTER_SLOPES, FILTER_RESIDUALS };

LCZ_INLINE bool lcz_level_finds(const lcz_codec_options *options, uint32_t what) {
    return (options->level.finds & what) != 0;
}

/* Sections are planned for whole chunks. A page takes the plan of the region that it lies in. */
LCZ_INLINE uint32_t lcz_region_bytes(const lcz_codec_options *options) {
    const bool paged = options->level.pipeline == LCZ_PIPELINE_PAGES;
    return max_u32(1U << options->level.region_log, paged ? 0 : options->chunk_size);
}

/* What holds for most of a span. */
typedef struct lcz_survey {
    uint32_t rows[SURVEY_ROWS]; /* in bytes. 0: none */
    uint32_t plane;
    uint8_t view;
    uint8_t stride;               /* 0: the view is not known */
    uint8_t record, record_start; /* in bytes, where the fields are alike; else 0 */
    uint8_t stepped;              /* floats with an odd step are worth looking for */
    /* A bit for each region: that it has this view and stride, and that it is one of a pair of
     * regions which are alike enough for one plan. */
    uint16_t confirmed;
    uint16_t paired;
} lcz_survey;

typedef struct {
    union {
        lcz_field_constants constants;
        struct {
            uint64_t fill;
            lcz_ranking ranking;
            uint8_t runs[PLAN_RUNS]; /* padded with zeros */
        } ranks;
    };
    uint8_t mask;
    uint8_t map;
    uint8_t shift;
    uint8_t bits;      /* that an element is expected to take without a match */
    uint8_t match_run; /* the shortest match */
    uint8_t filter;
    uint8_t low_bits; /* of ranks, for their Rice codes */
    bool dictionary : 1;
    bool is_float : 1; /* decides the dictionary's order */
    bool unpredicted : 1;
    bool other_scale : 1;
} lcz_field_plan;

typedef struct {
    uint32_t end; /* of the last section: the chunk's end */
    uint8_t width;
    uint8_t big_endian;
    uint8_t head;
    uint8_t stride; /* elements in a record */
    /* fields[first] plans the elements as one field; `split` plans follow it, one for each. */
    uint8_t first;
    uint8_t split;
    uint8_t prefer_split;
} lcz_section_plan;

typedef struct {
    uint64_t bias;
    uint8_t lag; /* of its one difference, or 0 */
    bool zigzag;
} lcz_planned_predictor;

typedef struct lcz_plan {
    uint32_t section_count; /* 0: nothing to gain */
    lcz_survey survey;
    lcz_section_plan sections[PLAN_SECTIONS];
    lcz_planned_predictor predictor; /* where pages do not choose their own */
    lcz_field_plan fields[PLAN_FIELDS];
} lcz_plan;

/* A plan for pages has fewer fields, and on a GPU takes only the room for those. */
LCZ_INLINE uint32_t lcz_plan_fields(const lcz_codec_options *options) {
    if (!lcz_level_finds(options, LCZ_FIND_SECTIONS))
        return PLAN_LEAST_FIELDS;
    return options->level.pipeline == LCZ_PIPELINE_PAGES ? PLAN_PAGE_FIELDS : PLAN_FIELDS;
}

LCZ_INLINE uint32_t lcz_plan_bytes(const lcz_codec_options *options) {
    return (uint32_t)(offsetof(lcz_plan, fields) +
                      lcz_plan_fields(options) * sizeof(lcz_field_plan));
}

#endif
