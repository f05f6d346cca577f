/* A base in device memory: the host's bytes, and the host's verdicts. */
#include "codec/pipelines.h"
#include "tests/gpu/streams.cuh"
#include "tests/support/successors.h"
#include "tests/support/vectors.h"

#include <xxhash.h>

constexpr size_t CHUNK = 32 * KIB;

static Bytes weights(test_weight_type type, size_t size, size_t head, double drift) {
    Bytes bytes(size);
    test_fill_weights(bytes.data(), size, head, type, 1, drift);
    return bytes;
}

static Outcome compress_with(const lcz_context *context, const Bytes &old, const Bytes &raw,
                             size_t capacity, Offsets offsets) {
    DeviceArray<uint8_t> base(old, offsets.src / 2), src(raw, offsets.src),
        dst(capacity, offsets.dst, GUARD_BYTES);
    DeviceArray<lcz_cuda_result> result(1);
    size_t size = 0;
    CHECK_EQ(lcz_cuda_compress_with_base_workspace_size(context, raw.size(), &size), LCZ_OK);
    Workspace workspace(size, offsets.dst);
    CHECK_EQ(lcz_cuda_compress_with_base(context, {base.data(), old.size()}, src.data(), raw.size(),
                                         dst.data(), capacity, result.data(), workspace, nullptr),
             LCZ_OK);
    return outcome_of(result.read()[0], dst.read());
}

static Outcome decompress_with(const Bytes &old, const Bytes &stream, size_t capacity,
                               Offsets offsets = {}) {
    const Workspace workspace(lcz_cuda_decompress_workspace_size, nullptr, 1, capacity);
    return device_decompress_in(workspace, stream, capacity, offsets, &old);
}

class Base {
  public:
    Base(lcz_context *context, const Bytes &old) : context_(context) {
        CHECK_EQ(lcz_base_open_memory(context, old.data(), old.size(), &base_), LCZ_OK);
        CHECK_EQ(lcz_set_base(context, base_), LCZ_OK);
    }
    Base(const Base &) = delete;
    Base &operator=(const Base &) = delete;
    ~Base() {
        CHECK_EQ(lcz_set_base(context_, nullptr), LCZ_OK);
        lcz_base_close(base_);
    }

  private:
    lcz_context *context_;
    lcz_base *base_ = nullptr;
};

static Bytes check_agree(lcz_context *context, const Bytes &old, const Bytes &raw,
                         Offsets offsets = {}) {
    const Base base(context, old);
    Bytes stream = host_compress(context, raw);
    check_same(succeeded(compress_with(context, old, raw, stream.size(), offsets)), stream);
    check_same(succeeded(decompress_with(old, stream, raw.size(), offsets)), raw);
    return stream;
}

static uint32_t first_pipeline(const Bytes &stream) {
    lcz_seekable *seekable = nullptr;
    lcz_chunk_info info = {};
    info.struct_size = sizeof info;
    CHECK_EQ(lcz_seekable_open_memory(nullptr, stream.data(), stream.size(), &seekable), LCZ_OK);
    CHECK_EQ(lcz_seekable_chunk_info(seekable, 0, &info), LCZ_OK);
    lcz_seekable_close(seekable);
    return info.pipeline;
}

static void every_type_at_any_alignment() {
    size_t turn = 0;
    for (const test_weight_type &type : test_weight_types) {
        for (const size_t head : {(size_t)0, (size_t)type.width - 1}) {
            TEST_CASE(turn, "%s after %zu bytes", type.name, head);
            const size_t size = (quick ? 1 : 70) * CHUNK + 1000 + turn;
            const Offsets offsets = ++turn % 3 == 0 ? Offsets{turn, turn / 3} : Offsets{};
            const Bytes stream = check_agree(Context(5), weights(type, size, head, 0),
                                             weights(type, size, head, 1. / 64), offsets);
            CHECK_EQ(first_pipeline(stream), LCZ_PIPELINE_BASED);
        }
    }
}

