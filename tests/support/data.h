/* Named kinds of generated data that together reach every pipeline.
 *
 *     for (size_t i = 0; i < test_data_count(); i++) {
 *         test_data data = test_data_at(i);
 *         TEST_CASE(seed, "%s", data.name);
 *         test_data_fill(&data, seed, bytes, size);
 *     }
 *
 * or one by name: test_fill("grid-float/4be", seed, bytes, size). */
#ifndef LCZ_TESTS_SUPPORT_DATA_H
#define LCZ_TESTS_SUPPORT_DATA_H

#include <stdbool.h>

#include "tests/support/check.h"
#include "tests/support/records.h"

/* Sets of element widths: each width is its own bit. */
enum { TEST_ANY_WIDTH = 1 | 2 | 4 | 8, TEST_FLOAT_WIDTHS = 4 | 8 };

typedef struct {
    const char *name;
    uint64_t (*next)(test_source *source);
    unsigned widths;
} test_kind;

static const test_kind test_kinds[] = {
    {"zeros", test_zeros, 1},
    {"random", test_noise, 1},
    {"text", test_text, 1},
    {"long-repeats", test_long_repeats, 1},
    {"constant", test_constant, TEST_ANY_WIDTH},
    {"alternating", test_alternating, TEST_ANY_WIDTH},
    {"counter", test_counter, TEST_ANY_WIDTH},
    {"smooth", test_smooth, TEST_ANY_WIDTH},
    {"smooth-float", test_smooth_float, TEST_FLOAT_WIDTHS},
    {"grid", test_grid, TEST_ANY_WIDTH},
    {"grid-float", test_grid_float, TEST_FLOAT_WIDTHS},
    {"records", test_records, TEST_ANY_WIDTH},
    {"mixed-records", test_mixed_records, TEST_FLOAT_WIDTHS},
    {"decimals", test_decimals, TEST_FLOAT_WIDTHS},
    {"stepped", test_stepped, TEST_FLOAT_WIDTHS},
    {"widened", test_widened, 8},
    {"printed", test_printed, 8},
    {"multiples", test_multiples, TEST_ANY_WIDTH},
    {"few-values", test_few_values, TEST_ANY_WIDTH},
    {"masked", test_masked, TEST_ANY_WIDTH},
    {"masked-float", test_masked_float, TEST_FLOAT_WIDTHS},
    {"masked-nan", test_masked_nan, TEST_FLOAT_WIDTHS},
    {"sparse", test_sparse, TEST_ANY_WIDTH},
    {"runs", test_runs, TEST_ANY_WIDTH},
    {"recurring", test_recurring, TEST_ANY_WIDTH},
    {"weights", test_weights, TEST_ANY_WIDTH},
    {"half-weights", test_half_weights, 2},
    {"special-floats", test_special_floats, TEST_FLOAT_WIDTHS},
    {"outliers", test_outliers, TEST_ANY_WIDTH},
    {"type-change", test_type_change, TEST_FLOAT_WIDTHS},
    {"table", test_table, 1},
    {"sound", test_sound, 1},
    {"photo", test_photo, 1},
};

/* A kind at one width and byte order. */
typedef struct {
    const test_kind *kind; /* null past the last */
    char name[32];         /* "text/1", "grid/2", "grid/2be" */
    unsigned width;
    unsigned row; /* elements in a row of the 2-D kinds; may be changed before filling */
    bool big_endian;
} test_data;

static inline test_data test_data_at(size_t index) {
    test_data data = {NULL, "", 0, 360, false};
    for (size_t kind = 0; kind < sizeof test_kinds / sizeof *test_kinds; kind++) {
        /* Form 0 would be big-endian bytes, which are the same as form 1. */
        for (unsigned form = 1; form < 8; form++) {
            data.width = 1U << form / 2;
            data.big_endian = form % 2 == 0;
            if (!(test_kinds[kind].widths & data.width) || index-- > 0)
                continue;
            data.kind = &test_kinds[kind];
            (void)snprintf(data.name, sizeof data.name, "%s/%u%s", data.kind->name, data.width,
                           data.big_endian ? "be" : "");
            return data;
        }
    }
    return data;
}

static inline size_t test_data_count(void) {
    size_t count = 0;
    while (test_data_at(count).kind)
        count++;
    return count;
}

static inline test_data test_data_named(const char *name) {
    for (size_t index = 0;; index++) {
        const test_data data = test_data_at(index);
        if (!data.kind)
            test_fail(__FILE__, __LINE__, name);
        if (strcmp(data.name, name) == 0)
            return data;
    }
}

/* Any size will do: the last element is cut. */
static inline void test_data_fill(const test_data *data, uint64_t seed, uint8_t *bytes,
                                  size_t size) {
    const unsigned width = data->width;
    test_source source = {{test_random_at(seed, 0)}, seed, 0, size / width, data->row, 0, 0, width};
    for (size_t at = 0; at < size; source.index++) {
        const uint64_t bits = data->kind->next(&source);
        for (unsigned byte = 0; byte < width && at < size; byte++)
            bytes[at++] = (uint8_t)(bits >> 8 * (data->big_endian ? width - 1 - byte : byte));
    }
}

static inline void test_fill(const char *name, uint64_t seed, uint8_t *bytes, size_t size) {
    const test_data data = test_data_named(name);
    test_data_fill(&data, seed, bytes, size);
}

#endif
