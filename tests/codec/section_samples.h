/* Data for each stage that only pipeline 6 has. */
#ifndef LCZ_TESTS_CODEC_SECTION_SAMPLES_H
#define LCZ_TESTS_CODEC_SECTION_SAMPLES_H

#include "format/portable.h"

LCZ_BEGIN_C

typedef struct {
    const char *name; /* null past the last sample */
    void (*fill)(uint8_t *bytes, uint32_t size, uint32_t width);
    uint32_t width, size, level;
    uint32_t percent;    /* of its size, the most that it may take; a little above its noise */
    const char *phrases; /* for check_phrases */
} section_sample;

extern const section_sample section_samples[];

LCZ_END_C

#endif
