/* <lcz/cuda.h> in a build without CUDA: programs link, and every call says that there is no GPU. */
#include "lcz/cuda.h"
#include "stream/device/lane.h"

/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */
#pragma GCC diagnostic ignored "-Wunused-parameter"

lcz_status lcz_cuda_load_kernels(void) {
    return LCZ_ERROR_NO_GPU;
}

lcz_status lcz_cuda_compress_workspace_size(const lcz_context *context, size_t count,
                                            size_t max_size, size_t *size) {
    return LCZ_ERROR_NO_GPU;
}

lcz_status lcz_cuda_decompress_workspace_size(const lcz_context *context, size_t count,
                                              size_t max_size, size_t *size) {
    return LCZ_ERROR_NO_GPU;
}

lcz_status lcz_cuda_decompress_workspace_size_for(const void *head, size_t head_size, size_t count,
                                                  size_t max_size, size_t *size) {
    return LCZ_ERROR_NO_GPU;
}

lcz_status lcz_cuda_compress(const lcz_context *context, const void *src, size_t src_size,
                             void *dst, size_t dst_capacity, lcz_cuda_result *result,
                             lcz_cuda_workspace workspace, void *stream) {
    return LCZ_ERROR_NO_GPU;
}

lcz_status lcz_cuda_decompress(const void *src, size_t src_size, void *dst, size_t dst_capacity,
                               lcz_cuda_result *result, lcz_cuda_workspace workspace,
                               void *stream) {
    return LCZ_ERROR_NO_GPU;
}

lcz_status lcz_cuda_compress_with_base_workspace_size(const lcz_context *context, size_t src_size,
                                                      size_t *size) {
    return LCZ_ERROR_NO_GPU;
}

lcz_status lcz_cuda_compress_with_base(const lcz_context *context, lcz_cuda_base base,
                                       const void *src, size_t src_size, void *dst,
                                       size_t dst_capacity, lcz_cuda_result *result,
                                       lcz_cuda_workspace workspace, void *stream) {
    return LCZ_ERROR_NO_GPU;
}

lcz_status lcz_cuda_decompress_with_base(lcz_cuda_base base, const void *src, size_t src_size,
                                         void *dst, size_t dst_capacity, lcz_cuda_result *result,
                                         lcz_cuda_workspace workspace, void *stream) {
    return LCZ_ERROR_NO_GPU;
}

lcz_status lcz_cuda_compress_batch(const lcz_context *context, const lcz_cuda_buffer *buffers,
                                   size_t count, size_t max_size, lcz_cuda_result *results,
                                   lcz_cuda_workspace workspace, void *stream) {
    return LCZ_ERROR_NO_GPU;
}

lcz_status lcz_cuda_decompress_batch(const lcz_cuda_buffer *buffers, size_t count,
                                     lcz_cuda_result *results, lcz_cuda_workspace workspace,
                                     void *stream) {
    return LCZ_ERROR_NO_GPU;
}

lcz_status lcz_cuda_decompress_chunks(const lcz_cuda_buffer *chunks, size_t count,
                                      lcz_cuda_result *results, lcz_cuda_workspace workspace,
                                      void *stream) {
    return LCZ_ERROR_NO_GPU;
}

/* lcz_cuda_read stops when no GPU opens, so it reaches only the first of these. */
int lcz_current_gpu(void) {
    return 0;
}

static const lcz_gpu_status absent = {LCZ_GPU_ABSENT, "this build of lcz has no CUDA support"};

lcz_gpu_status lcz_await_stream(const lcz_gpu *gpu, void *stream) {
    return absent;
}

lcz_gpu_status lcz_lane_open(lcz_gpu *gpu, lcz_cuda_lane **lane, uint8_t **scratch) {
    return absent;
}

void lcz_lane_close(lcz_cuda_lane *lane) {
}

lcz_gpu_status lcz_lane_decode(lcz_cuda_lane *lane, const lcz_lane_batch *batch) {
    return absent;
}

lcz_gpu_status lcz_lane_upload(lcz_cuda_lane *lane, uint8_t *dst, const uint8_t *src, size_t size) {
    return absent;
}

lcz_gpu_status lcz_lane_deliver(lcz_cuda_lane *lane, const lcz_lane_batch *batch) {
    return absent;
}

lcz_gpu_status lcz_lane_finish(lcz_cuda_lane *lane, lcz_lane_batch *batch) {
    return absent;
}

lcz_gpu_status lcz_lane_drain(lcz_cuda_lane *lane) {
    return absent;
}
/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
