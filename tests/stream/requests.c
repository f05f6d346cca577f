/* How many reads the seekable reader makes of a callback, where each may be a request. */
#include <stdatomic.h>

#include "stream/seek/seekable.h"
#include "tests/stream/harness.h"
#include "tests/support/data.h"

enum { CHUNK = 32 * KIB, SIZE = 20 * MIB };

static bytes original, packed;
static _Atomic uint64_t reads, bytes_read;

static int count_read(void *user, void *data, size_t size, uint64_t offset) {
    const bytes *file = user;
    CHECK(size > 0 && offset + size <= file->size);
    memcpy(data, file->data + offset, size);
    reads++;
    bytes_read += size;
    return 0;
}

static lcz_seekable *open_counted(bytes *file, int threads, int64_t memory) {
    lcz_context *context = new_context(threads);
    lcz_seekable *seekable = NULL;
    reads = 0;
    CHECK_OK(lcz_set(context, LCZ_PARAM_MEMORY, memory));
    CHECK_OK(lcz_seekable_open_callback(context, count_read, file, file->size, &seekable));
    lcz_context_destroy(context);
    return seekable;
}

static lcz_seekable *open_with_index(int threads, int64_t memory) {
    lcz_seekable *seekable = open_counted(&packed, threads, memory);
    lcz_chunk_info info = {.struct_size = sizeof info};
    CHECK_OK(lcz_seekable_chunk_info(seekable, 0, &info));
    CHECK_EQ(reads, 4); /* both ends, the index and the chunk's header */
    return seekable;
}

/* Returns the reads that it took. */
static uint64_t read_range(lcz_seekable *seekable, size_t offset, size_t size) {
    uint8_t *data = test_alloc(size);
    size_t got = 0;
    reads = bytes_read = 0;
    CHECK_OK(lcz_seekable_pread(seekable, data, size, offset, &got));
    CHECK_EQ(got, size);
    CHECK_BYTES(data, original.data + offset, size);
    free(data);
    return reads;
}

static void opening_takes_both_ends_and_a_read_for_each_further_frame(void) {
    bytes three = {0};
    for (int i = 0; i < 3; i++)
        append(&three, packed.data, packed.size);
    lcz_seekable_close(open_counted(&packed, 1, 0));
    CHECK_EQ(reads, 2);
    lcz_seekable_close(open_counted(&three, 1, 0));
    CHECK_EQ(reads, 4);
    free(three.data);
}

static void a_small_file_takes_one_read_in_all(void) {
    lcz_context *context = new_context(1);
    bytes small = compressed(context, slice(original, 0, 20 * KIB));
    lcz_seekable *seekable = open_counted(&small, 1, 0);
    CHECK_EQ(reads, 1);
    CHECK_EQ(read_range(seekable, 0, 20 * KIB), 0);
    lcz_seekable_close(seekable);
    lcz_context_destroy(context);
    free(small.data);
}

static void a_range_fetches_its_chunks_together_and_no_others(void) {
    lcz_seekable *seekable = open_with_index(1, 0);
    CHECK_EQ(read_range(seekable, 9 * CHUNK + 5, 3 * CHUNK), 1);
    CHECK_EQ(bytes_read,
             chunk_info(packed, 13).compressed_offset - chunk_info(packed, 9).compressed_offset);
    CHECK_EQ(read_range(seekable, 99 * CHUNK - 1, 2), 1);
    for (size_t i = 0; i < LCZ_STOCK_STRETCHES; i++)
        read_range(seekable, (200 + 5 * i) * CHUNK, 2 * CHUNK);
    CHECK_EQ(read_range(seekable, 99 * CHUNK - 9, 20), 0); /* both are still decoded */
    lcz_seekable_close(seekable);
}

static void a_long_range_takes_a_read_for_each_8_mib(void) {
    for (int threads = 1; threads <= 3; threads += 2) {
        lcz_seekable *seekable = open_with_index(threads, 0);
        CHECK_EQ(read_range(seekable, 0, SIZE), 3);
        CHECK_LE(bytes_read, packed.size);
        lcz_seekable_close(seekable);
    }
}

static void a_smaller_budget_makes_smaller_reads(void) {
    lcz_seekable *seekable = open_with_index(1, MIB);
    uint64_t count = read_range(seekable, 0, 7 * MIB);
    CHECK_EQ(count, 7 * MIB / (7 * CHUNK)); /* with their headers, 8 pass a quarter of it */
    size_t held = 0;
    for (size_t i = 0; i < LCZ_STOCK_STRETCHES; i++)
        held += seekable->stock.stretches[i].bytes.capacity;
    CHECK_LE(held, MIB / 2 + 128 * KIB);
    lcz_seekable_close(seekable);
}

static void small_reads_in_a_row_come_to_share_requests(void) {
    lcz_seekable *seekable = open_with_index(1, 0);
    uint64_t count = 0;
    for (size_t at = 0; at < SIZE; at += 8 * KIB)
        count += read_range(seekable, at, 8 * KIB);
    CHECK_LE(count, 32);
    lcz_seekable_close(seekable);
}

int main(void) {
    lcz_context *context = new_context(1);
    original = (bytes){test_alloc(SIZE), SIZE, SIZE};
    test_fill("random/1", 1, original.data, SIZE);
    packed = compressed(context, original);
    lcz_context_destroy(context);
    RUN_TEST(opening_takes_both_ends_and_a_read_for_each_further_frame);
    RUN_TEST(a_small_file_takes_one_read_in_all);
    RUN_TEST(a_range_fetches_its_chunks_together_and_no_others);
    RUN_TEST(a_long_range_takes_a_read_for_each_8_mib);
    RUN_TEST(a_smaller_budget_makes_smaller_reads);
    RUN_TEST(small_reads_in_a_row_come_to_share_requests);
    free(original.data);
    free(packed.data);
    return 0;
}
