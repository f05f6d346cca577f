/* Finds the functions of the HDF5 or netCDF library that called the filter. */
#include "plugins/hdf5/host.h"

#include "os/libraries.h"
#include "plugins/hdf5/datatype.h"

void lcz_hdf5_report(const void *caller, const char *message) {
    void *host = lcz_os_library_open(caller, "H5open");
    if (!host)
        return;
    __typeof__(H5Epush2) *push = lcz_os_library_find(host, "H5Epush2");
    const hid_t *library = lcz_os_library_find(host, "H5E_ERR_CLS_g");
    const hid_t *major = lcz_os_library_find(host, "H5E_PLINE_g");
    const hid_t *minor = lcz_os_library_find(host, "H5E_CANTFILTER_g");
    if (push && library && major && minor)
        push(H5E_DEFAULT, "libH5Zlcz.so", "lcz", 0, *library, *major, *minor, "lcz: %s", message);
    lcz_os_library_close(host);
}

bool lcz_hdf5_get_filter(const void *caller, hid_t properties, lcz_hdf5_filter *filter) {
    void *host = lcz_os_library_open(caller, "H5open");
    if (!host)
        return false;
    __typeof__(H5Pget_filter_by_id2) *get = lcz_os_library_find(host, "H5Pget_filter_by_id2");
    filter->count = LCZ_VALUE_COUNT;
    bool found = get && get(properties, LCZ_FILTER_ID, &filter->flags, &filter->count,
                            filter->values, 0, NULL, NULL) >= 0;
    lcz_os_library_close(host);
    return found;
}

bool lcz_hdf5_set_filter(const void *caller, hid_t properties, const lcz_hdf5_filter *filter) {
    void *host = lcz_os_library_open(caller, "H5open");
    if (!host)
        return false;
    __typeof__(H5Pmodify_filter) *set = lcz_os_library_find(host, "H5Pmodify_filter");
    bool done =
        set && set(properties, LCZ_FILTER_ID, filter->flags, filter->count, filter->values) >= 0;
    lcz_os_library_close(host);
    return done;
}

static void add_dimension(lcz_chunk_layout *layout, uint64_t size) {
    layout->bytes *= size;
    lcz_form_add_dimension(&layout->form, size);
}

static bool ask_hdf5(void *host, hid_t properties, hid_t type, lcz_chunk_layout *layout) {
    __typeof__(H5Tget_size) *get_size = lcz_os_library_find(host, "H5Tget_size");
    __typeof__(H5Pget_chunk) *get_chunk = lcz_os_library_find(host, "H5Pget_chunk");
    __typeof__(H5Pget_nfilters) *count_filters = lcz_os_library_find(host, "H5Pget_nfilters");
    __typeof__(H5Pget_filter2) *get_filter = lcz_os_library_find(host, "H5Pget_filter2");
    if (!get_size || !get_chunk || !count_filters || !get_filter)
        return false;
    hsize_t shape[H5S_MAX_RANK];
    int rank = get_chunk(properties, H5S_MAX_RANK, shape), count = count_filters(properties);
    if (rank < 0 || count < 0 || count > LCZ_MOST_FILTERS)
        return false;
    *layout = (lcz_chunk_layout){.bytes = get_size(type), .filter_count = (size_t)count};
    for (int i = 0; i < rank; i++)
        add_dimension(layout, shape[i]);
    lcz_hdf5_describe_type(host, type, &layout->form);
    /* An edge chunk that is left unfiltered has the raw size, and no list of skipped filters. */
    herr_t (*get_options)(hid_t, unsigned *) = lcz_os_library_find(host, "H5Pget_chunk_opts");
    unsigned options = 0;
    layout->may_skip = !get_options || (get_options(properties, &options) >= 0 && !options);
    for (unsigned i = 0; i < layout->filter_count; i++)
        layout->filters[i] = (unsigned)get_filter(properties, i, NULL, NULL, NULL, 0, NULL, NULL);
    return layout->bytes > 0;
}

bool lcz_hdf5_layout(const void *caller, hid_t properties, hid_t type, lcz_chunk_layout *layout) {
    void *host = lcz_os_library_open(caller, "H5open");
    if (!host)
        return false;
    bool known = ask_hdf5(host, properties, type, layout);
    lcz_os_library_close(host);
    return known;
}

/* Each function of netCDF returns 0 on success. */
static bool ask_netcdf(void *host, int group, int variable, lcz_chunk_layout *layout) {
    /* A string's size is that of a pointer, and not what it takes in a chunk. */
    enum { NC_CHAR = 2, NC_STRING = 12, NC_ENDIAN_BIG = 2, NC_MAX_VAR_DIMS = 1024 };
    int (*get_type)(int, int, int *) = lcz_os_library_find(host, "nc_inq_vartype");
    int (*get_size)(int, int, char *, size_t *) = lcz_os_library_find(host, "nc_inq_type");
    int (*get_rank)(int, int, int *) = lcz_os_library_find(host, "nc_inq_varndims");
    int (*get_chunk)(int, int, int *, size_t *) = lcz_os_library_find(host, "nc_inq_var_chunking");
    int (*get_filters)(int, int, size_t *, unsigned *) =
        lcz_os_library_find(host, "nc_inq_var_filter_ids");
    int (*get_order)(int, int, int *) = lcz_os_library_find(host, "nc_inq_var_endian");
    int type = 0, rank = 0, storage = 0, order = 0;
    *layout = (lcz_chunk_layout){0};
    size_t size = 0, shape[NC_MAX_VAR_DIMS] = {0};
    if (!get_type || !get_size || !get_rank || !get_chunk || !get_filters || !get_order ||
        get_order(group, variable, &order) || get_type(group, variable, &type) ||
        type >= NC_STRING || get_size(group, type, NULL, &size) ||
        get_rank(group, variable, &rank) || get_chunk(group, variable, &storage, shape) ||
        get_filters(group, variable, &layout->filter_count, NULL) ||
        layout->filter_count > LCZ_MOST_FILTERS ||
        get_filters(group, variable, NULL, layout->filters))
        return false;
    layout->bytes = size;
    for (int i = 0; i < rank; i++)
        add_dimension(layout, shape[i]);
    layout->form.element_bytes = size;
    if (type != NC_CHAR)
        lcz_form_add_number(&layout->form, 0, size, order == NC_ENDIAN_BIG);
    return layout->bytes > 0;
}

bool lcz_netcdf_layout(const void *caller, int group, int variable, lcz_chunk_layout *layout) {
    void *host = lcz_os_library_open(caller, "nc_open");
    if (!host)
        return false;
    bool known = ask_netcdf(host, group, variable, layout);
    lcz_os_library_close(host);
    return known;
}
