/* Ratio and speed on the CPU: one thread beside zstd and lz4, many beside a copy, random reads,
 * small calls. */
#include <stdlib.h>
#include <string.h>
#include <zstd.h>
#ifdef BENCH_LZ4
#include <lz4.h>
#endif

#include "bench/harness.h"
#include "bench/parallel.h"
#include "bench/random_reads.h"
#include "bench/small_calls.h"

typedef struct {
    ZSTD_CCtx *encoder;
    ZSTD_DCtx *decoder;
    int level;
} zstd_state;

static const char *zstd_encode(void *state, bench_trip *trip) {
    const zstd_state *z = state;
    trip->compressed_size = ZSTD_compressCCtx(z->encoder, trip->compressed, trip->capacity,
                                              trip->original, trip->size, z->level);
    return ZSTD_isError(trip->compressed_size) ? ZSTD_getErrorName(trip->compressed_size) : NULL;
}

static const char *zstd_decode(void *state, bench_trip *trip) {
    const zstd_state *z = state;
    const size_t size = ZSTD_decompressDCtx(z->decoder, trip->restored, trip->size,
                                            trip->compressed, trip->compressed_size);
    return ZSTD_isError(size) ? ZSTD_getErrorName(size) : NULL;
}

typedef void timer(const bench_codec *codec, void *state, bench_trip *trip, unsigned repeats,
                   bench_row *row);

static void time_zstd(timer *run, bench_trip *trip, int level, unsigned repeats, bench_row row) {
    static const bench_codec codec = {zstd_encode, zstd_decode};
    zstd_state state = {ZSTD_createCCtx(), ZSTD_createDCtx(), level};
    if (!state.encoder || !state.decoder)
        bench_die("zstd", "out of memory");
    (void)snprintf(row.codec, sizeof row.codec, "zstd -%d", level);
    run(&codec, &state, trip, repeats, &row);
    ZSTD_freeCCtx(state.encoder);
    ZSTD_freeDCtx(state.decoder);
}

#ifdef BENCH_LZ4
static const char *lz4_encode(void *state, bench_trip *trip) {
    (void)state;
    if (trip->size > LZ4_MAX_INPUT_SIZE)
        return "too large for one block";
    const int size = LZ4_compress_default((const char *)trip->original, (char *)trip->compressed,
                                          (int)trip->size, LZ4_compressBound((int)trip->size));
    trip->compressed_size = (size_t)size;
    return size > 0 ? NULL : "encoding failed";
}

static const char *lz4_decode(void *state, bench_trip *trip) {
    (void)state;
    const int size = LZ4_decompress_safe((const char *)trip->compressed, (char *)trip->restored,
                                         (int)trip->compressed_size, (int)trip->size);
    return size > 0 ? NULL : "decoding failed";
}

static void time_lz4(bench_trip *trip, unsigned repeats, bench_row row) {
    static const bench_codec codec = {lz4_encode, lz4_decode};
    (void)snprintf(row.codec, sizeof row.codec, "lz4 -1");
    bench_round_trip(&codec, NULL, trip, repeats, &row);
}
#endif

static void copy_slice(void *user, size_t offset, size_t size) {
    const bench_trip *trip = user;
    memcpy(trip->restored + offset, trip->original + offset, size);
}

static const char *copy_in_parallel(void *threads, bench_trip *trip) {
    bench_in_parallel(copy_slice, trip, trip->size, *(const int *)threads);
    trip->compressed_size = trip->size;
    return NULL;
}

static bench_trip open_trip(const uint8_t *original, size_t size) {
    const size_t capacity = size + size / 16 + 4096; /* above every codec's bound */
    uint8_t *compressed = memset(bench_alloc(capacity), 1, capacity);
    return (bench_trip){original, size, compressed, capacity, 0, bench_alloc(size)};
}

static void close_trip(bench_trip *trip) {
    free(trip->compressed);
    free(trip->restored);
}

static void one_thread(const bench_options *options, const bench_file *file) {
    bench_trip trip = open_trip(file->bytes, file->size);
    const char *levels = options->levels;
    for (int level; (level = bench_next_number(&levels));) {
        lcz_context *context = bench_context(NULL, level, 1);
        bench_row row = bench_lcz_row("cpu", file, level, file->size);
        bench_round_trip(&bench_lcz, context, &trip, options->repeats, &row);
        lcz_context_destroy(context);
    }
    const bench_row row = {"cpu", file->name, .threads = 1, .size = file->size};
    for (int level = 1; level <= 3 && bench_listed(options->peers, "zstd"); level += 2)
        time_zstd(bench_round_trip, &trip, level, options->repeats, row);
#ifdef BENCH_LZ4
    if (bench_listed(options->peers, "lz4"))
        time_lz4(&trip, options->repeats, row);
#endif
    close_trip(&trip);
}

static void small_calls(const bench_options *options, const bench_file *file) {
    bench_trip trip = {.original = file->bytes, .size = file->size};
    const char *levels = options->levels;
    for (int level; (level = bench_next_number(&levels));) {
        lcz_context *context = bench_context(NULL, level, 1);
        bench_row row = bench_lcz_row("small", file, level, 0);
        bench_small_calls(&bench_lcz, context, &trip, options->repeats, &row);
        lcz_context_destroy(context);
    }
    bench_row row = {"small", file->name, "lcz without a context", .threads = 1};
    bench_small_calls(&bench_lcz, NULL, &trip, options->repeats, &row);
    if (bench_listed(options->peers, "zstd"))
        time_zstd(bench_small_calls, &trip, 3, options->repeats, row);
}

/* Each thread gets the same amount of work, so that few threads do not take long. */
static void many_threads(const bench_options *options, const bench_file *file, int threads) {
    static const bench_codec copy = {copy_in_parallel, copy_in_parallel};
    const size_t size = options->size * (size_t)threads;
    uint8_t *original = bench_alloc(size);
    bench_repeat(file, original, size);
    bench_trip trip = open_trip(original, size);
    const char *levels = options->levels;
    for (int level; (level = bench_next_number(&levels));) {
        lcz_context *context = bench_context(file, level, threads);
        bench_row row = bench_lcz_row("threads", file, level, size);
        row.threads = threads;
        bench_round_trip(&bench_lcz, context, &trip, options->repeats, &row);
        lcz_context_destroy(context);
    }
    bench_row row = {"threads", file->name, "copy", .threads = threads, .size = size};
    bench_round_trip(&copy, &threads, &trip, options->repeats, &row);
    close_trip(&trip);
    free(original);
}

int main(int argc, char **argv) {
    bench_options options = {.sections = "cpu,threads,reads,small",
                             .levels = "1,3,5",
                             .peers = "zstd,lz4",
                             .threads = "1,2",
                             .size = 32 << 20,
                             .repeats = 3};
    bench_start(argc, argv, &options);
    for (char **path = options.files; *path; path++) {
        const bench_file file = bench_load(*path);
        if (bench_listed(options.sections, "cpu"))
            one_thread(&options, &file);
        if (bench_listed(options.sections, "small"))
            small_calls(&options, &file);
        const char *counts = bench_listed(options.sections, "threads") ? options.threads : "";
        for (int threads; (threads = bench_next_number(&counts));)
            many_threads(&options, &file, threads);
        const char *levels = bench_listed(options.sections, "reads") ? options.levels : "";
        for (int level; (level = bench_next_number(&levels));)
            bench_random_reads(&file, level, bench_listed(options.peers, "zstd"));
        free(file.bytes);
    }
    return bench_status();
}
