/* What an encoder chose, in words that a test can ask for. */
#ifndef LCZ_TESTS_CODEC_DESCRIPTIONS_H
#define LCZ_TESTS_CODEC_DESCRIPTIONS_H

#include "codec/cpu.h"

LCZ_BEGIN_C

typedef struct {
    char text[1024];
} description;

/* The words of lcz_describe_chunk. For the first field of pages they go on with the form of the
 * mask's bitmap, or else with whether the Rice codes have a tail. */
description describe(const lcz_chunk *chunk, const uint8_t *payload);

/* `phrases` are parted by "/". Each must occur, or after a "!" must not. */
bool has_phrases(const description *words, const char *phrases);
void check_phrases(const description *words, const char *phrases);

LCZ_END_C

#endif
