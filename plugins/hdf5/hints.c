/* The values are a chunk's last three dimensions after its first, and then the element's fields as
 * digits of 4 bits, from the low end of each value. A digit of 1 to 9 adds a field of that kind,
 * one of 10 to 15 repeats the last field 2 to 64 times, and 0 ends them. */
#include "plugins/hdf5/hints.h"

#include <string.h>

enum {
    DIGIT_BITS = 4,
    DIGITS_IN_VALUE = 8,
    MOST_DIGITS = (LCZ_HINT_VALUE_COUNT - LCZ_INNER_RANK) * DIGITS_IN_VALUE,
    BYTE_KIND = 1,
    LAST_KIND = 9,
    LONGEST_REPEAT_LOG = 6,
    BIG = LCZ_ELEMENT_BIG_ENDIAN,
};

static const uint8_t kinds[LAST_KIND + 1] = {0, 1, 2, 3, 4, 8, 2 + BIG, 3 + BIG, 4 + BIG, 8 + BIG};

void lcz_form_add_number(lcz_array_form *form, size_t offset, size_t width, bool big_endian) {
    if (offset < LCZ_ELEMENT_MOST_BYTES && ((width >= 1 && width <= 4) || width == 8))
        form->numbers[offset] = (uint8_t)(width + (big_endian && width > 1 ? BIG : 0));
}

void lcz_form_add_dimension(lcz_array_form *form, uint64_t size) {
    if (size < 2)
        return;
    memmove(form->shape, form->shape + 1, LCZ_INNER_RANK * sizeof *form->shape);
    form->shape[LCZ_INNER_RANK] = size;
}

/* Strings and padding count as bytes. */
static unsigned kind_at(const lcz_array_form *form, size_t offset) {
    unsigned kind = LAST_KIND;
    while (kind > BYTE_KIND && kinds[kind] != form->numbers[offset])
        kind--;
    return kind;
}

static void put_digit(unsigned *values, size_t *count, unsigned digit) {
    if (*count < MOST_DIGITS)
        values[*count / DIGITS_IN_VALUE] |= digit << *count % DIGITS_IN_VALUE * DIGIT_BITS;
    ++*count;
}

static bool pack_fields(const lcz_array_form *form, unsigned *values) {
    size_t digits = 0;
    bool has_number = false;
    for (size_t offset = 0; offset < form->element_bytes;) {
        unsigned kind = kind_at(form, offset), run = 0;
        for (; offset < form->element_bytes && kind_at(form, offset) == kind; run++) {
            has_number |= form->numbers[offset] != 0;
            offset += kinds[kind] % BIG;
        }
        put_digit(values, &digits, kind);
        run--;
        for (unsigned log = LONGEST_REPEAT_LOG + 1; log-- > 0;)
            for (; run >> log; run -= 1U << log)
                put_digit(values, &digits, log ? LAST_KIND + log : kind);
    }
    return has_number && digits <= MOST_DIGITS;
}

void lcz_hints_pack(const lcz_array_form *form, unsigned values[LCZ_HINT_VALUE_COUNT]) {
    unsigned packed[LCZ_HINT_VALUE_COUNT] = {0};
    for (size_t i = 0; i < LCZ_INNER_RANK; i++)
        if (form->shape[i])
            packed[i] = form->shape[i + 1] < UINT32_MAX ? (unsigned)form->shape[i + 1] : UINT32_MAX;
    /* A vector of bytes may hold anything. */
    bool tells = (form->element_bytes > 1 || packed[LCZ_INNER_RANK - 1]) &&
                 form->element_bytes <= LCZ_ELEMENT_MOST_BYTES &&
                 pack_fields(form, packed + LCZ_INNER_RANK);
    for (size_t i = 0; i < LCZ_HINT_VALUE_COUNT; i++)
        values[i] = tells ? packed[i] : 0;
}

void lcz_hints_apply(lcz_context *context, const unsigned values[LCZ_HINT_VALUE_COUNT],
                     bool with_shape) {
    char type[MOST_DIGITS * sizeof ",u64bex64"] = "";
    size_t length = 0;
    unsigned field = 0;
    for (size_t i = 0; i < MOST_DIGITS; i++) {
        unsigned value = values[LCZ_INNER_RANK + i / DIGITS_IN_VALUE];
        unsigned digit = value >> i % DIGITS_IN_VALUE * DIGIT_BITS & ((1U << DIGIT_BITS) - 1);
        if (!digit)
            break;
        field = digit <= LAST_KIND ? kinds[digit] : field;
        length += (size_t)snprintf(type + length, sizeof type - length, "%su%u%sx%u", i ? "," : "",
                                   field % BIG * 8, field > BIG ? "be" : "",
                                   digit <= LAST_KIND ? 1 : 1U << (digit - LAST_KIND));
    }
    if (!length || lcz_set_type(context, type) != LCZ_OK || !with_shape)
        return;
    /* Of the first dimension, it matters only that there is one. */
    uint64_t shape[LCZ_INNER_RANK + 1] = {2};
    for (size_t i = 0; i < LCZ_INNER_RANK; i++)
        shape[i + 1] = values[i] ? values[i] : 1;
    (void)lcz_set_shape(context, shape, LCZ_INNER_RANK + 1);
}
