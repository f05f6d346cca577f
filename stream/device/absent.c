/* <lcz/cuda.h> in a build without CUDA: programs link, and every call says that there is no GPU. */
#include "lcz/cuda.h"

/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */
#pragma GCC diagnostic ignored "-Wunused-parameter"

lcz_status lcz_cuda_compress_workspace_size(const lcz_context *context, size_t count,
                                            size_t max_size, size_t *size) {
    return LCZ_ERROR_NO_GPU;
}

lcz_status lcz_cuda_decompress_workspace_size(const lcz_context *context, size_t count,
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
/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
