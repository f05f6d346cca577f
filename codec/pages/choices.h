/* The choices that an encoder of pages makes by rule. Both engines must make them alike. */
#ifndef LCZ_CODEC_PAGES_CHOICES_H
#define LCZ_CODEC_PAGES_CHOICES_H

#include "codec/pages/layout.h"
#include "codec/planner/plan.h"

enum {
    PAGE_MIN_RECORDS = 8,
    /* A GPU holds a series' unary and extra words in shared memory: beside the field's mask, unless
     * the series is the field's last. */
    SIDE_CODE_WORDS = 2048,
    MAIN_CODE_WORDS = 3072,
    MATCH_MAX_VALUES = 4096,
    SHORT_LIST = 256,
    NEVER_RICE = 255,
};

/* How a page is cut into fields. Field i has the plan first + (phase + i) % fields, or is that
 * member of the packed records. */
typedef struct {
    lcz_page_shape shape;
    uint32_t rows[SURVEY_ROWS]; /* in records */
    uint8_t fields, first, phase;
    bool packed;
    /* The current field. */
    uint16_t offset; /* the bytes that earlier ones have taken */
    uint8_t field, columns;
    uint8_t stored_width, width; /* in the page, and while it is coded */
    bool big_endian, is_unsigned;
} lcz_page_cut;

LCZ_INLINE void cut_rows(lcz_page_cut *cut, const lcz_survey *survey) {
    EACH (i, SURVEY_ROWS) {
        const uint32_t row = survey->rows[i] / cut->shape.record;
        cut->rows[i] = only_if(row * cut->shape.record == survey->rows[i] && row > 1 &&
                                   row < min_u32(cut->shape.records, LCZ_PAGE_MAX_LAG),
                               row);
    }
}

/* A page's records start with whichever field comes first in it, so that the head stays short. It
 * is halved where three-byte elements would outgrow a page as words. */
LCZ_INLINE void cut_records(lcz_page_cut *cut, const lcz_record_plan *record, uint32_t offset) {
    const uint32_t past = (offset + record->bytes - record->start % record->bytes) % record->bytes;
    uint32_t head = 0;
    uint32_t widest = 0;
    for (uint32_t i = 0; i < record->count; i++) {
        const lcz_record_field field = record->fields[i];
        cut->phase = (uint8_t)(cut->phase + (head < past));
        head += only_if(head < past, (uint32_t)field.width * field.columns);
        widest = max_u32(widest, coded_width(field.width) * field.columns);
    }
    cut->shape = page_shape(cut->shape.size, head - past, record->bytes);
    cut->shape = halved_shape(cut->shape, widest * cut->shape.records > LCZ_PAGE_BYTES);
    cut->fields = (uint8_t)(record->count << cut->shape.halved);
    cut->packed = true;
}

/* Where the survey has found the start of a record, pages keep to it, so that a column is predicted
 * from the same pixel or frame in the column before. */
LCZ_INLINE uint32_t head_of_page(const lcz_survey *survey, lcz_section_plan section,
                                 uint32_t record, uint32_t in_span) {
    const uint32_t head = (survey->record_start + record * LCZ_SPAN_BYTES - in_span) % record;
    return survey->record == record && head % section.width == section.head ? head : section.head;
}

/* `in_span`: the page's offset within its span. */
LCZ_INLINE lcz_page_cut cut_page(const lcz_plan *plan, const lcz_level *level, uint32_t in_span,
                                 uint32_t size) {
    const uint32_t offset = in_span & ~(UINT32_MAX << level->region_log);
    lcz_page_cut cut = {
        page_shape(size, 0, 0), {0, 0}, 0, 0, 0, false, 0, 0, 1, 1, 1, false, false};
    const lcz_record_plan *packed = lcz_records_in(plan);
    if (packed && offset + size / 2 - packed->start < packed->end - packed->start &&
        size >= (PAGE_MIN_RECORDS + 1U) * packed->bytes) {
        cut_records(&cut, packed, offset);
        cut_rows(&cut, &plan->survey);
        return cut;
    }
    uint32_t index = 0;
    while (index + 1 < plan->section_count && plan->sections[index].end <= offset + size / 2)
        index++;
    const lcz_section_plan section = plan->sections[index];
    if (plan->section_count == 0 ||
        size < section.head + PAGE_MIN_RECORDS * (uint32_t)section.width)
        return cut;
    const uint32_t elements = (size - section.head) >> lowest_bit(section.width);
    /* Matches are nearest in the order of memory, and a planned predictor has the record's lag. */
    const bool in_order =
        plan->predictor.lag > 1 ||
        (plan->fields[section.first].mask == LCZ_MASK_MATCH && !section.prefer_split);
    const uint32_t stride =
        elements >= PAGE_MIN_RECORDS * (uint32_t)section.stride && !in_order ? section.stride : 1;
    const bool split = section.prefer_split && stride > 1;
    const uint32_t record = stride * section.width;
    cut.shape = page_shape(
        size,
        split || stride == 1 ? section.head : head_of_page(&plan->survey, section, record, in_span),
        record);
    cut.fields = (uint8_t)(split ? stride : 1);
    cut.columns = (uint8_t)(split ? 1 : stride);
    cut.first = (uint8_t)(section.first + split);
    cut.width = cut.stored_width = section.width;
    cut.big_endian = section.big_endian;
    if (split) {
        const uint32_t start = index ? plan->sections[index - 1].end : 0;
        cut.phase = (uint8_t)((offset + cut.shape.record * LCZ_PAGE_BYTES - start) / section.width %
                              stride);
    }
    cut_rows(&cut, &plan->survey);
    return cut;
}

