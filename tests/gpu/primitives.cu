/* The lane, team, vector and hash functions against plain loops on the host. */
#include "codec/cuda/primitives/block_hash.cuh"
#include "tests/gpu/device.cuh"
#include "tests/support/random.h"

#include <algorithm>
#include <xxhash.h>

struct Collected {
    uint64_t lanes_or;
    uint64_t before, total, team_or;
    uint32_t ballot, matches, picked, inclusive, add, min, max;
    uint32_t low_before, team_sum, team_max;
};

static __global__ void collect(const uint64_t *values, Collected *results) {
    uint64_t value = values[threadIdx.x];
    uint32_t low = (uint32_t)value;
    Collected result;
    result.ballot = lcz_lanes_ballot(low % 2 != 0);
    result.matches = lcz_lanes_match_any(low % 5);
    result.picked = lcz_lanes_shuffle(low, low >> 8);
    result.add = warp_sum(low);
    result.min = warp_min(low);
    result.max = warp_max(low);
    result.lanes_or =
        lcz_lanes_reduce((uint64_t)1 << value % 64, [](uint64_t a, uint64_t b) { return a | b; });
    /* Lanes must not depend on the other half of a warp of 64. */
    result.inclusive = lcz_warp_index() % 2 != 0 ? warp_inclusive_sum(low) : 0;
    result.team_sum = result.team_max = low;
    result.total = 0;
    result.before = team_advance(&result.total, value);
    uint32_t low_total = 0;
    result.low_before = team_advance(&low_total, low);
    team_sums(&result.team_sum, 1);
    team_maxima(&result.team_max, 1);
    result.team_or = team_or((uint64_t)(threadIdx.x % 37 == 0) << value % 64);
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
        want.inclusive += scanned && i <= lane ? low(i) : 0;
    }
    CHECK_EQ(got.ballot, want.ballot);
    CHECK_EQ(got.matches, want.matches);
    CHECK_EQ(got.picked, low((low(lane) >> 8) % LCZ_LANES));
    CHECK_EQ(got.add, want.add);
    CHECK_EQ(got.min, want.min);
    CHECK_EQ(got.max, want.max);
    CHECK_EQ(got.lanes_or, want.lanes_or);
    CHECK_EQ(got.inclusive, want.inclusive);
}

static void check_team(const std::vector<uint64_t> &values, const std::vector<Collected> &results) {
    uint64_t total = 0, bits = 0;
    uint32_t most = 0;
    for (size_t i = 0; i < values.size(); total += values[i++]) {
        CHECK_EQ(results[i].before, total);
        CHECK_EQ(results[i].low_before, (uint32_t)total);
        bits |= (uint64_t)(i % 37 == 0) << values[i] % 64;
        most = std::max(most, (uint32_t)values[i]);
    }
    for (const Collected &got : results) {
        CHECK_EQ(got.total, total);
        CHECK_EQ(got.team_sum, (uint32_t)total);
        CHECK_EQ(got.team_max, most);
        CHECK_EQ(got.team_or, bits);
    }
}

static void collectives_match_plain_loops() {
    for (uint32_t threads : {64U, 192U, 1024U}) {
        TEST_CASE(threads, "%u threads", threads);
        std::vector<uint64_t> values(threads);
        for (uint32_t i = 0; i < threads; i++)
            values[i] = test_random_at(threads, i);
        DeviceArray<uint64_t> input(values);
        DeviceArray<Collected> output(threads);
        CHECK_CUDA(lcz_launch(collect, {1, threads, 0}, nullptr, input.data(), output.data()));
        std::vector<Collected> results = output.read();
        for (uint32_t i = 0; i < threads; i++)
            check_lane(&values[i - i % LCZ_LANES], i % LCZ_LANES, i / LCZ_LANES % 2 != 0,
                       results[i]);
        check_team(values, results);
    }
}

static __global__ void copy_bytes(const uint8_t *src, uint32_t size, uint32_t from, uint8_t *dst,
                                  uint8_t *padded) {
    lcz_prefetch(src, size);
    lcz_fill(dst, size - from, [=](uint32_t at) { return lcz_load_vector(src, size, from + at); });
    lcz_copy(padded, size + 20, src, size);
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
            CHECK_CUDA(lcz_launch(copy_bytes, {1, 64, 0}, nullptr, src.data(), size, from,
                                  dst.data(), padded.data()));
            CHECK(dst.read() == Bytes(bytes.begin() + from, bytes.end()));
            bytes.resize(size + 20);
            CHECK(padded.read() == bytes);
        }
}

static __global__ void hash_bytes(const uint8_t *src, uint32_t size,
                                  const __grid_constant__ lcz_xxh3_secret secret, uint64_t *hash) {
    __shared__ lcz_hash_state state;
    lcz_xxh3_init(secret);
    const uint64_t own = lcz_hash_chunk(&state, src, size);
    if (threadIdx.x == 0)
        *hash = own;
}

/* The last stripe is read apart from the others, and may reach into the page before. */
static void the_hash_is_xxh3_around_the_end_of_each_page() {
    DeviceArray<uint64_t> hash(1);
    for (uint32_t edge : {1024U, (uint32_t)LCZ_PAGE_BYTES, 3U * LCZ_PAGE_BYTES})
        for (uint32_t size : {edge - 64, edge - 1, edge, edge + 1, edge + 63, edge + 64, edge + 65,
                              edge + 1024, edge + 1025}) {
            TEST_CASE(size, "%u bytes", size);
            test_random random = {size};
            Bytes bytes(size);
            test_random_fill(&random, bytes.data(), size);
            DeviceArray<uint8_t> src(bytes, size % 3 * 5);
            CHECK_CUDA(lcz_launch(hash_bytes, {1, LCZ_CODER_THREADS, 0}, nullptr, src.data(), size,
                                  lcz_xxh3_default_secret(), hash.data()));
            CHECK_EQ(hash.read()[0], XXH3_64bits(bytes.data(), size));
        }
}

int main() {
    skip_without_gpu();
    RUN_TEST(collectives_match_plain_loops);
    RUN_TEST(bytes_move_at_every_alignment);
    RUN_TEST(the_hash_is_xxh3_around_the_end_of_each_page);
    return 0;
}
