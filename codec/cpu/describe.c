/* Says in words what a chunk's pipeline does. */
#include "codec/cpu.h"
#include "codec/cpu/backend.h"
#include "codec/cpu/float_mode.h"
#include "codec/numeric/maps/significant.h"
#include "codec/sections/section_header.h"
#include "os/memory.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char *next;
    size_t left;
    uint32_t described; /* the bytes of a page's records so far */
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
    return width == 8 ? as_real_8(bits) : as_real_4((uint32_t)bits);
}

static void say_map(phrase *text, uint32_t map, uint32_t shift,
                    const lcz_field_constants *constants, uint32_t width) {
    const double step = real_of(constants->a, width) / real_of(constants->b, width);
    switch (map) {
    case LCZ_MAP_AFFINE:
        say(text, "integers in steps of %" PRIu64 ", ", constants->a);
        break;
    case LCZ_MAP_ORDERED:
    case LCZ_MAP_ROTATED:
        say(text, "%s, ", map == LCZ_MAP_ORDERED ? "ordered floats" : "sign rotated");
        if (shift)
            say(text, "%u low bits dropped, ", shift);
        break;
    case LCZ_MAP_SCALED:
        say(text, "%s in steps of %g, ", shift ? "widened floats" : "floats", step);
        break;
    case LCZ_MAP_GRID:
        say(text, "floats on binary grids, ");
        break;
    case LCZ_MAP_PRINTED:
        say(text, "f32 rounded to %g, ", 1 / real_of(constants->b, width));
        break;
    case LCZ_MAP_SIGNIFICANT:
        say(text, "floats of %u digits, ", shift_digits(shift));
        break;
    case LCZ_MAP_RANKED:
    case LCZ_MAP_RANKED_MAGNITUDES:
        say(text, "ranked %s, ", map == LCZ_MAP_RANKED ? "values" : "magnitudes");
        break;
    default:
        break;
    }
}

static void say_removals(phrase *text, uint32_t mask, uint64_t fill, uint32_t distinct) {
    if (mask == LCZ_MASK_FILL)
        say(text, "fill value 0x%" PRIx64 ", ", fill);
    else if (mask)
        say(text, "%s, ", mask == LCZ_MASK_REPEAT ? "repeats dropped" : "matches");
    if (distinct)
        say(text, "dictionary of %" PRIu32 ", ", distinct);
}

static void say_lags(phrase *text, const uint32_t *lags, uint32_t most) {
    for (uint32_t i = 0; i < most && lags[i]; i++)
        say(text, "%s%" PRIu32, i ? " then " : "differences at ", lags[i]);
    say(text, "%s", lags[0] ? ", " : "");
}

static void say_sweep(phrase *text, const lcz_sweep_header *sweep) {
    say(text, "swept as %s", sweep->plane ? "a volume" : sweep->skew ? "an image" : "a signal");
    if (sweep->skew)
        say(text, " with rows of %u", sweep->columns);
    if (sweep->channels > 1)
        say(text, " in %u channels", sweep->channels);
    say(text, ", %u taps", sweep->taps);
}

static bool say_series(phrase *text, payload_in *in) {
    lcz_series_header series;
    lcz_sweep_header sweep;
    if (!payload_read(in, &series, sizeof series) ||
        (series.stage == LCZ_STAGE_SWEEP && !payload_read(in, &sweep, sizeof sweep)))
        return false;
    say_lags(text, series.lags, LCZ_MAX_LAGS);
    if (series.stage == LCZ_STAGE_SWEEP)
        say_sweep(text, &sweep);
    else
        say(text, "%s%s", series.stage ? "filtered, " : "",
            series.tables == 0   ? "bit packing"
            : series.tables == 1 ? "rANS"
                                 : "adaptive rANS");
    return true;
}

static bool say_field(phrase *text, payload_in *in, uint32_t width) {
    const uint32_t start = in->at;
    lcz_field_header field;
    lcz_field_constants constants = {0, 0, 0, 0};
    if (!payload_read(in, &field, sizeof field) ||
        (field_has_constants(&field) && !payload_read(in, &constants, sizeof constants)) ||
        field.size > in->end - start || field.size % 16 || field.series_at >= field.size ||
        field.series_at % 16)
        return false;
    if (field.patched > 1)
        say(text, "steps at %u, ", field.patched / 2U);
    lcz_bitmap_header mask;
    const bool edges =
        field.mask && payload_read(in, &mask, sizeof mask) && mask.depth == LCZ_EDGES_DEPTH;
    say_removals(text, field.mask, constants.fill, 0);
    say(text, "%s", edges ? "by their edges, " : "");
    say_removals(text, LCZ_MASK_NONE, 0, field.distinct);
    say_map(text, field.map, field.shift, &constants, width);
    say(text, "%s", field.patched % 2 ? "patches, " : "");
    in->at = start + field.series_at;
    const bool said = say_series(text, in);
    in->at = start + field.size;
    return said;
}

static void say_member(phrase *text, lcz_member member) {
    say(text, "%u-bit%s", 8U * field_width(member.kind),
        member.kind & LCZ_FIELD_BIG_ENDIAN ? " big-endian" : "");
    if (member.columns > 1)
        say(text, " in %u columns", member.columns);
}

