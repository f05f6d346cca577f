/* Runs stage calls on the CPU engine. The build compiles this once for each instruction set. */
#include "tests/codec/stages/team_side.h"
#include "tests/support/check.h"

void run_stage_call(stage_call *call) {
    static lcz_team team;
    static uint8_t *buffers;
    if (!buffers) {
        const size_t size = team_buffer_bytes(STAGE_CAPACITY);
        buffers = aligned_alloc(64, size);
        CHECK(buffers != NULL);
        team_place(&team, memset(buffers, 0xC3, size), STAGE_CAPACITY);
    }
    perform_stage(&team, call);
}
