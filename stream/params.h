/* A context's parameters. */
#ifndef LCZ_STREAM_PARAMS_H
#define LCZ_STREAM_PARAMS_H

#include "stream/error.h"

/* One field for each lcz_param, always within its range. */
typedef struct {
    int64_t level, chunk_size, type_width, big_endian, row, gpu_decodable, base_offset;
    int64_t threads, device, gpu_index, memory, verify, max_output;
    int64_t sparse, pass_through, flush_ms;

    /* These have no lcz_param. */
    int64_t plane;
    lcz_record_type record;
    lcz_base *base;
} lcz_params;

#define LCZ_DEFAULT_PARAMS ((lcz_params){.level = 5, .max_output = INT64_MAX})

/* These leave `params` alone when they fail. */
bool lcz_params_set(lcz_params *params, lcz_param param, int64_t value, lcz_error *error);
bool lcz_params_set_device(lcz_params *params, const char *name, lcz_error *error);

bool lcz_params_get(const lcz_params *params, lcz_param param, int64_t *value);

lcz_codec_options lcz_params_codec_options(const lcz_params *params);

#endif
