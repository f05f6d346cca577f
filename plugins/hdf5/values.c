/* Reads and completes the filter's client values. */
#include "plugins/hdf5/values.h"

#include <hdf5.h>

/* Tools copy all values to new datasets. These tell the filter's own from a user's mistake. */
enum { SIZE_UNKNOWN = 0x6C637A00, SIZE_EXACT, SIZE_AT_MOST, SIZE_EXACT_MAY_DECLINE };

enum { FLETCHER32_BYTES = 4, OTHER_FILTERS_HEADROOM = 4096 };

static const struct {
    lcz_param param;
    unsigned fallback;
} settings[LCZ_SETTING_COUNT] = {
    {LCZ_PARAM_LEVEL, 5}, {LCZ_PARAM_TYPE_WIDTH, 0}, {LCZ_PARAM_BIG_ENDIAN, 0}, {LCZ_PARAM_ROW, 0}};

static unsigned size_kind(size_t count, const unsigned *values) {
    bool has_note = count == LCZ_VALUE_HINTS || count == LCZ_VALUE_COUNT;
    unsigned kind = has_note ? values[LCZ_VALUE_SIZE_KIND] : 0;
    return kind >= SIZE_UNKNOWN && kind <= SIZE_EXACT_MAY_DECLINE ? kind : 0;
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
    /* The user's hints come first, and the shape counts elements of the dataset's own type. */
    if (count == LCZ_VALUE_COUNT && !values[LCZ_VALUE_TYPE_WIDTH])
        lcz_hints_apply(context, values + LCZ_VALUE_HINTS, !values[LCZ_VALUE_ROW]);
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

/* HDF5 keeps a rewritten chunk's old list of skipped filters if its stored size has not changed.
 * So a stream must never be stored at the size of a declined chunk. That holds if each stream is
 * smaller than its input, from the dataset's creation on, and no other filter's size varies. */
static bool may_decline(const lcz_chunk_layout *layout) {
    size_t varying = 0;
    for (size_t i = 0; i < layout->filter_count; i++)
        varying +=
            layout->filters[i] != H5Z_FILTER_SHUFFLE && layout->filters[i] != H5Z_FILTER_FLETCHER32;
    return layout->may_skip && varying == 1;
}

/* A checksum only follows the elements. Any other filter hides them. */
static bool gets_elements(const lcz_chunk_layout *layout) {
    size_t i = 0;
    while (i < layout->filter_count && layout->filters[i] == H5Z_FILTER_FLETCHER32)
        i++;
    return i < layout->filter_count && layout->filters[i] == LCZ_FILTER_ID;
}

void lcz_values_note(size_t count, const unsigned *values, const lcz_chunk_layout *layout,
                     unsigned noted[LCZ_VALUE_COUNT]) {
    for (size_t i = 0; i < LCZ_VALUE_COUNT; i++)
        noted[i] = i < count && i < LCZ_SETTING_COUNT ? values[i] : 0;
    noted[LCZ_VALUE_SIZE_KIND] = SIZE_UNKNOWN;
    if (!layout)
        return;
    uint64_t size = 0;
    unsigned kind = input_size(layout, &size);
    noted[LCZ_VALUE_SIZE_KIND] = may_decline(layout) ? SIZE_EXACT_MAY_DECLINE : kind;
    noted[LCZ_VALUE_SIZE_LOW] = (uint32_t)size;
    noted[LCZ_VALUE_SIZE_HIGH] = (uint32_t)(size >> 32);
    if (gets_elements(layout))
        lcz_hints_pack(&layout->form, noted + LCZ_VALUE_HINTS);
}

bool lcz_values_allow_size(size_t count, const unsigned *values, uint64_t size) {
    unsigned kind = size_kind(count, values);
    if (size == 0 || kind <= SIZE_UNKNOWN)
        return size > 0;
    uint64_t noted = values[LCZ_VALUE_SIZE_LOW] | (uint64_t)values[LCZ_VALUE_SIZE_HIGH] << 32;
    return kind == SIZE_AT_MOST ? size <= noted : size == noted;
}

bool lcz_values_allow_declining(size_t count, const unsigned *values) {
    return size_kind(count, values) == SIZE_EXACT_MAY_DECLINE;
}
