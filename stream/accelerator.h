/* A context's GPU: when to start it, whether to use it, and what to say about that. */
#ifndef LCZ_STREAM_ACCELERATOR_H
#define LCZ_STREAM_ACCELERATOR_H

#include "stream/params.h"
#include "stream/pool.h"

typedef enum { LCZ_GPU_CLOSED, LCZ_GPU_OPENING, LCZ_GPU_READY, LCZ_GPU_UNUSABLE } lcz_gpu_state;

typedef struct {
    lcz_task opening;
    _Atomic lcz_gpu_state state;
    lcz_gpu *gpu;
    lcz_gpu_status failure; /* why it is unusable */
    int index;
    bool is_optional; /* it is opened under LCZ_DEVICE_AUTO */
    int owner;        /* the process that began to open it, or 0 */
    /* Each of these threads drives one batch at a time on its own CUDA stream, so one batch goes
     * up while another is in the kernels and a third comes down. */
    lcz_pool lanes;

    lcz_device device;
    bool active; /* new batches go to the GPU */
    const char *report;
    char report_text[200];
} lcz_accelerator;

/* How an operation is going on the CPU. */
typedef struct {
    uint64_t elapsed_ns;
    uint64_t engine_ns; /* summed over the threads: the work that a GPU would take over */
    unsigned threads;
    uint64_t input_done, input_size; /* the size is 0 if it is not known */
} lcz_pace;

/* Whether a GPU would shorten the rest of the work. */
bool lcz_gpu_pays(const lcz_pace *pace, bool already_open);

/* `accelerator` is zeroed. */
void lcz_accelerator_init(lcz_accelerator *accelerator);

/* Whether the GPU must be closed before an operation with these parameters. */
bool lcz_accelerator_is_stale(const lcz_accelerator *accelerator, const lcz_params *params);

/* Free the GPU's host buffers first. */
void lcz_accelerator_close(lcz_accelerator *accelerator);

/* Whether this process is a fork of the one that opened the GPU. */
bool lcz_accelerator_is_orphan(const lcz_accelerator *accelerator);

/* Closes an orphan. CUDA does not survive a fork, so nothing of it is called, even to free it. */
void lcz_accelerator_forget(lcz_accelerator *accelerator);

/* Fails if the parameters demand a GPU and it does not open. */
bool lcz_accelerator_begin(lcz_accelerator *accelerator, const lcz_params *params, unsigned lanes,
                           lcz_error *error);

/* Under LCZ_DEVICE_AUTO, opens the GPU in the background once it pays, and then activates it. */
void lcz_accelerator_consider(lcz_accelerator *accelerator, const lcz_pace *pace);

/* Takes the GPU out of use. Returns whether the CPU may finish the work. */
bool lcz_accelerator_give_up(lcz_accelerator *accelerator, lcz_gpu_status cause, lcz_error *error);

#endif
