/* Finds the numbers in an HDF5 datatype. */
#ifndef LCZ_PLUGINS_HDF5_DATATYPE_H
#define LCZ_PLUGINS_HDF5_DATATYPE_H

#include <hdf5.h>

#include "plugins/hdf5/hints.h"

/* `host` is HDF5's handle for lcz_os_library_find. The dimensions of an array type follow those in
 * `form`. */
void lcz_hdf5_describe_type(void *host, hid_t type, lcz_array_form *form);

#endif
