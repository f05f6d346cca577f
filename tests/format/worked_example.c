/* The library reads the hex listings in spec/container.md, and writes the last. */
#include <ctype.h>
#include <lcz/lcz.h>

#include "tests/support/check.h"

static void check_decodes(const uint8_t *listed, size_t size) {
    uint8_t out[256];
    size_t got = 0;
    CHECK_EQ(lcz_decompress(NULL, listed, size, out, sizeof out, &got), LCZ_OK);
    CHECK_EQ(got, 3);
    CHECK_BYTES(out, "lcz", 3);
}

/* A line of a listing is an indent, an offset, a colon and bytes; two spaces start its comment. */
static size_t read_listing(const char *path, uint8_t *bytes, size_t capacity) {
    FILE *spec = fopen(path, "r");
    CHECK(spec != NULL);
    size_t size = 0;
    for (char line[1024], *at; fgets(line, sizeof line, spec);) {
        unsigned long offset = strtoul(line, &at, 16);
        if (at != line + 8 || *at++ != ':')
            continue;
        if (offset == 0 && size > 0) {
            check_decodes(bytes, size);
            size = 0;
        }
        CHECK_EQ(offset, size);
        while (at[0] == ' ' && isxdigit((unsigned char)at[1])) {
            CHECK(size < capacity);
            bytes[size++] = (uint8_t)strtoul(at, &at, 16);
        }
    }
    CHECK_EQ(fclose(spec), 0);
    return size;
}

int main(void) {
    uint8_t listed[256], out[256];
    size_t size = read_listing(LCZ_SPEC_PATH, listed, sizeof listed), got = 0;
    check_decodes(listed, size);
    CHECK_EQ(lcz_compress(NULL, "lcz", 3, out, sizeof out, &got), LCZ_OK);
    CHECK_EQ(got, size);
    CHECK_BYTES(out, listed, size);
    return 0;
}
