/* Ratio and speed on the GPU: within device memory beside a copy and nvCOMP, from host to host, and
 * from a file to the device. */
#include <lcz/cuda.h>
#include <limits.h>
#include <stdlib.h>

#include "bench/device.h"
#include "bench/file_to_device.h"
#include "bench/host_to_host.h"
#include "bench/nvcomp_peers.h"

typedef struct {
    bench_device *device;
    lcz_context *context;
    lcz_cuda_workspace workspace;
    lcz_cuda_result *result;
    lcz_cuda_base base; /* without data for none */
    size_t capacity, compressed_size;
} lcz_job;

static const char *launch_compress(void *state) {
    const lcz_job *job = state;
    const bench_device *d = job->device;
    const lcz_status status =
        job->base.data
            ? lcz_cuda_compress_with_base(job->context, job->base, d->original.bytes, d->size,
                                          d->compressed.bytes, job->capacity, job->result,
                                          job->workspace, d->stream)
            : lcz_cuda_compress(job->context, d->original.bytes, d->size, d->compressed.bytes,
                                job->capacity, job->result, job->workspace, d->stream);
    return status == LCZ_OK ? NULL : lcz_strerror(status);
}

static const char *launch_decompress(void *state) {
    const lcz_job *job = state;
    const bench_device *d = job->device;
    const lcz_status status =
        job->base.data
            ? lcz_cuda_decompress_with_base(job->base, d->compressed.bytes, job->compressed_size,
                                            d->restored.bytes, d->size, job->result, job->workspace,
                                            d->stream)
            : lcz_cuda_decompress(d->compressed.bytes, job->compressed_size, d->restored.bytes,
                                  d->size, job->result, job->workspace, d->stream);
    return status == LCZ_OK ? NULL : lcz_strerror(status);
}

static const char *fetch_result(const lcz_job *job, size_t *size) {
    lcz_cuda_result result;
    bench_device_copy(job->device, &result, job->result, sizeof result);
    *size = result.size;
    return result.status == LCZ_OK ? NULL : lcz_strerror((lcz_status)result.status);
}

static const char *reserve_for_lcz(lcz_job *job) {
    bench_device *d = job->device;
    size_t encoding = 0;
    size_t decoding = 0;
    lcz_status status =
        job->base.data
            ? lcz_cuda_compress_with_base_workspace_size(job->context, d->size, &encoding)
            : lcz_cuda_compress_workspace_size(job->context, 1, d->size, &encoding);
    if (status == LCZ_OK)
        status = lcz_cuda_decompress_workspace_size(job->context, 1, d->size, &decoding);
    if (status != LCZ_OK)
        return lcz_strerror(status);
    job->workspace.size = encoding > decoding ? encoding : decoding;
    job->workspace.data = bench_reserve(&d->workspace, job->workspace.size);
    job->result = (lcz_cuda_result *)bench_reserve(&d->tables, sizeof *job->result);
    job->capacity = lcz_compress_bound(job->context, d->size);
    bench_reserve(&d->compressed, job->capacity);
    return NULL;
}

static const char *time_lcz(lcz_job *job, bench_row *row) {
    const char *failure = reserve_for_lcz(job);
    if (!failure)
        failure = bench_device_time(job->device, launch_compress, job, &row->encode_seconds);
    if (!failure)
        failure = fetch_result(job, &job->compressed_size);
    if (failure)
        return failure;
    row->compressed_size = job->compressed_size;
    failure = bench_device_time_decode(job->device, launch_decompress, job, row);
    size_t size;
    const char *reported = fetch_result(job, &size);
    return reported ? reported : failure;
}

static const char *launch_copy(void *state) {
    const bench_device *d = state;
    CUDA(cudaMemcpyAsync(d->restored.bytes, d->original.bytes, d->size, cudaMemcpyDeviceToDevice,
                         d->stream));
    return NULL;
}

