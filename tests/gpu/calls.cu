/* The promises of <lcz/cuda.h>: caps, workspaces, batches, chunk lists and graph capture. */
#include "tests/gpu/streams.cuh"

static void output_never_passes_its_capacity() {
    Context context(1, 4 * KIB);
    for (const char *kind : {"random/1", "alternating/1", "constant/4"}) {
        TEST_CASE(1, "%s", kind);
        Bytes raw = sample(kind, 1, 17 * KIB), stream = host_compress(context, raw);
        check_same(succeeded(device_compress(context, raw, stream.size())), stream);
        for (size_t capacity : {(size_t)0, stream.size() / 2, stream.size() - 1}) {
            lcz_cuda_result result = device_compress(context, raw, capacity).result;
            CHECK_EQ(result.status, LCZ_ERROR_OUTPUT_FULL);
            CHECK_EQ(result.size, stream.size());
        }
        lcz_cuda_result result = device_decompress(stream, raw.size() - 1).result;
        CHECK_EQ(result.status, LCZ_ERROR_OUTPUT_FULL);
        CHECK_EQ(result.size, raw.size());
    }
}

/* Shrinks the workspace until `attempt` fails: it must work with half, and then name the cause. */
template <typename Attempt> static void check_shrinking(size_t full, Attempt attempt) {
    size_t size = full;
    while (attempt(Workspace(size, size % 16)) == LCZ_OK)
        size = size * 2 / 3;
    CHECK_LE(size, full / 2);
    for (; size > 0; size /= 8)
        CHECK_EQ(attempt(Workspace(size)), LCZ_ERROR_MEMORY);
}

static void check_smaller_workspaces(int level) {
    TEST_CASE(0, "level %d", level);
    Context context(level, 4 * KIB);
    Bytes raw = patchwork(60 * KIB, 3000), stream = host_compress(context, raw);
    DeviceArray<uint8_t> original(raw), packed(stream);
    DeviceArray<lcz_cuda_result> result(1);
    auto conclude = [&](int status, const DeviceArray<uint8_t> &dst, const Bytes &expected) {
        status = status != LCZ_OK ? status : result.read()[0].status;
        if (status == LCZ_OK)
            check_same(dst.read(), expected);
        return status;
    };
    check_shrinking(Workspace::size_for(lcz_cuda_compress_workspace_size, context, 1, raw.size()),
                    [&](lcz_cuda_workspace workspace) {
                        DeviceArray<uint8_t> dst(stream.size());
                        return conclude(lcz_cuda_compress(context, original.data(), raw.size(),
                                                          dst.data(), dst.size(), result.data(),
                                                          workspace, nullptr),
                                        dst, stream);
                    });
    check_shrinking(Workspace::size_for(lcz_cuda_decompress_workspace_size, context, 1, raw.size()),
                    [&](lcz_cuda_workspace workspace) {
                        DeviceArray<uint8_t> dst(raw.size());
                        return conclude(lcz_cuda_decompress(packed.data(), stream.size(),
                                                            dst.data(), dst.size(), result.data(),
                                                            workspace, nullptr),
                                        dst, raw);
                    });
}

static void a_smaller_workspace_gives_the_same_bytes_or_a_status() {
    check_smaller_workspaces(1);
    check_smaller_workspaces(6);
}

static void larger_chunks_than_expected_still_decode() {
    for (int level : {1, 6}) {
        const Bytes raw = patchwork(600 * KIB, 100 * KIB);
        const Bytes stream = host_compress(Context(level, MIB), raw);
        check_same(succeeded(device_decompress(stream, raw.size(), {}, Context(1, 4 * KIB))), raw);
    }
}

static void one_call_decodes_the_chunks_of_both_families() {
    const Bytes raw = patchwork(40 * KIB, 5000);
    const Bytes pages = host_compress(Context(5, 4 * KIB), raw);
    const Bytes sections = host_compress(Context(6, 4 * KIB), raw);
    check_same(succeeded(device_decompress(pages + sections + pages, 3 * raw.size())),
               raw + raw + raw);
}

