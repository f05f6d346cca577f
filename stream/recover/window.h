/* The part of the input that recovery has in view, addressed by offsets from the input's start. */
#ifndef LCZ_STREAM_RECOVER_WINDOW_H
#define LCZ_STREAM_RECOVER_WINDOW_H

#include "stream/input.h"
#include "stream/recover/medium.h"

typedef struct {
    lcz_input input;
    lcz_medium medium;
    lcz_descriptor_info file; /* what has left the window can be read again if it is `regular` */
    lcz_error *error;
} lcz_window;

/* lcz_input_close ends it. */
void lcz_window_open(lcz_window *window, int fd, const lcz_progress *progress, lcz_error *error);

/* Reads on until all before `end` is in view, which may move the bytes. Returns false if the input
 * ends first or, with the error set, cannot be read. */
bool lcz_window_reach(lcz_window *window, uint64_t end);

static inline uint64_t lcz_window_end(const lcz_window *window) {
    return window->input.offset + window->input.available;
}

static inline bool lcz_window_is_input_end(const lcz_window *window, uint64_t offset) {
    return window->input.ended && offset >= lcz_window_end(window);
}

static inline const uint8_t *lcz_window_at(const lcz_window *window, uint64_t offset) {
    return window->input.next + (offset - window->input.offset);
}

/* Lets go of all before `offset`. */
static inline void lcz_window_release(lcz_window *window, uint64_t offset) {
    lcz_input_skip(&window->input, offset - window->input.offset);
}

#endif
