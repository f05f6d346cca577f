/* The library as a Windows program meets it: descriptors in text mode, Windows' pipes, and paths.
 */
#include <lcz/lcz.h>

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <sys/stat.h>
#include <windows.h>

#include "tests/support/data.h"

enum { RAW_BYTES = 9 << 20, PIPE_BYTES = 4096, READERS = 4 };

static uint8_t original[RAW_BYTES], packed[RAW_BYTES + RAW_BYTES / 8],
    got[RAW_BYTES + RAW_BYTES / 8];
static size_t packed_size;
static lcz_context *context;

static int file_of(const wchar_t *name, const void *data, size_t size, int flags) {
    int fd = _wopen(name, _O_WRONLY | _O_CREAT | _O_TRUNC | _O_BINARY, _S_IREAD | _S_IWRITE);
    CHECK(_write(fd, data, (unsigned)size) == (int)size && _close(fd) == 0);
    CHECK((fd = _wopen(name, flags)) >= 0);
    return fd;
}

static size_t drain(int fd) {
    size_t size = 0;
    _setmode(fd, _O_BINARY);
    for (int count; (count = _read(fd, got + size, (unsigned)(sizeof got - size))) > 0;)
        size += (size_t)count;
    CHECK_EQ(_close(fd), 0);
    return size;
}

static HANDLE start(unsigned (*run)(void *), void *user) {
    return (HANDLE)_beginthreadex(NULL, 0, run, user, 0, NULL); // NOLINT(performance-no-int-to-ptr)
}

static void join(HANDLE thread) {
    CHECK_EQ(WaitForSingleObject(thread, INFINITE), WAIT_OBJECT_0);
    CloseHandle(thread);
}

static void text_mode_changes_no_byte_and_appending_appends(void) {
    int in = file_of(L"in", original, RAW_BYTES, _O_RDONLY | _O_TEXT);
    int out = file_of(L"out", "head", 4, _O_WRONLY | _O_APPEND | _O_TEXT);
    CHECK_EQ(lcz_compress_fd(context, in, out), LCZ_OK);
    CHECK_EQ(_setmode(out, _O_BINARY), _O_TEXT);
    CHECK(_close(in) == 0 && _close(out) == 0);
    CHECK_EQ(drain(_open("out", _O_RDONLY)), 4 + packed_size);
    CHECK_BYTES(got, "head", 4);
    CHECK_BYTES(got + 4, packed, packed_size);
}

static unsigned feed_with_empty_writes(void *user) {
    int fd = *(int *)user;
    HANDLE pipe = (HANDLE)_get_osfhandle(fd); // NOLINT(performance-no-int-to-ptr)
    for (DWORD at = 0, put = 0; at < RAW_BYTES; at += put) {
        CHECK(WriteFile(pipe, "", 0, &put, NULL));
        CHECK(WriteFile(pipe, original + at, RAW_BYTES / 64, &put, NULL));
    }
    return (unsigned)_close(fd);
}

static unsigned compress_and_close(void *user) {
    const int *ends = user;
    CHECK_EQ(lcz_compress_fd(context, ends[0], ends[1]), LCZ_OK);
    return (unsigned)(_close(ends[0]) | _close(ends[1]));
}

static void narrow_pipes_carry_every_byte(void) {
    int in[2], out[2];
    CHECK(_pipe(in, PIPE_BYTES, _O_TEXT) == 0 && _pipe(out, PIPE_BYTES, _O_TEXT) == 0);
    int ends[] = {in[0], out[1]};
    HANDLE feeder = start(feed_with_empty_writes, &in[1]), coder = start(compress_and_close, ends);
    CHECK_EQ(drain(out[0]), packed_size);
    CHECK_BYTES(got, packed, packed_size);
    join(feeder);
    join(coder);
}

