/* Input that is read from front to back: memory, a descriptor or a callback. */
#include "stream/input.h"

#include <errno.h>
#include <string.h>

#include "os/page_cache.h"
#include "os/pipes.h"
#include "stream/amounts.h"
#include "stream/cpu_count.h"

enum {
    /* Smaller files gain nothing from workers, and those of /proc and /sys misstate their size. */
    LARGE_FILE_BYTES = 4 << 20,
    FILE_WINDOW_BYTES = 1 << 10,
    FIRST_WINDOW_BYTES = 64 << 10, /* all that a short stream pays for */
    DESCRIPTOR_WINDOW_BYTES = 512 << 10,
    /* All that one call gave is delivered before the next, so this bounds the parallel work. */
    CALLBACK_WINDOW_BYTES = 8 << 20,
    /* Reading ahead costs a thread and a copy, which pay for a long stream on spare cores. */
    READ_AHEAD_AFTER_BYTES = 4 << 20,
    READ_AHEAD_LEAST_THREADS = 3,
};

lcz_input lcz_input_from_memory(const void *data, size_t size) {
    return (lcz_input){
        .kind = LCZ_INPUT_MEMORY, .size = size, .next = data, .available = size, .ended = true};
}

lcz_input lcz_input_from_descriptor(int fd, const lcz_progress *progress) {
    lcz_input input = {.kind = LCZ_INPUT_DESCRIPTOR, .fd = fd, .progress = progress};
    lcz_descriptor_info info = lcz_descriptor_prepare(fd);
    input.pipe = input.may_widen = info.pipe;
    if (info.regular && info.size >= info.position + LARGE_FILE_BYTES) {
        input.kind = LCZ_INPUT_FILE;
        input.base = info.position;
        input.size = info.size - info.position;
        lcz_os_expect_reading_from(fd, input.base);
    }
    return input;
}

lcz_input lcz_input_from_callback(lcz_read_fn read, void *user) {
    return (lcz_input){.kind = LCZ_INPUT_CALLBACK, .read = read, .user = user};
}

void lcz_input_allow_read_ahead(lcz_input *input, int64_t threads) {
    input->may_read_ahead = input->pipe;
    input->threads = threads;
}

static void consider_widening(lcz_input *input) {
    if (!input->may_widen || input->offset < LCZ_WIDEN_AFTER_BYTES)
        return;
    input->may_widen = false;
    lcz_pipe_widen(input->fd);
}

static void consider_reading_ahead(lcz_input *input) {
    if (!input->may_read_ahead || input->offset < READ_AHEAD_AFTER_BYTES)
        return;
    input->may_read_ahead = false;
    if (lcz_thread_count((unsigned)input->threads) >= READ_AHEAD_LEAST_THREADS)
        input->ahead = lcz_read_ahead_start(input->fd);
}

void lcz_input_become_stream(lcz_input *input) {
    if (input->kind != LCZ_INPUT_FILE)
        return;
    lcz_os_seek(input->fd, (int64_t)(input->base + input->offset), SEEK_SET);
    input->kind = LCZ_INPUT_DESCRIPTOR;
    input->available = 0;
}

void lcz_input_close(lcz_input *input) {
    lcz_input_become_stream(input);
    lcz_read_ahead_stop(input->ahead);
    lcz_buffer_free(&input->window);
}

/* Returns 0, ETIMEDOUT with *timed_out set, or another errno value. */
static int read_descriptor(const lcz_input *input, uint8_t *data, size_t capacity, int timeout_ms,
                           size_t *got, bool *timed_out) {
    lcz_read_ahead *ahead = input->ahead;
    int fd = ahead ? lcz_read_ahead_descriptor(ahead) : input->fd;
    for (bool wait = !ahead && timeout_ms != LCZ_WAIT_FOREVER;; wait = true) {
        int failure = wait ? lcz_os_wait_to_read(fd, timeout_ms) : 0;
        *timed_out = failure == ETIMEDOUT;
        if (failure)
            return failure;
        ptrdiff_t size =
            ahead ? lcz_read_ahead_take(ahead, data, capacity) : lcz_os_read(fd, data, capacity);
        if (size >= 0) {
            *got = (size_t)size;
            return 0;
        }
        if (errno != EAGAIN)
            return errno;
    }
}

