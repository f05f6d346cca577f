/* The test vectors through the GPU engine, from host memory and from device memory. */
#include "tests/gpu/streams.cuh"

#include "tests/support/vectors.h"

#include <xxhash.h>

static size_t capacity_for(const test_vector *vector) {
    return vector->status != LCZ_OK ? 4 * MIB : vector->original_size;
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
        const Bytes file(vector->bytes, vector->bytes + vector->size);
        check_outcome(host_decompress(context, file, capacity_for(vector)), vector);
    });
}

static void vectors_in_device_memory_get_their_verdicts_unless_host_only() {
    static size_t judged;
    test_each_vector([](const test_vector *vector) {
        const Bytes file(vector->bytes, vector->bytes + vector->size);
        const Outcome outcome = device_decompress(file, capacity_for(vector));
        if (outcome.result.status == LCZ_ERROR_HOST_ONLY) {
            CHECK_EQ(file.at(outcome.result.error_offset + 10) & 1, 0);
            return;
        }
        check_outcome(outcome, vector);
        judged++;
    });
    CHECK_LE(100, judged);
}

int main() {
    skip_without_gpu();
    RUN_TEST(vectors_in_host_memory_get_their_verdicts);
    RUN_TEST(vectors_in_device_memory_get_their_verdicts_unless_host_only);
    return 0;
}
