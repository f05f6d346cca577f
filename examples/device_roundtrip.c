/* Compresses an array in GPU memory and restores it there.
 *
 *   nvcc device_roundtrip.c $(pkg-config --cflags --libs lcz) -o device_roundtrip */
#include <cuda_runtime_api.h>
#include <lcz/cuda.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 1 << 22, SKIPPED = 77 };

static void check_cuda(cudaError_t error) {
    if (error == cudaSuccess)
        return;
    fprintf(stderr, "device_roundtrip: %s\n", cudaGetErrorString(error));
    exit(EXIT_FAILURE);
}

static void check(lcz_status status) {
    if (status == LCZ_OK)
        return;
    fprintf(stderr, "device_roundtrip: %s\n", lcz_strerror(status));
    exit(status == LCZ_ERROR_NO_GPU ? SKIPPED : EXIT_FAILURE);
}

static void *device_alloc(size_t size) {
    void *memory = NULL;
    check_cuda(cudaMalloc(&memory, size));
    return memory;
}

/* The calls only queue work. This copy waits for it, and tells how it went. */
static size_t size_written(const lcz_cuda_result *on_device) {
    lcz_cuda_result result;
    check_cuda(cudaMemcpy(&result, on_device, sizeof result, cudaMemcpyDeviceToHost));
    check((lcz_status)result.status);
    return (size_t)result.size;
}

int main(void) {
    static uint32_t values[COUNT], restored[COUNT];
    const size_t size = sizeof values, bound = lcz_compress_bound(NULL, size);
    for (uint32_t i = 0; i < COUNT; i++)
        values[i] = 1000 * i + i % 7;

    size_t to_compress = 0, to_decompress = 0;
    check(lcz_cuda_compress_workspace_size(NULL, 1, size, &to_compress));
    check(lcz_cuda_decompress_workspace_size(NULL, 1, size, &to_decompress));
    lcz_cuda_workspace workspace = {NULL,
                                    to_compress > to_decompress ? to_compress : to_decompress};
    workspace.data = device_alloc(workspace.size);
    void *input = device_alloc(size), *packed = device_alloc(bound), *output = device_alloc(size);
    lcz_cuda_result *result = device_alloc(sizeof *result);

    check_cuda(cudaMemcpy(input, values, size, cudaMemcpyHostToDevice));
    check(lcz_cuda_compress(NULL, input, size, packed, bound, result, workspace, NULL));
    size_t packed_size = size_written(result);
    check(lcz_cuda_decompress(packed, packed_size, output, size, result, workspace, NULL));
    size_t restored_size = size_written(result);
    check_cuda(cudaMemcpy(restored, output, size, cudaMemcpyDeviceToHost));

    int same = restored_size == size && memcmp(values, restored, size) == 0;
    printf("%zu -> %zu bytes, %s\n", size, packed_size, same ? "restored" : "NOT restored");

    void *allocations[] = {workspace.data, input, packed, output, result};
    for (size_t i = 0; i < sizeof allocations / sizeof *allocations; i++)
        check_cuda(cudaFree(allocations[i]));
    return same ? EXIT_SUCCESS : EXIT_FAILURE;
}
