/* The lane, block and vector functions against plain loops on the host. */
#include "codec/cuda/primitives/block.cuh"
#include "codec/cuda/work.cuh"
#include "tests/gpu/device.cuh"
#include "tests/support/random.h"

#include <algorithm>

struct Collected {
    uint64_t lanes_or, inclusive, block_sum;
    uint32_t ballot, matches, picked, up, add, min, max;
};

static __global__ void collect(const uint64_t *values, Collected *results) {
    __shared__ lcz_scan_state scan;
    uint64_t value = values[threadIdx.x];
    uint32_t low = (uint32_t)value;
    Collected result;
    result.ballot = lcz_lanes_ballot(low % 2 != 0);
    result.matches = lcz_lanes_match_any(low % 5);
    result.picked = lcz_lanes_shuffle(low, low >> 8);
    result.up = lcz_lanes_shuffle_up(low, 3);
    result.add = lcz_lanes_add(low);
    result.min = lcz_lanes_min(low);
    result.max = lcz_lanes_max(low);
    result.lanes_or = lcz_lanes_or((uint64_t)1 << value % 64);
    /* Lanes must not depend on the other half of a warp of 64. */
    result.inclusive = lcz_warp_index() % 2 != 0 ? lcz_lanes_inclusive_sum(value) : 0;
    result.block_sum = lcz_block_sum(&scan, value);
    results[threadIdx.x] = result;
}

static void check_lane(const uint64_t *lanes, uint32_t lane, bool scanned, const Collected &got) {
    auto low = [&](uint32_t i) { return (uint32_t)lanes[i]; };
    Collected want = {};
    want.min = UINT32_MAX;
    for (uint32_t i = 0; i < LCZ_LANES; i++) {
        want.ballot |= low(i) % 2 << i;
        want.matches |= (uint32_t)(low(i) % 5 == low(lane) % 5) << i;
        want.add += low(i);
        want.min = std::min(want.min, low(i));
        want.max = std::max(want.max, low(i));
        want.lanes_or |= (uint64_t)1 << lanes[i] % 64;
        want.inclusive += scanned && i <= lane ? lanes[i] : 0;
    }
    CHECK_EQ(got.ballot, want.ballot);
    CHECK_EQ(got.matches, want.matches);
    CHECK_EQ(got.picked, low((low(lane) >> 8) % LCZ_LANES));
    CHECK_EQ(got.up, low(lane >= 3 ? lane - 3 : lane));
    CHECK_EQ(got.add, want.add);
    CHECK_EQ(got.min, want.min);
    CHECK_EQ(got.max, want.max);
    CHECK_EQ(got.lanes_or, want.lanes_or);
    CHECK_EQ(got.inclusive, want.inclusive);
}

static void collectives_match_plain_loops() {
    for (uint32_t threads : {64U, 192U, 1024U}) {
        TEST_CASE(threads, "%u threads", threads);
        std::vector<uint64_t> values(threads);
        uint64_t total = 0;
        for (uint32_t i = 0; i < threads; i++)
            total += values[i] = test_random_at(threads, i);
        DeviceArray<uint64_t> input(values);
        DeviceArray<Collected> output(threads);
        CHECK_CUDA(lcz_launch(collect, {1, threads, 0}, nullptr, input.data(), output.data()));
        std::vector<Collected> results = output.read();
        for (uint32_t i = 0; i < threads; i++) {
            check_lane(&values[i - i % LCZ_LANES], i % LCZ_LANES, i / LCZ_LANES % 2 != 0,
                       results[i]);
            CHECK_EQ(results[i].block_sum, total);
        }
    }
}

static __global__ void pass_through_work(const uint8_t *src, uint32_t size, uint32_t from,
                                         uint8_t *dst, uint8_t *padded) {
    lcz_prefetch(src, size);
    lcz_work_load(lcz_dynamic_shared(), 48, src, size);
    __syncthreads();
    lcz_work_store(dst, lcz_dynamic_shared(), 48 + from, size - from);
    lcz_copy(lcz_whole_block(), padded, size + 20, src, size);
}

static void bytes_move_at_every_alignment() {
    for (uint32_t size : {1U, 15U, 16U, 17U, 33U, 47U, 1024U, 11111U})
        for (uint32_t offset = 0; offset < LCZ_VECTOR_BYTES; offset++) {
            TEST_CASE(size, "%u bytes at offset %u", size, offset);
            test_random random = {size};
            Bytes bytes(size);
            test_random_fill(&random, bytes.data(), size);
            uint32_t from = offset * 3 % 16 % size;
            DeviceArray<uint8_t> src(bytes, offset), dst(size - from, offset * 7 % 16, 16),
                padded(size + 20, offset * 5 % 16, 16);
            CHECK_CUDA(lcz_launch(pass_through_work, {1, 64, size + LCZ_WORK_SLACK_BYTES}, nullptr,
                                  src.data(), size, from, dst.data(), padded.data()));
            CHECK(dst.read() == Bytes(bytes.begin() + from, bytes.end()));
            bytes.resize(size + 20);
            CHECK(padded.read() == bytes);
        }
}

int main() {
    skip_without_gpu();
    RUN_TEST(collectives_match_plain_loops);
    RUN_TEST(bytes_move_at_every_alignment);
    return 0;
}
