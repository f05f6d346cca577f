/* Parses and formats sizes, counts and times, in integers so that no offset is rounded. */
#include "cli/units.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The value digits / scale. */
typedef struct {
    uint64_t digits;
    uint64_t scale;
} decimal;

static const char *scan_decimal(const char *text, decimal *number) {
    *number = (decimal){0, 1};
    bool in_fraction = false;
    const char *at = text;
    for (; isdigit((unsigned char)*at) || (*at == '.' && !in_fraction); at++) {
        if (*at == '.')
            in_fraction = true;
        else if (__builtin_mul_overflow(number->digits, 10, &number->digits) ||
                 __builtin_add_overflow(number->digits, *at - '0', &number->digits) ||
                 __builtin_mul_overflow(number->scale, in_fraction ? 10 : 1, &number->scale))
            return NULL;
    }
    return at > text && at[-1] != '.' ? at : NULL;
}

static bool multiply(decimal number, uint64_t unit, uint64_t *product) {
    if (__builtin_mul_overflow(number.digits, unit, product))
        return false;
    *product /= number.scale;
    return true;
}

static const char *skip_letter(const char *text, char letter) {
    return toupper((unsigned char)*text) == letter ? text + 1 : text;
}

static const char prefixes[] = "KMGTPE";

const char *scan_size(const char *text, uint64_t *size) {
    decimal number;
    text = scan_decimal(text, &number);
    if (!text)
        return NULL;
    uint64_t unit = 1;
    const char *prefix = *text ? strchr(prefixes, toupper((unsigned char)*text)) : NULL;
    if (prefix) {
        unit <<= 10 * (prefix - prefixes + 1);
        text = skip_letter(text + 1, 'I');
    } else if (number.scale != 1) {
        return NULL;
    }
    return multiply(number, unit, size) ? skip_letter(text, 'B') : NULL;
}

bool parse_size(const char *text, uint64_t *size) {
    text = scan_size(text, size);
    return text && !*text;
}

bool parse_count(const char *text, uint64_t *count) {
    decimal number;
    text = scan_decimal(text, &number);
    *count = number.digits;
    return text && !*text && number.scale == 1;
}

bool parse_seconds(const char *text, uint64_t *milliseconds) {
    decimal number;
    text = scan_decimal(text, &number);
    return text && !*skip_letter(text, 'S') && multiply(number, 1000, milliseconds);
}

size_t parse_shape(const char *text, uint64_t *dimensions, size_t capacity) {
    bool enclosed = *text == '(';
    text += enclosed;
    for (size_t rank = 0; rank < capacity;) {
        decimal number;
        text = scan_decimal(text, &number);
        if (!text || number.scale != 1)
            break;
        dimensions[rank++] = number.digits;
        size_t separator = strspn(text, "xX, ");
        if (strcmp(enclosed ? text + separator : text, enclosed ? ")" : "") == 0)
            return rank;
        text += separator;
    }
    return 0;
}

size_text format_size(uint64_t size) {
    size_text result;
    if (size < 1024) {
        snprintf(result.text, sizeof result.text, "%" PRIu64 " B", size);
        return result;
    }
    int power = (63 - __builtin_clzll(size)) / 10;
    snprintf(result.text, sizeof result.text, "%.1f %ciB",
             (double)size / (double)(UINT64_C(1) << 10 * power), prefixes[power - 1]);
    return result;
}

double compression_ratio(uint64_t original, uint64_t compressed) {
    return compressed ? (double)original / (double)compressed : 0;
}
