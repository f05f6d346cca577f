/* A context's GPU: when to start it, whether to use it, and what to say about that. */
#include "stream/accelerator.h"

#include "os/clock.h"
#include "os/threads.h"

enum {
    SETTLE_MS = 50, /* before this, buffers are still empty and hide a slow output */
    COLD_MS = 550,  /* engine work that repays opening a GPU, pinning its buffers and closing it */
    WARM_MS = 100,  /* work that repays switching to an open one */
};

bool lcz_gpu_pays(const lcz_pace *pace, bool already_open) {
    if (pace->elapsed_ns < SETTLE_MS * LCZ_MILLISECOND || pace->input_done == 0)
        return false;
    /* Below this share it is the input or the output that sets the pace. */
    double engine_share = (double)pace->engine_ns / (double)(pace->elapsed_ns * pace->threads);
    if (engine_share < 0.375)
        return false;
    /* A stream of unknown length is taken to be half over. */
    double remaining_ns = (double)pace->elapsed_ns;
    if (pace->input_size)
        remaining_ns *= (double)pace->input_size / (double)pace->input_done - 1;
    return remaining_ns * engine_share >=
           (double)((already_open ? WARM_MS : COLD_MS) * LCZ_MILLISECOND);
}

static void open_gpu(lcz_task *task, lcz_worker *worker) {
    (void)worker;
    lcz_accelerator *accelerator = (lcz_accelerator *)task;
    const lcz_gpu_status too_slow = {
        LCZ_GPU_ABSENT, "this build has no machine code for it, so it is used only on request"};
    accelerator->failure = accelerator->is_optional && lcz_gpu_needs_compiling(accelerator->index)
                               ? too_slow
                               : lcz_gpu_open(accelerator->index, &accelerator->gpu);
    if (accelerator->failure.code)
        accelerator->gpu = NULL;
    accelerator->state = accelerator->gpu ? LCZ_GPU_READY : LCZ_GPU_UNUSABLE;
}

void lcz_accelerator_init(lcz_accelerator *accelerator) {
    accelerator->opening.run = open_gpu;
    accelerator->report = "cpu (nothing has run)";
    lcz_pool_init(&accelerator->lanes, 0);
}

bool lcz_accelerator_is_stale(const lcz_accelerator *accelerator, const lcz_params *params) {
    lcz_gpu_state state = accelerator->state;
    if (state == LCZ_GPU_CLOSED || params->device == LCZ_DEVICE_CPU)
        return false;
    return params->gpu_index != accelerator->index ||
           (params->device == LCZ_DEVICE_GPU && state != LCZ_GPU_READY);
}

void lcz_accelerator_close(lcz_accelerator *accelerator) {
    lcz_pool_stop(&accelerator->lanes);
    lcz_gpu_close(accelerator->gpu);
    accelerator->gpu = NULL;
    accelerator->state = LCZ_GPU_CLOSED;
    accelerator->owner = 0;
}

bool lcz_accelerator_is_orphan(const lcz_accelerator *accelerator) {
    return accelerator->owner != 0 && accelerator->owner != lcz_os_process();
}

void lcz_accelerator_forget(lcz_accelerator *accelerator) {
    lcz_pool_adopt(&accelerator->lanes);
    accelerator->gpu = NULL;
    accelerator->active = false;
    lcz_accelerator_close(accelerator);
}

static void activate(lcz_accelerator *accelerator) {
    accelerator->active = true;
    snprintf(accelerator->report_text, sizeof accelerator->report_text, "gpu:%d (%s)",
             accelerator->index, lcz_gpu_name(accelerator->gpu));
    accelerator->report = accelerator->report_text;
}

static void report_unusable(lcz_accelerator *accelerator) {
    snprintf(accelerator->report_text, sizeof accelerator->report_text, "cpu (gpu:%d %s: %s)",
             accelerator->index, accelerator->gpu ? "failed" : "is not usable",
             accelerator->failure.reason);
    accelerator->report = accelerator->report_text;
}

bool lcz_accelerator_begin(lcz_accelerator *accelerator, const lcz_params *params, unsigned lanes,
                           lcz_error *error) {
    accelerator->lanes.limit = lanes;
    accelerator->device = (lcz_device)params->device;
    accelerator->active = false;
    accelerator->report = params->device == LCZ_DEVICE_CPU ? "cpu (as requested)"
                                                           : "cpu (too little work to start a GPU)";
    if (accelerator->state == LCZ_GPU_CLOSED)
        accelerator->index = (int)params->gpu_index;
    if (params->device != LCZ_DEVICE_GPU)
        return true;
    if (accelerator->state == LCZ_GPU_CLOSED) {
        accelerator->owner = lcz_os_process();
        accelerator->is_optional = false;
        open_gpu(&accelerator->opening, NULL);
    }
    if (accelerator->state == LCZ_GPU_READY) {
        activate(accelerator);
        return true;
    }
    report_unusable(accelerator);
    return lcz_fail(error, LCZ_ERROR_NO_GPU, "cannot use gpu:%d: %s", accelerator->index,
                    accelerator->failure.reason);
}

static void open_in_background(lcz_accelerator *accelerator) {
    accelerator->owner = lcz_os_process();
    accelerator->is_optional = true;
    accelerator->state = LCZ_GPU_OPENING;
    accelerator->report = "cpu (the GPU was still starting)";
    if (lcz_pool_offer(&accelerator->lanes, &accelerator->opening))
        return;
    accelerator->failure = (lcz_gpu_status){LCZ_GPU_NO_MEMORY, "no thread to start it on"};
    accelerator->state = LCZ_GPU_UNUSABLE;
}

void lcz_accelerator_consider(lcz_accelerator *accelerator, const lcz_pace *pace) {
    lcz_gpu_state state = accelerator->state;
    if (accelerator->device != LCZ_DEVICE_AUTO || accelerator->active || state == LCZ_GPU_OPENING)
        return;
    if (state == LCZ_GPU_UNUSABLE) {
        report_unusable(accelerator);
    } else if (!lcz_gpu_pays(pace, state == LCZ_GPU_READY)) {
        if (pace->elapsed_ns >= COLD_MS * LCZ_MILLISECOND)
            accelerator->report = "cpu (a GPU was not expected to be faster)";
    } else if (state == LCZ_GPU_READY) {
        activate(accelerator);
    } else {
        open_in_background(accelerator);
    }
}

bool lcz_accelerator_give_up(lcz_accelerator *accelerator, lcz_gpu_status cause, lcz_error *error) {
    if (accelerator->state != LCZ_GPU_UNUSABLE)
        accelerator->failure = cause;
    accelerator->state = LCZ_GPU_UNUSABLE;
    accelerator->active = false;
    if (accelerator->device == LCZ_DEVICE_GPU)
        return lcz_fail(error, LCZ_ERROR_GPU, "gpu:%d failed: %s", accelerator->index,
                        cause.reason);
    report_unusable(accelerator);
    return true;
}
