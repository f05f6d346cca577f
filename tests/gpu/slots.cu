/* The GPU engine for host memory against the CPU engine: records, verdicts and failures. */
#include "tests/gpu/verdicts.cuh"

static lcz_codec_options options_for(size_t level) {
    lcz_codec_options options = lcz_level_options((unsigned)level);
    options.chunk_size = 8 * KIB;
    return options;
}

static void damaged_payloads_get_the_cpus_verdict() {
    for (size_t index = 0; index < test_data_count(); index++) {
        test_data data = test_data_at(index);
        TEST_CASE(index, "%s", data.name);
        test_random random = {index};
        lcz_chunk chunk;
        Bytes payload = encode_on_cpu(options_for(index % 9 + 1),
                                      sample(data.name, index, 6000 + index), &chunk);
        DecodeBatch batch;
        for (int i = 0; i < (quick ? 6 : 100); i++)
            add_damaged(&batch, chunk, payload, &random);
        batch.add_sound(chunk, payload);
        check_verdicts(&batch);
        CHECK_EQ(batch.chunks.back().verdict, LCZ_VERDICT_GOOD);
    }
}

static void each_check_has_its_verdict() {
    lcz_chunk sound, chunk;
    Bytes payload = encode_on_cpu(options_for(1), sample("random/1", 1, 100), &sound);
    DecodeBatch batch;
    auto add_with = [&](uint32_t lcz_chunk::*field, uint32_t value) {
        chunk = sound;
        chunk.*field = value;
        batch.add(chunk, payload);
    };
    add_with(&lcz_chunk::payload_check, sound.payload_check + 1);
    add_with(&lcz_chunk::stored_size, 97);
    add_with(&lcz_chunk::pipeline, LCZ_PIPELINE_ZEROS);
    add_with(&lcz_chunk::pipeline, 200);
    chunk = sound;
    chunk.raw_hash ^= (uint64_t)1 << 63;
    batch.add(chunk, payload);
    check_verdicts(&batch);
    const lcz_verdict expected[] = {LCZ_VERDICT_PAYLOAD_CHECK, LCZ_VERDICT_PAYLOAD_CHECK,
                                    LCZ_VERDICT_MALFORMED, LCZ_VERDICT_UNSUPPORTED,
                                    LCZ_VERDICT_CHECKSUM};
    for (size_t i = 0; i < batch.chunks.size(); i++)
        CHECK_EQ(batch.chunks[i].verdict, expected[i]);
}

static void phases_are_timed_in_order_on_one_clock() {
    lcz_codec_options options = options_for(1);
    Bytes raw = patchwork(20 * KIB, 5000), records(lcz_records_bound(raw.size(), 8 * KIB));
    lcz_chunk chunks[3];
    lcz_gpu_report report = {};
    for (int batch = 0; batch < 2; batch++) {
        float before = report.download.end;
        size_t size = 0;
        CHECK_GPU(lcz_gpu_encode(slot, &options, raw.data(), raw.size(), chunks, &size));
        CHECK_LE(size, records.size());
        CHECK_GPU(lcz_gpu_fetch(slot, records.data()));
        CHECK_GPU(lcz_gpu_wait(slot, &report));
        CHECK(before <= report.upload.start && report.upload.end <= report.kernels.start);
        CHECK(report.kernels.start < report.kernels.end);
        CHECK(report.kernels.end <= report.download.start);
        CHECK(report.download.start <= report.download.end);
    }
}

/* Text makes zstd chunks, which the GPU hands back to the host. */
static Bytes numbers_and_text(size_t size) {
    return sample("random/1", 1, 256 * KIB) + patchwork(size, size / 7) + sample("text/1", 1, size);
}

