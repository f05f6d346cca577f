/* What only a real GPU shows: buffers past 4 GiB, a full card, a context that dies midway, and a
 * fork. Each case runs in a process of its own, since some leave CUDA unusable. */
#include "tests/gpu/streams.cuh"

#include <algorithm>
#include <sys/wait.h>
#include <unistd.h>

constexpr size_t GIB = KIB * MIB;

/* Returns the child's exit status. The alarm turns a hang into a failure. */
template <typename Work> static int in_child(Work work) {
    (void)fflush(stdout);
    const pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        alarm(300);
        work();
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}

/* `scratch` spares the time that it takes to touch gigabytes of new memory. */
static void check_device_holds(const uint8_t *device, const uint8_t *expected, size_t size,
                               Bytes *scratch) {
    for (size_t at = 0; at < size; at += scratch->size()) {
        const size_t part = std::min(scratch->size(), size - at);
        CHECK_CUDA(cudaMemcpy(scratch->data(), device + at, part, cudaMemcpyDeviceToHost));
        CHECK_BYTES(scratch->data(), expected + at, part);
    }
}

static void sizes_past_31_and_32_bits() {
    constexpr size_t MOST = 4 * GIB + 5;
    void *room = nullptr;
    if (cudaMalloc(&room, 14 * GIB) != cudaSuccess || sysconf(_SC_PHYS_PAGES) < 4 << 20) {
        (void)puts("skipped, as it needs 14 GiB on the GPU and 16 GiB on the host");
        exit(TEST_SKIPPED);
    }
    CHECK_CUDA(cudaFree(room));
    /* Nearly all noise, so that the compressed offsets pass 4 GiB too. */
    const Bytes noise = sample("random/1", 1, 3 * MIB + 7), numbers = patchwork(MIB, 200 * KIB);
    Bytes raw(MOST), stream(lcz_compress_bound(Context(1, 8 * KIB), MOST)), scratch(64 * MIB);
    for (size_t at = 0; at < MOST; at += noise.size())
        memcpy(&raw[at], noise.data(), std::min(noise.size(), MOST - at));
    for (size_t end : {2 * GIB + 1, MOST})
        memcpy(&raw[end - numbers.size()], numbers.data(), numbers.size());
    DeviceArray<uint8_t> src(raw), packed(stream.size());
    DeviceArray<lcz_cuda_result> result(1);
    for (size_t size : {2 * GIB + 1, 4 * GIB, MOST})
        for (int level : {1, 5}) {
            TEST_CASE(1, "level %d, %zu bytes", level, size);
            /* Over 2^18 chunks give each framing thread several sums to gather. */
            Context context(level, level == 1 ? 8 * KIB : 32 * KIB);
            context.set(LCZ_PARAM_THREADS, 0);
            size_t stored = 0;
            CHECK_EQ(lcz_compress(context, raw.data(), size, stream.data(), stream.size(), &stored),
                     LCZ_OK);
            CHECK(size < MOST || stored > MOST);
            Workspace forth(lcz_cuda_compress_workspace_size, context, 1, size);
            CHECK_EQ(lcz_cuda_compress(context, src.data(), size, packed.data(), packed.size(),
                                       result.data(), forth, nullptr),
                     LCZ_OK);
            CHECK(result.read()[0].status == LCZ_OK && result.read()[0].size == stored);
            check_device_holds(packed.data(), stream.data(), stored, &scratch);

            DeviceArray<uint8_t> dst(size);
            Workspace back(lcz_cuda_decompress_workspace_size, context, 1, size);
            CHECK_EQ(lcz_cuda_decompress(packed.data(), stored, dst.data(), size, result.data(),
                                         back, nullptr),
                     LCZ_OK);
            CHECK(result.read()[0].status == LCZ_OK && result.read()[0].size == size);
            check_device_holds(dst.data(), raw.data(), size, &scratch);
        }
}

/* One slow thread, so that `auto` soon wants the GPU. Writes until the device report holds `cue`,
 * calls `then`, and writes a little more. The stream, if it ends well, is the CPU's. */
