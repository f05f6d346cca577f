/* A page of data for each feature of pipeline 5, at each width that has it. */
#ifndef LCZ_TESTS_CODEC_PAGE_SAMPLES_H
#define LCZ_TESTS_CODEC_PAGE_SAMPLES_H

#include "tests/codec/descriptions.h"
#include "tests/support/data.h"

LCZ_BEGIN_C

typedef struct {
    test_data data; /* has no kind past the last sample */
    uint32_t size, level;
    lcz_codec_options options; /* of that level, with the data's type as a hint */
    const char *type;          /* that hint in words, for packed records; else null */
    char phrases[96];          /* its type and its feature, for check_phrases */
} page_sample;

/* Even numbers fill their page. Odd ones are shorter, end within an element, and are big-endian. */
page_sample page_sample_at(uint32_t number);

/* A whole page, by a name such as "matches/4". */
page_sample page_sample_named(const char *name);

/* Also names the test's case. The caller checks that the encoder has used the feature. */
void fill_page_sample(const page_sample *sample, uint8_t *bytes);

/* A walk of bytes whose steps suit Rice codes, but take more than the room of a whole page. */
void fill_bursts(uint8_t *bytes, size_t size);

LCZ_END_C

#endif
