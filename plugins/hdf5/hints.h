/* What a dataset's type and chunk shape tell lcz, packed into a few of the filter's values. */
#ifndef LCZ_PLUGINS_HDF5_HINTS_H
#define LCZ_PLUGINS_HDF5_HINTS_H

#include <stdbool.h>

#include "lcz/lcz.h"

enum { LCZ_ELEMENT_MOST_BYTES = 1024, LCZ_ELEMENT_BIG_ENDIAN = 16, LCZ_INNER_RANK = 3 };

typedef struct {
    size_t element_bytes;
    /* At the first byte of each number its width, plus LCZ_ELEMENT_BIG_ENDIAN; elsewhere 0. */
    uint8_t numbers[LCZ_ELEMENT_MOST_BYTES];
    uint64_t shape[LCZ_INNER_RANK + 1]; /* the last dimensions above 1, with zeros before them */
} lcz_array_form;

/* These leave out what would tell lcz nothing. */
void lcz_form_add_number(lcz_array_form *form, size_t offset, size_t width, bool big_endian);
void lcz_form_add_dimension(lcz_array_form *form, uint64_t size);

/* h5py has room for 16 values of a filter, and the others take 7. */
enum { LCZ_HINT_VALUE_COUNT = 9 };

/* All values are 0 for elements that hold no number, or too many to pack. */
void lcz_hints_pack(const lcz_array_form *form, unsigned values[LCZ_HINT_VALUE_COUNT]);

/* Sets the type and, if `with_shape`, the shape. Values that make no sense set nothing. */
void lcz_hints_apply(lcz_context *context, const unsigned values[LCZ_HINT_VALUE_COUNT],
                     bool with_shape);

#endif
