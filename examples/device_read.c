/* device_read FILE: loads the original bytes of an lcz file into GPU memory. */
#include <cuda_runtime_api.h>
#include <inttypes.h>
#include <lcz/cuda.h>

static int fail(const char *file, const char *cause) {
    fprintf(stderr, "device_read: %s: %s\n", file, cause);
    return 1;
}

static int load(lcz_context *context, lcz_seekable *seekable, const char *path) {
    /* A model's loader would list a range for each tensor, and make one call for all. */
    lcz_cuda_range all = {0, (size_t)lcz_seekable_size(seekable), NULL};
    const cudaError_t error = cudaMalloc(&all.dst, all.size);
    if (error != cudaSuccess)
        return fail(path, cudaGetErrorString(error));
    /* The last argument is a cudaStream_t; NULL is the default stream. */
    const lcz_status status = lcz_cuda_read(context, seekable, &all, 1, NULL);
    if (status == LCZ_OK)
        printf("%zu bytes are on the GPU, which decoded %" PRIu64 " of them\n", all.size,
               lcz_get_stat(context, LCZ_STAT_GPU_BYTES));
    cudaFree(all.dst);
    return status == LCZ_OK ? 0 : fail(path, lcz_message(context));
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: device_read FILE\n", stderr);
        return 2;
    }
    lcz_context *context = NULL;
    const lcz_status status = lcz_context_create(&context);
    if (status)
        return fail(argv[1], lcz_strerror(status));
    lcz_seekable *seekable = NULL;
    const int result = lcz_seekable_open(context, argv[1], &seekable)
                           ? fail(argv[1], lcz_message(context))
                           : load(context, seekable, argv[1]);
    lcz_seekable_close(seekable);
    lcz_context_destroy(context);
    return result;
}
