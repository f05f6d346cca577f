/* Compresses and restores an array without taking it off the GPU. */
#include <cuda_runtime_api.h>
#include <lcz/cuda.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 1 << 22, NO_GPU = 77 };

static int32_t samples[COUNT], restored[COUNT];

static void check_cuda(cudaError_t error) {
    if (error == cudaSuccess)
        return;
    fprintf(stderr, "device: %s\n", cudaGetErrorString(error));
    exit(1);
}

static void check(lcz_status status) {
    if (status == LCZ_OK)
        return;
    fprintf(stderr, "device: %s\n", lcz_strerror(status));
    exit(1);
}

static void *device_memory(size_t size) {
    void *memory = NULL;
    check_cuda(cudaMalloc(&memory, size));
    return memory;
}

/* Waits for the call that fills `result`, and returns the size of its output. */
static size_t await(const lcz_cuda_result *result) {
    lcz_cuda_result copy;
    check_cuda(cudaMemcpy(&copy, result, sizeof copy, cudaMemcpyDeviceToHost));
    check((lcz_status)copy.status);
    return (size_t)copy.size;
}

int main(void) {
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
        fputs("device: no GPU\n", stderr);
        return NO_GPU;
    }
    for (int32_t i = 0; i < COUNT; i++)
        samples[i] = 100 * i + i % 7;

    size_t capacity = lcz_compress_bound(NULL, sizeof samples), to_pack = 0, to_unpack = 0;
    check(lcz_cuda_compress_workspace_size(NULL, 1, sizeof samples, &to_pack));
    check(lcz_cuda_decompress_workspace_size(NULL, 1, sizeof samples, &to_unpack));
    lcz_cuda_workspace workspace = {NULL, to_pack > to_unpack ? to_pack : to_unpack};
    workspace.data = device_memory(workspace.size);
    void *array = device_memory(sizeof samples), *packed = device_memory(capacity);
    lcz_cuda_result *result = device_memory(sizeof *result);
    check_cuda(cudaMemcpy(array, samples, sizeof samples, cudaMemcpyHostToDevice));

    /* The last argument is a cudaStream_t; NULL is the default stream. */
    check(
        lcz_cuda_compress(NULL, array, sizeof samples, packed, capacity, result, workspace, NULL));
    size_t packed_size = await(result);
    check_cuda(cudaMemset(array, 0, sizeof samples));
    check(lcz_cuda_decompress(packed, packed_size, array, sizeof samples, result, workspace, NULL));
    printf("%zu bytes became %zu\n", await(result), packed_size);

    check_cuda(cudaMemcpy(restored, array, sizeof restored, cudaMemcpyDeviceToHost));
    check_cuda(cudaFree(result));
    check_cuda(cudaFree(packed));
    check_cuda(cudaFree(array));
    check_cuda(cudaFree(workspace.data));
    return memcmp(samples, restored, sizeof samples) != 0;
}
