/* What the tests of damage share: the check that all three readers refuse a file. */
#ifndef LCZ_TESTS_STREAM_REFUSAL_H
#define LCZ_TESTS_STREAM_REFUSAL_H

#include "tests/stream/harness.h"

extern lcz_context *context;
extern size_t cases; /* refused so far */

void check_prefix(bytes out, bytes original);

/* Returns the status of decoding from the front, which leaves its message in the context. */
lcz_status check_refused(bytes damaged, bytes original);

/* Chunks of `step` bytes, with `records` skippable records after each. */
bytes in_steps(bytes original, size_t step, unsigned records);

#endif
