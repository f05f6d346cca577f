/* Reads a whole file. */
#ifndef LCZ_TESTS_SUPPORT_FILE_H
#define LCZ_TESTS_SUPPORT_FILE_H

#include "tests/support/check.h"

/* The caller frees the bytes. */
static inline uint8_t *test_read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    CHECK(file != NULL && fseek(file, 0, SEEK_END) == 0);
    const long end = ftell(file);
    CHECK(end >= 0 && fseek(file, 0, SEEK_SET) == 0);
    *size = (size_t)end;
    uint8_t *bytes = test_alloc(*size);
    CHECK(fread(bytes, 1, *size, file) == *size && fclose(file) == 0);
    return bytes;
}

#endif
