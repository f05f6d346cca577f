/* Pinned memory to pinned memory through the GPU, and how far its steps overlap. */
#include "bench/host_to_host.h"

enum { UPLOAD, KERNELS, DOWNLOAD, ELAPSED, STEP_COUNT };

/* For how many milliseconds each step had some batch in it. */
typedef struct {
    double busy[STEP_COUNT];
    double busy_until[STEP_COUNT];
    bool started;
} timeline;

typedef struct {
    const bench_device *device;
    void *to;
    const void *from;
} transfer;

static const char *launch_transfer(void *state) {
    const transfer *t = state;
    CUDA(cudaMemcpyAsync(t->to, t->from, t->device->size, cudaMemcpyDefault, t->device->stream));
    return NULL;
}

static void add_interval(timeline *t, int step, double start, double end) {
    if (start < t->busy_until[step])
        start = t->busy_until[step];
    if (end > start) {
        t->busy[step] += end - start;
        t->busy_until[step] = end;
    }
}

static void note_batch(void *user, const lcz_batch_times *times) {
    timeline *t = user;
    add_interval(t, UPLOAD, times->upload_start, times->upload_end);
    add_interval(t, KERNELS, times->upload_end, times->kernels_end);
    add_interval(t, DOWNLOAD, times->download_start, times->download_end);
    add_interval(t, ELAPSED, t->started ? 0 : times->upload_start, times->download_end);
    t->started = true;
}

static void show_overlap(lcz_context *context, bench_trip *trip, bench_row row, int level) {
    static const char *const names[STEP_COUNT] = {"upload", "kernels", "download", "elapsed"};
    timeline encoding = {0};
    timeline decoding = {0};
    row.section = "overlap";
    lcz_on_gpu_batch(context, note_batch, &encoding);
    const char *failure = bench_lcz.encode(context, trip);
    lcz_on_gpu_batch(context, note_batch, &decoding);
    if (!failure)
        failure = bench_lcz.decode(context, trip);
    lcz_on_gpu_batch(context, NULL, NULL);
    if (failure) {
        bench_conclude(&row, failure);
        return;
    }
    for (int step = 0; step < STEP_COUNT; step++) {
        (void)snprintf(row.codec, sizeof row.codec, "lcz -%d %s", level, names[step]);
        row.encode_seconds = encoding.busy[step] * 1e-3;
        row.decode_seconds = decoding.busy[step] * 1e-3;
        bench_conclude(&row, NULL);
    }
}

static double time_both_ways(const bench_device *device, const bench_trip *trip, size_t up,
                             size_t down) {
    cudaStream_t other;
    CUDA(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
    double best = 0;
    for (unsigned run = 0; run < device->repeats; run++) {
        const double start = bench_now();
        CUDA(cudaMemcpyAsync(device->restored.bytes, trip->original, up, cudaMemcpyDefault, other));
        CUDA(cudaMemcpyAsync(trip->restored, device->original.bytes, down, cudaMemcpyDefault,
                             device->stream));
        CUDA(cudaDeviceSynchronize());
        const double seconds = bench_now() - start;
        if (run == 0 || seconds < best)
            best = seconds;
    }
    CUDA(cudaStreamDestroy(other));
    return best;
}

/* The link is slower when it is busy both ways, so this copies just the bytes that lcz moved. */
static void show_link(const bench_device *device, const bench_trip *trip, bench_row row,
                      int level) {
    const size_t stored = trip->compressed_size < trip->size ? trip->compressed_size : trip->size;
    (void)snprintf(row.codec, sizeof row.codec, "copy both ways, as -%d", level);
    row.encode_seconds = time_both_ways(device, trip, trip->size, stored);
    row.decode_seconds = time_both_ways(device, trip, stored, trip->size);
    bench_conclude(&row, NULL);
}

static uint8_t *pin(size_t size) {
    void *bytes;
    CUDA(cudaMallocHost(&bytes, size));
    return bytes;
}

void bench_host_to_host(const bench_options *options, bench_device *device, bench_pinned *pinned,
                        const bench_file *file) {
    const size_t size = device->size;
    if (!pinned->original) {
        const size_t capacity = lcz_compress_bound(NULL, size);
        pinned->original = pin(size);
        pinned->trip = (bench_trip){pinned->original, size, pin(capacity), capacity, 0, pin(size)};
    }
    /* Encoding uploads the original bytes and decoding downloads them, so those are the limits. */
    bench_row copy = {"host", file->name, "copy", 1, size, .compressed_size = size};
    transfer down = {device, pinned->original, device->original.bytes};
    transfer up = {device, device->restored.bytes, pinned->original};
    bench_device_time(device, launch_transfer, &down, &copy.decode_seconds);
    bench_device_time(device, launch_transfer, &up, &copy.encode_seconds);
    bench_conclude(&copy, NULL);

    const char *threads = options->threads;
    const int thread_count = bench_next_number(&threads);
    const char *levels = options->levels;
    for (int level; (level = bench_next_number(&levels));) {
        lcz_context *context = bench_context(file, level, thread_count);
        if (lcz_set_device(context, "gpu") != LCZ_OK)
            bench_die("lcz", lcz_message(context));
        bench_row row = bench_lcz_row("host", file, level, size);
        bench_round_trip(&bench_lcz, context, &pinned->trip, options->repeats, &row);
        show_overlap(context, &pinned->trip, row, level);
        show_link(device, &pinned->trip, row, level);
        lcz_context_destroy(context);
    }
}
