/* Reads a context, whose inside is C, for the device calls, which are C++. */
#ifndef LCZ_STREAM_DEVICE_OPTIONS_H
#define LCZ_STREAM_DEVICE_OPTIONS_H

#include "codec/options.h"
#include "lcz/lcz.h"

LCZ_BEGIN_C

/* `context` may be NULL. */
lcz_codec_options lcz_context_codec_options(const lcz_context *context);

LCZ_END_C

#endif
