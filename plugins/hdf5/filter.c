/* The HDF5 filter: each chunk of a dataset becomes one lcz stream. */
#include <stdatomic.h>
#include <stdlib.h>

#include "lcz/lcz.h"
#include "plugins/hdf5/host.h"

/* From 256 to 511, the range that HDF5 keeps for testing. It is not registered. */
enum { FILTER_ID = 444 };

/* The client values, in order. One that is 0 or absent takes its default. */
static const struct {
    lcz_param param;
    unsigned fallback;
} settings[] = {
    {LCZ_PARAM_LEVEL, 5}, {LCZ_PARAM_TYPE_WIDTH, 0}, {LCZ_PARAM_BIG_ENDIAN, 0}, {LCZ_PARAM_ROW, 0}};

enum { SETTING_COUNT = sizeof settings / sizeof *settings };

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

/* These steps return NULL, or the cause of their failure. */

static const char *configure(lcz_context *context, size_t count, const unsigned *values) {
    if (count > SETTING_COUNT)
        return "the filter takes at most 4 values: level, type width, big-endian flag, row length";
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        unsigned value = i < count && values[i] ? values[i] : settings[i].fallback;
        if (lcz_set(context, settings[i].param, value) != LCZ_OK)
            return lcz_message(context);
    }
    return NULL;
}

typedef struct {
    void *data;
    size_t size, capacity;
} chunk;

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
    const char *failure = configure(context, count, values);
    return failure ? failure
                   : code(context, lcz_compress, in, lcz_compress_bound(context, in->size), out);
}

static const char *decode(lcz_context *context, const chunk *in, chunk *out) {
    uint64_t size = 0;
    if (lcz_decompressed_size(context, in->data, in->size, &size) != LCZ_OK)
        return lcz_message(context);
    if (size == 0 || size != (size_t)size)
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
        failure = decode(context, &in, &out);
    else if (context)
        failure = encode(context, count, values, &in, &out);
    if (failure)
        lcz_hdf5_report(__builtin_return_address(0), failure);
    return_context(context);
    if (failure) {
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
    unsigned values[SETTING_COUNT];
    size_t count = SETTING_COUNT;
    if (!lcz_hdf5_client_values(caller, properties, FILTER_ID, values, &count))
        return 1;
    lcz_context *context = borrow_context();
    const char *failure =
        context ? configure(context, count, values) : lcz_strerror(LCZ_ERROR_MEMORY);
    if (failure)
        lcz_hdf5_report(caller, failure);
    return_context(context);
    return failure ? -1 : 1;
}

H5PL_type_t H5PLget_plugin_type(void) {
    return H5PL_TYPE_FILTER;
}

const void *H5PLget_plugin_info(void) {
    static const H5Z_class2_t description = {
        .version = H5Z_CLASS_T_VERS,
        .id = FILTER_ID,
        .encoder_present = 1,
        .decoder_present = 1,
        .name = "lcz",
        .can_apply = can_apply,
        .filter = filter,
    };
    return &description;
}