static void host_streams_through_the_gpu_match_the_cpu() {
    Bytes raw = numbers_and_text(quick ? 150 * KIB : 40 * MIB);
    for (int level : {1, 5}) {
        TEST_CASE(0, "level %d", level);
        Context context(level);
        context.set(LCZ_PARAM_GPU_DECODABLE, 0);
        context.set(LCZ_PARAM_THREADS, 0);
        Bytes stream = host_compress(context, raw);
        context.set(LCZ_PARAM_DEVICE, LCZ_DEVICE_GPU);
        check_same(host_compress(context, raw), stream);
        CHECK_EQ(lcz_get_stat(context, LCZ_STAT_GPU_BYTES), raw.size());
        check_same(succeeded(host_decompress(context, stream, raw.size())), raw);
        CHECK(lcz_get_stat(context, LCZ_STAT_GPU_BYTES) > 0);
    }
}

static void host_streams_and_a_graph_capture_leave_each_other_alone() {
    const Bytes raw = patchwork(20 * KIB, 5000), expected = host_compress(Context(1), raw);
    DeviceArray<uint8_t> memory(16);
    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    CHECK_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CHECK_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CHECK_CUDA(cudaMemsetAsync(memory.data(), 0, memory.size(), stream));
    {
        Context context(1);
        context.set(LCZ_PARAM_DEVICE, LCZ_DEVICE_GPU);
        check_same(host_compress(context, raw), expected);
        check_same(succeeded(host_decompress(context, expected, raw.size())), raw);
    }
    CHECK_CUDA(cudaStreamEndCapture(stream, &graph));
    CHECK_CUDA(cudaGraphDestroy(graph));
    CHECK_CUDA(cudaStreamDestroy(stream));
}

static void a_missing_device_is_named() {
    lcz_gpu *missing = nullptr;
    lcz_gpu_status status = lcz_gpu_open(9999, &missing);
    CHECK(status.code == LCZ_GPU_ABSENT && missing == nullptr);
    CHECK(strstr(status.reason, "no GPU with that number") != nullptr);
}

#ifdef LCZ_SIMT
/* Returns whether the injected fault was reached. The output is either right or refused. */
static bool round_trip_with_fault(long call, const Bytes &raw, const Bytes &stream) {
    Context context(1);
    context.set(LCZ_PARAM_DEVICE, LCZ_DEVICE_GPU);
    simt::settings().failing_call = call;
    Bytes packed(stream.size() + raw.size());
    size_t size = 0;
    int status = lcz_compress(context, raw.data(), raw.size(), packed.data(), packed.size(), &size);
    if (status == LCZ_OK) {
        check_same({packed.data(), packed.data() + size}, stream);
        Outcome outcome = host_decompress(context, stream, raw.size());
        status = outcome.result.status;
        CHECK(status != LCZ_OK || outcome.bytes == raw);
    }
    bool reached = simt::settings().failing_call == 0;
    simt::settings().failing_call = 0;
    CHECK(status == LCZ_OK || (reached && (status == LCZ_ERROR_GPU || status == LCZ_ERROR_NO_GPU ||
                                           status == LCZ_ERROR_MEMORY)));
    return reached;
}

static void each_cuda_call_may_fail_and_pinning_may_be_refused() {
    Bytes raw = patchwork(3000, 1000), stream = host_compress(Context(1), raw);
    long call = 0;
    do {
        call++;
        TEST_CASE(0, "call %ld", call);
    } while (round_trip_with_fault(call, raw, stream));
    CHECK_LE(20, call);
    simt::settings().refuse_pinning = true;
    CHECK(!round_trip_with_fault(call + 1000, raw, stream));
    simt::settings().refuse_pinning = false;
}
#endif

int main(int argc, char **argv) {
    skip_without_gpu();
    choose_cases(argc, argv);
    open_both_engines();
    RUN_TEST(each_check_has_its_verdict);
    RUN_TEST(damaged_payloads_get_the_cpus_verdict);
    RUN_TEST(phases_are_timed_in_order_on_one_clock);
    RUN_TEST(host_streams_through_the_gpu_match_the_cpu);
    RUN_TEST(host_streams_and_a_graph_capture_leave_each_other_alone);
    RUN_TEST(a_missing_device_is_named);
#ifdef LCZ_SIMT
    RUN_TEST(each_cuda_call_may_fail_and_pinning_may_be_refused);
#endif
    close_both_engines();
    return 0;
}
