/* Opens a GPU, and provides host memory that it copies at full speed. */
#include "codec/cuda/launch/device.cuh"

#include <algorithm>
#include <stdlib.h>

/* Those of nvcc's architectures that get PTX alone. */
#ifndef LCZ_PTX_ONLY
#define LCZ_PTX_ONLY 0
#endif

lcz_gpu_status lcz_gpu_status_of(cudaError_t error) {
    if (error == cudaSuccess)
        return {LCZ_GPU_OK, "no error"};
    /* It is reported here, and must not reappear in a program that shares the runtime. */
    (void)cudaGetLastError();
    return {error == cudaErrorMemoryAllocation ? LCZ_GPU_NO_MEMORY : LCZ_GPU_FAILED,
            cudaGetErrorString(error)};
}

static bool succeeded(cudaError_t error) {
    return lcz_gpu_status_of(error).code == LCZ_GPU_OK;
}

/* Null when the device is there. */
static const char *why_absent(int ordinal) {
    int count = 0, driver = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (error == cudaSuccess)
        return ordinal >= 0 && ordinal < count ? nullptr : "there is no GPU with that number";
    const char *reason = lcz_gpu_status_of(error).reason;
    if (error == cudaErrorNoDevice)
        return "no NVIDIA GPU was found";
    if (error != cudaErrorInsufficientDriver && error != cudaErrorStubLibrary)
        return reason;
    /* The runtime calls a missing driver insufficient too, but gives its version as 0. */
    bool installed = cudaDriverGetVersion(&driver) == cudaSuccess && driver > 0;
    return installed ? "the NVIDIA driver is too old for this build of lcz"
                     : "no NVIDIA driver is installed";
}

/* Machine code runs on its own architecture, and on the later ones of the same major number. */
bool lcz_gpu_needs_compiling(int ordinal) {
    int major = 0, minor = 0;
    if (why_absent(ordinal) != nullptr ||
        !succeeded(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, ordinal)) ||
        !succeeded(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, ordinal)))
        return false;
    const auto built = {__CUDA_ARCH_LIST__}, ptx_only = {LCZ_PTX_ONLY};
    return std::none_of(built.begin(), built.end(), [&](int code) {
        return code / 100 == major && code / 10 % 10 <= minor &&
               std::count(ptx_only.begin(), ptx_only.end(), code) == 0;
    });
}

template <typename Function> static void find_in_driver(const char *name, Function **function) {
    void *address = nullptr;
#if CUDART_VERSION >= 12050
    (void)cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableDefault, nullptr);
#elif !defined(LCZ_SIMT)
    (void)cudaGetDriverEntryPoint(name, &address, cudaEnableDefault);
#else
    (void)name;
#endif
    *function = (Function *)address;
}

static cudaError_t start(lcz_gpu *gpu) {
    find_in_driver("cuCtxGetCurrent", &gpu->get_context);
    find_in_driver("cuCtxSetCurrent", &gpu->set_context);
    lcz_device_scope scope(gpu);
    LCZ_CUDA_TRY(scope.error());
    LCZ_CUDA_TRY(cudaGetDeviceProperties(&gpu->properties, gpu->ordinal));
    LCZ_CUDA_TRY(cudaEventCreateWithFlags(&gpu->epoch, cudaEventBlockingSync));
    LCZ_CUDA_TRY(cudaStreamCreateWithFlags(&gpu->uploads, cudaStreamNonBlocking));
    LCZ_CUDA_TRY(cudaEventRecord(gpu->epoch, gpu->uploads));
    return cudaEventSynchronize(gpu->epoch);
}

lcz_gpu_status lcz_gpu_open(int ordinal, lcz_gpu **gpu) {
    *gpu = nullptr;
    if (const char *reason = why_absent(ordinal))
        return {LCZ_GPU_ABSENT, reason};
    lcz_gpu *opened = (lcz_gpu *)calloc(1, sizeof *opened);
    if (opened == nullptr)
        return lcz_gpu_status_of(cudaErrorMemoryAllocation);
    opened->ordinal = ordinal;
    lcz_lock_init(&opened->uploads_lock);
    cudaError_t error = start(opened);
    if (error == cudaSuccess)
        *gpu = opened;
    else
        lcz_gpu_close(opened);
    return lcz_gpu_status_of(error);
}

void lcz_gpu_close(lcz_gpu *gpu) {
    if (gpu == nullptr)
        return;
    if (gpu->epoch != nullptr) {
        lcz_device_scope scope(gpu);
        (void)cudaEventDestroy(gpu->epoch);
        if (gpu->uploads != nullptr)
            (void)cudaStreamDestroy(gpu->uploads);
    }
    lcz_lock_destroy(&gpu->uploads_lock);
    free(gpu);
}

const char *lcz_gpu_name(const lcz_gpu *gpu) {
    return gpu->properties.name;
}

lcz_gpu_buffer lcz_gpu_buffer_create(lcz_gpu *gpu, size_t size) {
    constexpr size_t PAGE_BYTES = 4096;
    lcz_device_scope scope(gpu);
    void *data = nullptr;
    size = (size + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    if (succeeded(cudaHostAlloc(&data, size, cudaHostAllocPortable)))
        return {(uint8_t *)data, true};
    return {(uint8_t *)aligned_alloc(PAGE_BYTES, size), false};
}

void lcz_gpu_buffer_destroy(lcz_gpu *gpu, lcz_gpu_buffer buffer) {
    if (!buffer.pinned) {
        free(buffer.data);
        return;
    }
    lcz_device_scope scope(gpu);
    (void)cudaFreeHost(buffer.data);
}

bool lcz_gpu_pin(lcz_gpu *gpu, void *data, size_t size) {
    lcz_device_scope scope(gpu);
    return succeeded(cudaHostRegister(data, size, cudaHostRegisterPortable));
}

void lcz_gpu_unpin(lcz_gpu *gpu, void *data) {
    lcz_device_scope scope(gpu);
    (void)succeeded(cudaHostUnregister(data));
}
