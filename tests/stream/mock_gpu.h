/* The controls of mock_gpu.c, which stands in for codec/gpu.h and runs the CPU engine. */
#ifndef LCZ_TESTS_STREAM_MOCK_GPU_H
#define LCZ_TESTS_STREAM_MOCK_GPU_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    _Atomic bool absent, needs_compiling, refuses_pinning, refuses_slots;
    _Atomic int failing_batch;       /* counts down; the batch that meets 0 is lost */
    _Atomic int calls_until_failure; /* if positive; counts calls that start a copy or a kernel */
    _Atomic int opened;
    _Atomic int live_objects; /* devices, slots and pinned ranges */
    _Atomic size_t pinned_bytes;
} mock_gpu_state;

extern mock_gpu_state mock_gpu;

#endif
