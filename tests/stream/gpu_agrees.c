/* Through the GPU engine, real or mock, every way in and out gives the CPU's bytes. */
#include "codec/pipelines.h"
#include "tests/stream/harness.h"
#include "tests/support/data.h"

static lcz_context *cpu, *gpu;

static void set_both(lcz_param param, int64_t value) {
    CHECK_OK(lcz_set(cpu, param, value));
    CHECK_OK(lcz_set(gpu, param, value));
}

static void add_batch(void *user, const lcz_batch_times *times) {
    CHECK(times->upload_start <= times->upload_end && times->upload_end <= times->kernels_end);
    CHECK(times->kernels_end <= times->download_start);
    CHECK(times->download_start <= times->download_end);
    *(uint64_t *)user += times->original_bytes;
}

static void check_buffers(bytes original, bytes expected) {
    uint64_t batched = 0;
    lcz_on_gpu_batch(gpu, add_batch, &batched);
    bytes packed = compressed(gpu, original);
    lcz_on_gpu_batch(gpu, NULL, NULL);
    CHECK_SAME(packed, expected);
    CHECK_EQ(batched, original.size);
    CHECK_EQ(lcz_get_stat(gpu, LCZ_STAT_GPU_BYTES), original.size);
    CHECK(strncmp(lcz_device_report(gpu), "gpu:0 (", 7) == 0);
    check_restores(gpu, packed, original);
    free(packed.data);
}

static void small_sizes_and_every_level_agree(void) {
    static const size_t sizes[] = {0,         1,        33, 4097, 128 * KIB - 1, 128 * KIB + 1,
                                   700 * KIB, SPAN + 1, MIB};
    set_both(LCZ_PARAM_GPU_DECODABLE, 1);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        TEST_CASE(i, "%zu bytes", sizes[i]);
        set_both(LCZ_PARAM_LEVEL, 9 - (int)i);
        bytes original = sample(i, sizes[i]), expected = compressed(cpu, original);
        check_buffers(original, expected);
        CHECK_EQ(lcz_get_stat(gpu, LCZ_STAT_GPU_BYTES), original.size);
        free(expected.data);
        free(original.data);
    }
    set_both(LCZ_PARAM_GPU_DECODABLE, 0);
}

static size_t gpu_decodable_bytes(bytes packed, size_t original_size) {
    size_t total = 0;
    for (size_t chunk = 0, at = 0; at < original_size; chunk++) {
        lcz_chunk_info info = chunk_info(packed, chunk);
        total += lcz_pipeline_needs_host(info.pipeline) ? 0 : info.size;
        at += info.size;
    }
    return total;
}

/* The memory limits make batches of one and two spans, so that the ring goes round. */
static void many_batches_agree_in_buffers_files_and_pipes(void) {
    static const int64_t settings[][2] = {{3, 0}, {1, 18 * MIB}, {3, 36 * MIB}};
    bytes original = sample(1, 17 * SPAN + 4321);
    test_fill("text/1", 1, original.data + 2 * SPAN, 2 * SPAN); /* for zstd chunks among the rest */
    bytes expected = compressed(cpu, original), out = {0};
    size_t for_gpu = gpu_decodable_bytes(expected, original.size);
    CHECK(for_gpu > 0 && for_gpu < original.size);
    for (size_t i = 0; i < COUNT(settings); i++) {
        TEST_CASE(i, "%d threads, %d bytes", (int)settings[i][0], (int)settings[i][1]);
        CHECK_OK(lcz_set(gpu, LCZ_PARAM_THREADS, settings[i][0]));
        CHECK_OK(lcz_set(gpu, LCZ_PARAM_MEMORY, settings[i][1]));
        CHECK_OK(lcz_set(gpu, LCZ_PARAM_VERIFY, i == 2));
        check_buffers(original, expected);
        CHECK_OK(i == 1 ? through_pipes(lcz_compress_fd, gpu, original, i, true, &out)
                        : through_files(lcz_compress_fd, gpu, original, &out));
        CHECK_SAME(out, expected);
        CHECK_OK(i == 1 ? through_pipes(lcz_decompress_fd, gpu, expected, i, true, &out)
                        : through_files(lcz_decompress_fd, gpu, expected, &out));
        CHECK_SAME(out, original);
        CHECK_EQ(lcz_get_stat(gpu, LCZ_STAT_GPU_BYTES), for_gpu);
    }
    CHECK_OK(decode_reader(gpu, expected, 3 * MIB, &out));
    CHECK_SAME(out, original);
    free(out.data);
    free(expected.data);
    free(original.data);
}

static void damage_gets_the_same_words_and_the_next_call_works(void) {
    set_both(LCZ_PARAM_GPU_DECODABLE, 1);
    bytes original = sample(2, 3 * SPAN), packed = compressed(cpu, original), out = {0};
    lcz_chunk_info bad = chunk_info(packed, 17);
    packed.data[bad.compressed_offset + bad.compressed_size - 17] ^= 4;
    CHECK_EQ(decode_buffer(cpu, packed, original.size, &out), LCZ_ERROR_CORRUPT);
    CHECK_EQ(decode_buffer(gpu, packed, original.size, &out), LCZ_ERROR_CORRUPT);
    CHECK_SAYS(gpu, lcz_message(cpu));
    CHECK_SAME(out, slice(original, 0, bad.offset));
    packed.data[bad.compressed_offset + bad.compressed_size - 17] ^= 4;
    check_restores(gpu, packed, original);
    free(out.data);
    free(packed.data);
    free(original.data);
}

int main(void) {
    cpu = new_context(2);
    gpu = new_context(2);
    CHECK_OK(lcz_set_device(gpu, "gpu"));
    uint8_t empty[KIB];
    size_t size = 0;
    bool present = lcz_compress(gpu, NULL, 0, empty, sizeof empty, &size) != LCZ_ERROR_NO_GPU;
    if (present) {
        RUN_TEST(small_sizes_and_every_level_agree);
        RUN_TEST(many_batches_agree_in_buffers_files_and_pipes);
        RUN_TEST(damage_gets_the_same_words_and_the_next_call_works);
    } else {
        printf("skipped: %s\n", lcz_message(gpu));
    }
    lcz_context_destroy(gpu);
    lcz_context_destroy(cpu);
    return present ? 0 : TEST_SKIPPED;
}
