/* The planner's working memory. It looks at samples only, in arithmetic that all engines share. */
#ifndef LCZ_CODEC_PLANNER_STATE_H
#define LCZ_CODEC_PLANNER_STATE_H

#include "codec/numeric/maps/ranked.h"
#include "codec/pages/predictor.h"

enum {
    SPOTS = 32,
    /* Finding the view: a window of bytes at each spot. */
    WINDOW_BYTES = 144,
    WINDOW_TARGET = 96, /* the bytes before it are only predecessors */
    WINDOW_SCORED = 16,
    BYTE_LAGS = 96,
    VIEWS = 29,
    SHORT_STRIDES = 4,
    MOST_STRIDES = 32,
    VIEW_SEEN_LOG = 14,
    /* Confirming a view: a shorter window, with a pad that spreads lanes over a GPU's banks. */
    GLIMPSE_BYTES = 56,
    GLIMPSE_PAD = 16,
    GLIMPSE_TARGET = 8 * SHORT_STRIDES,
    CHECKS_AT_ONCE = 8,
    /* Planning a field: a run of elements at each spot. */
    SPOT_RUN = 8,
    SAMPLES = SPOTS * SPOT_RUN,
    DECIMAL_SAMPLES = 64,
    DIVISOR_SAMPLES = 24,
    MAP_CANDIDATES = 15,
    GAPS = 2048,
    LINE_SUMS = 5,
    SEEN_LOG = 16,
    RANK_CLASS_LOGS = 7,
    /* Finding records: a few long windows, of which the last bytes are compared with all others. */
    RECORD_BYTES_LOG = 9,
    LONGEST_RECORD = 1 << RECORD_BYTES_LOG,
    PERIOD_WINDOWS = 8,
    PERIOD_HISTORY = LONGEST_RECORD + 32,
    PERIOD_PROBED = 128,
    PERIOD_WINDOW_BYTES = PERIOD_HISTORY + PERIOD_PROBED + 16,
    FIELD_KINDS = 9,
    FIELD_HEADER_BYTES = 28,
    /* Finding rows. */
    ROW_ZONE = 2048,
    ROW_MIN_LOG = 3,
    ROW_MAX_LOG = 14,
    ROW_OCTAVES = ROW_MAX_LOG - ROW_MIN_LOG,
    ROW_CANDIDATES = 1024,
};

typedef struct {
    uint8_t windows[SPOTS][WINDOW_BYTES] TEAM_ALIGNED;
    uint16_t costs[VIEWS][SPOTS + 2];
    uint8_t float_counts[VIEWS][SPOTS]; /* 0 where a changing element is no float */
    uint32_t totals[VIEWS];
    uint32_t float_shares[VIEWS];
    uint32_t places[SPOTS];
    uint32_t distances[BYTE_LAGS];
    uint32_t evident; /* the view of a line or of groomed floats, or 0 */
    union {
        uint16_t stride_costs[MOST_STRIDES + 2][SPOTS];
        uint32_t seen[1 << (VIEW_SEEN_LOG - 5)];
    };
} lcz_view_state;

typedef struct {
    uint32_t counts[LCZ_RANKED_PLACES]; /* by place, counted down from the top */
    uint32_t costs[RANK_CLASS_LOGS];
    uint8_t runs[PLAN_LONG_RUNS];
    uint32_t first, last, end; /* the places in use, and those that the runs cover */
    uint32_t keys[LCZ_RANKED_PLACES];
    uint8_t orders[LCZ_RANKED_PLACES];
} lcz_rank_search;

typedef struct {
    uint64_t own[SAMPLES] TEAM_ALIGNED;
    uint64_t before[SAMPLES];
    union {
        uint32_t seen[1 << (SEEN_LOG - 5)];
        float gaps[GAPS] TEAM_ALIGNED;
        double line_sums[SPOTS + 1][LINE_SUMS];
        lcz_rank_search ranks;
        lcz_predictor_scores scores;
    };
    lcz_field_plan candidates[MAP_CANDIDATES];
    uint32_t costs[MAP_CANDIDATES];
    uint32_t candidate_count;
    uint8_t digits[DECIMAL_SAMPLES];
} lcz_field_state;

typedef struct {
    uint8_t windows[PERIOD_WINDOWS][PERIOD_WINDOW_BYTES] TEAM_ALIGNED;
    uint32_t distances[PERIOD_HISTORY];
    uint16_t costs[LONGEST_RECORD];
} lcz_period_state;

typedef struct {
    uint16_t prices[LONGEST_RECORD][FIELD_KINDS]; /* in bits, for all spots */
} lcz_price_state;

/* The records that were found in a range of bytes. */
typedef struct {
    uint32_t start, end; /* the first one's offset, and about the last one's end */
    uint32_t bytes, count;
    bool doubtful; /* they are the plain view's, which is better unless their plans differ */
    uint8_t fields[LONGEST_RECORD]; /* as in lcz_record_type */
} lcz_record_layout;

typedef struct lcz_plan_state {
    union {
        lcz_view_state view;
        lcz_field_state field;
        lcz_period_state period;
        lcz_price_state price;
    };
    lcz_record_layout layout;
} lcz_plan_state;

typedef struct {
    uint8_t slopes[(1 << ROW_MAX_LOG) + ROW_ZONE + 64] TEAM_ALIGNED;
    uint32_t lags[ROW_CANDIDATES];
    uint32_t costs[ROW_CANDIDATES];
} lcz_row_state;

typedef uint8_t lcz_glimpse[GLIMPSE_BYTES + GLIMPSE_PAD];

typedef struct {
    lcz_glimpse glimpses[CHECKS_AT_ONCE][SPOTS] TEAM_ALIGNED;
    uint32_t costs[LCZ_SPAN_BYTES / PLAN_SHORTEST_REGION]; /* of each region; 0 if it is in doubt */
} lcz_check_state;

typedef union lcz_survey_state {
    lcz_check_state check;
    lcz_plan_state plan;
    lcz_row_state rows;
} lcz_survey_state;

#endif
