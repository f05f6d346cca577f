/* The stage tests of one instruction set. This file has none of its instructions. */
#include "codec/cpu.h"
#include "tests/codec/stages/call.h"
#include "tests/support/check.h"

int main(void) {
    if (!lcz_isa_available(TESTED_ISA)) {
        (void)puts("skipped, as this processor lacks the instruction set");
        return TEST_SKIPPED;
    }
    test_all_stages();
    return 0;
}
