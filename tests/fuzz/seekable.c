/* The seekable reader. It reads nothing outside the file, serves all of a file that decodes from
 * the front, and gives those same bytes. */
#include "tests/fuzz/files.h"
#include "tests/support/random.h"

#include <xxhash.h>

enum { VISITS = 6, RANGE_BYTES = 9000 };

static int read_within(void *user, void *data, size_t size, uint64_t offset) {
    const fuzz_input *file = user;
    CHECK(offset <= file->left && size <= file->left - offset);
    memcpy(data, file->next + offset, size);
    return 0;
}

/* Returns whether the call succeeded. */
static bool check_status(lcz_seekable *seekable, lcz_status status, const decoded_file *whole) {
    char message[256];
    if (status == LCZ_OK)
        return true;
    CHECK(whole->status != LCZ_OK);
    CHECK(is_verdict(status));
    CHECK(lcz_seekable_message(seekable, message, sizeof message)[0] != 0);
    return false;
}

static void check_range(lcz_seekable *seekable, test_random *random, const decoded_file *whole) {
    const uint64_t total = lcz_seekable_size(seekable);
    const uint64_t offset = test_random_below(random, total + 1);
    const size_t size = (size_t)test_random_below(random, RANGE_BYTES);
    uint8_t *bytes = test_alloc(size);
    size_t got = SIZE_MAX;
    if (check_status(seekable, lcz_seekable_pread(seekable, bytes, size, offset, &got), whole))
        CHECK_EQ(got, size < total - offset ? size : total - offset);
    CHECK_LE(got, size);
    if (whole->status == LCZ_OK)
        CHECK_BYTES(bytes, whole->bytes + offset, got);
    free(bytes);
}

static void check_chunk(lcz_seekable *seekable, uint64_t number, const decoded_file *whole) {
    lcz_chunk_info info = {.struct_size = sizeof info};
    if (!check_status(seekable, lcz_seekable_chunk_info(seekable, number, &info), whole))
        return;
    CHECK_LE(info.size, LCZ_CHUNK_MAX_SIZE);
    CHECK_LE(info.offset + info.size, lcz_seekable_size(seekable));
    CHECK_LE(info.compressed_offset + info.compressed_size, lcz_seekable_compressed_size(seekable));
    char text[100];
    check_status(seekable, lcz_seekable_describe_chunk(seekable, number, text, sizeof text), whole);
    uint8_t *bytes = test_alloc(info.size);
    size_t size = 0;
    if (check_status(seekable, lcz_seekable_read_chunk(seekable, number, bytes, info.size, &size),
                     whole))
        CHECK_EQ(XXH3_64bits(bytes, size), info.checksum);
    free(bytes);
}

static void check_record(lcz_seekable *seekable, uint64_t number, const decoded_file *whole) {
    lcz_record_info info = {.struct_size = sizeof info};
    if (!check_status(seekable, lcz_seekable_read_record(seekable, number, &info, NULL, 0), whole))
        return;
    CHECK_LE(info.size, LCZ_RECORD_MAX_SIZE);
    CHECK_LE(info.stream_offset, info.offset);
    CHECK_LE(info.offset, lcz_seekable_size(seekable));
    uint8_t *bytes = test_alloc(info.size);
    check_status(seekable, lcz_seekable_read_record(seekable, number, &info, bytes, info.size),
                 whole);
    free(bytes);
}

static void check_file(const uint8_t *file, size_t size) {
    const decoded_file whole = decode_file(file, size);
    fuzz_input source = {file, size};
    lcz_seekable *seekable = NULL;
    const lcz_status status =
        lcz_seekable_open_callback(shared_context(), read_within, &source, size, &seekable);
    CHECK_LE(status, whole.status == LCZ_OK ? LCZ_OK : LCZ_ERROR_UNSUPPORTED);
    test_random random = {XXH3_64bits(file, size)};
    for (int visit = 0; visit < VISITS && status == LCZ_OK; visit++) {
        const uint64_t chunks = lcz_seekable_chunk_count(seekable);
        const uint64_t records = lcz_seekable_record_count(seekable);
        check_range(seekable, &random, &whole);
        if ((uint64_t)visit < chunks)
            check_chunk(seekable, test_random_below(&random, chunks), &whole);
        if ((uint64_t)visit < records)
            check_record(seekable, test_random_below(&random, records), &whole);
    }
    lcz_seekable_close(seekable);
    free(whole.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    with_and_without_checks(data, size, check_file);
    return 0;
}
