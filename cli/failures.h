/* Reports what the library and the system refuse. Each function returns true for success. */
#ifndef LCZ_CLI_FAILURES_H
#define LCZ_CLI_FAILURES_H

#include <lcz/lcz.h>

#include <stdbool.h>

/* Blames `output` for a failed write, and `input` for anything else. */
bool check_status(const lcz_context *context, lcz_status status, const char *input,
                  const char *output);

bool check_seekable(lcz_seekable *seekable, lcz_status status, const char *input);

/* `error` is an errno value, or 0. */
bool check_write(int error, const char *output);

/* What to put after the library's words for a failure: the flag that would help, or "". */
const char *advice_on(const char *cause);

#endif
