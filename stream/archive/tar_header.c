/* The few fields of POSIX's ustar header and pax records that place and name a member. */
#include "stream/archive/tar_header.h"

#include <string.h>

enum {
    NAME_BYTES = 100,
    SIZE_AT = 124,
    SIZE_BYTES = 12,
    TYPE_AT = 156,
    PREFIX_AT = 345,
    PREFIX_BYTES = 155,
};

typedef struct {
    const char *text; /* NULL for none */
    size_t size;
} field;

static uint64_t number_in(field digits, unsigned base) {
    uint64_t number = 0;
    for (size_t i = 0; i < digits.size && (unsigned)(digits.text[i] - '0') < base; i++)
        number = number * base + (unsigned)(digits.text[i] - '0');
    return number;
}

/* From 8 GiB on this field is not octal, but a pax record then overrides it. */
static uint64_t size_in(const char *header) {
    return number_in((field){header + SIZE_AT, SIZE_BYTES}, 8);
}

static uint64_t padded(uint64_t size) {
    return (size + LCZ_TAR_BLOCK - 1) / LCZ_TAR_BLOCK * LCZ_TAR_BLOCK;
}

size_t lcz_tar_headers_size(const char *headers, size_t size) {
    if (size < LCZ_TAR_BLOCK || headers[TYPE_AT] != 'x')
        return LCZ_TAR_BLOCK;
    return (size_t)padded(size_in(headers)) + 2 * LCZ_TAR_BLOCK;
}

/* Each record is "LENGTH KEY=VALUE\n", where LENGTH counts all of it. */
static field pax_value(field records, const char *key) {
    size_t key_size = strlen(key);
    while (records.size > 0) {
        uint64_t length = number_in(records, 10);
        const char *space = length <= records.size ? memchr(records.text, ' ', length) : NULL;
        if (!space)
            break;
        size_t before_value = (size_t)(space - records.text) + key_size + 2;
        if (before_value < length && memcmp(space + 1, key, key_size) == 0 &&
            space[key_size + 1] == '=')
            return (field){records.text + before_value, length - before_value - 1};
        records = (field){records.text + length, records.size - length};
    }
    return (field){NULL, 0};
}

static field ustar_name(const char *header, char *joined) {
    size_t size = strnlen(header + PREFIX_AT, PREFIX_BYTES);
    memcpy(joined, header + PREFIX_AT, size);
    if (size > 0)
        joined[size++] = '/';
    size_t rest = strnlen(header, NAME_BYTES);
    memcpy(joined + size, header, rest);
    return (field){joined, size + rest};
}

void lcz_tar_headers_read(const char *headers, size_t size, lcz_tar_member *member) {
    const char *ustar = headers + size - LCZ_TAR_BLOCK;
    field records = {headers + LCZ_TAR_BLOCK, ustar == headers ? 0 : (size_t)size_in(headers)};
    field name = pax_value(records, "GNU.sparse.name");
    if (!name.text)
        name = pax_value(records, "path");
    if (!name.text)
        name = ustar_name(ustar, member->joined);
    field data_size = pax_value(records, "size");

    member->is_end = ustar[TYPE_AT] == '\0';
    member->name = name.text;
    member->name_size = name.size;
    member->body_size = padded(data_size.text ? number_in(data_size, 10) : size_in(ustar));
}
