/* Escapes for terminals and for JSON. Text is taken as UTF-8 whatever the locale. */
#include "cli/escape.h"

#include "cli/paths.h"
#include "os/console.h"

#include <stdint.h>

typedef struct {
    uint32_t code;
    size_t length;
    bool valid;
} character;

static character next_character(const char *text) {
    static const uint32_t smallest_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    const character invalid = {0xFFFD, 1, false};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return (character){bytes[0], 1, true};
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return invalid;

    size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return invalid;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    if (code < smallest_of_length[length] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000))
        return invalid;
    return (character){code, length, true};
}

bool is_utf8(const char *text) {
    for (character c; *text; text += c.length)
        if (!(c = next_character(text)).valid)
            return false;
    return true;
}

/* C0 and C1 controls, line separators, and the marks that reorder the text around them. */
static bool is_unprintable(character c) {
    return !c.valid || c.code < 0x20 || (c.code >= 0x7F && c.code < 0xA0) ||
           (c.code >= 0x2028 && c.code <= 0x202E) || (c.code >= 0x2066 && c.code <= 0x2069);
}

/* Where a backslash parts folders, it stays single. No name there has a control character. */
void print_escaped(FILE *stream, const char *text) {
    const char *plain = text;
    for (character c; *text; text += c.length) {
        c = next_character(text);
        if (c.code == '\\' ? is_separator('\\') : !is_unprintable(c))
            continue;
        lcz_os_print(stream, plain, (size_t)(text - plain));
        for (size_t i = 0; i < c.length; i++)
            fprintf(stream, c.code == '\\' ? "\\%c" : "\\x%02x", (unsigned char)text[i]);
        plain = text + c.length;
    }
    lcz_os_print(stream, plain, (size_t)(text - plain));
}

void print_json_string(FILE *stream, const char *text) {
    fputc('"', stream);
    while (*text) {
        character c = next_character(text);
        if (c.code == '\\' || c.code == '"')
            fputc('\\', stream);
        if (is_unprintable(c))
            fprintf(stream, "\\u%04x", c.code);
        else
            lcz_os_print(stream, text, c.length);
        text += c.length;
    }
    fputc('"', stream);
}
