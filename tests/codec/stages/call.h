/* One call of one stage, as plain data. The cases fill it in and check it; an engine runs it. */
#ifndef LCZ_TESTS_CODEC_STAGES_CALL_H
#define LCZ_TESTS_CODEC_STAGES_CALL_H

#include "codec/planner/plan.h"
#include "codec/sections/grades.h"
#include "codec/sections/memory.h"

LCZ_BEGIN_C

enum {
    STAGE_MAX_COUNT = 16384,
    STAGE_CAPACITY = 8 * STAGE_MAX_COUNT, /* of the team */
    STAGE_PAYLOAD_BYTES = STAGE_CAPACITY + 16384,
};

typedef enum {
    STAGE_MARK_EQUAL,
    STAGE_MARK_REPEATS,
    STAGE_COMPACT,
    STAGE_EXPAND,
    STAGE_ENCODE_BITMAP,
    STAGE_DECODE_BITMAP,
    STAGE_DIFFERENCE,
    STAGE_ACCUMULATE,
    STAGE_HOLD,
    STAGE_PACK,
    STAGE_UNPACK,
    STAGE_ENCODE_SERIES,
    STAGE_DECODE_SERIES,
    STAGE_SORT,
    STAGE_HISTOGRAM,
    STAGE_RANK_BY_SORTING,
    STAGE_UNDO_DICTIONARY,
    STAGE_MAP,
    STAGE_UNMAP,
    STAGE_FIND_MATCHES,
    STAGE_COPY_MATCHES,
    STAGE_PACKED_LANES,
    STAGE_LAG_DISTANCES,
} stage_name;

/* What STAGE_PACKED_LANES makes of each element's two halves, in this order. */
enum { LANES_ADD, LANES_SUBTRACT, LANES_SAD, LANES_FUNCTIONS };

typedef struct {
    uint32_t width, count;
    uint32_t lag;
    uint32_t masked; /* set bits of `mask`; with none the stage gets no mask where it may */
    uint32_t distinct;
    lcz_level level;
    uint64_t value;
    bool zigzag, patched;
    lcz_field_plan field;
    lcz_series_plan series;
} stage_arguments;

typedef struct {
    uint64_t elements[STAGE_MAX_COUNT]; /* go to team->work, and come back from it */
    uint64_t values[STAGE_MAX_COUNT];   /* a dictionary, or the distances of matches */
    uint8_t payload[STAGE_PAYLOAD_BYTES] __attribute__((aligned(16)));
    uint32_t mask[STAGE_MAX_COUNT / LCZ_GROUP];
    uint32_t run_starts[257];
    uint8_t grades[STAGE_MAX_COUNT / LCZ_GROUP];
    stage_arguments with;
    stage_name stage;
    uint32_t payload_size;
    uint32_t result;
} stage_call;

/* The engine under test defines this, through perform_stage of team_side.h. */
void run_stage_call(stage_call *call);

/* Runs every case. */
void test_all_stages(void);

LCZ_END_C

#endif
