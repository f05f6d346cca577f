/* Input that is read from front to back: memory, a descriptor or a callback. */
#ifndef LCZ_STREAM_INPUT_H
#define LCZ_STREAM_INPUT_H

#include "stream/buffer.h"
#include "stream/descriptor.h"
#include "stream/progress.h"
#include "stream/read_ahead.h"

typedef enum {
    LCZ_INPUT_MEMORY,
    LCZ_INPUT_FILE, /* a large regular file, most of which the workers read */
    LCZ_INPUT_DESCRIPTOR,
    LCZ_INPUT_CALLBACK,
} lcz_input_kind;

typedef struct {
    lcz_input_kind kind;
    int fd;
    lcz_read_fn read;
    void *user;
    const lcz_progress *progress;
    uint64_t base;       /* a file's position at the start */
    uint64_t size;       /* of memory or a file, from `base`; otherwise 0 */
    uint64_t offset;     /* bytes consumed */
    const uint8_t *next; /* `available` bytes that start at `offset` */
    size_t available;
    bool ended;
    lcz_buffer window;
    bool pipe, may_widen, may_read_ahead;
    int64_t threads; /* as the parameter */
    lcz_read_ahead *ahead;
} lcz_input;

typedef enum { LCZ_INPUT_READY, LCZ_INPUT_WAITING, LCZ_INPUT_END, LCZ_INPUT_FAILED } lcz_arrival;

lcz_input lcz_input_from_memory(const void *data, size_t size);
lcz_input lcz_input_from_descriptor(int fd, const lcz_progress *progress);
lcz_input lcz_input_from_callback(lcz_read_fn read, void *user);
void lcz_input_close(lcz_input *input);

/* For a calling thread that has writing to do: a pipe that proves long is then read by another
 * thread, if there are enough. */
void lcz_input_allow_read_ahead(lcz_input *input, int64_t threads);

/* Whether bytes can be had only once, and may be slow to come. */
static inline bool lcz_input_is_stream(const lcz_input *input) {
    return input->kind == LCZ_INPUT_DESCRIPTOR || input->kind == LCZ_INPUT_CALLBACK;
}

/* Goes on with a file as with any descriptor, from `offset`: it may have grown. */
void lcz_input_become_stream(lcz_input *input);

/* One read from a stream, past the window. A callback cannot say whether it would wait, so it is
 * called only with LCZ_WAIT_FOREVER. */
lcz_arrival lcz_input_read(lcz_input *input, uint8_t *data, size_t capacity, int timeout_ms,
                           size_t *got, lcz_error *error);

/* Makes `size` bytes available. At the end, all that remain are. It may move `next`. */
lcz_arrival lcz_input_peek(lcz_input *input, size_t size, int timeout_ms, lcz_error *error);

/* Consumes bytes, which in a stream must be available. */
void lcz_input_skip(lcz_input *input, uint64_t size);

#endif
