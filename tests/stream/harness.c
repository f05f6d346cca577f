/* Byte strings, sample data and shorthands that the tests of stream/ share. */
#include "tests/stream/harness.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "stream/amounts.h"
#include "tests/support/data.h"

static void reserve(bytes *string, size_t capacity) {
    if (string->data && capacity <= string->capacity)
        return;
    string->capacity = lcz_at_least(capacity, 2 * string->capacity + 1);
    string->data = realloc(string->data, string->capacity);
    CHECK(string->data != NULL);
}

void append(bytes *to, const void *data, size_t size) {
    reserve(to, to->size + size);
    if (size > 0)
        memcpy(to->data + to->size, data, size);
    to->size += size;
}

bytes slice(bytes whole, size_t from, size_t to) {
    CHECK(from <= to && to <= whole.size);
    return (bytes){whole.data + from, to - from, 0};
}

int append_sink(void *user, const void *data, size_t size) {
    append(user, data, size);
    return 0;
}

bytes sample(uint64_t seed, size_t size) {
    static const char *const kinds[] = {"smooth/2", "text/1",    "smooth-float/4",
                                        "zeros/1",  "counter/8", "random/1"};
    const size_t stretch = lcz_at_most(size / COUNT(kinds) + 1, 300 * KIB + 8);
    bytes data = {test_alloc(size), size, size};
    for (size_t i = 0; i * stretch < size; i++)
        test_fill(kinds[i % COUNT(kinds)], seed + i, data.data + i * stretch,
                  lcz_at_most(size - i * stretch, stretch));
    return data;
}

lcz_context *new_context(int threads) {
    lcz_context *context = NULL;
    CHECK_OK(lcz_context_create(&context));
    CHECK_OK(lcz_set(context, LCZ_PARAM_THREADS, threads));
    CHECK_OK(lcz_set(context, LCZ_PARAM_LEVEL, 1));
    return context;
}

bytes compressed(lcz_context *context, bytes original) {
    size_t bound = lcz_compress_bound(context, original.size);
    bytes packed = {test_alloc(bound), 0, bound};
    CHECK_OK(lcz_compress(context, original.data, original.size, packed.data, bound, &packed.size));
    return packed;
}

void check_restores(lcz_context *context, bytes packed, bytes original) {
    bytes restored = {0};
    CHECK_OK(decode_buffer(context, packed, original.size, &restored));
    CHECK_SAME(restored, original);
    free(restored.data);
}

lcz_status decode_buffer(lcz_context *context, bytes packed, size_t limit, bytes *out) {
    reserve(out, limit);
    return lcz_decompress(context, packed.data, packed.size, out->data, limit, &out->size);
}

typedef struct {
    bytes rest;
    size_t step;
} stepped_source;

static int read_step(void *user, void *data, size_t capacity, size_t *got) {
    stepped_source *source = user;
    *got = lcz_at_most(source->rest.size, lcz_at_most(capacity, source->step));
    memcpy(data, source->rest.data, *got);
    source->rest = slice(source->rest, *got, source->rest.size);
    return 0;
}

lcz_status decode_reader(lcz_context *context, bytes packed, size_t step, bytes *out) {
    stepped_source source = {packed, step};
    lcz_reader *reader = NULL;
    lcz_status status = lcz_reader_open(context, read_step, &source, &reader);
    out->size = 0;
    for (size_t got = 1; !status && got > 0;) {
        uint8_t piece[50000];
        status = lcz_reader_read(reader, piece, sizeof piece, &got);
        append(out, piece, got);
    }
    lcz_reader_close(reader);
    return status;
}

lcz_status decode_seeking(lcz_context *context, bytes packed, bytes *out) {
    lcz_seekable *seekable = NULL;
    lcz_status status = lcz_seekable_open_memory(context, packed.data, packed.size, &seekable);
    out->size = 0;
    if (status)
        return status;
    reserve(out, lcz_seekable_size(seekable));
    status = lcz_seekable_pread(seekable, out->data, out->capacity, 0, &out->size);
    for (uint64_t i = 0; !status && i < lcz_seekable_record_count(seekable); i++) {
        uint8_t data[KIB];
        lcz_record_info info = {.struct_size = sizeof info};
        status = lcz_seekable_read_record(seekable, i, &info, data, sizeof data);
    }
    lcz_seekable_close(seekable);
    return status;
}

lcz_chunk_info chunk_info(bytes packed, uint64_t chunk) {
    lcz_seekable *seekable = NULL;
    lcz_chunk_info info = {.struct_size = sizeof info};
    CHECK_OK(lcz_seekable_open_memory(NULL, packed.data, packed.size, &seekable));
    CHECK_OK(lcz_seekable_chunk_info(seekable, chunk, &info));
    lcz_seekable_close(seekable);
    return info;
}

int file_of(bytes contents) {
    int fd = memfd_create("lcz-test", MFD_CLOEXEC);
    CHECK(fd >= 0);
    if (contents.size > 0)
        CHECK_EQ(pwrite(fd, contents.data, contents.size, 0), contents.size);
    return fd;
}

static void read_to_end(int fd, bytes *out) {
    out->size = 0;
    for (ssize_t got = 1; got > 0; out->size += (size_t)got) {
        reserve(out, out->size + 64 * KIB);
        got = read(fd, out->data + out->size, out->capacity - out->size);
        CHECK(got >= 0);
    }
}

bytes contents_of(int fd) {
    bytes contents = {0};
    CHECK_EQ(lseek(fd, 0, SEEK_SET), 0);
    read_to_end(fd, &contents);
    return contents;
}

lcz_status through_files(fd_call call, lcz_context *context, bytes in, bytes *out) {
    int from = file_of(in), to = file_of((bytes){0});
    lcz_status status = call(context, from, to);
    free(out->data);
    *out = contents_of(to);
    close(from);
    close(to);
    return status;
}

typedef struct {
    int fd;
    bytes *contents;
    uint64_t seed;
} pipe_end;

/* Signals are meant for the call under test. */
static void block_signals(void) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
}

static void *feed(void *argument) {
    pipe_end *end = argument;
    test_random random = {end->seed};
    block_signals();
    for (size_t at = 0; at < end->contents->size;) {
        size_t step = 1 + test_random_below(&random, 1U << test_random_below(&random, 20));
        ssize_t put =
            write(end->fd, end->contents->data + at, lcz_at_most(end->contents->size - at, step));
        if (put < 0)
            break; /* the call has failed and closed its end */
        at += (size_t)put;
    }
    close(end->fd);
    return NULL;
}

static void *drain(void *argument) {
    pipe_end *end = argument;
    block_signals();
    read_to_end(end->fd, end->contents);
    close(end->fd);
    return NULL;
}

lcz_status through_pipes(fd_call call, lcz_context *context, bytes in, uint64_t seed, bool blocking,
                         bytes *out) {
    int from[2], to[2];
    CHECK(pipe(from) == 0 && pipe(to) == 0);
    if (!blocking)
        CHECK(fcntl(from[0], F_SETFL, O_NONBLOCK) == 0 && fcntl(to[1], F_SETFL, O_NONBLOCK) == 0);
    pipe_end source = {from[1], &in, seed}, sink = {to[0], out, 0};
    pthread_t feeder, drainer;
    CHECK_EQ(pthread_create(&feeder, NULL, feed, &source), 0);
    CHECK_EQ(pthread_create(&drainer, NULL, drain, &sink), 0);
    lcz_status status = call(context, from[0], to[1]);
    close(from[0]);
    close(to[1]);
    pthread_join(feeder, NULL);
    pthread_join(drainer, NULL);
    return status;
}
