/* Reads and completes the filter's client values. */
#include "plugins/hdf5/values.h"

#include <hdf5.h>

/* Tools copy all values to new datasets. These tell the filter's own from a user's mistake. */
enum { SIZE_UNKNOWN = 0x6C637A00, SIZE_EXACT, SIZE_AT_MOST };

enum { FLETCHER32_BYTES = 4, OTHER_FILTERS_HEADROOM = 4096 };

static const struct {
    lcz_param param;
    unsigned fallback;
} settings[LCZ_SETTING_COUNT] = {
    {LCZ_PARAM_LEVEL, 5}, {LCZ_PARAM_TYPE_WIDTH, 0}, {LCZ_PARAM_BIG_ENDIAN, 0}, {LCZ_PARAM_ROW, 0}};

static unsigned size_kind(size_t count, const unsigned *values) {
    unsigned kind = count == LCZ_VALUE_COUNT ? values[LCZ_VALUE_SIZE_KIND] : 0;
    return kind >= SIZE_UNKNOWN && kind <= SIZE_AT_MOST ? kind : 0;
}

unsigned lcz_values_setting(size_t count, const unsigned *values, size_t setting) {
    return setting < count && values[setting] ? values[setting] : settings[setting].fallback;
}

const char *lcz_values_apply(lcz_context *context, size_t count, const unsigned *values) {
    if (count > LCZ_SETTING_COUNT && !size_kind(count, values))
        return "the filter takes at most 4 values: level, type width, big-endian flag, row length";
    for (size_t i = 0; i < LCZ_SETTING_COUNT; i++)
        if (lcz_set(context, settings[i].param, lcz_values_setting(count, values, i)) != LCZ_OK)
            return lcz_message(context);
    return NULL;
}

/* The filter gets what those before it make of a chunk. Of one that packs or compresses, it is only
 * known that it does not add much. */
static unsigned input_size(const lcz_chunk_layout *layout, uint64_t *size) {
    unsigned kind = SIZE_EXACT;
    *size = layout->bytes;
    for (size_t i = 0; i < layout->filter_count && layout->filters[i] != LCZ_FILTER_ID; i++) {
        if (layout->filters[i] == H5Z_FILTER_FLETCHER32) {
            *size += FLETCHER32_BYTES;
        } else if (layout->filters[i] != H5Z_FILTER_SHUFFLE) {
            *size = 2 * *size + OTHER_FILTERS_HEADROOM;
            kind = SIZE_AT_MOST;
        }
    }
    return kind;
}

void lcz_values_note_size(size_t count, const unsigned *values, const lcz_chunk_layout *layout,
                          unsigned noted[LCZ_VALUE_COUNT]) {
    uint64_t size = 0;
    for (size_t i = 0; i < LCZ_SETTING_COUNT; i++)
        noted[i] = i < count ? values[i] : 0;
    noted[LCZ_VALUE_SIZE_KIND] = layout ? input_size(layout, &size) : SIZE_UNKNOWN;
    noted[LCZ_VALUE_SIZE_LOW] = (uint32_t)size;
    noted[LCZ_VALUE_SIZE_HIGH] = (uint32_t)(size >> 32);
}

bool lcz_values_allow_size(size_t count, const unsigned *values, uint64_t size) {
    unsigned kind = size_kind(count, values);
    if (size == 0 || (kind != SIZE_EXACT && kind != SIZE_AT_MOST))
        return size > 0;
    uint64_t noted = values[LCZ_VALUE_SIZE_LOW] | (uint64_t)values[LCZ_VALUE_SIZE_HIGH] << 32;
    return kind == SIZE_EXACT ? size == noted : size <= noted;
}
