/* The HDF5 filter: each chunk of a dataset becomes one lcz stream. */
#include <stdatomic.h>
#include <stdlib.h>

#include "plugins/hdf5/host.h"

/* Chunks are often small, and a new context for each would cost more than coding it. */
static _Atomic(lcz_context *) spare;

static lcz_context *borrow_context(void) {
    lcz_context *context = atomic_exchange(&spare, NULL);
    return context || lcz_context_create(&context) == LCZ_OK ? context : NULL;
}

static void return_context(lcz_context *context) {
    lcz_context_destroy(atomic_exchange(&spare, context));
}

/* Its threads must end before their code is unloaded. */
__attribute__((destructor)) static void destroy_spare(void) {
    return_context(NULL);
}

typedef struct {
    void *data;
    size_t size, capacity;
} chunk;

/* These steps return NULL, or the cause of their failure. */

static const char *code(lcz_context *context, __typeof__(lcz_compress) *call, const chunk *in,
                        size_t capacity, chunk *out) {
    /* HDF5 frees this with free(), as it does on all systems but Windows. */
    *out = (chunk){malloc(capacity), 0, capacity};
    if (!out->data)
        return lcz_strerror(LCZ_ERROR_MEMORY);
    if (call(context, in->data, in->size, out->data, capacity, &out->size) != LCZ_OK)
        return lcz_message(context);
    return NULL;
}

static const char *encode(lcz_context *context, size_t count, const unsigned *values,
                          const chunk *in, chunk *out) {
    if (!lcz_values_allow_size(count, values, in->size))
        return "the chunk's size is not the one in the filter's values; give only the first four";
    const char *failure = lcz_values_apply(context, count, values);
    return failure ? failure
                   : code(context, lcz_compress, in, lcz_compress_bound(context, in->size), out);
}

static const char *decode(lcz_context *context, size_t count, const unsigned *values,
                          const chunk *in, chunk *out) {
    uint64_t size = 0;
    if (lcz_decompressed_size(context, in->data, in->size, &size) != LCZ_OK)
        return lcz_message(context);
    if (!lcz_values_allow_size(count, values, size) || size != (size_t)size)
        return "the stream's size is not that of a chunk";
    return code(context, lcz_decompress, in, (size_t)size, out);
}

/* Returns the new size, or 0 with the buffer untouched. */
static size_t filter(unsigned flags, size_t count, const unsigned values[], size_t size,
                     size_t *capacity, void **data) {
    const chunk in = {*data, size, *capacity};
    chunk out = {0};
    lcz_context *context = borrow_context();
    const char *failure = lcz_strerror(LCZ_ERROR_MEMORY);
    if (context && flags & H5Z_FLAG_REVERSE)
        failure = decode(context, count, values, &in, &out);
    else if (context)
        failure = encode(context, count, values, &in, &out);
    if (failure)
        lcz_hdf5_report(__builtin_return_address(0), failure);
    return_context(context);
    /* HDF5 stores a chunk as it is when an optional filter returns 0. */
    bool declines = (flags & (H5Z_FLAG_OPTIONAL | H5Z_FLAG_REVERSE)) == H5Z_FLAG_OPTIONAL &&
                    out.size >= size && lcz_values_allow_declining(count, values);
    if (failure || declines) {
        free(out.data);
        return 0;
    }
    free(in.data);
    *data = out.data;
    *capacity = out.capacity;
    return out.size;
}

/* Refuses bad values as the dataset is created. Later, HDF5 would take the failure of an optional
 * filter as a cue to store the chunks raw, and say nothing. */
static htri_t can_apply(hid_t properties, hid_t type, hid_t space) {
    (void)type;
    (void)space;
    const void *caller = __builtin_return_address(0);
    lcz_hdf5_filter own;
    if (!lcz_hdf5_get_filter(caller, properties, &own))
        return 1;
    lcz_context *context = borrow_context();
    const char *failure =
        context ? lcz_values_apply(context, own.count, own.values) : lcz_strerror(LCZ_ERROR_MEMORY);
    if (failure)
        lcz_hdf5_report(caller, failure);
    return_context(context);
    return failure ? -1 : 1;
}

/* Only here does a filter learn the type and the shape of the chunks. It needs their size too, as
 * HDF5 reads past the end of one that is short. */
static herr_t set_local(hid_t properties, hid_t type, hid_t space) {
    (void)space;
    const void *caller = __builtin_return_address(0);
    lcz_hdf5_filter own;
    lcz_chunk_layout layout;
    if (!lcz_hdf5_get_filter(caller, properties, &own))
        return 0;
    bool known = lcz_hdf5_layout(caller, properties, type, &layout);
    lcz_values_note(own.count, own.values, known ? &layout : NULL, own.values);
    own.count = LCZ_VALUE_COUNT;
    return lcz_hdf5_set_filter(caller, properties, &own) ? 0 : -1;
}

H5PL_type_t H5PLget_plugin_type(void) {
    return H5PL_TYPE_FILTER;
}

const void *H5PLget_plugin_info(void) {
    static const H5Z_class2_t description = {
        .version = H5Z_CLASS_T_VERS,
        .id = LCZ_FILTER_ID,
        .encoder_present = 1,
        .decoder_present = 1,
        .name = "lcz",
        .can_apply = can_apply,
        .set_local = set_local,
        .filter = filter,
    };
    return &description;
}
