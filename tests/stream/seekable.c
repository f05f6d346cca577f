/* The seekable reader. */
#include <errno.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

#include "stream/amounts.h"
#include "stream/seek/seekable.h"
#include "tests/stream/harness.h"
#include "tests/support/random.h"

enum { CHUNK = 16 * KIB, SIZE = 6 * MIB + 77 };

static bytes original, packed;
static int packed_fd;

static lcz_seekable *open_with(int threads, int64_t memory) {
    lcz_context *context = new_context(threads);
    lcz_seekable *seekable = NULL;
    CHECK_OK(lcz_set(context, LCZ_PARAM_MEMORY, memory));
    CHECK_OK(lcz_seekable_open_fd(context, packed_fd, &seekable));
    lcz_context_destroy(context);
    return seekable;
}

static void check_range(lcz_seekable *seekable, size_t offset, size_t size) {
    uint8_t *data = test_alloc(size);
    size_t got = 0;
    CHECK_OK(lcz_seekable_pread(seekable, data, size, offset, &got));
    CHECK_EQ(got, offset < SIZE ? lcz_at_most(SIZE - offset, size) : 0);
    if (got > 0)
        CHECK_BYTES(data, original.data + offset, got);
    free(data);
}

static void only_touched_chunks_are_decoded_and_only_once(void) {
    static const size_t reads[][3] = {{5 * CHUNK + 9, 4096, 1}, {5 * CHUNK, 100, 1},
                                      {9 * CHUNK - 1, 2, 3},    {20 * CHUNK + 1, 9 * CHUNK, 13},
                                      {SIZE, 10, 13},           {SIZE + 99, 10, 13},
                                      {77 * CHUNK, 0, 13},      {SIZE - 1, 10, 14}};
    lcz_seekable *seekable = open_with(4, 0);
    for (size_t i = 0; i < COUNT(reads); i++) {
        TEST_CASE(i, "%zu bytes at %zu", reads[i][1], reads[i][0]);
        check_range(seekable, reads[i][0], reads[i][1]);
        CHECK_EQ(lcz_seekable_chunks_decoded(seekable), reads[i][2]);
    }
    lcz_seekable_close(seekable);
}

static void sequential_reads_are_decoded_ahead_within_the_budget(void) {
    lcz_seekable *seekable = open_with(3, 20 * CHUNK);
    for (size_t at = 0; at < SIZE; at += 5000) {
        check_range(seekable, at, 5000);
        pthread_mutex_lock(&seekable->cache.lock);
        CHECK_LE(seekable->cache.held, 20 * CHUNK);
        pthread_mutex_unlock(&seekable->cache.lock);
        if (at > MIB && at < 5 * MIB)
            CHECK(seekable->requested_until > at + 4 * CHUNK);
    }
    CHECK_EQ(lcz_seekable_chunks_decoded(seekable), lcz_seekable_chunk_count(seekable));
    lcz_seekable_close(seekable);
}

typedef struct {
    lcz_seekable *seekable;
    test_random random;
} random_reader;

static void *read_at_random(void *argument) {
    random_reader *reader = argument;
    for (int i = 0; i < 300; i++)
        check_range(reader->seekable, test_random_below(&reader->random, i % 2 ? SIZE : 9 * CHUNK),
                    test_random_below(&reader->random, 1U << (i % 19)));
    return NULL;
}

static void threads_share_a_reader_whatever_its_budget(void) {
    static const int64_t budgets[] = {1, 5 * CHUNK, 0};
    for (size_t b = 0; b < COUNT(budgets); b++) {
        lcz_seekable *seekable = open_with(2, budgets[b]);
        pthread_t threads[4];
        random_reader readers[4];
        for (size_t i = 0; i < 4; i++) {
            readers[i] = (random_reader){seekable, {i << 32}};
            CHECK_EQ(pthread_create(&threads[i], NULL, read_at_random, &readers[i]), 0);
        }
        for (size_t i = 0; i < 4; i++)
            pthread_join(threads[i], NULL);
        lcz_seekable_close(seekable);
    }
}

