/* Numbers as zip, RAR and lcz's own records store them. */
#ifndef LCZ_CLI_ARCHIVE_LITTLE_ENDIAN_H
#define LCZ_CLI_ARCHIVE_LITTLE_ENDIAN_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t number(const char *bytes, size_t size) {
    uint64_t value = 0;
    while (size-- > 0)
        value = value << 8 | (unsigned char)bytes[size];
    return value;
}

#endif
