/* Inputs that describe something to compress. Mutated bytes are rarely numbers, so an input names
 * the parameters and a kind of generated data, and the rest of it edits that data. */
#ifndef LCZ_TESTS_FUZZ_SAMPLE_H
#define LCZ_TESTS_FUZZ_SAMPLE_H

#include "codec/options.h"
#include "lcz/lcz.h"
#include "tests/fuzz/target.h"

LCZ_BEGIN_C

typedef struct {
    uint32_t level;
    lcz_codec_options options;
    const char *type; /* their record in words, or null */
    uint32_t choice;  /* a byte for the target's own use */
    uint8_t *bytes;   /* the caller frees them */
    uint32_t size;
} fuzz_sample;

fuzz_sample make_sample(const uint8_t *data, size_t size);

void set_options(lcz_context *context, const fuzz_sample *sample);

LCZ_END_C

#endif
