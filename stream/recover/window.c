/* The part of the input that recovery has in view. */
#include "stream/recover/window.h"

#include "os/descriptor.h"
#include "stream/amounts.h"

enum { LEAST_STEP_BYTES = 64 << 10, MOST_STEP_BYTES = 4 << 20 };

void lcz_window_open(lcz_window *window, int fd, const lcz_progress *progress, lcz_error *error) {
    *window = (lcz_window){
        .input = lcz_medium_can_seek(fd) ? lcz_input_from_callback(lcz_medium_read, &window->medium)
                                         : lcz_input_from_descriptor(fd, progress),
        .medium = {.fd = fd, .progress = progress, .error = error},
        .file = lcz_descriptor_prepare(fd),
        .error = error,
    };
}

bool lcz_window_reach(lcz_window *window, uint64_t end) {
    lcz_input *input = &window->input;
    /* Each step may move all that is in view, so it is in proportion to that. */
    while (lcz_window_end(window) < end && !input->ended && !window->error->status) {
        size_t step =
            lcz_at_least(lcz_at_most(input->available, MOST_STEP_BYTES), LEAST_STEP_BYTES);
        lcz_input_peek(input, input->available + step, LCZ_WAIT_FOREVER, window->error);
    }
    return lcz_window_end(window) >= end;
}