static void levels_chunk_sizes_and_offsets() {
    const test_weight_type type = test_weight_types[1];
    const Bytes old = weights(type, 3 * CHUNK, 0, 0), raw = weights(type, 3 * CHUNK, 0, 1. / 64);
    for (const int level : {1, 3, 6}) {
        for (const size_t chunk_size : {4 * KIB, 128 * KIB}) {
            TEST_CASE(chunk_size, "level %d", level);
            CHECK_EQ(first_pipeline(check_agree(Context(level, chunk_size), old, raw)),
                     LCZ_PIPELINE_BASED);
        }
    }
    for (const size_t size : {0UL, 255UL, 256UL, 5001UL, CHUNK}) {
        TEST_CASE(size, "bytes");
        check_agree(Context(5), old, {raw.begin(), raw.begin() + (ptrdiff_t)size});
    }
    const Context context(5);
    context.set(LCZ_PARAM_BASE_OFFSET, 6);
    CHECK_EQ(first_pipeline(check_agree(context, old, {raw.begin() + 6, raw.end()})),
             LCZ_PIPELINE_BASED);
    context.set(LCZ_PARAM_BASE_OFFSET, -6);
    CHECK(first_pipeline(check_agree(context, old, Bytes(6, 1) + raw)) != LCZ_PIPELINE_BASED);
}

/* Equal, unrelated, constant and empty chunks side by side, and some past the base's end. */
static void each_chunk_chooses() {
    const size_t size = quick ? 200 * KIB : 5 * MIB;
    Bytes old = patchwork(size, 12 * KIB), raw = old + sample("smooth/2", 1, 9000);
    for (size_t at = 20 * KIB; at + 5000 < size; at += 29 * KIB)
        test_fill("random/1", at, &raw[at], at % 5000);
    std::fill_n(old.begin() + 8 * KIB, 4 * KIB, 7);
    std::fill_n(raw.begin() + 8 * KIB, 4 * KIB, 7);
    check_agree(Context(5, 4 * KIB), old, raw);
    for (size_t i = 0; i < test_data_count(); i += quick ? 5 : 1) {
        const test_data data = test_data_at(i);
        const char *kind = data.name;
        TEST_CASE(i, "%s", kind);
        check_agree(Context(5), sample(kind, 1, 20 * KIB), sample(kind, 2, 20 * KIB));
    }
}

/* A tail takes more than 256 bytes of such differences save. */
static void differences_that_leave_no_room_for_a_tail_are_not_kept() {
    const Context context(5);
    context.set(LCZ_PARAM_TYPE_WIDTH, 1);
    const Bytes old = sample("random/1", 1, 260), noise = sample("random/1", 2, 260);
    Bytes raw = old;
    for (size_t i = 0; i < raw.size(); i++)
        raw[i] = (uint8_t)(raw[i] + (i % 8 == 0 ? noise[i] | 0x40 : noise[i] % 16));
    context.set(LCZ_PARAM_LEVEL, 1);
    CHECK_EQ(first_pipeline(check_agree(context, old, raw, {1, 3})), LCZ_PIPELINE_STORED);
}

static void merged_chunks_take_no_memory_from_their_neighbours() {
    const Context context(5);
    context.set(LCZ_PARAM_GPU_DECODABLE, 0);
    const Bytes old = weights(test_weight_types[0], 8 * CHUNK, 0, 0);
    const Bytes raw = old + weights(test_weight_types[0], CHUNK, 0, 0);
    const Base base(context, old);
    const Bytes stream = host_compress(context, raw);
    CHECK_EQ(lcz_get_stat(context, LCZ_STAT_CHUNKS), 2);
    const Workspace workspace(100 * KIB);
    check_same(succeeded(device_decompress_in(workspace, stream, raw.size(), {3, 0}, &old)), raw);
}

