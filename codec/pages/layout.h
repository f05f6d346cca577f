/* The headers inside a payload of pages, as spec/pages.md gives them. */
#ifndef LCZ_CODEC_PAGES_LAYOUT_H
#define LCZ_CODEC_PAGES_LAYOUT_H

#include "codec/numeric/low_bits.h"
#include "codec/numeric/maps/map.h"
#include "codec/numeric/rice.h"
#include "codec/numeric/view.h"
#include "codec/options.h"

enum {
    LCZ_PAGE_MAX_RECORD = 1024,
    LCZ_PAGE_LAGS = 2,
    LCZ_PAGE_MAX_LAG = (1 << 14) - 1,
    LCZ_PAGE_MAX_ORDER = 3,
    LCZ_PAGE_DICTIONARY_BYTES = 8192,
    LCZ_PAGE_MAX_GAPS = 4096,
    LCZ_PAGE_GROUPS = LCZ_PAGE_BYTES / LCZ_GROUP, /* the most, for elements of one byte */
};

/* Followed by the head bytes and the tail bytes, which belong to no record. */
typedef struct {
    uint16_t record; /* 0: all bytes are the tail */
    uint8_t head;
    uint8_t halves; /* 0, or 2 where fields are coded for half of the records, then for the rest */
} lcz_page_header;

/* The flags of a field. A constant that it does not have is zero. */
enum {
    PAGE_BIG_ENDIAN = 1,
    PAGE_PATCHED = 2,
    PAGE_HAS_FILL = 4,
    PAGE_HAS_A = 8,
    PAGE_HAS_B = 16,
    PAGE_HAS_C = 32,
    PAGE_BY_COLUMN = 64, /* the second lag does not reach into an earlier column */
    PAGE_PATTERNED = 128,
};

typedef struct {
    uint8_t width, columns;
    uint8_t mask, map, shift;
    uint8_t flags;
    uint16_t distinct; /* entries in the dictionary, or 0 */
} lcz_page_field;

/* What lies over a field's elements by their index. */
enum { PATTERN_NONE, PATTERN_GROOMED_ODD, PATTERN_GROOMED_EVEN, PATTERN_RAMP };

typedef struct {
    uint64_t term, spared;
    uint32_t kind;
} lcz_pattern;

/* Which bits of a bitmap are listed, by the gaps between them. */
enum { BITMAP_RAW, BITMAP_SET, BITMAP_CLEAR, BITMAP_CHANGES, BITMAP_FORMS };

typedef struct {
    uint16_t gaps;
    uint16_t form;
} lcz_page_bitmap;

LCZ_INLINE bool bitmap_valid(lcz_page_bitmap bitmap) {
    return bitmap.form < BITMAP_FORMS &&
           bitmap.gaps <= only_if(bitmap.form != BITMAP_RAW, LCZ_PAGE_MAX_GAPS);
}

/* The bits of one word of a bitmap that a form lists. */
LCZ_INLINE uint32_t listed_in_group(const uint32_t *bits, uint32_t count, uint32_t form,
                                    uint32_t group) {
    const uint32_t word = bits[group];
    const uint32_t changes = word ^ (word << 1 | (group ? bits[group - 1] >> 31 : 0));
    return (form == BITMAP_CHANGES ? changes
            : form == BITMAP_CLEAR ? ~word
                                   : word) &
           group_bits(group, count);
}

/* The reverse. `before` is the word before, or 0. Only its top bit counts. */
LCZ_INLINE uint32_t unlisted_bits(uint32_t form, uint32_t listed, uint32_t before) {
    if (form != BITMAP_CHANGES)
        return form == BITMAP_CLEAR ? ~listed : listed;
    listed ^= before >> 31;
    UNROLLED (step, 5)
        listed ^= listed << (1U << step);
    return listed;
}

/* One word in the payload. Without unary words a series is bit packing alone, and without extra
 * words its Rice codes have no tail. */
typedef struct {
    uint32_t grade_base, grade_bits, unary_words, extra_words;
} lcz_page_series;

enum { SERIES_MAX_EXTRA_WORDS = 1023 };

LCZ_INLINE uint32_t series_word(lcz_page_series series) {
    return series.grade_base | series.grade_bits << 7 | series.unary_words << 10 |
           series.extra_words << 22;
}

LCZ_INLINE lcz_page_series series_of_word(uint32_t word) {
    const lcz_page_series series = {word & 127, word >> 7 & 7, word >> 10 & 4095, word >> 22};
    return series;
}

LCZ_INLINE uint32_t series_highest_grade(lcz_page_series series, uint32_t element_bits) {
    return series.unary_words ? element_bits - 1 + RICE_FIRST_GRADE : element_bits;
}

/* All that lies between a list of integers and their residuals. It is one word in the payload,
 * which a bias may follow. */
typedef struct {
    uint64_t bias;
    uint32_t lags[LCZ_PAGE_LAGS];
    uint32_t order; /* of the differences at lag 1 */
    bool zigzag;
} lcz_page_predictor;

enum { PREDICTOR_ZIGZAG = 4, PREDICTOR_BIASED = 8 };

LCZ_INLINE uint32_t predictor_word(const lcz_page_predictor *predictor) {
    return predictor->order | only_if(predictor->zigzag, PREDICTOR_ZIGZAG) |
           only_if(predictor->bias != 0, PREDICTOR_BIASED) | predictor->lags[0] << 4 |
           predictor->lags[1] << 18;
}

