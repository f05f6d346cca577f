/* Walks compounds and arrays down to their numbers. */
#include "plugins/hdf5/datatype.h"

#include "os/libraries.h"

enum { CLASS_COMPLEX = 11 }; /* H5T_COMPLEX, which headers before HDF5 2.0 lack */

/* Every release that loads plugins has these functions. */
#define HOST(function) ((__typeof__(function) *)lcz_os_library_find(host, #function))

/* NOLINTBEGIN(misc-no-recursion): no deeper than HDF5 went to build the type. */
static void add_numbers(void *host, hid_t type, size_t offset, lcz_array_form *form);

static void add_members(void *host, hid_t compound, size_t offset, lcz_array_form *form) {
    for (int i = HOST(H5Tget_nmembers)(compound); i-- > 0;) {
        hid_t member = HOST(H5Tget_member_type)(compound, (unsigned)i);
        add_numbers(host, member, offset + HOST(H5Tget_member_offset)(compound, (unsigned)i), form);
        HOST(H5Tclose)(member);
    }
}

static void add_repeats(void *host, hid_t array, size_t offset, lcz_array_form *form) {
    hid_t item = HOST(H5Tget_super)(array);
    size_t step = HOST(H5Tget_size)(item), end = offset + HOST(H5Tget_size)(array);
    for (; step > 0 && offset < end && offset < LCZ_ELEMENT_MOST_BYTES; offset += step)
        add_numbers(host, item, offset, form);
    HOST(H5Tclose)(item);
}

static void add_numbers(void *host, hid_t type, size_t offset, lcz_array_form *form) {
    switch ((int)HOST(H5Tget_class)(type)) {
    case H5T_COMPOUND:
        add_members(host, type, offset, form);
        break;
    case H5T_ARRAY:
    case H5T_ENUM:
    case CLASS_COMPLEX:
        add_repeats(host, type, offset, form);
        break;
    case H5T_INTEGER:
    case H5T_FLOAT:
    case H5T_BITFIELD:
    case H5T_TIME:
        lcz_form_add_number(form, offset, HOST(H5Tget_size)(type),
                            HOST(H5Tget_order)(type) == H5T_ORDER_BE);
        break;
    default:
        break;
    }
}

void lcz_hdf5_describe_type(void *host, hid_t type, lcz_array_form *form) {
    if (HOST(H5Tget_class)(type) != H5T_ARRAY) {
        form->element_bytes = HOST(H5Tget_size)(type);
        add_numbers(host, type, 0, form);
        return;
    }
    hsize_t shape[H5S_MAX_RANK];
    int rank = HOST(H5Tget_array_dims2)(type, shape);
    for (int i = 0; i < rank; i++)
        lcz_form_add_dimension(form, shape[i]);
    hid_t item = HOST(H5Tget_super)(type);
    lcz_hdf5_describe_type(host, item, form);
    HOST(H5Tclose)(item);
}
/* NOLINTEND(misc-no-recursion) */