/* Moves the cut on to a field, which is the current one or the next. Returns its plan. */
LCZ_INLINE const lcz_field_plan *enter_field(const lcz_plan *plan, lcz_page_cut *cut,
                                             uint32_t field) {
    const uint32_t turned = cut->phase + field;
    cut->offset = (uint16_t)(cut->offset + (field - cut->field) * cut->stored_width * cut->columns);
    cut->field = (uint8_t)field;
    if (cut->packed) {
        const lcz_record_plan *record = lcz_records_in(plan);
        const lcz_record_field own = record->fields[turned % record->count];
        cut->stored_width = own.width;
        cut->width = (uint8_t)coded_width(own.width);
        cut->columns = own.columns;
        cut->big_endian = own.big_endian;
        cut->is_unsigned = own.is_unsigned;
        return &plan->fields[own.plan];
    }
    return &plan->fields[cut->first + turned - only_if(turned >= cut->fields, cut->fields)];
}

LCZ_INLINE lcz_page_field open_page_field(const lcz_page_cut *cut) {
    const lcz_page_field field = {cut->stored_width,
                                  cut->columns,
                                  0,
                                  0,
                                  0,
                                  (uint8_t)only_if(cut->big_endian, PAGE_BIG_ENDIAN),
                                  0};
    return field;
}

LCZ_INLINE lcz_pattern planned_pattern(const lcz_field_plan *plan) {
    const lcz_pattern pattern = {plan->pattern == PATTERN_RAMP ? plan->constants.fill
                                                               : ~(UINT64_MAX << plan->low_bits),
                                 plan->constants.fill, plan->pattern};
    return pattern;
}

/* A payload must be smaller than its chunk. */
LCZ_INLINE uint32_t payload_limit(uint32_t chunk_size) {
    return (chunk_size - 1) & ~15U;
}

/* A page that starts at `at` must be no larger than its bytes. */
LCZ_INLINE uint32_t page_limit(uint32_t at, uint32_t payload_limit, uint32_t size) {
    return min_u32(payload_limit, at + (size & ~15U));
}

/* A match saves an element's `bits`, and costs a distance that is at worst any of the values. */
LCZ_INLINE bool matches_pay(uint32_t matched, uint32_t count, uint32_t bits) {
    const uint32_t values = count - matched;
    return values <= MATCH_MAX_VALUES &&
           matched * minus_or_zero(bits, bit_length32(values)) > min_u32(count, 6 * values);
}

/* The most entries that a dictionary is allowed. */
LCZ_INLINE uint32_t dictionary_limit(uint32_t count, uint32_t width) {
    return min_u32(count / 4, LCZ_PAGE_DICTIONARY_BYTES / width);
}

/* Where most elements need a patch, the map was planned for other data. */
LCZ_INLINE bool patches_pay(uint32_t patches, uint32_t count) {
    return patches <= count - count / 4;
}

/* `changes` counts the bits that differ from the one before. */
LCZ_INLINE lcz_page_bitmap choose_bitmap(uint32_t count, uint32_t set, uint32_t changes) {
    const uint32_t least = min_u32(min_u32(set, count - set), changes);
    const uint32_t form = least == set       ? BITMAP_SET
                          : least == changes ? BITMAP_CHANGES
                                             : BITMAP_CLEAR;
    const bool listed = least <= min_u32(minus_or_zero(count, 128) / 6, LCZ_PAGE_MAX_GAPS);
    const lcz_page_bitmap bitmap = {(uint16_t)only_if(listed, least),
                                    (uint16_t)only_if(listed, form)};
    return bitmap;
}

/* The lists beside a field's own integers have fixed predictors. */
enum { SIDE_PATCHES, SIDE_DISTANCES, SIDE_VALUES };

LCZ_INLINE lcz_page_predictor side_predictor(uint32_t list, uint64_t first) {
    const lcz_page_predictor predictor = {
        list == SIDE_VALUES ? first : 0, {0, 0}, list == SIDE_VALUES, list != SIDE_DISTANCES};
    return predictor;
}