static void chunks_can_be_listed_and_read(void) {
    lcz_seekable *seekable = open_with(1, 0);
    uint64_t count = lcz_seekable_chunk_count(seekable), file_offset = 16;
    CHECK_EQ(count, SIZE / CHUNK + 1);
    CHECK_EQ(lcz_seekable_compressed_size(seekable), packed.size);
    lcz_chunk_info info = {.struct_size = sizeof info};
    uint8_t data[CHUNK];
    size_t size = 0;
    for (uint64_t i = 0; i < count; i++, file_offset += info.compressed_size) {
        char words[200];
        CHECK_OK(lcz_seekable_chunk_info(seekable, i, &info));
        CHECK(info.offset == i * CHUNK && info.compressed_offset == file_offset);
        CHECK_OK(lcz_seekable_read_chunk(seekable, i, data, sizeof data, &size));
        CHECK(size == info.size && XXH3_64bits(data, size) == info.checksum);
        CHECK_BYTES(data, original.data + info.offset, size);
        CHECK_OK(lcz_seekable_describe_chunk(seekable, i, words, sizeof words));
        CHECK(words[0] != 0);
    }
    CHECK_EQ(lcz_seekable_read_chunk(seekable, 0, data, CHUNK - 1, &size), LCZ_ERROR_OUTPUT_FULL);
    CHECK_EQ(size, CHUNK);
    CHECK_EQ(lcz_seekable_chunk_info(seekable, count, &info), LCZ_ERROR_ARGUMENT);
    lcz_seekable_close(seekable);
}

static void the_file_view_reads_and_seeks(void) {
    lcz_seekable *seekable = open_with(1, 0);
    FILE *file = NULL;
    uint8_t data[40000];
    CHECK_OK(lcz_seekable_file(seekable, &file));
    CHECK(fseek(file, 123456, SEEK_SET) == 0 && fgetc(file) == original.data[123456]);
    CHECK(fseek(file, -1000, SEEK_CUR) == 0 && fread(data, 1, sizeof data, file) == sizeof data);
    CHECK_BYTES(data, original.data + 122457, sizeof data);
    CHECK(fseek(file, -10, SEEK_END) == 0 && ftell(file) == SIZE - 10);
    CHECK(fread(data, 1, sizeof data, file) == 10 && feof(file) && !ferror(file));
    CHECK(fseek(file, -SIZE - 1, SEEK_END) != 0);
    CHECK_EQ(fclose(file), 0);
    lcz_seekable_close(seekable);
}

/* Fails for the byte at *user. */
static int read_around_a_bad_byte(void *user, void *data, size_t size, uint64_t offset) {
    uint64_t bad = *(const uint64_t *)user;
    if (offset <= bad && bad < offset + size)
        return EIO;
    memcpy(data, packed.data + offset, size);
    return 0;
}

static void a_bad_chunk_spoils_no_other(void) {
    uint64_t bad = chunk_info(packed, 30).compressed_offset;
    lcz_seekable *seekable = NULL;
    CHECK_OK(
        lcz_seekable_open_callback(NULL, read_around_a_bad_byte, &bad, packed.size, &seekable));
    uint8_t *data = test_alloc(SIZE);
    size_t got = 0;
    char text[200];
    CHECK_EQ(lcz_seekable_pread(seekable, data, SIZE, 1, &got), LCZ_ERROR_READ);
    CHECK_EQ(got, 30 * CHUNK - 1);
    CHECK_BYTES(data, original.data + 1, got);
    CHECK(strstr(lcz_seekable_message(seekable, text, sizeof text), strerror(EIO)) != NULL);
    check_range(seekable, 31 * CHUNK, SIZE);

    FILE *file = NULL;
    CHECK_OK(lcz_seekable_file(seekable, &file));
    CHECK(fread(data, 1, SIZE, file) == 30 * CHUNK && ferror(file));
    CHECK_EQ(fclose(file), 0);
    lcz_seekable_close(seekable);
    free(data);
}

