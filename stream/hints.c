/* Turns the names of types, and shapes, into the codec's hints. */
#include "stream/hints.h"

#include <stdlib.h>
#include <string.h>

/* A last dimension up to this counts the channels of a pixel or the coordinates of a point. */
enum { MOST_CHANNELS = 4 };

static bool take(const char **text, const char *word) {
    bool found = strncmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

/* Returns a field as lcz_record_type has it, or 0. */
static unsigned take_field(const char **text) {
    static const struct {
        const char *name;
        unsigned width;
    } types[] = {{"u8", 1},  {"i8", 1},   {"fp8", 1}, {"u16", 2}, {"i16", 2},
                 {"f16", 2}, {"bf16", 2}, {"u24", 3}, {"i24", 3}, {"u32", 4},
                 {"i32", 4}, {"f32", 4},  {"u64", 8}, {"i64", 8}, {"f64", 8}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (take(text, types[i].name))
            return types[i].width |
                   (!take(text, "le") && take(text, "be") ? LCZ_FIELD_BIG_ENDIAN : 0U);
    return 0;
}

/* Returns the number after an x, 1 without an x, or 0. */
static unsigned long take_repeat(const char **text) {
    if (!take(text, "x"))
        return 1;
    if (**text < '0' || **text > '9')
        return 0;
    char *end = NULL;
    unsigned long count = strtoul(*text, &end, 10);
    *text = end;
    return count;
}

static bool parse_record(const char *text, lcz_record_type *record, lcz_error *error) {
    _Static_assert(8 * LCZ_TYPE_MAX_FIELDS <= LCZ_TYPE_MAX_BYTES, "the fields bound the bytes");
    do {
        text += record->count ? strspn(text, " ") : 0;
        unsigned field = take_field(&text);
        unsigned long count = take_repeat(&text);
        if (!field || !count || (*text && *text != ','))
            return lcz_fail(
                error, LCZ_ERROR_ARGUMENT,
                "the type must be auto; u8 to u64, i8 to i64, fp8, f16 to f64 or bf16, with "
                "an optional be or le after it; or a record of those, such as f32x3,u8");
        if (count > (unsigned)LCZ_TYPE_MAX_FIELDS - record->count)
            return lcz_fail(error, LCZ_ERROR_ARGUMENT, "a record type must have at most %d fields",
                            LCZ_TYPE_MAX_FIELDS);
        memset(record->fields + record->count, (int)field, count);
        record->count = (uint16_t)(record->count + count);
        record->bytes = (uint16_t)(record->bytes + count * (field % LCZ_FIELD_BIG_ENDIAN));
    } while (take(&text, ","));
    return true;
}

bool lcz_hint_type(lcz_params *params, const char *name, lcz_error *error) {
    lcz_record_type record = {0};
    if (strcmp(name, "auto") != 0 && !parse_record(name, &record, error))
        return false;
    bool is_plain = record.count == 1 && record.bytes != 3;
    params->type_width = is_plain ? record.bytes : 0;
    params->big_endian = is_plain && record.fields[0] & LCZ_FIELD_BIG_ENDIAN;
    params->record = is_plain ? (lcz_record_type){0} : record;
    return true;
}

/* The rows and planes are the two shortest steps between neighbours, besides those within an
 * element's channels. A dimension of 1 has no neighbours, and the first takes no step. */
void lcz_hint_shape(lcz_params *params, const uint64_t *dimensions, size_t rank) {
    int64_t steps[2] = {0, 0};
    uint64_t step = 1;
    for (size_t found = 0, seen = 0; rank > 0 && found < 2 && step <= UINT32_MAX;) {
        uint64_t size = dimensions[--rank];
        if (size == 1)
            continue;
        if (seen > 1 || step > MOST_CHANNELS)
            steps[found++] = (int64_t)step;
        seen++;
        step = size <= UINT32_MAX ? step * size : size;
    }
    params->row = steps[0];
    params->plane = steps[1];
}

bool lcz_hints_are_equal(const lcz_codec_options *a, const lcz_codec_options *b) {
    return a->width == b->width && a->big_endian == b->big_endian && a->row == b->row &&
           a->plane == b->plane && memcmp(&a->record, &b->record, sizeof a->record) == 0;
}
