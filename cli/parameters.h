/* Turns a flag's value into a library parameter. On false, the flag was named in an error. */
#ifndef LCZ_CLI_PARAMETERS_H
#define LCZ_CLI_PARAMETERS_H

#include <lcz/lcz.h>

#include <stdbool.h>

bool check_set(const lcz_context *context, const char *flag, lcz_status status);
bool set_number(lcz_context *context, const char *flag, lcz_param param, uint64_t value);
bool set_count(lcz_context *context, const char *flag, lcz_param param, const char *text);
bool set_size(lcz_context *context, const char *flag, lcz_param param, const char *text);
bool set_shape(lcz_context *context, const char *flag, const char *text);
bool set_seconds(lcz_context *context, const char *flag, lcz_param param, const char *text);

#endif
