/* seek_read FILE OFFSET LENGTH: writes that range of the original bytes to standard output.
 *
 *     cc seek_read.c $(pkg-config --cflags --libs lcz) -o seek_read */
#include <errno.h>
#include <lcz/lcz.h>
#include <stdlib.h>
#include <string.h>

static int parse_number(const char *text, uint64_t *number) {
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return text[0] >= '0' && text[0] <= '9' && *end == 0 && errno == 0;
}

static int fail(const char *file, const char *cause) {
    fprintf(stderr, "seek_read: %s: %s\n", file, cause);
    return 1;
}

/* A range that passes the end stops there. */
static int copy_range(lcz_seekable *seekable, const char *path, uint64_t offset, uint64_t length) {
    static char block[1 << 20];
    for (size_t got = 1; length > 0 && got > 0; offset += got, length -= got) {
        size_t wanted = length < sizeof block ? (size_t)length : sizeof block;
        lcz_status status = lcz_seekable_pread(seekable, block, wanted, offset, &got);
        if (fwrite(block, 1, got, stdout) != got || fflush(stdout) != 0)
            return fail("standard output", strerror(errno));
        if (status)
            return fail(path, lcz_seekable_message(seekable, block, sizeof block));
    }
    return 0;
}

int main(int argc, char **argv) {
    uint64_t offset = 0, length = 0;
    if (argc != 4 || !parse_number(argv[2], &offset) || !parse_number(argv[3], &length)) {
        fputs("usage: seek_read FILE OFFSET LENGTH\n", stderr);
        return 2;
    }
    lcz_context *context = NULL;
    lcz_status status = lcz_context_create(&context);
    if (status)
        return fail(argv[1], lcz_strerror(status));
    lcz_seekable *seekable = NULL;
    int result = lcz_seekable_open(context, argv[1], &seekable)
                     ? fail(argv[1], lcz_message(context))
                     : copy_range(seekable, argv[1], offset, length);
    lcz_seekable_close(seekable);
    lcz_context_destroy(context);
    return result;
}
