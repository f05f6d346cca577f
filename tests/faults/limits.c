/* Files at and past each limit, and files whose sizes lie, with 256 MiB of address space and more
 * cores than that could feed. */
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include "codec/cpu.h"
#include "format/skippable.h"
#include "stream/cpu_count.h"
#include "stream/ledger.h"
#include "tests/faults/allocations.h"
#include "tests/faults/wrap.h"
#include "tests/stream/harness.h"

WRAP(int, sched_getaffinity, (pid_t process, size_t size, cpu_set_t *mask)) {
    (void)process;
    memset(mask, 0xFF, size);
    return 0;
}

static lcz_context *context;
static bytes file;

/* These write one frame with sound checks. The ledger keeps no limit. */
static lcz_ledger ledger;

static void open_frame(uint32_t chunk_log) {
    uint8_t header[LCZ_FRAME_HEADER_BYTES];
    lcz_frame_header_write(header, &(lcz_frame_header){.chunk_log = chunk_log});
    file.size = 0;
    append(&file, header, sizeof header);
    lcz_ledger_open_frame(&ledger, false);
}

/* The chunk stands for `raw_size` zeros. Its payload is padded. */
static void add_chunks(uint32_t count, lcz_chunk chunk, const uint8_t *payload) {
    static uint8_t zeros[LCZ_CHUNK_MAX_BYTES + 1];
    lcz_cpu *cpu = lcz_cpu_create(lcz_isa_best());
    lcz_cpu_check_chunk(cpu, zeros, payload, &chunk);
    lcz_cpu_destroy(cpu);
    while (count-- > 0) {
        uint8_t record[LCZ_CHUNK_HEADER_BYTES];
        lcz_chunk_header header = lcz_ledger_next_header(&ledger, &chunk);
        CHECK(lcz_ledger_add_chunk(&ledger, &header));
        lcz_chunk_header_write(record, &header);
        append(&file, record, sizeof record);
        append(&file, payload, lcz_padded_size(chunk.stored_size));
    }
}

static void add_zeros(uint32_t count, uint32_t size) {
    add_chunks(count, (lcz_chunk){.pipeline = LCZ_PIPELINE_ZEROS, .raw_size = size}, file.data);
}

static void add_records(uint32_t count, uint32_t size) {
    static uint8_t record[LCZ_SKIPPABLE_MAX_BYTES + 3 * LCZ_SKIPPABLE_EDGE_BYTES];
    lcz_skippable_enclose(record, (lcz_skippable){LCZ_RECORD_KIND_USER, size});
    while (count-- > 0) {
        CHECK(lcz_ledger_add_skippable(&ledger, size));
        append(&file, record, lcz_skippable_record_size(size));
    }
}

static void close_frame(void) {
    append(&file, lcz_ledger_close_frame(&ledger, false), lcz_ledger_tail_size(&ledger));
}

/* Each builds a file that passes its limit by `excess`, which may be 0. */
static void large_chunk(uint32_t excess) {
    open_frame(LCZ_CHUNK_LOG_MAX);
    add_zeros(1, LCZ_CHUNK_MAX_BYTES + excess);
    close_frame();
}

static void large_chunks_announced(uint32_t excess) {
    open_frame(LCZ_CHUNK_LOG_MAX + excess);
    close_frame();
}

static void many_chunks(uint32_t excess) {
    open_frame(LCZ_CHUNK_LOG_MIN);
    add_zeros(LCZ_FRAME_MAX_CHUNKS + excess, 1);
    close_frame();
}

static void large_frame(uint32_t excess) {
    open_frame(LCZ_CHUNK_LOG_MAX);
    add_zeros(LCZ_FRAME_MAX_RAW_BYTES / LCZ_CHUNK_MAX_BYTES, LCZ_CHUNK_MAX_BYTES);
    add_zeros(excess, 1);
    close_frame();
}

static void many_records(uint32_t excess) {
    open_frame(LCZ_CHUNK_LOG_MIN);
    add_records(LCZ_FRAME_MAX_SKIPPABLES + excess, 1);
    close_frame();
}

