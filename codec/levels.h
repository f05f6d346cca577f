/* What each compression level does. levels.c has the table. */
#ifndef LCZ_CODEC_LEVELS_H
#define LCZ_CODEC_LEVELS_H

#include "codec/pipelines.h"

LCZ_BEGIN_C

/* What the planner looks for. */
enum {
    LCZ_FIND_MASKS = 1,        /* fill values, repeats and grids */
    LCZ_FIND_RECURRENCES = 2,  /* values for a dictionary */
    LCZ_FIND_SECTIONS = 4,     /* changes of type within a region, and unlike fields in a record */
    LCZ_FIND_PLANES = 8,       /* the lag of a volume's slices */
    LCZ_FIND_EVERYWHERE = 16,  /* each region searches for itself, whatever the survey found */
    LCZ_FIND_FOR_ENTROPY = 32, /* maps are judged for an entropy coder, not for bit packing */
    LCZ_FIND_PREDICTORS = 64,  /* the encoder chooses them, not the planner once for a region */
    LCZ_FIND_MATCHES = 128,    /* recurring values that suit no dictionary */
};

/* Changes to a field's plan that the encoder of sections measures by encoding the field again.
 * Each level takes those up to some place, so a higher one finds all that a lower one does. */
enum {
    LCZ_TRIAL_DICTIONARY,
    LCZ_TRIAL_MATCH_PAIRS,
    LCZ_TRIAL_REPEAT,
    LCZ_TRIAL_FILL,
    LCZ_TRIAL_UNPREDICTED,
    LCZ_TRIAL_RECURRING_STEPS,
    LCZ_TRIAL_SWEEP,
    LCZ_TRIAL_SWEEP_DIFFERENCES,
    LCZ_TRIAL_MATCH_SINGLES,
    LCZ_TRIAL_MATCH_RUNS,
    LCZ_TRIAL_DICTIONARY_AGAIN,
    LCZ_TRIAL_OTHER_SCALE,
    LCZ_TRIAL_UNMAPPED,
    LCZ_TRIAL_SWEEP_AGAIN,
    LCZ_TRIAL_SWEEP_BARE,
    LCZ_TRIAL_SWEEP_LARGE,
    LCZ_TRIALS,
    LCZ_FEW_TRIALS = LCZ_TRIAL_REPEAT,
};

/* When zstd is run although the probe promised nothing. */
enum { LCZ_CHECK_NONE, LCZ_CHECK_UNLIKELY, LCZ_CHECK_ALL };

/* Shares are in percent. */
typedef struct {
    uint8_t text_level, numbers_level; /* zstd's; 0 to leave numbers alone */
    uint8_t glance; /* of a glance's estimate, the least that zstd may reach; 0 for no glance */
    uint8_t close;  /* the same for the closer look */
    uint8_t gain;   /* zstd decodes slower and in larger pieces, so it must save this much */
    uint8_t check;
} lcz_fallback_policy;

typedef struct {
    uint8_t pipeline;
    uint8_t chunk_log;      /* of the default chunk size */
    uint8_t region_log;     /* one plan serves this much */
    uint8_t finds;          /* LCZ_FIND_ bits */
    uint8_t row_windows;    /* places at which rows are looked for; 0 for no survey at all */
    uint8_t step_stretches; /* the same for floats in odd steps */
    uint16_t spots;         /* sections: places at which predictors are scored */
    uint8_t rice_gain;      /* pages: eighths of a bit that Rice codes must save; 255 for never */
    uint8_t tile_log;       /* sections: the groups in a rANS tile */
    uint8_t match_log;      /* sections: doubles the search for matches so often */
    uint8_t trials;         /* sections: how many of the LCZ_TRIAL_ are made */
    lcz_fallback_policy fallback;
} lcz_level;

/* `number` is 1 to 9. */
lcz_level lcz_level_numbered(unsigned number);

LCZ_END_C

#endif
