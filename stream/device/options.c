/* The codec options that a context's parameters stand for. */
#include "stream/device/options.h"
#include "stream/context.h"

lcz_codec_options lcz_context_codec_options(const lcz_context *context) {
    return lcz_params_codec_options(context ? &context->params : &LCZ_DEFAULT_PARAMS);
}