static bool say_section(phrase *text, payload_in *in, const lcz_section *section) {
    const lcz_section_header header = section->header;
    if (section->record)
        say(text, "records of %" PRIu32 " bytes in fields", section->record);
    else if (header.width)
        say_member(text, section_member(section, 0));
    else
        say(text, "stored data");
    if (header.head)
        say(text, " from byte %u", header.head);
    if (header.width && header.fields > 1)
        say(text, " in %u fields", header.fields);
    for (uint32_t field = 0; field < header.fields; field++) {
        const lcz_member member = section_member(section, field);
        say(text, "%s", field ? " | " : ": ");
        if (section->record) {
            say_member(text, member);
            say(text, ": ");
        }
        if (!say_field(text, in, field_width(member.kind)))
            return false;
    }
    return true;
}

static bool say_sections(phrase *text, const lcz_chunk *chunk, const uint8_t *payload) {
    payload_in in = {payload, 0, chunk->stored_size & ~15U};
    lcz_section section;
    for (uint32_t at = 0; at < chunk->raw_size; at += section.header.size) {
        if (!read_section(&in, chunk->pipeline == LCZ_PIPELINE_EXTENDED, chunk->raw_size - at,
                          &section))
            return false;
        if (section.header.size < chunk->raw_size)
            say(text, "%s%" PRIu32 " bytes of ", at ? "; then " : "", section.header.size);
        if (!say_section(text, &in, &section))
            return false;
    }
    return true;
}

static void say_page_field(void *user, const lcz_field_report *field) {
    phrase *text = user;
    const lcz_page_field header = field->header;
    const uint32_t bytes = (uint32_t)header.width * header.columns;
    if (text->described >= field->shape.record)
        return;
    if (text->described == 0 && bytes < field->shape.record)
        say(text, "records of %" PRIu32 " bytes in fields: ", field->shape.record);
    say(text, "%s%u-bit%s", text->described ? " | " : "", 8U * header.width,
        header.flags & PAGE_BIG_ENDIAN ? " big-endian" : "");
    if (text->described == 0 && field->shape.head)
        say(text, " from byte %" PRIu32, field->shape.head);
    if (text->described == 0 && field->shape.halved)
        say(text, " in halves");
    if (header.columns > 1)
        say(text, " in %u columns", header.columns);
    say(text, ": ");
    text->described += bytes;
    if (field->pattern.kind)
        say(text, "%s, ", field->pattern.kind == PATTERN_RAMP ? "ramp" : "groomed");
    say_removals(text, header.mask, field->constants.fill, header.distinct);
    if (header.map == LCZ_MAP_COUNTS) {
        say(text, "counts as events");
        return;
    }
    say_map(text, header.map, header.shift, &field->constants, header.width);
    say(text, "%s", header.flags & PAGE_PATCHED ? "patches, " : "");
    uint32_t lags[LCZ_PAGE_MAX_ORDER + LCZ_PAGE_LAGS] = {1, 1, 1, 0, 0};
    memcpy(lags + field->predictor.order, field->predictor.lags, sizeof field->predictor.lags);
    say_lags(text, lags, field->predictor.order + (uint32_t)LCZ_PAGE_LAGS);
    say(text, "%s", header.flags & PAGE_BY_COLUMN ? "by column, " : "");
    say(text, "%s", field->series.unary_words ? "Rice codes" : "bit packing");
}

/* A field's later parts are found only by decoding its earlier ones. One page stands for all. */
static bool say_pages(phrase *text, const lcz_chunk *chunk, const uint8_t *payload) {
    struct {
        lcz_page_memory memory;
        uint8_t page[LCZ_PAGE_BYTES];
    } *own = lcz_os_aligned_create(_Alignof(lcz_page_memory), sizeof *own);
    if (!own) {
        say(text, "pages");
        return true;
    }
    memset(own, 0, sizeof *own);
    own->memory.on_field = say_page_field;
    own->memory.user = text;
    if (chunk->raw_size > LCZ_PAGE_BYTES)
        say(text, "%" PRIu32 " pages, first ", (chunk->raw_size - 1) / LCZ_PAGE_BYTES + 1);
    page_cursor in = {(uint8_t *)payload, 0, chunk->stored_size & ~15U};
    const float_mode callers = enter_default_float_mode();
    const lcz_verdict verdict = lcz_backend_portable.decode_page(
        &own->memory, &in, own->page, min_u32(chunk->raw_size, LCZ_PAGE_BYTES));
    restore_float_mode(callers);
    lcz_os_aligned_free(own);
    if (verdict == LCZ_VERDICT_GOOD && text->described == 0)
        say(text, "stored");
    return verdict == LCZ_VERDICT_GOOD;
}

static const char *pipeline_name(uint32_t pipeline) {
#define NAME_CASE(number, NAME, name, family) pipeline == (number) ? #name:
    return LCZ_PIPELINES(NAME_CASE) "unknown";
}

void lcz_describe_chunk(const lcz_chunk *chunk, const uint8_t *payload, char *text,
                        size_t capacity) {
    phrase words = {text, capacity, 0};
    const bool paged = chunk->pipeline == LCZ_PIPELINE_PAGES;
    if (!paged && lcz_pipeline_family(chunk->pipeline) != LCZ_FAMILY_GENERAL)
        say(&words, "%s", pipeline_name(chunk->pipeline));
    else if (!(paged ? say_pages : say_sections)(&words, chunk, payload))
        say(&words, "(malformed)");
}
