/* Calls into the HDF5 or netCDF library that called the filter.
 *
 * A process may hold several: h5py and netCDF4 each bring a private one, and one's identifiers mean
 * nothing to another. So the filter links none, and finds the right one from `caller`, the return
 * address of its callback. A program with HDF5 linked statically may export nothing to find. */
#ifndef LCZ_PLUGINS_HDF5_HOST_H
#define LCZ_PLUGINS_HDF5_HOST_H

#include <H5PLextern.h>

#include "plugins/hdf5/values.h"

/* Puts `message` on that library's error stack, if it can be found. */
void lcz_hdf5_report(const void *caller, const char *message);

/* This filter, as a dataset's creation properties hold it. */
typedef struct {
    unsigned flags;
    unsigned values[LCZ_VALUE_COUNT];
    size_t count; /* may be more than were read */
} lcz_hdf5_filter;

/* These return whether the host could be found, and answered. */
bool lcz_hdf5_get_filter(const void *caller, hid_t properties, lcz_hdf5_filter *filter);
bool lcz_hdf5_set_filter(const void *caller, hid_t properties, const lcz_hdf5_filter *filter);
bool lcz_hdf5_layout(const void *caller, hid_t properties, hid_t type, lcz_chunk_layout *layout);
bool lcz_netcdf_layout(const void *caller, int group, int variable, lcz_chunk_layout *layout);

#endif
