/* Runs stage calls on the CPU engine. The build compiles this once for each instruction set. */
#include "codec/cpu/generic/stages.h"
#include "tests/codec/stages/team_side.h"

#include "tests/support/check.h"

void run_stage_call(stage_call *call) {
    static lcz_team team;
    static uint8_t *buffers;
    if (!buffers) {
        const size_t work_bytes = STAGE_CAPACITY + 2 * TEAM_MARGIN;
        const size_t size = work_bytes + team_scratch_bytes(STAGE_CAPACITY);
        buffers = memset(test_alloc(size), 0xC3, size);
        team_place(&team, buffers + TEAM_MARGIN, buffers + work_bytes, STAGE_CAPACITY);
    }
    perform_stage(&team, call);
}
