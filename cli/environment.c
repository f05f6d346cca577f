/* An empty variable counts as unset, and one that the mode does not use is not judged. */
#include "cli/environment.h"

#include "cli/messages.h"
#include "cli/parameters.h"
#include "cli/units.h"

#include <stdlib.h>

static const char *value_of(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool choose_device(settings *chosen) {
    const char *origin = chosen->device ? "--device" : "LCZ_DEVICE";
    if (!chosen->device)
        chosen->device = value_of(origin);
    return check_set(chosen->context, origin,
                     lcz_set_device(chosen->context, chosen->device ? chosen->device : "auto"));
}

static bool choose_level(const settings *chosen) {
    static const char name[] = "LCZ_LEVEL";
    const char *text = value_of(name);
    return !text || chosen->level_given || !is_compressing(chosen->mode) ||
           set_count(chosen->context, name, LCZ_PARAM_LEVEL, text);
}

static bool choose_latest_time(settings *chosen) {
    static const char name[] = "SOURCE_DATE_EPOCH";
    const char *text = value_of(name);
    if (!text || (chosen->mode != MODE_TAR && chosen->mode != MODE_FROM_ARCHIVE))
        return true;
    uint64_t seconds = 0;
    if (!parse_count(text, &seconds) || seconds > INT64_MAX)
        return fail(name, "'%s' is not a whole number of seconds since 1970", text);
    chosen->has_latest_time = true;
    chosen->latest_time = (int64_t)seconds;
    return true;
}

bool apply_environment(settings *chosen) {
    return choose_device(chosen) && choose_level(chosen) && choose_latest_time(chosen);
}