template <typename Then>
static lcz_status write_through(lcz_device device, const char *cue, Then then, const char *says) {
    const Bytes part = sample("grid-float/4", 1, 8 * MIB);
    Context context(7), plain(7);
    context.set(LCZ_PARAM_DEVICE, device);
    Bytes raw, stream;
    lcz_writer *writer = nullptr;
    lcz_status status = lcz_writer_open(context, append, &stream, &writer);
    auto write = [&] {
        raw.insert(raw.end(), part.begin(), part.end());
        return lcz_writer_write(writer, part.data(), part.size());
    };
    while (status == LCZ_OK && strstr(lcz_device_report(context), cue) == nullptr)
        status = write();
    for (int i = 0; i < 24 && status == LCZ_OK; i++) {
        status = write();
        if (i == 12)
            then();
    }
    status = status == LCZ_OK ? lcz_writer_finish(writer) : status;
    const char *words = status == LCZ_OK ? lcz_device_report(context) : lcz_message(context);
    TEST_CASE(0, "%s", words);
    CHECK(strstr(words, says) != nullptr);
    lcz_writer_close(writer);
    plain.set(LCZ_PARAM_THREADS, 0);
    if (status == LCZ_OK)
        check_same(stream, host_compress(plain, raw));
    return status;
}

static __global__ void trap_kernel() {
    __trap();
}

static void kill_the_context() {
    (void)lcz_launch(trap_kernel, {1, 1, 0}, nullptr);
    CHECK(cudaDeviceSynchronize() != cudaSuccess);
}

static void auto_finishes_on_the_cpu_when_the_context_dies() {
    CHECK_EQ(write_through(LCZ_DEVICE_AUTO, "gpu:0 (", kill_the_context, "cpu (gpu:0 failed: "),
             LCZ_OK);
}

static void gpu_names_the_failure_when_the_context_dies() {
    CHECK_EQ(write_through(LCZ_DEVICE_GPU, "gpu:0 (", kill_the_context, "gpu:0 failed: "),
             LCZ_ERROR_GPU);
}

static void a_full_card_stops_gpu_but_not_auto() {
    void *taken = nullptr;
    for (size_t size = 64 * GIB; size >= MIB; size /= 2)
        while (cudaMalloc(&taken, size) == cudaSuccess) {
        }
    (void)cudaGetLastError();
    auto nothing = [] {};
    CHECK_EQ(write_through(LCZ_DEVICE_AUTO, "out of memory", nothing, "out of memory"), LCZ_OK);
    CHECK(write_through(LCZ_DEVICE_GPU, "", nothing, "out of memory") != LCZ_OK);
}

/* CUDA does not survive a fork. The child must notice, however little the parent used it. */
static void a_child_refuses_its_parents_gpu_and_works_on_the_cpu() {
    const Bytes raw = patchwork(9 * MIB, 300 * KIB), stream = host_compress(Context(5), raw);
    for (const Bytes &first : {Bytes(), raw}) {
        Context used(5);
        used.set(LCZ_PARAM_THREADS, 4);
        used.set(LCZ_PARAM_DEVICE, LCZ_DEVICE_GPU);
        host_compress(used, first);
        auto child = [&] {
            CHECK_EQ(host_decompress(used, stream, raw.size()).result.status, LCZ_ERROR_NO_GPU);
            for (lcz_device device : {LCZ_DEVICE_AUTO, LCZ_DEVICE_CPU}) {
                used.set(LCZ_PARAM_DEVICE, device);
                check_same(host_compress(used, raw), stream);
            }
            lcz_context_destroy(used);
        };
        CHECK_EQ(in_child(child), EXIT_SUCCESS);
        check_same(host_compress(used, raw), stream);
    }
}

int main() {
#ifdef LCZ_SIMT
    const bool emulated = true;
#else
    const bool emulated = false;
#endif
    if (emulated) {
        (void)puts("skipped, as the emulator is no real GPU");
        return TEST_SKIPPED;
    }
    if (in_child(skip_without_gpu) == TEST_SKIPPED)
        return TEST_SKIPPED;
    const int statuses[] = {
        in_child([] { RUN_TEST(auto_finishes_on_the_cpu_when_the_context_dies); }),
        in_child([] { RUN_TEST(gpu_names_the_failure_when_the_context_dies); }),
        in_child([] { RUN_TEST(a_full_card_stops_gpu_but_not_auto); }),
        in_child([] { RUN_TEST(a_child_refuses_its_parents_gpu_and_works_on_the_cpu); }),
        in_child([] { RUN_TEST(sizes_past_31_and_32_bits); }),
    };
    for (int status : statuses)
        CHECK(status == EXIT_SUCCESS || status == TEST_SKIPPED);
    return 0;
}
