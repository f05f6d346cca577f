/* An open GPU, as device.cu and slot.cu share it. */
#ifndef LCZ_CODEC_CUDA_LAUNCH_DEVICE_CUH
#define LCZ_CODEC_CUDA_LAUNCH_DEVICE_CUH

#include "codec/cuda/launch/launch.cuh"
#include "codec/gpu.h"
#include "os/threads.h"

struct lcz_gpu {
    int ordinal;
    cudaDeviceProp properties;
    cudaEvent_t epoch;
    /* All slots upload from pinned memory here, in turn. Left to their own streams, the copies end
     * in any order, and the downloads then wait for the oldest. */
    cudaStream_t uploads;
    lcz_lock uploads_lock; /* keeps a copy and its event together */
    /* The driver's cuCtxGetCurrent and cuCtxSetCurrent, or null. */
    int (*get_context)(void **);
    int (*set_context)(void *);
};

/* Makes a GPU current for a scope. It restores the thread's context, which may be none, rather than
 * its device number: a thread that never chose one reports device 0, and selecting that would start
 * a context there. While any thread captures a graph, CUDA refuses to allocate or wait, and spoils
 * the capture, unless the caller says that its work is no part of it. The scope says so. */
class lcz_device_scope {
  public:
    explicit lcz_device_scope(const lcz_gpu *gpu)
        : restore_(gpu->get_context != nullptr && gpu->get_context(&context_) == 0
                       ? gpu->set_context
                       : nullptr),
          error_(cudaSetDevice(gpu->ordinal)),
          relaxed_(error_ == cudaSuccess &&
                   cudaThreadExchangeStreamCaptureMode(&capture_mode_) == cudaSuccess) {
    }
    lcz_device_scope(const lcz_device_scope &) = delete;
    lcz_device_scope &operator=(const lcz_device_scope &) = delete;
    ~lcz_device_scope() {
        if (relaxed_)
            (void)cudaThreadExchangeStreamCaptureMode(&capture_mode_);
        if (restore_ != nullptr)
            restore_(context_);
    }

    cudaError_t error() const {
        return error_;
    }

  private:
    void *context_ = nullptr;
    cudaStreamCaptureMode capture_mode_ = cudaStreamCaptureModeRelaxed;
    int (*restore_)(void *);
    cudaError_t error_;
    bool relaxed_;
};

lcz_gpu_status lcz_gpu_status_of(cudaError_t error);

#endif
