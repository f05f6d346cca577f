/* The frame parser. A file gets one verdict and the same bytes from memory and through a reader,
 * however its bytes arrive. */
#include "tests/fuzz/files.h"

typedef struct {
    fuzz_input rest;
    size_t step;
} trickle;

static int read_trickle(void *user, void *data, size_t capacity, size_t *got) {
    trickle *source = user;
    const fuzz_input part =
        take_bytes(&source->rest, capacity < source->step ? capacity : source->step);
    memcpy(data, part.next, part.left);
    *got = part.left;
    return 0;
}

static int touch_record(void *user, uint32_t kind, uint64_t offset, const void *data, size_t size) {
    (void)user, (void)kind, (void)offset;
    CHECK_LE(size, LCZ_RECORD_MAX_SIZE);
    free(memcpy(test_alloc(size), data, size));
    return 0;
}

static void check_reader(const uint8_t *file, size_t size, const decoded_file *whole) {
    trickle source = {{file, size}, size % 3 ? 1 + size / 16 * 7 % 200 : SIZE_MAX};
    lcz_reader *reader = NULL;
    CHECK_EQ(lcz_reader_open(shared_context(), read_trickle, &source, &reader), LCZ_OK);
    uint8_t part[3000];
    size_t at = 0;
    size_t got = 0;
    lcz_status status;
    while (!(status = lcz_reader_read(reader, part, sizeof part, &got)) && got > 0) {
        CHECK_LE(at + got, whole->size);
        CHECK_BYTES(part, whole->bytes + at, got);
        at += got;
    }
    lcz_reader_close(reader);
    CHECK_EQ(status, whole->status);
    CHECK_EQ(at, whole->size);
}

static void check_file(const uint8_t *file, size_t size) {
    const decoded_file whole = decode_file(file, size);
    if (whole.status != LCZ_ERROR_OUTPUT_FULL)
        check_reader(file, size, &whole);
    free(whole.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    lcz_on_record(shared_context(), touch_record, NULL);
    with_and_without_checks(data, size, check_file);
    return 0;
}