static std::vector<Outcome> compress_batch(const lcz_context *context,
                                           const std::vector<Bytes> &raws, size_t max_size) {
    return run_batch(raws, lcz_compress_bound(context, max_size),
                     Workspace(lcz_cuda_compress_workspace_size, context, raws.size(), max_size),
                     [&](const lcz_cuda_buffer *buffers, size_t count, lcz_cuda_result *results,
                         lcz_cuda_workspace workspace, void *stream) {
                         return lcz_cuda_compress_batch(context, buffers, count, max_size, results,
                                                        workspace, stream);
                     });
}

static void each_buffer_of_a_batch_is_its_own_stream() {
    constexpr size_t MAX_SIZE = 20 * KIB;
    for (int level : {1, 5, 6}) {
        Context context(level, 4 * KIB);
        std::vector<Bytes> raws = {{}, patchwork(MAX_SIZE, 3000), Bytes(MAX_SIZE + 1)}, streams;
        for (size_t i = 0; i < (quick ? 20 : 500); i++)
            raws.push_back(sample(test_data_at(i * 7 % test_data_count()).name, i,
                                  test_random_at(1, i) % (MAX_SIZE >> i % 4)));
        size_t count = raws.size();
        std::vector<Outcome> packed = compress_batch(context, raws, MAX_SIZE);
        for (const Bytes &raw : raws)
            streams.push_back(host_compress(context, raw));
        std::vector<Outcome> restored =
            run_batch(streams, MAX_SIZE,
                      Workspace(lcz_cuda_decompress_workspace_size, context, count, MAX_SIZE),
                      lcz_cuda_decompress_batch);
        for (size_t i = 0; i < count; i++) {
            TEST_CASE(i, "level %d, buffer %zu of %zu bytes", level, i, raws[i].size());
            if (raws[i].size() > MAX_SIZE) {
                CHECK_EQ(packed[i].result.status, LCZ_ERROR_ARGUMENT);
                CHECK_EQ(restored[i].result.status, LCZ_ERROR_OUTPUT_FULL);
                continue;
            }
            check_same(succeeded(packed[i]), streams[i]);
            check_same(succeeded(restored[i]), raws[i]);
        }
    }
}

static void any_list_of_chunks_decodes() {
    Bytes raw = patchwork(30 * KIB, 4 * KIB), stream = host_compress(Context(5, 4 * KIB), raw);
    lcz_seekable *seekable = nullptr;
    CHECK_EQ(lcz_seekable_open_memory(nullptr, stream.data(), stream.size(), &seekable), LCZ_OK);
    std::vector<Bytes> records, expected;
    for (uint64_t chunk : {7U, 0U, 2U, 0U, 1U}) {
        lcz_chunk_info info = {};
        info.struct_size = sizeof info;
        CHECK_EQ(lcz_seekable_chunk_info(seekable, chunk, &info), LCZ_OK);
        const uint8_t *record = &stream[info.compressed_offset];
        records.emplace_back(record, record + info.compressed_size);
        expected.emplace_back(&raw[info.offset], &raw[info.offset] + info.size);
    }
    lcz_seekable_close(seekable);
    Bytes whole = records.back();
    records.emplace_back(whole.begin(), whole.end() - 1);
    records.emplace_back(whole.begin() + 16, whole.end());
    whole.back() ^= 1;
    records.push_back(whole);

    Workspace workspace(lcz_cuda_decompress_workspace_size, nullptr, records.size(), 4 * KIB);
    std::vector<Outcome> outcomes =
        run_batch(records, 4 * KIB, workspace, lcz_cuda_decompress_chunks);
    for (size_t i = 0; i < expected.size(); i++)
        check_same(succeeded(outcomes[i]), expected[i]);
    CHECK_EQ(outcomes[5].result.status, LCZ_ERROR_TRUNCATED);
    CHECK_EQ(outcomes[6].result.status, LCZ_ERROR_CORRUPT);
    CHECK_EQ(outcomes[7].result.status, LCZ_ERROR_CORRUPT);
    outcomes = run_batch(records, 4 * KIB - 1, workspace, lcz_cuda_decompress_chunks);
    check_same(succeeded(outcomes[0]), expected[0]);
    CHECK_EQ(outcomes[1].result.status, LCZ_ERROR_OUTPUT_FULL);
}