lcz_arrival lcz_input_read(lcz_input *input, uint8_t *data, size_t capacity, int timeout_ms,
                           size_t *got, lcz_error *error) {
    *got = 0;
    if (input->ended)
        return LCZ_INPUT_END;
    bool timed_out = timeout_ms != LCZ_WAIT_FOREVER;
    int failure = 0;
    if (input->kind == LCZ_INPUT_DESCRIPTOR) {
        consider_widening(input);
        consider_reading_ahead(input);
        while ((failure = read_descriptor(input, data, capacity, timeout_ms, got, &timed_out)) ==
               EINTR)
            if (!lcz_progress_report(input->progress, error))
                return LCZ_INPUT_FAILED;
    } else if (!timed_out) {
        failure = input->read(input->user, data, capacity, got);
    }
    if (timed_out)
        return LCZ_INPUT_WAITING;
    if (failure || *got > capacity) {
        lcz_error_set_errno(error, LCZ_ERROR_READ, failure ? failure : EOVERFLOW,
                            input->offset + input->available);
        return LCZ_INPUT_FAILED;
    }
    input->ended = *got == 0;
    return input->ended ? LCZ_INPUT_END : LCZ_INPUT_READY;
}

static lcz_arrival peek_file(lcz_input *input, size_t size, lcz_error *error) {
    size_t wanted = lcz_at_least(size, FILE_WINDOW_BYTES);
    size_t length = lcz_at_most(input->size - input->offset, wanted);
    input->available = 0;
    if (!lcz_buffer_reserve(&input->window, wanted)) {
        lcz_fail_memory(error);
        return LCZ_INPUT_FAILED;
    }
    if (!lcz_descriptor_pread(input->fd, input->window.data, length, input->base + input->offset,
                              error))
        return LCZ_INPUT_FAILED;
    input->next = input->window.data;
    input->available = length;
    return length >= size ? LCZ_INPUT_READY : LCZ_INPUT_END;
}

/* Moves the available bytes to the front of a window that holds at least `size`. */
static bool make_room(lcz_input *input, size_t size) {
    size_t most =
        input->kind == LCZ_INPUT_CALLBACK ? CALLBACK_WINDOW_BYTES : DESCRIPTOR_WINDOW_BYTES;
    size_t usual = input->offset < FIRST_WINDOW_BYTES ? FIRST_WINDOW_BYTES : most;
    if (input->available > 0 && input->next != input->window.data)
        memmove(input->window.data, input->next, input->available);
    bool grown = lcz_buffer_grow(&input->window, lcz_at_least(size, usual));
    input->next = input->window.data;
    return grown;
}

static lcz_arrival peek_stream(lcz_input *input, size_t size, int timeout_ms, lcz_error *error) {
    if (!make_room(input, size)) {
        lcz_fail_memory(error);
        return LCZ_INPUT_FAILED;
    }
    while (input->available < size) {
        size_t got = 0;
        lcz_arrival arrival =
            lcz_input_read(input, input->window.data + input->available,
                           input->window.capacity - input->available, timeout_ms, &got, error);
        if (arrival != LCZ_INPUT_READY)
            return arrival;
        input->available += got;
    }
    return LCZ_INPUT_READY;
}

lcz_arrival lcz_input_peek(lcz_input *input, size_t size, int timeout_ms, lcz_error *error) {
    if (input->available >= size)
        return LCZ_INPUT_READY;
    if (input->ended)
        return LCZ_INPUT_END;
    return input->kind == LCZ_INPUT_FILE ? peek_file(input, size, error)
                                         : peek_stream(input, size, timeout_ms, error);
}

void lcz_input_skip(lcz_input *input, uint64_t size) {
    size_t held = lcz_at_most(size, input->available);
    if (held > 0)
        input->next += held;
    input->available -= held;
    input->offset += size;
}