static void input_that_stalls_is_flushed(void) {
    int in[2], out[2];
    CHECK(_pipe(in, PIPE_BYTES, _O_BINARY) == 0 && _pipe(out, PIPE_BYTES, _O_BINARY) == 0);
    CHECK_EQ(lcz_set(context, LCZ_PARAM_FLUSH_MS, 20), LCZ_OK);
    int ends[] = {in[0], out[1]};
    HANDLE coder = start(compress_and_close, ends);
    CHECK_EQ(_write(in[1], "early", 5), 5);
    lcz_reader *reader = NULL;
    size_t size = 0;
    CHECK_EQ(lcz_reader_open_fd(NULL, out[0], &reader), LCZ_OK);
    CHECK(lcz_reader_read(reader, got, 5, &size) == LCZ_OK && size == 5);
    CHECK_BYTES(got, "early", 5);
    CHECK_EQ(_close(in[1]), 0);
    CHECK(lcz_reader_read(reader, got, 5, &size) == LCZ_OK && size == 0);
    lcz_reader_close(reader);
    join(coder);
    CHECK(_close(out[0]) == 0 && lcz_set(context, LCZ_PARAM_FLUSH_MS, 0) == LCZ_OK);
}

static void a_closed_pipe_is_a_write_error(void) {
    int in = file_of(L"in", original, RAW_BYTES, _O_RDONLY), out[2];
    CHECK(_pipe(out, PIPE_BYTES, _O_BINARY) == 0 && _close(out[0]) == 0);
    CHECK_EQ(lcz_compress_fd(context, in, out[1]), LCZ_ERROR_WRITE);
    CHECK_EQ(lcz_get_stat(context, LCZ_STAT_ERRNO), EPIPE);
    CHECK(_close(in) == 0 && _close(out[1]) == 0);
}

static unsigned read_here_and_there(void *seekable) {
    uint8_t piece[1000];
    for (uint64_t i = 0; i < 100; i++) {
        size_t size = 0, at = test_random_at(GetCurrentThreadId(), i) % (RAW_BYTES - sizeof piece);
        CHECK_EQ(lcz_seekable_pread(seekable, piece, sizeof piece, at, &size), LCZ_OK);
        CHECK_BYTES(piece, original + at, sizeof piece);
    }
    return 0;
}

static void random_access_leaves_the_position_alone(void) {
    int fd = file_of(L"packed", packed, packed_size, _O_RDONLY);
    CHECK_EQ(_lseeki64(fd, 7, SEEK_SET), 7);
    CHECK_EQ(lcz_set(context, LCZ_PARAM_MEMORY, 1 << 20), LCZ_OK);
    lcz_seekable *seekable = NULL;
    CHECK_EQ(lcz_seekable_open_fd(context, fd, &seekable), LCZ_OK);
    HANDLE readers[READERS];
    for (int i = 0; i < READERS; i++)
        readers[i] = start(read_here_and_there, seekable);
    for (int i = 0; i < READERS; i++)
        join(readers[i]);
    lcz_seekable_close(seekable);
    CHECK(_telli64(fd) == 7 && _close(fd) == 0);
}

static void a_path_is_utf8_and_there_is_no_file_view(void) {
    CHECK_EQ(_close(file_of(L"\u6e29\u00e9\U0001F30A", packed, packed_size, _O_RDONLY)), 0);
    lcz_seekable *seekable = NULL;
    CHECK_EQ(lcz_seekable_open(context, u8"\u6e29\u00e9\U0001F30A", &seekable), LCZ_OK);
    CHECK_EQ(lcz_seekable_size(seekable), RAW_BYTES);
    FILE *file = stdin;
    CHECK(lcz_seekable_file(seekable, &file) == LCZ_ERROR_UNSUPPORTED && !file);
    lcz_seekable_close(seekable);
    CHECK_EQ(lcz_seekable_open(context, "latin-1 \xe9", &seekable), LCZ_ERROR_READ);
    CHECK_EQ(lcz_get_stat(context, LCZ_STAT_ERRNO), EILSEQ);
}

int main(void) {
    test_fill("smooth/2", 1, original, RAW_BYTES);
    memcpy(original, "\r\n\x1a\n", 5);
    CHECK(lcz_context_create(&context) == LCZ_OK &&
          lcz_set(context, LCZ_PARAM_THREADS, 4) == LCZ_OK);
    CHECK_EQ(lcz_compress(context, original, RAW_BYTES, packed, sizeof packed, &packed_size),
             LCZ_OK);
    RUN_TEST(text_mode_changes_no_byte_and_appending_appends);
    RUN_TEST(narrow_pipes_carry_every_byte);
    RUN_TEST(input_that_stalls_is_flushed);
    RUN_TEST(a_closed_pipe_is_a_write_error);
    RUN_TEST(random_access_leaves_the_position_alone);
    RUN_TEST(a_path_is_utf8_and_there_is_no_file_view);
    lcz_context_destroy(context);
    return 0;
}
