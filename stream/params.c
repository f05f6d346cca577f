/* The range of each parameter, and the names that stand for values. */
#include "stream/params.h"

#include <stdlib.h>
#include <string.h>

#include "codec/base/layout.h"
#include "stream/cpu_count.h"

enum { MAX_GPU_INDEX = 1023 };
#define MAX_BASE_OFFSET (INT64_C(1) << LCZ_BASE_OFFSET_BITS)

typedef struct {
    lcz_param param;
    bool zero_or_power_of_two;
    const char *name;
    size_t field;
    int64_t least, most;
} rule;

#define FIELD(name) offsetof(lcz_params, name)

static const rule rules[] = {
    {LCZ_PARAM_LEVEL, false, "level", FIELD(level), 1, 9},
    {LCZ_PARAM_CHUNK_SIZE, true, "chunk size", FIELD(chunk_size), LCZ_CHUNK_MIN_BYTES,
     LCZ_CHUNK_MAX_BYTES},
    {LCZ_PARAM_TYPE_WIDTH, true, "type width", FIELD(type_width), 1, 8},
    {LCZ_PARAM_BIG_ENDIAN, false, "big-endian flag", FIELD(big_endian), 0, 1},
    {LCZ_PARAM_ROW, false, "row length", FIELD(row), 0, UINT32_MAX},
    {LCZ_PARAM_GPU_DECODABLE, false, "GPU-decodable flag", FIELD(gpu_decodable), 0, 1},
    {LCZ_PARAM_BASE_OFFSET, false, "offset in the base", FIELD(base_offset), -MAX_BASE_OFFSET,
     MAX_BASE_OFFSET},
    {LCZ_PARAM_THREADS, false, "thread count", FIELD(threads), 0, LCZ_MAX_THREADS},
    {LCZ_PARAM_DEVICE, false, "device", FIELD(device), LCZ_DEVICE_CPU, LCZ_DEVICE_AUTO},
    {LCZ_PARAM_GPU_INDEX, false, "GPU number", FIELD(gpu_index), 0, MAX_GPU_INDEX},
    {LCZ_PARAM_MEMORY, false, "memory limit", FIELD(memory), 0, INT64_MAX},
    {LCZ_PARAM_VERIFY, false, "verify flag", FIELD(verify), 0, 1},
    {LCZ_PARAM_MAX_OUTPUT, false, "output limit", FIELD(max_output), 0, INT64_MAX},
    {LCZ_PARAM_SPARSE, false, "sparse flag", FIELD(sparse), 0, 1},
    {LCZ_PARAM_PASS_THROUGH, false, "pass-through flag", FIELD(pass_through), 0, 1},
    {LCZ_PARAM_FLUSH_MS, false, "flush interval", FIELD(flush_ms), 0, INT32_MAX},
};

static const rule *rule_for(lcz_param param) {
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (rules[i].param == param)
            return &rules[i];
    return NULL;
}

static bool allows(const rule *rule, int64_t value) {
    bool in_range = value >= rule->least && value <= rule->most;
    if (!rule->zero_or_power_of_two)
        return in_range;
    return value == 0 || (in_range && (value & (value - 1)) == 0);
}

bool lcz_params_set(lcz_params *params, lcz_param param, int64_t value, lcz_error *error) {
    const rule *rule = rule_for(param);
    if (!rule)
        return lcz_fail(error, LCZ_ERROR_ARGUMENT, "unknown parameter %d", (int)param);
    if (!allows(rule, value))
        return lcz_fail(error, LCZ_ERROR_ARGUMENT,
                        "the %s must be %sfrom %" PRId64 " to %" PRId64 ", not %" PRId64,
                        rule->name, rule->zero_or_power_of_two ? "a power of two " : "",
                        rule->least, rule->most, value);
    memcpy((char *)params + rule->field, &value, sizeof value);
    if (param == LCZ_PARAM_TYPE_WIDTH)
        params->record = (lcz_record_type){0};
    if (param == LCZ_PARAM_ROW)
        params->plane = 0;
    return true;
}

bool lcz_params_get(const lcz_params *params, lcz_param param, int64_t *value) {
    const rule *rule = rule_for(param);
    if (rule)
        memcpy(value, (const char *)params + rule->field, sizeof *value);
    return rule != NULL;
}

static bool parse_gpu(const char *name, long *index) {
    if (strcmp(name, "gpu") == 0)
        return true;
    if (strncmp(name, "gpu:", 4) != 0 || name[4] < '0' || name[4] > '9')
        return false;
    char *end = NULL;
    *index = strtol(name + 4, &end, 10);
    return *end == 0 && *index <= MAX_GPU_INDEX;
}

bool lcz_params_set_device(lcz_params *params, const char *name, lcz_error *error) {
    long index = 0;
    if (strcmp(name, "cpu") == 0)
        params->device = LCZ_DEVICE_CPU;
    else if (strcmp(name, "auto") == 0)
        params->device = LCZ_DEVICE_AUTO;
    else if (parse_gpu(name, &index))
        params->device = LCZ_DEVICE_GPU;
    else
        return lcz_fail(error, LCZ_ERROR_ARGUMENT, "the device must be auto, cpu, gpu or gpu:N");
    params->gpu_index = index;
    return true;
}

lcz_codec_options lcz_params_codec_options(const lcz_params *params) {
    lcz_codec_options options = lcz_level_options((unsigned)params->level);
    options.chunk_size = params->chunk_size ? (uint32_t)params->chunk_size : options.chunk_size;
    options.row = (uint32_t)params->row;
    options.plane = (uint32_t)params->plane;
    options.record = params->record;
    options.width = (uint8_t)params->type_width;
    options.big_endian = params->big_endian && params->type_width > 1;
    return options;
}