static void within_device(const bench_options *options, bench_device *device,
                          const bench_file *file, const char *section) {
    bench_row copy = {section, file->name,   "copy",
                      1,       device->size, .compressed_size = device->size};
    const char *failure = bench_device_time_decode(device, launch_copy, device, &copy);
    copy.encode_seconds = copy.decode_seconds;
    bench_conclude(&copy, failure);
    const char *levels = options->levels;
    for (int level; (level = bench_next_number(&levels));) {
        lcz_job job = {.device = device, .context = bench_context(NULL, level, 1)};
        bench_row row = bench_lcz_row(section, file, level, device->size);
        bench_conclude(&row, time_lcz(&job, &row));
        lcz_context_destroy(job.context);
    }
}

/* The base of FILE is FILE.base, and is as long. */
static void with_base(const bench_options *options, bench_device *device, const bench_file *file,
                      const char *path) {
    char base_path[PATH_MAX];
    (void)snprintf(base_path, sizeof base_path, "%s.base", path);
    const bench_file old = bench_load(base_path);
    bench_buffer base = {0};
    bench_device_fill(device, &old, options->size);
    bench_device_copy(device, bench_reserve(&base, device->size), device->original.bytes,
                      device->size);
    bench_device_fill(device, file, options->size);
    within_device(options, device, file, "base");
    const char *levels = options->levels;
    for (int level; (level = bench_next_number(&levels));) {
        lcz_job job = {.device = device,
                       .context = bench_context(NULL, level, 1),
                       .base = {base.bytes, device->size}};
        bench_row row = bench_lcz_row("base", file, level, device->size);
        (void)snprintf(row.codec, sizeof row.codec, "lcz -%d with the base", level);
        bench_conclude(&row, time_lcz(&job, &row));
        lcz_context_destroy(job.context);
    }
    CUDA(cudaFree(base.bytes));
    free(old.bytes);
}

/* Largest first, so that the buffers grow once. */
static void size_curve(const bench_options *options, bench_device *device, const bench_file *file) {
    bench_device_fill(device, file, options->curve_size);
    for (size_t mib = options->curve_size >> 20; mib > 0; mib /= 4) {
        device->size = mib << 20;
        within_device(options, device, file, "curve");
    }
}

int main(int argc, char **argv) {
    bench_options options = {.sections = "gpu,curve,host,load",
                             .levels = "1,3,5",
                             .peers = "bitcomp,ans,cascaded,lz4,zstd",
                             .threads = "",
                             .size = (size_t)1 << 30,
                             .curve_size = (size_t)4 << 30,
                             .repeats = 3};
    bench_start(argc, argv, &options);
    struct cudaDeviceProp properties;
    const cudaError_t error = cudaGetDeviceProperties(&properties, 0);
    if (error != cudaSuccess) {
        (void)fprintf(stderr, "skipping the GPU: %s\n", cudaGetErrorString(error));
        return 77;
    }
    printf("# %s\n", properties.name);
    bench_device device;
    bench_device_open(&device, options.repeats);
    bench_pinned pinned = {0};

    for (char **path = options.files; *path; path++) {
        const bench_file file = bench_load(*path);
        bench_device_fill(&device, &file, options.size);
        if (bench_listed(options.sections, "gpu")) {
            within_device(&options, &device, &file, "gpu");
#ifdef BENCH_NVCOMP
            bench_nvcomp(&device, &file, options.peers);
#endif
        }
        if (bench_listed(options.sections, "host"))
            bench_host_to_host(&options, &device, &pinned, &file);
        if (bench_listed(options.sections, "load"))
            bench_file_to_device(&options, &device, &file, path == options.files);
        if (bench_listed(options.sections, "base"))
            with_base(&options, &device, &file, *path);
        if (bench_listed(options.sections, "curve") && options.curve_size)
            size_curve(&options, &device, &file);
        free(file.bytes);
    }
    return bench_status();
}
