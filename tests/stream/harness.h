/* Byte strings, sample data and shorthands that the tests of stream/ share. */
#ifndef LCZ_TESTS_STREAM_HARNESS_H
#define LCZ_TESTS_STREAM_HARNESS_H

#include <lcz/lcz.h>
#include <stdbool.h>

#include "tests/support/check.h"

enum { KIB = 1 << 10, MIB = 1 << 20, SPAN = 2 * MIB };

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CHECK_OK(call) CHECK_EQ(call, LCZ_OK)
#define CHECK_SAME(a, b) (CHECK_EQ((a).size, (b).size), CHECK_BYTES((a).data, (b).data, (a).size))
#define CHECK_SAYS(context, words) CHECK(strstr(lcz_message(context), words) != NULL)

typedef struct {
    uint8_t *data;
    size_t size, capacity;
} bytes;

void append(bytes *to, const void *data, size_t size);
bytes slice(bytes whole, size_t from, size_t to); /* a view, not to be freed */

/* An lcz_write_fn that appends to the `bytes` at `user`. */
int append_sink(void *user, const void *data, size_t size);

/* Stretches of numbers, text, zeros and noise, so that every kind of chunk occurs. */
bytes sample(uint64_t seed, size_t size);

/* Level 1, so that the tests' time goes to the stream and not to the codec. */
lcz_context *new_context(int threads);

bytes compressed(lcz_context *context, bytes original);
void check_restores(lcz_context *context, bytes packed, bytes original);

/* Each replaces `out` by the good bytes, also after a failure. The buffer has room for `limit`; the
 * reader's source gives at most `step` bytes a call. */
lcz_status decode_buffer(lcz_context *context, bytes packed, size_t limit, bytes *out);
lcz_status decode_reader(lcz_context *context, bytes packed, size_t step, bytes *out);

/* Reads all of `packed` through the seekable reader, skippable records included. */
lcz_status decode_seeking(lcz_context *context, bytes packed, bytes *out);

lcz_chunk_info chunk_info(bytes packed, uint64_t chunk);

/* An unnamed regular file, positioned at its start. */
int file_of(bytes contents);
bytes contents_of(int fd);

typedef lcz_status (*fd_call)(lcz_context *context, int in, int out);

/* Runs `call` from file to file. */
lcz_status through_files(fd_call call, lcz_context *context, bytes in, bytes *out);

/* Runs `call` from pipe to pipe; the input arrives in pieces of seeded sizes. */
lcz_status through_pipes(fd_call call, lcz_context *context, bytes in, uint64_t seed, bool blocking,
                         bytes *out);

#endif
