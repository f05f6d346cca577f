/* The compression levels, a row each. */
#include "codec/levels.h"

enum {
    PAGES = LCZ_PIPELINE_PAGES,
    EXTENDED = LCZ_PIPELINE_EXTENDED,
    MASKS = LCZ_FIND_MASKS | LCZ_FIND_PREDICTORS,
    VALUES = MASKS | LCZ_FIND_FOR_ENTROPY | LCZ_FIND_RECURRENCES,
    MATCHES = VALUES | LCZ_FIND_MATCHES,
    LAYOUT = MATCHES | LCZ_FIND_SECTIONS,
    ANYTHING = LAYOUT | LCZ_FIND_PLANES | LCZ_FIND_EVERYWHERE,
    FEW = LCZ_FEW_TRIALS,
    MORE = LCZ_TRIAL_MATCH_SINGLES,
    MOST = LCZ_TRIAL_SWEEP_LARGE,
    EVERY = LCZ_TRIALS,
};

/* Chunks have no common history, which costs text up to 4% against one long zstd frame and numbers
 * about 1%. So the default level matches zstd -3 by giving text a stronger level. */
// clang-format off
static const lcz_level levels[] = {
    /* pipeline chunk region finds  rows steps spots rice tile match trials  fallback */
    {PAGES,     15,   21,  0,        0,  0,     0,  255,   0,  0,    0,     { 1,  0,   0,   0, 10, LCZ_CHECK_NONE}},
    {PAGES,     15,   20,  MASKS,    0,  0,     0,  255,   0,  0,    0,     { 1,  0,   0,   0,  2, LCZ_CHECK_NONE}},
    {PAGES,     15,   20,  VALUES,   0,  0,     0,    2,   0,  0,    0,     { 2,  0,   0,   0,  2, LCZ_CHECK_NONE}},
    {PAGES,     15,   19,  MATCHES,  2,  3,     0,    0,   0,  0,    0,     { 3,  3, 100, 100,  4, LCZ_CHECK_NONE}},
    {PAGES,     15,   17,  LAYOUT,   2,  4,     0,    0,   0,  0,    0,     { 5,  3,  88, 100,  2, LCZ_CHECK_UNLIKELY}},
    {EXTENDED,  17,   17,  ANYTHING, 4,  0,    64,    0,   8,  0,    FEW,   { 7,  6,  85,  96,  2, LCZ_CHECK_ALL}},
    {EXTENDED,  20,   17,  ANYTHING, 8,  0,   256,    0,  10,  2,    MORE,  { 9,  9,   0,  90,  1, LCZ_CHECK_ALL}},
    {EXTENDED,  20,   17,  ANYTHING, 8,  0,   256,    0,  10,  2,    MOST,  {16, 16,   0,  84,  0, LCZ_CHECK_ALL}},
    {EXTENDED,  20,   17,  ANYTHING, 8,  0,   256,    0,  10,  2,    EVERY, {19, 19,   0,  78,  0, LCZ_CHECK_ALL}},
};
// clang-format on

lcz_level lcz_level_numbered(unsigned number) {
    return levels[number - 1];
}
