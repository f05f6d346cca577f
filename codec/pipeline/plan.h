/* What the levels try, and what the survey and the planner tell the encoder. */
#ifndef LCZ_CODEC_PIPELINE_PLAN_H
#define LCZ_CODEC_PIPELINE_PLAN_H

#include "codec/pipeline/arithmetic.h"
#include "codec/pipeline/layout.h"

enum {
    PLAN_SECTIONS = 4,
    PLAN_FIELDS = 36,
    PLAN_MIN_BYTES = 160, /* a smaller chunk cannot pay for the headers of a numeric payload */
    PLAN_SHORTEST_REGION = 1 << 17,
    SURVEY_ROWS = 2,
};

/* Changes to a field's plan that the encoder measures by encoding the field again. */
enum {
    TRIAL_DICTIONARY,
    TRIAL_MATCH_PAIRS,
    TRIAL_MATCH_SINGLES,
    TRIAL_MATCH_RUNS,
    TRIAL_REPEAT,
    TRIAL_FILL,
    TRIAL_UNPREDICTED,
    TRIAL_OTHER_SCALE,
    TRIAL_UNMAPPED,
    TRIAL_FILTER_SLOPES,
    TRIAL_FILTER_RESIDUALS,
    TRIAL_COUNT,
};

/* What the filters work on: the differences at the stride, or those at the best lags. */
enum { FILTER_NONE, FILTER_SLOPES, FILTER_RESIDUALS };

typedef struct {
    uint32_t plan_bytes;     /* one plan serves this much, or one chunk if that is more */
    uint32_t survey_windows; /* 0: no search for rows */
    uint32_t predictors;     /* how many of the candidates in predictor.h are scored */
    uint32_t spots;          /* places at which they are */
    uint32_t trials;         /* a bit for each TRIAL_ */
    uint32_t tile_log;
    bool lean; /* no masks or patches, and the plan fixes the predictor */
    bool dictionary;
    bool sorts; /* for a dictionary of any size */
    bool entropy;
    bool near_matches;
    bool any_step;
    bool trusts_survey; /* a region searches for its view only if the span's is in doubt */
} lcz_effort;

LCZ_INLINE lcz_effort level_effort(uint32_t level) {
    const uint32_t few = 1 << TRIAL_DICTIONARY | 1 << TRIAL_MATCH_PAIRS;
    const uint32_t more = few | 1 << TRIAL_REPEAT | 1 << TRIAL_FILL | 1 << TRIAL_UNPREDICTED |
                          1 << TRIAL_FILTER_RESIDUALS;
    const uint32_t all = (1 << TRIAL_COUNT) - 1;
    lcz_effort effort;
    effort.lean = level == 1;
    effort.plan_bytes = level == 1                 ? 1U << 21
                        : level == 2 || level == 4 ? 1U << 19
                                                   : (uint32_t)PLAN_SHORTEST_REGION;
    effort.survey_windows = level == 1 ? 0 : level <= 5 ? 2 : level == 6 ? 4 : 8;
    effort.predictors = level == 1 ? 3 : level <= 4 ? 9 : level == 5 ? 12 : 20;
    effort.spots = level <= 2 ? 16 : level <= 5 ? 32 : 64U << (level - 6);
    effort.trials = level <= 5 ? 0 : level == 6 ? few : level == 7 ? more : all;
    effort.tile_log = level <= 5 ? 8 : level + 1 + (level == 6);
    effort.dictionary = level >= 3;
    effort.sorts = level >= 6;
    effort.entropy = level >= 4;
    effort.near_matches = level >= 5;
    effort.any_step = level >= 6;
    effort.trusts_survey = level <= 5;
    return effort;
}

LCZ_INLINE bool lcz_wants_survey(const lcz_codec_options *options) {
    return level_effort(options->level).survey_windows != 0;
}

LCZ_INLINE uint32_t lcz_plan_bytes(const lcz_codec_options *options) {
    return max_u32(level_effort(options->level).plan_bytes, options->chunk_size);
}

/* What holds for most of a span. */
typedef struct lcz_survey {
    uint32_t rows[SURVEY_ROWS]; /* in bytes. 0: none */
    uint32_t plane;
    uint8_t view;
    uint8_t stride;  /* 0: the view is not known */
    uint8_t stepped; /* floats with an odd step are worth looking for */
    /* A bit for each region: that it has this view and stride, and that it is one of a pair of
     * regions which are alike enough for one plan. */
    uint16_t confirmed;
    uint16_t paired;
} lcz_survey;

typedef struct {
    lcz_field_constants constants;
    uint8_t mask;
    uint8_t map;
    uint8_t shift;
    uint8_t dictionary;
    uint8_t is_float;  /* decides the dictionary's order */
    uint8_t match_run; /* the shortest match */
    uint8_t unpredicted;
    uint8_t other_scale;
    uint8_t filter;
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

typedef struct lcz_plan {
    uint32_t section_count; /* 0: nothing to gain */
    lcz_survey lags;
    lcz_section_plan sections[PLAN_SECTIONS];
    lcz_field_plan fields[PLAN_FIELDS];
    uint64_t bias; /* of a lean field without a lag */
} lcz_plan;

/* A lean chunk with an element that misfits the map goes without the map, and with the stride.
 * The header's size is left to be set. */
LCZ_INLINE lcz_field_header lean_field_header(const lcz_plan *plan, bool misfit) {
    lcz_field_header header = {LCZ_MASK_NONE, LCZ_MAP_IDENTITY, 0, 0, 0, sizeof header, 0};
    if (!misfit && plan->fields[0].map != LCZ_MAP_IDENTITY) {
        header.map = plan->fields[0].map;
        header.shift = plan->fields[0].shift;
        header.series_at += (uint32_t)sizeof(lcz_field_constants);
    }
    return header;
}

/* 0: the bias takes its place. */
LCZ_INLINE uint32_t lean_lag(const lcz_plan *plan, bool misfit, uint32_t count) {
    const uint32_t stride = plan->sections[0].stride;
    return (plan->fields[0].unpredicted && !misfit) || stride >= count ? 0 : stride;
}

/* Where the elements of a series are. The input is read-only, and not reached through AT(). */
enum { SOURCE_BUFFER, SOURCE_INPUT, SOURCE_INPUT_TO_ROTATE };

/* What the encoder of a series may use. Lags are in elements. */
typedef struct {
    uint32_t stride;
    uint32_t rows[SURVEY_ROWS];
    uint32_t plane;
    uint32_t predictors; /* 0: the stride is the lag, or if it is 0 team->centre is the bias */
    uint32_t range;      /* all values are below it; 0: unknown */
    bool counted;        /* team->run_starts tells how often each value occurs */
    bool entropy;
    bool other_scale;
    bool rotated; /* the low bit is a sign */
    uint8_t filter;
    uint8_t source;
} lcz_series_plan;

#endif