static void large_record(uint32_t excess) {
    open_frame(LCZ_CHUNK_LOG_MIN);
    add_records(1, LCZ_SKIPPABLE_MAX_BYTES + excess);
    close_frame();
}

static void large_record_after_frame(uint32_t excess) {
    large_chunks_announced(0);
    add_records(1, LCZ_SKIPPABLE_MAX_BYTES + excess);
}

static lcz_status test_from_front(void) {
    int fd = file_of(file);
    lcz_status status = lcz_decompress_fd(context, fd, -1);
    close(fd);
    return status;
}

/* Reads the last chunk and the first record, and leaves the cause of a failure in `cause`. */
static lcz_status test_by_seeking(char *cause, size_t capacity) {
    lcz_seekable *seekable = NULL;
    lcz_status status = lcz_seekable_open_memory(context, file.data, file.size, &seekable);
    snprintf(cause, capacity, "%s", lcz_message(context));
    if (status)
        return status;
    uint8_t byte = 0;
    size_t got = 0;
    lcz_record_info info = {.struct_size = sizeof info};
    status = lcz_seekable_pread(seekable, &byte, 1, lcz_seekable_size(seekable) - 1, &got);
    if (!status && lcz_seekable_record_count(seekable) > 0)
        status = lcz_seekable_read_record(seekable, 0, &info, NULL, 0);
    lcz_seekable_message(seekable, cause, capacity);
    lcz_seekable_close(seekable);
    return status;
}

/* Also checks that neither reader allocates much. */
static void check_verdict(lcz_status expected, const char *words) {
    char cause[200];
    largest_allocation = 0;
    CHECK_EQ(test_from_front(), expected);
    CHECK_SAYS(context, words);
    CHECK_EQ(test_by_seeking(cause, sizeof cause), expected);
    CHECK(strstr(cause, words) != NULL);
    CHECK_LE(largest_allocation, 3 * MIB);
}

static void a_file_at_each_limit_is_read_and_one_past_it_is_refused_by_name(void) {
    static const struct {
        void (*build)(uint32_t excess);
        lcz_status status;
        const char *words;
    } limits[] = {
        {large_chunk, LCZ_ERROR_CORRUPT, "limit of 2097152 bytes in a chunk"},
        {large_chunks_announced, LCZ_ERROR_UNSUPPORTED, "limit of 2097152 bytes in a chunk"},
        {many_chunks, LCZ_ERROR_CORRUPT, "limit of 16384 chunks in a frame"},
        {large_frame, LCZ_ERROR_CORRUPT, "limit of 1073741824 original bytes in a frame"},
        {many_records, LCZ_ERROR_CORRUPT, "limit of 1024 skippable records in a frame"},
        {large_record, LCZ_ERROR_CORRUPT, "limit of 1048576 bytes in a skippable record"},
        {large_record_after_frame, LCZ_ERROR_CORRUPT, "limit of 1048576 bytes in a skippable"},
    };
    for (size_t i = 0; i < COUNT(limits); i++) {
        TEST_CASE(i, "%s", limits[i].words);
        limits[i].build(0);
        check_verdict(LCZ_OK, "");
        limits[i].build(1);
        check_verdict(limits[i].status, limits[i].words);
    }
}

static void a_footer_cannot_claim_bytes_that_its_chunks_lack(void) {
    open_frame(LCZ_CHUNK_LOG_MAX);
    add_zeros(512, 1);
    ledger.frame.raw_size = LCZ_FRAME_MAX_RAW_BYTES;
    close_frame();
    check_verdict(LCZ_ERROR_CORRUPT, "corrupt data");
    uint64_t size = 1;
    CHECK_EQ(lcz_decompressed_size(context, file.data, file.size, &size), LCZ_ERROR_CORRUPT);
    CHECK_EQ(size, 0);
    large_frame(0);
    CHECK_OK(lcz_decompressed_size(context, file.data, file.size, &size));
    CHECK_EQ(size, LCZ_FRAME_MAX_RAW_BYTES);
}

