/* Reads a context and a stream's head, in C, for the device calls, which are C++. */
#ifndef LCZ_STREAM_DEVICE_OPTIONS_H
#define LCZ_STREAM_DEVICE_OPTIONS_H

#include "codec/options.h"
#include "lcz/lcz.h"

LCZ_BEGIN_C

/* `context` may be NULL. */
lcz_codec_options lcz_context_codec_options(const lcz_context *context);

/* A guess at the level and chunk size of the stream that starts with these bytes. */
lcz_codec_options lcz_head_codec_options(const uint8_t *head, size_t size);

LCZ_END_C

#endif
