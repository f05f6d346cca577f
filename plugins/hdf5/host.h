/* Calls into the HDF5 library that called the filter.
 *
 * A process may hold several: h5py and netCDF4 each bring a private one, and one's identifiers mean
 * nothing to another. So the filter links none, and finds the right one from `caller`, the return
 * address of its callback. A program with HDF5 linked statically may export nothing to find. */
#ifndef LCZ_PLUGINS_HDF5_HOST_H
#define LCZ_PLUGINS_HDF5_HOST_H

#include <H5PLextern.h>
#include <stdbool.h>

/* Puts `message` on that library's error stack, if it can be found. */
void lcz_hdf5_report(const void *caller, const char *message);

/* Reads up to *count of a filter's client values, and sets *count to how many it has. */
bool lcz_hdf5_client_values(const void *caller, hid_t properties, H5Z_filter_t filter,
                            unsigned *values, size_t *count);

#endif
