/* Turns the names of types, and shapes, into the codec's hints. */
#ifndef LCZ_STREAM_HINTS_H
#define LCZ_STREAM_HINTS_H

#include "stream/params.h"

/* It leaves `params` alone when it fails. */
bool lcz_hint_type(lcz_params *params, const char *name, lcz_error *error);

void lcz_hint_shape(lcz_params *params, const uint64_t *dimensions, size_t rank);

bool lcz_hints_are_equal(const lcz_codec_options *a, const lcz_codec_options *b);

#endif
