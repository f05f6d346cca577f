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
    PLAN_RECORD_FIELDS = 76,
    /* A region of one field has its longer runs from field number PLAN_RUNS_AT on. */
    PLAN_RUNS_AT = 6,
    PLAN_LONG_RUNS = 120,
    PLAN_LEAST_FIELDS = 9,
    PLAN_MIN_BYTES = 160, /* fewer are too few to sample */
    PLAN_SHORTEST_REGION = 1 << 17,
    PLAN_RUNS = 20,
    SURVEY_ROWS = 2,
};

/* What a sweep works on: the integers themselves, or their differences at the best lags.
 * SWEEP_LARGE is added for more taps and samples. */
enum { SWEEP_NONE, SWEEP_VALUES, SWEEP_DIFFERENCES, SWEEP_LARGE = 4 };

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
    uint64_t fill; /* a float far beyond the others, which a region may miss in its samples; or 0 */
    uint32_t rows[SURVEY_ROWS]; /* in bytes. 0: none */
    uint32_t plane;
    uint8_t view;
    uint8_t stride;               /* 0: the view is not known */
    uint8_t record, record_start; /* in bytes, where the fields are alike; else 0 */
    uint8_t stepped;              /* floats with an odd step are worth looking for */
    uint8_t has_records;          /* so are packed records */
    uint16_t period;              /* of those, or of rows like them, in bytes; or 0 */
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
    uint8_t sweep;
    uint8_t low_bits; /* of ranks, for their Rice codes; or that are groomed */
    bool dictionary : 1;
    bool is_float : 1; /* decides the dictionary's order */
    bool unpredicted : 1;
    bool other_scale : 1;
    bool summed : 1;     /* all else is done to the differences of the elements */
    bool sparse : 1;     /* small counts are likely */
    uint8_t pattern : 2; /* of pages. A ramp has its step in the place of the fill value */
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

/* One member of a packed record, or several alike ones side by side. */
typedef struct {
    uint8_t columns;
    uint8_t width : 4;
    bool big_endian : 1;
    bool is_unsigned : 1; /* how three bytes are widened */
    uint8_t plan;         /* its number in the lcz_plan */
} lcz_record_field;

/* The packed records of a region. The sections plan what lies outside them. */
typedef struct {
    uint32_t start, end;
    uint16_t bytes, count;
    lcz_record_field fields[PLAN_RECORD_FIELDS]; /* only `count` of them have room */
} lcz_record_plan;

typedef struct lcz_plan {
    uint16_t section_count; /* 0: nothing to gain */
    uint16_t record_at;     /* 0, or the first of the fields that an lcz_record_plan takes */
    lcz_survey survey;
    lcz_section_plan sections[PLAN_SECTIONS];
    lcz_planned_predictor predictor; /* where pages do not choose their own */
    lcz_field_plan fields[PLAN_FIELDS];
} lcz_plan;

LCZ_INLINE const uint8_t *lcz_runs_of(const lcz_plan *plan, const lcz_field_plan *field) {
    return field->ranks.ranking.runs > PLAN_RUNS ? (const uint8_t *)&plan->fields[PLAN_RUNS_AT]
                                                 : field->ranks.runs;
}

/* How many field plans give an lcz_record_plan room for `count` fields. */
LCZ_INLINE uint32_t record_plan_places(uint32_t count) {
    const size_t bytes = offsetof(lcz_record_plan, fields) + count * sizeof(lcz_record_field);
    return (uint32_t)((bytes - 1) / sizeof(lcz_field_plan) + 1);
}

/* Null where the region has none. */
LCZ_INLINE const lcz_record_plan *lcz_records_in(const lcz_plan *plan) {
    return plan->record_at ? (const lcz_record_plan *)&plan->fields[plan->record_at] : NULL;
}

/* Whether the planner looks for packed records. */
LCZ_INLINE bool lcz_finds_records(const lcz_codec_options *options) {
    return options->record.count || lcz_level_finds(options, LCZ_FIND_SECTIONS);
}

/* The bytes of a hinted row or plane, where elements seem to have this `width`. 0 for one that is
 * longer than a span. */
LCZ_INLINE uint32_t hinted_bytes(const lcz_codec_options *options, uint32_t count, uint32_t width) {
    const uint64_t bytes =
        (uint64_t)count * (options->record.count ? options->record.bytes : width);
    return bytes < LCZ_SPAN_BYTES ? (uint32_t)bytes : 0;
}

/* A plan for pages has fewer fields, and on a GPU takes only the room for those. */
LCZ_INLINE uint32_t lcz_plan_fields(const lcz_codec_options *options) {
    if (!lcz_level_finds(options, LCZ_FIND_SECTIONS) && !options->record.count)
        return PLAN_LEAST_FIELDS;
    return options->level.pipeline == LCZ_PIPELINE_PAGES ? PLAN_PAGE_FIELDS : PLAN_FIELDS;
}

LCZ_INLINE uint32_t lcz_plan_bytes(const lcz_codec_options *options) {
    return (uint32_t)(offsetof(lcz_plan, fields) +
                      lcz_plan_fields(options) * sizeof(lcz_field_plan));
}

#endif
