/* What every fuzz target defines, and a cursor that turns its input into numbers. */
#ifndef LCZ_TESTS_FUZZ_TARGET_H
#define LCZ_TESTS_FUZZ_TARGET_H

#include "format/portable.h"
#include "tests/support/check.h"

LCZ_BEGIN_C

/* NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

LCZ_END_C

typedef struct {
    const uint8_t *next;
    size_t left;
} fuzz_input;

/* A little-endian number of up to 4 bytes. Past the end the input reads as zeros. */
static inline uint32_t take_number(fuzz_input *input, unsigned bytes) {
    uint32_t number = 0;
    for (unsigned i = 0; i < bytes && input->left > 0; i++, input->left--)
        number |= (uint32_t)*input->next++ << 8 * i;
    return number;
}

/* The next `size` bytes, or all that are left. */
static inline fuzz_input take_bytes(fuzz_input *input, size_t size) {
    const fuzz_input part = {input->next, size < input->left ? size : input->left};
    input->next += part.left;
    input->left -= part.left;
    return part;
}

#endif