static void a_short_stream_is_its_own_chunk() {
    const Context context(5);
    const std::vector<Bytes> raws = {Bytes(1), sample("random/1", 1, 17),
                                     sample("smooth/2", 1, 32 * KIB)};
    std::vector<Bytes> records;
    records.reserve(raws.size() + 2);
    for (const Bytes &raw : raws)
        records.push_back(check_engines_agree(context, raw, {3, 5}));
    CHECK_EQ(records[0].size(), 32);
    CHECK_EQ(records[1].size(), 64);
    check_same(succeeded(device_compress(context, raws[1], 64)), records[1]);
    CHECK_EQ(device_compress(context, raws[1], 63).result.size, 64);
    CHECK_EQ(device_compress(context, raws[1], 63).result.status, LCZ_ERROR_OUTPUT_FULL);
    records.emplace_back(records[1].begin(), records[1].end() - 1);
    records.push_back(records[1]);
    records.back()[58] ^= 1;

    Workspace workspace(lcz_cuda_decompress_workspace_size, nullptr, records.size(), 32 * KIB);
    for (auto *call : {lcz_cuda_decompress_chunks, lcz_cuda_decompress_batch}) {
        const std::vector<Outcome> outcomes = run_batch(records, 32 * KIB, workspace, call);
        for (size_t i = 0; i < raws.size(); i++)
            check_same(succeeded(outcomes[i]), raws[i]);
        CHECK_EQ(outcomes[3].result.status, LCZ_ERROR_TRUNCATED);
        CHECK_EQ(outcomes[4].result.status, LCZ_ERROR_CORRUPT);
    }
}

/* The compressed size passes from one call to the next in device memory. */
static void a_graph_replays_a_round_trip_on_new_data() {
    constexpr size_t SIZE = 50 * KIB;
    Context context(5, 16 * KIB);
    DeviceArray<uint8_t> src(SIZE), packed(lcz_compress_bound(context, SIZE)), dst(SIZE);
    DeviceArray<lcz_cuda_result> results(2);
    DeviceArray<lcz_cuda_buffer> buffer(
        std::vector<lcz_cuda_buffer>{{packed.data(), 0, dst.data(), SIZE}});
    Workspace forth(lcz_cuda_compress_workspace_size, context, 1, SIZE);
    Workspace back(lcz_cuda_decompress_workspace_size, context, 1, SIZE);

    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    CHECK_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CHECK_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CHECK_EQ(lcz_cuda_compress(context, src.data(), SIZE, packed.data(), packed.size(),
                               results.data(), forth, stream),
             LCZ_OK);
    CHECK_CUDA(cudaMemcpyAsync(&buffer.data()->src_size, &results.data()->size, sizeof(size_t),
                               cudaMemcpyDeviceToDevice, stream));
    CHECK_EQ(lcz_cuda_decompress_batch(buffer.data(), 1, results.data() + 1, back, stream), LCZ_OK);
    CHECK_CUDA(cudaStreamEndCapture(stream, &graph));
    CHECK_CUDA(cudaGraphInstantiate(&executable, graph, 0));
    for (const char *kind : {"random/1", "grid/2", "decimals/8"}) {
        TEST_CASE(1, "%s", kind);
        Bytes raw = sample(kind, 1, SIZE);
        src.write(raw);
        CHECK_CUDA(cudaGraphLaunch(executable, stream));
        check_same(succeeded(outcome_of(results.read()[0], packed.read())),
                   host_compress(context, raw));
        check_same(succeeded(outcome_of(results.read()[1], dst.read())), raw);
    }
    CHECK_CUDA(cudaGraphExecDestroy(executable));
    CHECK_CUDA(cudaGraphDestroy(graph));
    CHECK_CUDA(cudaStreamDestroy(stream));
}

