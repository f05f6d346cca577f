/* The spelling of a value is judged here, and its range by the library. */
#include "cli/parameters.h"

#include "cli/failures.h"
#include "cli/messages.h"
#include "cli/units.h"

bool check_set(const lcz_context *context, const char *flag, lcz_status status) {
    return check_status(context, status, flag, flag);
}

bool set_number(lcz_context *context, const char *flag, lcz_param param, uint64_t value) {
    if (value > INT64_MAX)
        return fail(flag, "the value is too large");
    return check_set(context, flag, lcz_set(context, param, (int64_t)value));
}

bool set_count(lcz_context *context, const char *flag, lcz_param param, const char *text) {
    uint64_t count;
    if (!parse_count(text, &count))
        return fail(flag, "'%s' is not a whole number", text);
    return set_number(context, flag, param, count);
}

bool set_size(lcz_context *context, const char *flag, lcz_param param, const char *text) {
    uint64_t size;
    if (!parse_size(text, &size))
        return fail(flag, "'%s' is not a size, such as 65536, 64K or 4MiB", text);
    return set_number(context, flag, param, size);
}

bool set_shape(lcz_context *context, const char *flag, const char *text) {
    enum { MOST_DIMENSIONS = 64 };
    uint64_t dimensions[MOST_DIMENSIONS];
    size_t rank = parse_shape(text, dimensions, MOST_DIMENSIONS);
    if (rank == 0)
        return fail(flag, "'%s' is not a shape, such as 64x512x512", text);
    return check_set(context, flag, lcz_set_shape(context, dimensions, rank));
}

bool set_seconds(lcz_context *context, const char *flag, lcz_param param, const char *text) {
    uint64_t milliseconds;
    if (!parse_seconds(text, &milliseconds) || milliseconds == 0)
        return fail(flag, "'%s' is not a time in seconds, from 0.001 up", text);
    return set_number(context, flag, param, milliseconds);
}
