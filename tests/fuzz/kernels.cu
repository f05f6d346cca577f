/* The kernels against the CPU, in the emulator or on a GPU. An input that starts as an lcz file
 * does is decoded, as a file and as a loose chunk. Any other describes something to encode. */
#include "codec/gpu.h"
#include "tests/fuzz/files.h"
#include "tests/fuzz/sample.h"
#include "tests/gpu/streams.cuh"

#include <xxhash.h>

static void check_file(const uint8_t *file, size_t size) {
    /* Never freed, as CUDA may have ended before static objects do. */
    static const Workspace &workspace =
        *new Workspace(lcz_cuda_decompress_workspace_size, nullptr, 1, LCZ_CHUNK_MAX_BYTES);
    static const Bytes base(shared_base().next, shared_base().next + shared_base().left);
    const decoded_file host = decode_file(file, size);
    const size_t turn = XXH3_64bits(file, size) % 64;
    const Offsets offsets = turn < 32 ? Offsets{} : Offsets{turn % 16, turn * 7 % 16};
    const Outcome device =
        device_decompress_in(workspace, {file, file + size}, host.capacity, offsets, &base);
    /* The device reads from the end, so of two flaws it may name the other. */
    if (device.result.status != LCZ_ERROR_HOST_ONLY)
        CHECK_EQ(device.result.status == LCZ_OK, host.status == LCZ_OK);
    if (device.result.status == LCZ_OK && host.status == LCZ_OK)
        check_same(device.bytes, {host.bytes, host.bytes + host.size});
    free(host.bytes);
}

static lcz_verdict decode_on_device(const loose_chunk &loose, Bytes *raw) {
    static lcz_gpu *gpu;
    static lcz_gpu_slot *slot;
    if (slot == nullptr)
        CHECK(lcz_gpu_open(0, &gpu).code == LCZ_GPU_OK &&
              lcz_gpu_slot_create(gpu, &slot).code == LCZ_GPU_OK);
    lcz_gpu_chunk chunk = {loose.chunk, 0, 0, LCZ_VERDICT_NO_MEMORY};
    lcz_gpu_report report;
    CHECK_EQ(lcz_gpu_decode(slot, loose.payload, lcz_padded_size(loose.chunk.stored_size), &chunk,
                            1, raw->data(), raw->size())
                 .code,
             LCZ_GPU_OK);
    CHECK_EQ(lcz_gpu_wait(slot, &report).code, LCZ_GPU_OK);
    return chunk.verdict;
}

static void check_chunk(const uint8_t *file, size_t size) {
    static lcz_cpu *cpu = lcz_cpu_create(lcz_isa_best());
    loose_chunk loose = first_chunk(file, size);
    Bytes expected(loose.chunk.raw_size), raw(loose.chunk.raw_size);
    lcz_verdict verdict = lcz_cpu_decode_chunk(cpu, &loose.chunk, loose.payload, expected.data());
    if (verdict == LCZ_VERDICT_CHECKSUM) {
        loose.chunk.raw_hash = XXH3_64bits(expected.data(), expected.size());
        verdict = LCZ_VERDICT_GOOD;
    }
    if (lcz_pipeline_needs_host(loose.chunk.pipeline))
        verdict = LCZ_VERDICT_HOST_ONLY;
    CHECK_EQ(decode_on_device(loose, &raw), verdict);
    if (verdict == LCZ_VERDICT_GOOD)
        check_same(raw, expected);
    free(loose.payload);
}

static void check_encoding(const uint8_t *data, size_t size) {
    static const Context context(1);
    const fuzz_sample sample = make_sample(data, size);
    set_options(context, &sample);
    check_engines_agree(context, {sample.bytes, sample.bytes + sample.size},
                        {sample.choice % 16, sample.choice / 16});
    free(sample.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    skip_without_gpu();
    if (size < 2 || memcmp(data, "\x8CL", 2) != 0) {
        check_encoding(data, size);
        return 0;
    }
    with_and_without_checks(data, size, check_file);
    check_chunk(data, size);
    return 0;
}
