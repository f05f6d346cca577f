/* Compressing to memory downloads straight into it, and stays right when that guess fails. */
#include <sys/mman.h>
#include <unistd.h>

#include "codec/options.h"
#include "tests/stream/harness.h"
#include "tests/stream/mock_gpu.h"
#include "tests/support/data.h"

/* A ring of twelve slots takes 50 MiB for each span in a batch. */
static lcz_context *gpu_context(int64_t spans_per_batch) {
    lcz_context *context = new_context(3);
    CHECK_OK(lcz_set_device(context, "gpu"));
    CHECK_OK(lcz_set(context, LCZ_PARAM_MEMORY, spans_per_batch * 50 * MIB));
    return context;
}

static bytes numbers(size_t size) {
    bytes filled = {test_alloc(size), size, size};
    test_fill("grid-float/4", 1, filled.data, SPAN);
    for (size_t at = SPAN; at < size; at++)
        filled.data[at] = filled.data[at - SPAN];
    return filled;
}

static void numbers_need_no_staging_even_in_an_exact_fit(void) {
    lcz_context *cpu = new_context(2), *gpu = gpu_context(1);
    bytes original = numbers(14 * SPAN + 99), expected = compressed(cpu, original);
    bytes out = {test_alloc(expected.size), 0, 0};
    CHECK_OK(lcz_compress(gpu, original.data, original.size, out.data, expected.size, &out.size));
    CHECK_SAME(out, expected);
    CHECK_EQ(mock_gpu.pinned_bytes, 0);

    size_t half = expected.size / 2;
    memset(out.data, 7, expected.size);
    CHECK_EQ(lcz_compress(gpu, original.data, original.size, out.data, half, &out.size),
             LCZ_ERROR_OUTPUT_FULL);
    for (size_t at = half; at < expected.size; at++)
        CHECK_EQ(out.data[at], 7);

    mock_gpu.failing_batch = 3;
    CHECK_EQ(lcz_compress(gpu, original.data, original.size, out.data, expected.size, &out.size),
             LCZ_ERROR_GPU);
    lcz_context_destroy(gpu);
    lcz_context_destroy(cpu);
    free(out.data);
    free(expected.data);
    free(original.data);
}

static void check_agrees(lcz_context *cpu, lcz_context *gpu, bytes original) {
    bytes expected = compressed(cpu, original), packed = compressed(gpu, original);
    CHECK_SAME(packed, expected);
    free(packed.data);
    free(expected.data);
}

static void batches_move_back_after_the_fallback_shrinks_one(void) {
    lcz_context *cpu = new_context(2), *gpu = gpu_context(1);
    bytes original = numbers(16 * SPAN);
    test_fill("text/1", 1, original.data + SPAN, SPAN);
    check_agrees(cpu, gpu, original);
    CHECK(mock_gpu.pinned_bytes > 0);
    lcz_context_destroy(gpu);
    lcz_context_destroy(cpu);
    free(original.data);
}

/* Chunks of 4 KiB fill a frame with 32 spans, which batches of 3 straddle. */
static void room_is_left_for_the_end_of_a_frame(void) {
    bytes original = {calloc(35, SPAN), (size_t)35 * SPAN, 0};
    CHECK(original.data != NULL);
    test_fill("grid-float/4", 1, original.data + (size_t)32 * SPAN - MIB, SPAN);
    for (int spans = 2; spans <= 3; spans++) {
        lcz_context *both[] = {new_context(2), gpu_context(spans)};
        for (size_t i = 0; i < 2; i++) {
            CHECK_OK(lcz_set(both[i], LCZ_PARAM_CHUNK_SIZE, 4 * KIB));
            CHECK_OK(lcz_set(both[i], LCZ_PARAM_GPU_DECODABLE, 1));
        }
        check_agrees(both[0], both[1], original);
        CHECK_EQ(lcz_get_stat(both[1], LCZ_STAT_FRAMES), 2);
        CHECK_EQ(mock_gpu.pinned_bytes > 0, spans == 3);
        lcz_context_destroy(both[0]);
        lcz_context_destroy(both[1]);
    }
    free(original.data);
}

/* The level's own chunks fill a frame with 256 spans, and text joins some just before that. All
 * other spans share one piece of memory. */
static void batches_move_back_when_joined_chunks_put_off_the_end_of_a_frame(void) {
    enum { SPANS = 264, TEXT_AT = 254 };
    const int rights = PROT_READ | PROT_WRITE;
    bytes span = {test_alloc(SPAN), SPAN, SPAN}, original = {NULL, (size_t)SPANS * SPAN, 0};
    test_fill("multiples/8", 1, span.data, SPAN);
    int fd = file_of(span);
    original.data = mmap(NULL, original.size, rights, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(original.data != MAP_FAILED);
    for (size_t at = 0; at < original.size; at += SPAN)
        CHECK(mmap(original.data + at, SPAN, rights, MAP_PRIVATE | MAP_FIXED, fd, 0) != MAP_FAILED);
    test_fill("text/1", 1, original.data + (size_t)TEXT_AT * SPAN, SPAN);
    lcz_context *both[] = {new_context(2), gpu_context(2)};
    for (size_t i = 0; i < 2; i++)
        CHECK_OK(lcz_set(both[i], LCZ_PARAM_LEVEL, 1));
    check_agrees(both[0], both[1], original);
    CHECK_EQ(lcz_get_stat(both[1], LCZ_STAT_FRAMES), 2);
    CHECK_LE(lcz_get_stat(both[1], LCZ_STAT_CHUNKS), (SPANS - 1) * (SPAN / LCZ_PAGE_BYTES) + 1);
    lcz_context_destroy(both[0]);
    lcz_context_destroy(both[1]);
    CHECK(munmap(original.data, original.size) == 0 && close(fd) == 0);
    free(span.data);
}

static void note_batch(void *user, const lcz_batch_times *times) {
    append_sink(user, &(uint8_t){(uint8_t)(times->original_bytes / SPAN)}, 1);
}

static void batches_shrink_towards_the_end_and_grow_from_the_start(void) {
    bytes original = {calloc(35, SPAN), (size_t)35 * SPAN, 0}, spans = {0};
    CHECK(original.data != NULL);
    lcz_context *gpu = gpu_context(8);
    CHECK_OK(lcz_set(gpu, LCZ_PARAM_GPU_DECODABLE, 1));
    lcz_on_gpu_batch(gpu, note_batch, &spans);
    bytes packed = compressed(gpu, original), out = {0};
    CHECK_OK(decode_buffer(gpu, packed, original.size, &out));
    CHECK_SAME(out, original);
    uint8_t expected[] = {8, 8, 4, 4, 2, 2, 2, 2, 2, 1, /* and back: */ 2, 2, 4, 8, 8, 8, 3};
    CHECK_SAME(spans, ((bytes){expected, sizeof expected, 0}));
    lcz_context_destroy(gpu);
    free(out.data);
    free(packed.data);
    free(spans.data);
    free(original.data);
}

int main(void) {
    RUN_TEST(numbers_need_no_staging_even_in_an_exact_fit);
    RUN_TEST(batches_move_back_after_the_fallback_shrinks_one);
    RUN_TEST(room_is_left_for_the_end_of_a_frame);
    RUN_TEST(batches_move_back_when_joined_chunks_put_off_the_end_of_a_frame);
    RUN_TEST(batches_shrink_towards_the_end_and_grow_from_the_start);
    return 0;
}
