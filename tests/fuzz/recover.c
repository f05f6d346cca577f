/* Recovery and repair. They call a file undamaged only if it decodes, the ranges that they list as
 * lost are zeros, and the repaired file decodes to the recovered bytes. */
#include "tests/fuzz/files.h"

#include <sys/mman.h>
#include <unistd.h>

enum { MOST_OUTPUT = 600 << 10, MOST_LOSSES = 64 };

typedef struct {
    lcz_status status;
    uint8_t *bytes;
    size_t size, losses;
    struct {
        uint64_t offset, size;
    } zeroed[MOST_LOSSES];
} salvage;

static int note_loss(void *user, lcz_loss kind, uint64_t offset, uint64_t size) {
    salvage *result = user;
    if (kind == LCZ_LOSS_ZEROED && result->losses < MOST_LOSSES) {
        result->zeroed[result->losses].offset = offset;
        result->zeroed[result->losses].size = size;
    }
    result->losses++;
    return 0;
}

static salvage run(lcz_status (*call)(lcz_context *, int, int, lcz_loss_fn, void *),
                   const uint8_t *file, size_t size) {
    const int in = memfd_create("in", 0);
    const int out = memfd_create("out", 0);
    CHECK(in >= 0 && out >= 0 && pwrite(in, file, size, 0) == (ssize_t)size);
    salvage result = {0};
    result.status = call(shared_context(), in, out, note_loss, &result);
    const off_t end = lseek(out, 0, SEEK_END);
    CHECK(end >= 0);
    result.size = (size_t)end;
    result.bytes = test_alloc(result.size);
    CHECK(pread(out, result.bytes, result.size, 0) == end && close(in) == 0 && close(out) == 0);
    return result;
}

static void check_losses(const salvage *recovered) {
    for (size_t i = 0; i < recovered->losses && i < MOST_LOSSES; i++) {
        const size_t size = recovered->zeroed[i].size;
        CHECK_LE(recovered->zeroed[i].offset + size, recovered->size);
        const uint8_t *range = recovered->bytes + recovered->zeroed[i].offset;
        CHECK(size == 0 || (range[0] == 0 && memcmp(range, range + 1, size - 1) == 0));
    }
}

static void check_repair(const uint8_t *file, size_t size, const salvage *recovered) {
    const salvage repaired = run(lcz_repair_fd, file, size);
    CHECK_EQ(repaired.status, recovered->status);
    if (repaired.size > 0 || recovered->size > 0) {
        const decoded_file decoded = decode_file(repaired.bytes, repaired.size);
        CHECK_EQ(decoded.status, LCZ_OK);
        CHECK_EQ(decoded.size, recovered->size);
        CHECK_BYTES(decoded.bytes, recovered->bytes, decoded.size);
        free(decoded.bytes);
    }
    free(repaired.bytes);
}

static void check_file(const uint8_t *file, size_t size) {
    const decoded_file plain = decode_file(file, size);
    const salvage recovered = run(lcz_recover_fd, file, size);
    CHECK(is_verdict(recovered.status) || recovered.status == LCZ_ERROR_OUTPUT_FULL);
    CHECK_EQ(recovered.status == LCZ_OK, plain.status == LCZ_OK);
    if (recovered.status == LCZ_OK) {
        CHECK(recovered.losses == 0 && recovered.size == plain.size);
        CHECK_BYTES(recovered.bytes, plain.bytes, plain.size);
    }
    if (recovered.status == LCZ_OK || recovered.status == LCZ_ERROR_CORRUPT) {
        check_losses(&recovered);
        check_repair(file, size, &recovered);
    }
    free(recovered.bytes);
    free(plain.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    CHECK_EQ(lcz_set(shared_context(), LCZ_PARAM_MAX_OUTPUT, MOST_OUTPUT), LCZ_OK);
    CHECK_EQ(lcz_set(shared_context(), LCZ_PARAM_SPARSE, (int64_t)(size % 2)), LCZ_OK);
    with_and_without_checks(data, size, check_file);
    return 0;
}