/* For the levels whose planner chooses it. */
LCZ_INLINE lcz_page_predictor planned_predictor(lcz_planned_predictor plan, uint64_t first) {
    const lcz_page_predictor predictor = {plan.lag ? first : plan.bias,
                                          {only_if(plan.lag > 1, plan.lag), 0},
                                          plan.lag == 1,
                                          plan.zigzag};
    return predictor;
}

/* From the first row of a colour plane, a row's lag would reach into the plane before. Keeping it
 * from that takes a GPU time, and pays where a page has few rows. */
LCZ_INLINE bool keeps_to_columns(const uint32_t *lags, uint32_t records, uint32_t width) {
    return width <= 2 && 12 * lags[1] > records && lags[0] == records;
}

/* How a series is to be coded. */
typedef struct {
    uint8_t rice_gain;  /* as in lcz_level */
    uint8_t even_grade; /* the Rice grade for all groups, or 0 for the encoder to choose */
    bool tail;
    bool main; /* the last of its field */
} lcz_series_style;

LCZ_INLINE lcz_series_style main_style(uint8_t rice_gain) {
    const lcz_series_style style = {rice_gain, 0, true, true};
    return style;
}

/* Rice codes save a short list a few bytes, and take a GPU as long as those of a page. */
LCZ_INLINE lcz_series_style side_style(uint8_t rice_gain, uint32_t count) {
    const lcz_series_style style = {count > SHORT_LIST ? rice_gain : (uint8_t)NEVER_RICE, 0, true,
                                    false};
    return style;
}

/* Ranks whose quotients all stay below 16 need no tail. */
LCZ_INLINE lcz_series_style ranked_style(const lcz_field_plan *plan, uint32_t or_of_ranks) {
    const lcz_series_style style = {0, (uint8_t)(plan->low_bits + RICE_FIRST_GRADE),
                                    or_of_ranks >> plan->low_bits >= 16, true};
    return style;
}

LCZ_INLINE uint32_t code_room(lcz_series_style style) {
    return style.main ? MAIN_CODE_WORDS : SIDE_CODE_WORDS;
}

/* Sums over the groups of a series. */
enum { SUM_SCALES, SUM_SQUARES, SUM_SAVINGS, SUM_OUTLIERS, SERIES_SUMS };

enum { TAIL_GAIN = 5 }; /* the bits of a group that a tail has to save */
/* A Rice code takes about RICE_EXCESS eighths of a bit more than a group's scale. */
enum { RICE_EXCESS = 4, EVEN_VARIANCE = 12, EVEN_LEAST_SCALE = 20 };

LCZ_INLINE void add_group_sizes(uint32_t *sums, lcz_group_sizes sizes) {
    const uint32_t scale = sizes.scales[0] + sizes.scales[1];
    sums[SUM_SCALES] += scale;
    sums[SUM_SQUARES] += scale * scale;
    sums[SUM_SAVINGS] += sizes.width < RICE_FIRST_GRADE ? (uint32_t)RICE_EXCESS
                                                        : 8 * sizes.width - max_u32(scale, 6);
    /* About the bits that the group would lose without a tail. */
    const uint32_t longest = sizes.width - rice_low_bits(rice_grade(sizes));
    sums[SUM_OUTLIERS] += longest == 4 ? 2 : 16 * minus_or_zero(longest, 4);
}

/* Where the scales differ little more than by chance, a grade for each group costs more than it
 * saves. Returns the grade for all, or 0. */
LCZ_INLINE uint32_t even_grade(const uint32_t *sums, uint32_t groups) {
    const uint64_t spread =
        (uint64_t)sums[SUM_SQUARES] * groups - (uint64_t)sums[SUM_SCALES] * sums[SUM_SCALES];
    if (spread >= (uint64_t)EVEN_VARIANCE * groups * groups ||
        sums[SUM_SCALES] < EVEN_LEAST_SCALE * groups)
        return 0;
    /* The mean of all groups needs less of a margin than a single one. */
    return rice_bits_for_scale(sums[SUM_SCALES] / groups - 1) + RICE_FIRST_GRADE;
}

/* Settles what a style leaves open. A tail takes time, so it has to earn as the codes do. */
LCZ_INLINE lcz_series_style settled_style(lcz_series_style style, const uint32_t *sums,
                                          uint32_t groups) {
    if (style.even_grade)
        return style;
    style.even_grade = (uint8_t)even_grade(sums, groups);
    style.tail = sums[SUM_OUTLIERS] > (TAIL_GAIN + style.rice_gain / 2U) * groups;
    if (sums[SUM_SAVINGS] <= (RICE_EXCESS + (uint32_t)style.rice_gain) * groups)
        style.rice_gain = NEVER_RICE;
    return style;
}

LCZ_INLINE bool rice_words_fit(lcz_page_series series, lcz_series_style style) {
    return series.unary_words + series.extra_words <= code_room(style) &&
           series.extra_words <= SERIES_MAX_EXTRA_WORDS;
}

#endif
