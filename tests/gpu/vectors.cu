/* The test vectors through the GPU engine, from host memory, device memory and files. */
#include "tests/gpu/streams.cuh"

#include "tests/support/vectors.h"

#include <algorithm>
#include <xxhash.h>

/* Most invalid vectors need little room, and the emulator is slow to provide much. */
template <typename Decode> static Outcome with_room(const test_vector *vector, Decode decode) {
    const Bytes file(vector->bytes, vector->bytes + vector->size);
    if (vector->status == LCZ_OK)
        return decode(file, vector->original_size);
    Outcome outcome = decode(file, 32 * KIB);
    return outcome.result.status == LCZ_ERROR_OUTPUT_FULL ? decode(file, 4 * MIB) : outcome;
}

static void check_outcome(const Outcome &outcome, const test_vector *vector) {
    CHECK_EQ(outcome.result.status, vector->status);
    if (vector->status == LCZ_OK)
        CHECK_EQ(XXH3_64bits(outcome.bytes.data(), outcome.bytes.size()), vector->original_hash);
}

static void vectors_in_host_memory_get_their_verdicts() {
    test_each_vector([](const test_vector *vector) {
        static const Context context(5);
        context.set(LCZ_PARAM_DEVICE, LCZ_DEVICE_GPU);
        auto decode = [](const Bytes &file, size_t room) {
            return host_decompress(context, file, room);
        };
        check_outcome(with_room(vector, decode), vector);
    });
}

static void vectors_in_device_memory_get_their_verdicts_unless_host_only() {
    const Workspace memory(lcz_cuda_decompress_workspace_size, nullptr, 1, 4 * MIB);
    static const lcz_cuda_workspace workspace = memory;
    static size_t judged;
    test_each_vector([](const test_vector *vector) {
        const Outcome outcome = with_room(vector, [](const Bytes &file, size_t room) {
            return device_decompress_in(workspace, file, room, {});
        });
        if (outcome.result.status == LCZ_ERROR_HOST_ONLY) {
            const uint8_t *record = vector->bytes + outcome.result.error_offset;
            const bool is_short = record[1] == 'L';
            const uint8_t pipeline = record[is_short ? 11 : 4];
            CHECK(pipeline == LCZ_PIPELINE_ZSTD || pipeline == LCZ_PIPELINE_PARTED);
            return;
        }
        check_outcome(outcome, vector);
        judged++;
    });
    CHECK_LE(350, judged);
}

static void vectors_in_files_reach_the_device_as_they_reach_the_host() {
    static size_t judged;
    static const Context *context;
    const Context kept(5);
    context = &kept;
    test_each_vector([](const test_vector *vector) {
        lcz_seekable *file = nullptr;
        if (lcz_seekable_open_memory(nullptr, vector->bytes, vector->size, &file) != LCZ_OK)
            return;
        Bytes expected(std::min<uint64_t>(lcz_seekable_size(file), quick ? 40 * KIB : 4 * MIB));
        const DeviceArray<uint8_t> dst(expected.size(), 0, GUARD_BYTES);
        const lcz_cuda_range range = {0, dst.size(), dst.data()};
        size_t got = 0;
        const lcz_status status = lcz_seekable_pread(file, expected.data(), dst.size(), 0, &got);
        CHECK_EQ(lcz_cuda_read(*context, file, &range, 1, nullptr), status);
        if (status == LCZ_OK)
            check_same(dst.read(), expected);
        lcz_seekable_close(file);
        judged++;
    });
    CHECK_LE(500, judged);
}

int main() {
    skip_without_gpu();
    RUN_TEST(vectors_in_host_memory_get_their_verdicts);
    RUN_TEST(vectors_in_device_memory_get_their_verdicts_unless_host_only);
    RUN_TEST(vectors_in_files_reach_the_device_as_they_reach_the_host);
    return 0;
}
