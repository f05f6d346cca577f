/* The stand-in for the CUDA runtime. It keeps the real one's rules where lcz could break them:
 * launch limits, no waiting or allocating during a capture, and new memory that is not zero. */
#include "tests/simt/runtime.h"

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <vector>

struct SimtGraph {
    std::vector<std::function<void()>> steps;
};

struct SimtStream {
    SimtGraph *capture = nullptr;
};

struct SimtEvent {
    std::chrono::steady_clock::time_point time;
};

namespace {

constexpr size_t DEFAULT_SHARED_BYTES = 48 << 10;

std::atomic<int> captures{0};
thread_local cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
std::mutex state_mutex;
std::map<const void *, size_t> shared_allowed;
std::set<const void *> loaded;
size_t loaded_late = 0;

bool fault_due() {
    std::lock_guard<std::mutex> lock(state_mutex);
    long &countdown = simt::settings().failing_call;
    return countdown > 0 && --countdown == 0;
}

cudaError_t queue(cudaStream_t stream, const std::function<void()> &step) {
    if (fault_due())
        return cudaErrorLaunchFailure;
    if (stream != nullptr && stream->capture != nullptr)
        stream->capture->steps.push_back(step);
    else
        step();
    return cudaSuccess;
}

bool capture_forbids() {
    return captures > 0 && capture_mode == cudaStreamCaptureModeGlobal;
}

cudaError_t allocate(void **memory, size_t size, size_t alignment) {
    if (capture_forbids())
        return cudaErrorStreamCaptureUnsupported;
    if (fault_due() || posix_memalign(memory, alignment, size) != 0)
        return cudaErrorMemoryAllocation;
    std::memset(*memory, 0xCD, size);
    return cudaSuccess;
}

template <typename T> cudaError_t create(T **object) {
    if (fault_due())
        return cudaErrorMemoryAllocation;
    *object = new T;
    return cudaSuccess;
}

template <typename T> cudaError_t destroy(T *object) {
    delete object;
    return cudaSuccess;
}

} // namespace

const char *cudaGetErrorString(cudaError_t error) {
    switch (error) {
    case cudaSuccess:
        return "no error";
    case cudaErrorMemoryAllocation:
        return "out of memory";
    default:
        return "the emulated device refused a call";
    }
}

cudaError_t cudaGetLastError() {
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version) {
    *version = 13000;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
    *count = 1;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device) {
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    return device == 0 ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
    *properties = {"SIMT emulator"};
    return cudaSetDevice(device);
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
    const simt::Settings &own = simt::settings();
    const size_t in_order[] = {own.multiprocessors, own.shared_bytes, own.architecture / 10,
                               own.architecture % 10};
    *value = static_cast<int>(in_order[attribute]);
    return cudaSetDevice(device);
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit /*limit*/) {
    *value = 1024;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(cudaLimit /*limit*/, size_t /*value*/) {
    return cudaDeviceSynchronize();
}

cudaError_t cudaDeviceSynchronize() {
    if (capture_forbids())
        return cudaErrorStreamCaptureUnsupported;
    return fault_due() ? cudaErrorLaunchFailure : cudaSuccess;
}

cudaError_t cudaMalloc(void **memory, size_t size) {
    return allocate(memory, size, 256);
}

cudaError_t cudaFree(void *memory) {
    std::free(memory);
    return cudaSuccess;
}

cudaError_t cudaHostAlloc(void **memory, size_t size, unsigned /*flags*/) {
    return simt::settings().refuse_pinning ? cudaErrorMemoryAllocation
                                           : allocate(memory, size, 4096);
}

cudaError_t cudaFreeHost(void *memory) {
    return cudaFree(memory);
}

cudaError_t cudaHostRegister(void * /*memory*/, size_t /*size*/, unsigned /*flags*/) {
    return simt::settings().refuse_pinning ? cudaErrorMemoryAllocation : cudaSuccess;
}

cudaError_t cudaHostUnregister(void * /*memory*/) {
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void * /*memory*/) {
    attributes->type =
        simt::settings().refuse_pinning ? cudaMemoryTypeUnregistered : cudaMemoryTypeHost;
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t size, cudaMemcpyKind kind) {
    cudaError_t error = cudaDeviceSynchronize();
    return error != cudaSuccess ? error : cudaMemcpyAsync(dst, src, size, kind, nullptr);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t size, cudaMemcpyKind /*kind*/,
                            cudaStream_t stream) {
    return size == 0 ? cudaSuccess : queue(stream, [=] { std::memcpy(dst, src, size); });
}

cudaError_t cudaMemsetAsync(void *dst, int value, size_t size, cudaStream_t stream) {
    return queue(stream, [=] { std::memset(dst, value, size); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned /*flags*/) {
    return create(stream);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return destroy(stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) {
    return cudaDeviceSynchronize();
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t /*event*/, unsigned /*flags*/) {
    return queue(stream, [] {});
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned /*flags*/) {
    return create(event);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return destroy(event);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return queue(stream, [=] { event->time = std::chrono::steady_clock::now(); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t /*event*/) {
    return cudaDeviceSynchronize();
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    *milliseconds = std::chrono::duration<float, std::milli>(end->time - start->time).count();
    return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
    std::swap(*mode, capture_mode);
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
    captures++;
    stream->capture = new SimtGraph;
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    captures--;
    *graph = stream->capture;
    stream->capture = nullptr;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
    *executable = new SimtGraph(*graph);
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
    return queue(stream, [=] {
        for (const auto &step : executable->steps)
            step();
    });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return destroy(graph);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
    return destroy(executable);
}

void simt::load(const void *kernel) {
    std::lock_guard<std::mutex> lock(state_mutex);
    loaded.insert(kernel);
}

size_t simt::late_loads() {
    std::lock_guard<std::mutex> lock(state_mutex);
    return loaded_late;
}

cudaError_t simt::allow_shared(const void *kernel, int bytes) {
    if (static_cast<size_t>(bytes) > settings().shared_bytes)
        return cudaErrorInvalidValue;
    std::lock_guard<std::mutex> lock(state_mutex);
    shared_allowed[kernel] = static_cast<size_t>(bytes);
    return cudaSuccess;
}

cudaError_t simt::queue_launch(const cudaLaunchConfig_t &config, const void *kernel,
                               const std::function<void()> &body) {
    if (config.gridDim.x - 1 >= INT32_MAX || config.blockDim.x - 1 >= 1024)
        return cudaErrorInvalidConfiguration;
    {
        std::lock_guard<std::mutex> lock(state_mutex);
        loaded_late += loaded.insert(kernel).second ? 1U : 0U;
        auto allowed = shared_allowed.try_emplace(kernel, DEFAULT_SHARED_BYTES).first;
        if (config.dynamicSmemBytes > allowed->second)
            return cudaErrorInvalidValue;
    }
    return queue(config.stream, [=] {
        launch(config.gridDim.x, config.blockDim.x, config.dynamicSmemBytes, body);
    });
}
