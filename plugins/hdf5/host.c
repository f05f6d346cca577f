/* Finds the functions of the HDF5 library that called the filter. */
#include "plugins/hdf5/host.h"

#include <dlfcn.h>

/* Returns a handle for dlsym and dlclose, or NULL. */
static void *open_host(const void *caller) {
    Dl_info host, global;
    if (!dladdr(caller, &host))
        return NULL;
    /* A program that links HDF5 may hold the live copies of its variables. */
    void *entry = dlsym(RTLD_DEFAULT, "H5open");
    if (entry && dladdr(entry, &global) && global.dli_fbase == host.dli_fbase)
        return dlopen(NULL, RTLD_LAZY);
    return dlopen(host.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

void lcz_hdf5_report(const void *caller, const char *message) {
    void *host = open_host(caller);
    if (!host)
        return;
    __typeof__(H5Epush2) *push = dlsym(host, "H5Epush2");
    const hid_t *library = dlsym(host, "H5E_ERR_CLS_g");
    const hid_t *major = dlsym(host, "H5E_PLINE_g");
    const hid_t *minor = dlsym(host, "H5E_CANTFILTER_g");
    if (push && library && major && minor)
        push(H5E_DEFAULT, "libH5Zlcz.so", "lcz", 0, *library, *major, *minor, "lcz: %s", message);
    dlclose(host);
}

bool lcz_hdf5_client_values(const void *caller, hid_t properties, H5Z_filter_t filter,
                            unsigned *values, size_t *count) {
    void *host = open_host(caller);
    if (!host)
        return false;
    __typeof__(H5Pget_filter_by_id2) *get = dlsym(host, "H5Pget_filter_by_id2");
    unsigned flags = 0;
    bool found = get && get(properties, filter, &flags, count, values, 0, NULL, NULL) >= 0;
    dlclose(host);
    return found;
}
