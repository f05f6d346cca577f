/* Says in words what a chunk's pipeline does, from the headers in its payload. */
#include "codec/cpu.h"
#include "codec/host/team.h"

#include "codec/pipeline/cursor.h"
#include "codec/pipeline/view.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct {
    char *next;
    size_t left;
} phrase;

__attribute__((format(printf, 2, 3))) static void say(phrase *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): started on the line above
    int length = vsnprintf(text->next, text->left, format, arguments);
    va_end(arguments);
    size_t used = length < 0 ? 0 : (size_t)length < text->left ? (size_t)length : text->left;
    text->next += used;
    text->left -= used;
}

static double real_of(uint64_t bits, uint32_t width) {
    const uint32_t low = (uint32_t)bits;
    float single;
    double wide;
    memcpy(&single, &low, sizeof single);
    memcpy(&wide, &bits, sizeof wide);
    return width == 8 ? wide : single;
}

static void say_map(phrase *text, const lcz_field_header *field,
                    const lcz_field_constants *constants, uint32_t width) {
    const double step = real_of(constants->a, width) / real_of(constants->b, width);
    switch (field->map) {
    case LCZ_MAP_AFFINE:
        say(text, "integers in steps of %" PRIu64 ", ", constants->a);
        break;
    case LCZ_MAP_ORDERED:
    case LCZ_MAP_ROTATED:
        say(text, "%s, ", field->map == LCZ_MAP_ORDERED ? "ordered floats" : "sign rotated");
        if (field->shift)
            say(text, "%u low bits dropped, ", field->shift);
        break;
    case LCZ_MAP_SCALED:
        say(text, "%s in steps of %g, ", field->shift ? "widened floats" : "floats", step);
        break;
    case LCZ_MAP_GRID:
        say(text, "floats on binary grids, ");
        break;
    case LCZ_MAP_PRINTED:
        say(text, "f32 rounded to %g, ", 1 / real_of(constants->b, width));
        break;
    default:
        break;
    }
    if (field->patched)
        say(text, "patches, ");
}

static void say_series(phrase *text, const lcz_series_header *series) {
    for (uint32_t i = 0; i < LCZ_MAX_LAGS && series->lags[i]; i++)
        say(text, "%s%" PRIu32, i ? " then " : "differences at ", series->lags[i]);
    say(text, "%s%s%s", series->lags[0] ? ", " : "", series->filtered ? "filtered, " : "",
        series->tables == 0   ? "bit packing"
        : series->tables == 1 ? "rANS"
                              : "adaptive rANS");
}

static bool say_field(phrase *text, payload_in *in, uint32_t width) {
    const uint32_t start = in->at;
    lcz_field_header field;
    lcz_field_constants constants = {0, 0, 0, 0};
    lcz_series_header series;
    if (!payload_read(in, &field, sizeof field) ||
        (field_has_constants(&field) && !payload_read(in, &constants, sizeof constants)) ||
        field.size > in->end - start || field.size % 16 || field.series_at >= field.size ||
        field.series_at % 16)
        return false;
    in->at = start + field.series_at;
    if (!payload_read(in, &series, sizeof series))
        return false;
    in->at = start + field.size;
    if (field.mask == LCZ_MASK_FILL)
        say(text, "fill value 0x%" PRIx64 ", ", constants.fill);
    else if (field.mask)
        say(text, "%s, ", field.mask == LCZ_MASK_REPEAT ? "repeats dropped" : "matches");
    if (field.distinct)
        say(text, "dictionary of %" PRIu32 ", ", field.distinct);
    say_map(text, &field, &constants, width);
    say_series(text, &series);
    return true;
}

static bool say_section(phrase *text, payload_in *in, uint32_t *bytes_left, bool first) {
    lcz_section_header section;
    if (in->at == in->end)
        return false;
    memcpy(&section, in->base + in->at, sizeof section);
    if (!section_valid(&section, *bytes_left) ||
        !payload_take(in, (uint32_t)sizeof section + section_edge_bytes(&section)))
        return false;
    if (!first || section.size < *bytes_left)
        say(text, "%s%" PRIu32 " bytes of ", first ? "" : "; then ", section.size);
    *bytes_left -= section.size;
    say(text, "%u-bit%s", 8U * section.width, section.big_endian ? " big-endian" : "");
    if (section.head)
        say(text, " from byte %u", section.head);
    if (section.fields > 1)
        say(text, " in %u fields", section.fields);
    for (uint32_t field = 0; field < section.fields; field++) {
        say(text, "%s", field ? " | " : ": ");
        if (!say_field(text, in, section.width))
            return false;
    }
    return true;
}

void lcz_describe_chunk(const lcz_chunk *chunk, const uint8_t *payload, char *text,
                        size_t capacity) {
    static const char *const names[] = {"zeros", "stored", "zstd"};
    phrase words = {text, capacity};
    if (chunk->pipeline != LCZ_PIPELINE_NUMERIC) {
        say(&words, "%s",
            chunk->pipeline < LCZ_PIPELINE_NUMERIC ? names[chunk->pipeline] : "unknown");
        return;
    }
    payload_in in = {payload, 0, chunk->stored_size & ~15U};
    for (uint32_t left = chunk->raw_size; left > 0;) {
        if (!say_section(&words, &in, &left, left == chunk->raw_size)) {
            say(&words, "(malformed)");
            return;
        }
    }
}