static void failures_get_the_hosts_status() {
    const test_weight_type type = test_weight_types[0];
    const Context context(5, 4 * KIB);
    Bytes old = weights(type, 9000, 0, 0);
    const Bytes raw = weights(type, 9000, 0, 1. / 64), stream = check_agree(context, old, raw);
    for (const size_t capacity : {stream.size() - 1, stream.size() / 2, (size_t)0}) {
        const lcz_cuda_result result = compress_with(context, old, raw, capacity, {}).result;
        CHECK(result.status == LCZ_ERROR_OUTPUT_FULL && result.size == stream.size());
    }
    CHECK_EQ(device_decompress(stream, raw.size()).result.status, LCZ_ERROR_NO_BASE);
    CHECK_EQ(decompress_with({old.begin(), old.end() - 1}, stream, raw.size()).result.status,
             LCZ_ERROR_WRONG_BASE);
    old[100] ^= 1;
    const lcz_cuda_result result = decompress_with(old, stream, raw.size()).result;
    CHECK(result.status == LCZ_ERROR_WRONG_BASE && result.error_offset == 16);
}

/* There the base is in host memory, so the host decodes the chunks that need it. */
static void the_calls_from_host_memory_take_a_base() {
    const Context context(5);
    const Bytes old = weights(test_weight_types[0], CHUNK, 0, 0);
    const Bytes raw =
        weights(test_weight_types[0], CHUNK, 0, 1. / 64) + sample("smooth/2", 1, CHUNK);
    const Base base(context, old);
    const Bytes stream = host_compress(context, raw);
    context.set(LCZ_PARAM_DEVICE, LCZ_DEVICE_GPU);
    check_same(host_compress(context, raw), stream);
    check_same(succeeded(host_decompress(context, stream, raw.size())), raw);
    CHECK_EQ(lcz_get_stat(context, LCZ_STAT_GPU_BYTES), CHUNK);
    lcz_seekable *seekable = nullptr;
    DeviceArray<uint8_t> dst(raw.size() - 1);
    const lcz_cuda_range range = {1, dst.size(), dst.data()};
    CHECK_EQ(lcz_seekable_open_memory(context, stream.data(), stream.size(), &seekable), LCZ_OK);
    CHECK_EQ(lcz_cuda_read(context, seekable, &range, 1, nullptr), LCZ_OK);
    check_same(dst.read(), {raw.begin() + 1, raw.end()});
    lcz_seekable_close(seekable);
}

static void check_vector(const test_vector *vector) {
    static const Bytes old = [] {
        size_t size = 0;
        uint8_t *bytes = test_read_file(TEST_BASE_PATH, &size);
        Bytes copy(bytes, bytes + size);
        free(bytes);
        return copy;
    }();
    const Outcome outcome =
        decompress_with(old, {vector->bytes, vector->bytes + vector->size}, 64 * KIB,
                        {vector->size / 16 % 3, vector->size / 16 % 2});
    CHECK_EQ(outcome.result.status, vector->status);
    CHECK(vector->status ||
          XXH3_64bits(outcome.bytes.data(), outcome.bytes.size()) == vector->original_hash);
}

static void each_vector_with_a_base_gets_its_verdict() {
    test_each_based_vector(check_vector);
}

int main(int argc, char **argv) {
    skip_without_gpu();
    choose_cases(argc, argv);
    RUN_TEST(every_type_at_any_alignment);
    RUN_TEST(levels_chunk_sizes_and_offsets);
    RUN_TEST(each_chunk_chooses);
    RUN_TEST(differences_that_leave_no_room_for_a_tail_are_not_kept);
    RUN_TEST(merged_chunks_take_no_memory_from_their_neighbours);
    RUN_TEST(failures_get_the_hosts_status);
    RUN_TEST(the_calls_from_host_memory_take_a_base);
    RUN_TEST(each_vector_with_a_base_gets_its_verdict);
    return 0;
}