static void what_cannot_be_opened_says_why(void) {
    lcz_context *context = new_context(1);
    lcz_seekable *seekable = NULL;
    int ends[2];
    CHECK_EQ(lcz_seekable_open(context, "no such file.lcz", &seekable), LCZ_ERROR_READ);
    CHECK_EQ(lcz_get_stat(context, LCZ_STAT_ERRNO), ENOENT);
    CHECK_EQ(lcz_seekable_open(context, ".", &seekable), LCZ_ERROR_READ);
    CHECK_SAYS(context, strerror(EISDIR));
    CHECK_EQ(pipe(ends), 0);
    CHECK_EQ(lcz_seekable_open_fd(context, ends[0], &seekable), LCZ_ERROR_NOT_SEEKABLE);
    CHECK(seekable == NULL);
    lcz_context_destroy(context);
}

/* ThreadSanitizer does not let the child of a threaded process start threads. */
#ifndef __SANITIZE_THREAD__
static void a_child_reads_on_after_a_fork_during_read_ahead(void) {
    lcz_seekable *seekable = open_with(3, 0);
    for (size_t at = 0; at < 4 * MIB; at += MIB)
        check_range(seekable, at, MIB);
    pid_t child = fork();
    check_range(seekable, 4 * MIB, SIZE);
    lcz_seekable_close(seekable);
    if (child == 0)
        _exit(0);
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}
#endif

/* A writer of smaller chunks must code them all again. */
static void a_range_is_copied_with_its_whole_chunks_as_they_are(void) {
    enum { FROM = CHUNK + 5, TO = 9 * CHUNK + 7 };
    lcz_seekable *seekable = open_with(2, 0);
    for (int chunk_size = CHUNK; chunk_size >= CHUNK / 2; chunk_size /= 2) {
        lcz_context *context = new_context(2);
        CHECK_OK(lcz_set(context, LCZ_PARAM_CHUNK_SIZE, chunk_size));
        bytes copy = {0};
        lcz_writer *writer = NULL;
        CHECK_OK(lcz_writer_open(context, append_sink, &copy, &writer));
        CHECK_EQ(lcz_writer_copy(writer, seekable, SIZE - 1, 2), LCZ_ERROR_ARGUMENT);
        CHECK_EQ(lcz_writer_copy(writer, NULL, 0, 0), LCZ_ERROR_ARGUMENT);
        CHECK_OK(lcz_writer_write(writer, original.data, FROM));
        CHECK_OK(lcz_writer_copy(writer, seekable, FROM, TO - FROM));
        CHECK_OK(lcz_writer_write(writer, original.data + TO, CHUNK));
        CHECK_OK(lcz_writer_finish(writer));
        lcz_writer_close(writer);
        check_restores(context, copy, slice(original, 0, TO + CHUNK));
        CHECK_EQ(chunk_info(copy, 3).size, chunk_size);
        if (chunk_size == CHUNK)
            CHECK_EQ(chunk_info(copy, 3).checksum, chunk_info(packed, 3).checksum);
        lcz_context_destroy(context);
        free(copy.data);
    }
    lcz_seekable_close(seekable);
}

int main(void) {
    lcz_context *context = new_context(1);
    CHECK_OK(lcz_set(context, LCZ_PARAM_CHUNK_SIZE, CHUNK));
    original = sample(1, SIZE);
    packed = compressed(context, original);
    packed_fd = file_of(packed);
    lcz_context_destroy(context);
    RUN_TEST(only_touched_chunks_are_decoded_and_only_once);
    RUN_TEST(sequential_reads_are_decoded_ahead_within_the_budget);
    RUN_TEST(threads_share_a_reader_whatever_its_budget);
    RUN_TEST(chunks_can_be_listed_and_read);
    RUN_TEST(the_file_view_reads_and_seeks);
    RUN_TEST(a_bad_chunk_spoils_no_other);
    RUN_TEST(a_range_is_copied_with_its_whole_chunks_as_they_are);
    RUN_TEST(what_cannot_be_opened_says_why);
#ifndef __SANITIZE_THREAD__
    RUN_TEST(a_child_reads_on_after_a_fork_during_read_ahead);
#endif
    return 0;
}