/* A block frames 512 chunks, and the footer needs the sums of all. */
static void buffers_of_a_batch_take_several_framing_blocks() {
    constexpr size_t CHUNK = 4 * KIB, MAX_SIZE = 1025 * CHUNK;
    Context context(1, CHUNK);
    std::vector<Bytes> raws;
    for (size_t size : {MAX_SIZE, (size_t)0, (size_t)17, 512 * CHUNK, 512 * CHUNK + 1, 3 * CHUNK}) {
        raws.emplace_back(size);
        for (size_t at = 0; at < size; at += 37 * CHUNK)
            raws.back()[at] = (uint8_t)(at / CHUNK | 1);
    }
    const std::vector<Outcome> packed = compress_batch(context, raws, MAX_SIZE);
    for (size_t i = 0; i < raws.size(); i++) {
        TEST_CASE(i, "%zu bytes", raws[i].size());
        check_same(succeeded(packed[i]), host_compress(context, raws[i]));
    }
}

static void bad_arguments_are_refused_before_any_launch() {
    DeviceArray<uint8_t> memory(KIB);
    uint8_t *bytes = memory.data();
    lcz_cuda_result *result = (lcz_cuda_result *)bytes, *odd = (lcz_cuda_result *)(bytes + 4);
    lcz_cuda_workspace workspace = {bytes, KIB};
    size_t size = 0;
    for (lcz_status status :
         {lcz_cuda_compress(nullptr, nullptr, 1, bytes, 1, result, workspace, nullptr),
          lcz_cuda_compress(nullptr, bytes, SIZE_MAX, bytes, 1, result, workspace, nullptr),
          lcz_cuda_decompress(bytes, 1, nullptr, 1, result, workspace, nullptr),
          lcz_cuda_decompress(bytes, 1, bytes, 1, nullptr, workspace, nullptr),
          lcz_cuda_decompress(bytes, 1, bytes, 1, odd, workspace, nullptr),
          lcz_cuda_decompress(bytes, 1, bytes, 1, result, {nullptr, KIB}, nullptr),
          lcz_cuda_compress_batch(nullptr, nullptr, 1, 1, result, workspace, nullptr),
          lcz_cuda_decompress_batch(nullptr, 1, result, workspace, nullptr),
          lcz_cuda_decompress_chunks((lcz_cuda_buffer *)bytes, SIZE_MAX, result, workspace,
                                     nullptr),
          lcz_cuda_compress_workspace_size(nullptr, SIZE_MAX, 1, &size),
          lcz_cuda_decompress_workspace_size(nullptr, 1, SIZE_MAX, &size)})
        CHECK_EQ(status, LCZ_ERROR_ARGUMENT);
    CHECK_EQ(lcz_cuda_decompress_batch(nullptr, 0, nullptr, {}, nullptr), LCZ_OK);
}

int main(int argc, char **argv) {
    skip_without_gpu();
    choose_cases(argc, argv);
    RUN_TEST(output_never_passes_its_capacity);
    RUN_TEST(a_smaller_workspace_gives_the_same_bytes_or_a_status);
    RUN_TEST(larger_chunks_than_expected_still_decode);
    RUN_TEST(one_call_decodes_the_chunks_of_both_families);
    RUN_TEST(each_buffer_of_a_batch_is_its_own_stream);
    RUN_TEST(buffers_of_a_batch_take_several_framing_blocks);
    RUN_TEST(any_list_of_chunks_decodes);
    RUN_TEST(a_short_stream_is_its_own_chunk);
    RUN_TEST(a_graph_replays_a_round_trip_on_new_data);
    RUN_TEST(bad_arguments_are_refused_before_any_launch);
    return 0;
}