LCZ_INLINE lcz_page_predictor predictor_of_word(uint32_t word, uint64_t bias) {
    const lcz_page_predictor predictor = {
        bias, {word >> 4 & LCZ_PAGE_MAX_LAG, word >> 18}, word & 3, (word & PREDICTOR_ZIGZAG) != 0};
    return predictor;
}

LCZ_INLINE lcz_page_predictor no_predictor(void) {
    return predictor_of_word(0, 0);
}

/* A page's bytes, by the part that they play. */
typedef struct {
    uint32_t size;
    uint16_t head, halved;
    uint32_t record;
    uint32_t records; /* in a field: of the page, or of one half */
} lcz_page_shape;

LCZ_INLINE lcz_page_shape page_shape(uint32_t size, uint32_t head, uint32_t record) {
    const lcz_page_shape shape = {size, (uint16_t)head, 0, record,
                                  record ? (size - head) / record : 0};
    return shape;
}

LCZ_INLINE lcz_page_shape halved_shape(lcz_page_shape shape, bool halved) {
    shape.halved = halved;
    shape.records >>= halved;
    return shape;
}

/* The bytes that a page's fields take: of one record, or of one in each half. */
LCZ_INLINE uint32_t page_field_bytes(lcz_page_shape shape) {
    return shape.record << shape.halved;
}

LCZ_INLINE uint32_t page_edge_bytes(lcz_page_shape shape) {
    return shape.size - shape.records * page_field_bytes(shape);
}

LCZ_INLINE lcz_verdict judge_page_header(lcz_page_header header, uint32_t size) {
    if (header.halves & ~2)
        return LCZ_VERDICT_UNSUPPORTED;
    return header.record <= LCZ_PAGE_MAX_RECORD &&
                   header.head + ((uint32_t)header.record << header.halves / 2) <= size
               ? LCZ_VERDICT_GOOD
               : LCZ_VERDICT_MALFORMED;
}

LCZ_INLINE bool map_is_ranked(uint32_t map) {
    return map == LCZ_MAP_RANKED || map == LCZ_MAP_RANKED_MAGNITUDES;
}

/* Whether a map has a series or a code of its own, in the place of lists. */
LCZ_INLINE bool map_has_own_code(uint32_t map) {
    return map_is_ranked(map) || map == LCZ_MAP_COUNTS;
}

/* Whether a field is one list, and perhaps a map of single elements. */
LCZ_INLINE bool field_is_plain(lcz_page_field field) {
    return !field.mask && !field.distinct && !(field.flags & PAGE_PATCHED) &&
           !map_has_own_code(field.map);
}

/* The bytes of an element while it is coded. */
LCZ_INLINE uint32_t coded_width(uint32_t width) {
    return width + (width == 3);
}

/* `offset`: the bytes that earlier fields have taken. */
LCZ_INLINE lcz_verdict judge_page_field(lcz_page_field field, lcz_page_shape shape,
                                        uint32_t offset) {
    const uint32_t width = coded_width(field.width);
    const uint32_t room = (shape.record << (offset >= shape.record)) - offset;
    if ((width != 1 && width != 2 && width != 4 && width != 8) || field.mask >= LCZ_MASK_KINDS ||
        (field.map >= LCZ_MAP_KINDS && field.map != LCZ_MAP_SIGNIFICANT &&
         !map_has_own_code(field.map)))
        return LCZ_VERDICT_UNSUPPORTED;
    const bool lists = !map_has_own_code(field.map);
    const bool recurs = field.mask == LCZ_MASK_MATCH || field.distinct != 0;
    return field.columns != 0 && (uint32_t)field.width * field.columns <= room &&
                   width * field.columns * shape.records <= LCZ_PAGE_BYTES &&
                   (!(field.flags & PAGE_BY_COLUMN) || field_is_plain(field)) &&
                   (width > 1 || !recurs) &&
                   field.distinct * width <= only_if(lists, LCZ_PAGE_DICTIONARY_BYTES) &&
                   ((field.map != LCZ_MAP_IDENTITY && lists) || !(field.flags & PAGE_PATCHED))
               ? LCZ_VERDICT_GOOD
               : LCZ_VERDICT_MALFORMED;
}

/* Where a field's elements lie in a page: `columns` of them side by side in each record. They are
 * coded a column after the other. */
typedef struct {
    lcz_view first; /* column */
    uint32_t columns;
} lcz_columns;

/* `offset`: the bytes that earlier fields have taken. */
LCZ_INLINE lcz_columns page_columns(lcz_page_shape shape, lcz_page_field field, const uint8_t *page,
                                    uint32_t offset) {
    offset += only_if(offset >= shape.record, (shape.records - 1) * shape.record);
    const lcz_columns columns = {{(uint8_t *)page + shape.head + offset, shape.records,
                                  shape.record, (field.flags & PAGE_BIG_ENDIAN) != 0},
                                 field.columns};
    return columns;
}

/* Whether a field is its whole page, byte for byte. */
LCZ_INLINE bool field_is_page(lcz_page_shape shape, lcz_page_field field) {
    return shape.record == field.width && shape.records * field.width == shape.size &&
           field.width != 3 && !(field.flags & PAGE_BIG_ENDIAN && field.width > 1);
}

/* A group of a masked field: which of its elements are kept, and how many were before it. */
typedef struct {
    uint32_t kept, before;
} __attribute__((aligned(8))) lcz_kept_group;

LCZ_INLINE uint32_t kept_before(lcz_kept_group group, uint32_t index) {
    return group.before + count_bits(group.kept & ~(UINT32_MAX << index % LCZ_GROUP));
}

#endif
