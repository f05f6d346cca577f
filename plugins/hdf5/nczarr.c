/* Lets netCDF use the filter in Zarr stores, where a codec's settings are JSON. That is the JSON of
 * lcz.numcodecs, so each reads the other's arrays. netCDF may crash on a filter that lacks this. */
#include <stdlib.h>
#include <string.h>

#include "plugins/hdf5/host.h"

/* These and the struct are netCDF's interface for plugins, whose headers are not needed to build.
 */
enum { NC_NOERR = 0, NC_ENOMEM = -61, NC_EFILTER = -132 };
enum { CODEC_CLASS_VERSION = 1, CODEC_OF_HDF5_FILTER = 1 };

typedef struct {
    int version, sort;
    const char *name;
    unsigned filter;
    void (*initialize)(void);
    void (*finalize)(void);
    /* netCDF frees the results of these. */
    int (*from_json)(const char *json, size_t *count, unsigned **values);
    int (*to_json)(size_t count, const unsigned *values, char **json);
    int (*prepare)(int group, int variable, size_t *count, unsigned **values, size_t *working_count,
                   unsigned **working);
} codec_class;

H5PLUGIN_DLL const void *NCZ_get_codec_info(void);

enum { WORD_BYTES = 16, JSON_BYTES = 128 };

/* The object is flat. This finds a value that is a single word, with or without quotes, and so no
 * list of a record's fields, for which the filter's settings have no place. */
static bool find_word(const char *json, const char *quoted_key, char word[WORD_BYTES]) {
    const char *key = strstr(json, quoted_key);
    const char *value = key ? key + strlen(quoted_key) : "";
    int end = 0;
    return sscanf(value, "%*[ \t\r\n:\"]%15[0-9a-z]%n", word, &end) == 1 &&
           (value[end] == '"' || !memchr(value, '"', (size_t)end));
}

static unsigned find_number(const char *json, const char *quoted_key) {
    char word[WORD_BYTES];
    return find_word(json, quoted_key, word) ? (unsigned)strtoul(word, NULL, 10) : 0;
}

static int parse_type(const char *name, unsigned *values) {
    lcz_context *context = NULL;
    if (lcz_context_create(&context))
        return NC_ENOMEM;
    int64_t width = 0, big_endian = 0;
    bool known = !lcz_set_type(context, name) && !lcz_get(context, LCZ_PARAM_TYPE_WIDTH, &width) &&
                 !lcz_get(context, LCZ_PARAM_BIG_ENDIAN, &big_endian);
    lcz_context_destroy(context);
    values[LCZ_VALUE_TYPE_WIDTH] = (unsigned)width;
    values[LCZ_VALUE_BIG_ENDIAN] = (unsigned)big_endian;
    return known ? NC_NOERR : NC_EFILTER;
}

static int from_json(const char *json, size_t *count, unsigned **values) {
    unsigned found[LCZ_SETTING_COUNT] = {[LCZ_VALUE_LEVEL] = find_number(json, "\"level\""),
                                         [LCZ_VALUE_ROW] = find_number(json, "\"row\"")};
    char type[WORD_BYTES];
    int status = find_word(json, "\"type\"", type) ? parse_type(type, found) : NC_NOERR;
    if (status)
        return status;
    if (!(*values = malloc(sizeof found)))
        return NC_ENOMEM;
    memcpy(*values, found, sizeof found);
    *count = LCZ_SETTING_COUNT;
    return NC_NOERR;
}

/* A bad value must show before it is stored in an array's metadata. */
static bool are_valid(size_t count, const unsigned *values) {
    lcz_context *context = NULL;
    bool valid = !lcz_context_create(&context) && !lcz_values_apply(context, count, values);
    lcz_context_destroy(context);
    return valid;
}

static int to_json(size_t count, const unsigned *values, char **json) {
    if (!are_valid(count, values))
        return NC_EFILTER;
    unsigned width = lcz_values_setting(count, values, LCZ_VALUE_TYPE_WIDTH);
    bool big_endian = width > 1 && lcz_values_setting(count, values, LCZ_VALUE_BIG_ENDIAN);
    char type[WORD_BYTES] = "auto";
    if (width)
        (void)snprintf(type, sizeof type, "u%u%s", 8 * width, big_endian ? "be" : "");
    if (!(*json = malloc(JSON_BYTES)))
        return NC_ENOMEM;
    (void)snprintf(*json, JSON_BYTES,
                   "{\"id\": \"lcz\", \"level\": %u, \"type\": \"%s\", \"row\": %u}",
                   lcz_values_setting(count, values, LCZ_VALUE_LEVEL), type,
                   lcz_values_setting(count, values, LCZ_VALUE_ROW));
    return NC_NOERR;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): netCDF lets a codec change its values. */
static int prepare(int group, int variable, size_t *count, unsigned **values, size_t *working_count,
                   unsigned **working) {
    if (!are_valid(*count, *values))
        return NC_EFILTER;
    lcz_chunk_layout layout;
    bool known = lcz_netcdf_layout(__builtin_return_address(0), group, variable, &layout);
    unsigned *noted = malloc(LCZ_VALUE_COUNT * sizeof *noted);
    if (!noted)
        return NC_ENOMEM;
    lcz_values_note(*count, *values, known ? &layout : NULL, noted);
    free(*working);
    *working = noted;
    *working_count = LCZ_VALUE_COUNT;
    return NC_NOERR;
}

const void *NCZ_get_codec_info(void) {
    static const codec_class description = {
        .version = CODEC_CLASS_VERSION,
        .sort = CODEC_OF_HDF5_FILTER,
        .name = "lcz",
        .filter = LCZ_FILTER_ID,
        .from_json = from_json,
        .to_json = to_json,
        .prepare = prepare,
    };
    return &description;
}
