/* Performs a stage_call on a team of STAGE_CAPACITY bytes, in either engine. */
#ifndef LCZ_TESTS_CODEC_STAGES_TEAM_SIDE_H
#define LCZ_TESTS_CODEC_STAGES_TEAM_SIDE_H

#include "codec/sections/field_encode.h"
#include "tests/codec/stages/call.h"

#define LCZ_TEMPLATE "tests/codec/stages/team_calls.h"
#include "codec/numeric/each_width.h"

TEAM_FN void perform_packed_lanes(stage_call *call) {
    const uint32_t bits = 8 * call->with.width;
    TEAM_FOR (i, call->with.count) {
        const uint32_t a = (uint32_t)call->elements[i];
        const uint32_t b = (uint32_t)(call->elements[i] >> 32);
        uint8_t *results = call->payload + 4 * LANES_FUNCTIONS * i;
        store_word_4(results + 4 * LANES_ADD, packed_add(a, b, bits));
        store_word_4(results + 4 * LANES_SUBTRACT, packed_subtract(a, b, bits));
        store_word_4(results + 4 * LANES_SAD, packed_sad(a, b, bits));
    }
}

/* `value` probes, `lag` bytes apart, start at half of the payload. Element i is lag i's sum. */
TEAM_FN void perform_lag_distances(lcz_team *team, stage_call *call) {
    TEAM_FOR (i, call->payload_size)
        team->lookup[i] = call->payload[i];
    team_sync();
    TEAM_FOR (item, call->with.count / 4) {
        uint32_t sums[4];
        lag_distances(team->lookup + call->payload_size / 2, call->with.lag,
                      (uint32_t)call->with.value, 4 * item, sums);
        EACH (i, 4)
            call->elements[4 * item + i] = sums[i];
    }
}

TEAM_FN void perform_stage(lcz_team *team, stage_call *call) {
    if (TEAM_RANK == 0)
        team->level = call->with.level;
    team_sync();
    if (call->stage == STAGE_PACKED_LANES)
        perform_packed_lanes(call);
    else if (call->stage == STAGE_LAG_DISTANCES)
        perform_lag_distances(team, call);
    else
        BY_WIDTH(call->with.width, perform, team, call);
}

#endif