static void a_footer_cannot_claim_more_than_the_file_holds(void) {
    open_frame(LCZ_CHUNK_LOG_MAX);
    ledger.frame.frame_size = 0xF0000000;
    close_frame();
    check_verdict(LCZ_ERROR_CORRUPT, "footer");
}

/* One block of 1000 zeros, under a header that declares a window or a content size. */
static void check_zstd_header(bytes header, lcz_status expected) {
    static const uint8_t magic[] = {0x28, 0xB5, 0x2F, 0xFD}, block[] = {0x43, 0x1F, 0, 0};
    uint8_t payload[32] = {0};
    uint8_t *end = mempcpy(mempcpy(payload, magic, sizeof magic), header.data, header.size);
    end = mempcpy(end, block, sizeof block);
    open_frame(LCZ_CHUNK_LOG_MAX);
    add_chunks(1,
               (lcz_chunk){.pipeline = LCZ_PIPELINE_ZSTD,
                           .raw_size = 1000,
                           .stored_size = (uint32_t)(end - payload)},
               payload);
    close_frame();
    check_verdict(expected, expected ? "malformed payload" : "");
}

static void the_sizes_in_a_zstd_frame_cost_no_memory(void) {
    uint8_t gibibyte_window[] = {0x00, 20 << 3}, terabyte_window[] = {0x00, 30 << 3};
    uint8_t terabyte_content[] = {0xE0, 0, 0, 0, 0, 0, 1, 0, 0};
    check_zstd_header((bytes){gibibyte_window, sizeof gibibyte_window, 0}, LCZ_OK);
    check_zstd_header((bytes){terabyte_window, sizeof terabyte_window, 0}, LCZ_ERROR_CORRUPT);
    check_zstd_header((bytes){terabyte_content, sizeof terabyte_content, 0}, LCZ_ERROR_CORRUPT);
}

static int discard(void *user, const void *data, size_t size) {
    (void)data;
    *(size_t *)user += size;
    return 0;
}

/* 128 spans would give each of 32 threads its four slots. */
static void an_ordinary_file_fits_whatever_the_threads(void) {
    enum { SPANS = 128 };
    bytes span = sample(1, SPAN), packed = compressed(context, span);
    file.size = 0;
    for (int i = 0; i < SPANS; i++)
        append(&file, packed.data, packed.size);
    for (int threads = 0; threads <= 64; threads += 64) {
        CHECK_OK(lcz_set(context, LCZ_PARAM_THREADS, threads));
        CHECK_OK(test_from_front());
        size_t size = 0;
        lcz_writer *writer = NULL;
        CHECK_OK(lcz_writer_open(context, discard, &size, &writer));
        for (int i = 0; i < SPANS / 2; i++)
            CHECK_OK(lcz_writer_write(writer, span.data, SPAN));
        CHECK_OK(lcz_writer_finish(writer));
        lcz_writer_close(writer);
    }
    free(packed.data);
    free(span.data);
}

/* The caps stay for the other tests. */
static void each_cap_lowers_the_thread_count(void) {
    const struct rlimit cap = {256 * MIB, 256 * MIB};
    CHECK_EQ(setrlimit(RLIMIT_DATA, &cap), 0);
    CHECK_EQ(lcz_thread_count(64), 3);
    CHECK_EQ(lcz_thread_count(2), 2);
    CHECK_EQ(setrlimit(RLIMIT_AS, &cap), 0);
    CHECK_EQ(lcz_thread_count(64), 1);
    CHECK_EQ(lcz_thread_count(0), 1);
}

int main(void) {
    RUN_TEST(each_cap_lowers_the_thread_count);
    context = new_context(0);
    RUN_TEST(a_footer_cannot_claim_bytes_that_its_chunks_lack);
    RUN_TEST(a_footer_cannot_claim_more_than_the_file_holds);
    RUN_TEST(the_sizes_in_a_zstd_frame_cost_no_memory);
    RUN_TEST(an_ordinary_file_fits_whatever_the_threads);
    RUN_TEST(a_file_at_each_limit_is_read_and_one_past_it_is_refused_by_name);
    return 0;
}
