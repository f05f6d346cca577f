/* The filter's client values: four settings, then what the filter notes of its dataset's chunks. */
#ifndef LCZ_PLUGINS_HDF5_VALUES_H
#define LCZ_PLUGINS_HDF5_VALUES_H

#include "plugins/hdf5/hints.h"

/* From 256 to 511, the range that HDF5 keeps for testing. It is not registered. */
enum { LCZ_FILTER_ID = 444 };

enum {
    LCZ_VALUE_LEVEL,
    LCZ_VALUE_TYPE_WIDTH,
    LCZ_VALUE_BIG_ENDIAN,
    LCZ_VALUE_ROW,
    LCZ_SETTING_COUNT,
    LCZ_VALUE_SIZE_KIND = LCZ_SETTING_COUNT,
    LCZ_VALUE_SIZE_LOW,
    LCZ_VALUE_SIZE_HIGH,
    LCZ_VALUE_HINTS, /* some datasets have only the values before these */
    LCZ_VALUE_COUNT = LCZ_VALUE_HINTS + LCZ_HINT_VALUE_COUNT,
};

enum { LCZ_MOST_FILTERS = 32 }; /* as in HDF5 */

/* What a dataset's host knows of its chunks. */
typedef struct {
    uint64_t bytes;
    unsigned filters[LCZ_MOST_FILTERS]; /* in the order of writing */
    size_t filter_count;
    bool may_skip; /* the host would note that a chunk is stored without the filter */
    lcz_array_form form;
} lcz_chunk_layout;

/* A setting that is 0 or absent takes its default. */
unsigned lcz_values_setting(size_t count, const unsigned *values, size_t setting);

/* Returns NULL, or what is wrong with them. */
const char *lcz_values_apply(lcz_context *context, size_t count, const unsigned *values);

/* Fills `noted` with the same settings and what `layout` tells, which may be NULL. */
void lcz_values_note(size_t count, const unsigned *values, const lcz_chunk_layout *layout,
                     unsigned noted[LCZ_VALUE_COUNT]);

/* Whether the filter's input may have this size. Without a note, any but 0 may. */
bool lcz_values_allow_size(size_t count, const unsigned *values, uint64_t size);

/* Whether an optional filter may leave raw a chunk that it cannot shrink. */
bool lcz_values_allow_declining(size_t count, const unsigned *values);

#endif
