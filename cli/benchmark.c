/* Times levels and devices from host memory to host memory, and checks every round trip. */
#include "cli/benchmark.h"

#include "cli/escape.h"
#include "cli/failures.h"
#include "cli/messages.h"
#include "cli/parameters.h"
#include "cli/progress.h"
#include "cli/transfer.h"
#include "cli/units.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The first round pays for page faults, threads and the GPU's start, so one is never enough. */
enum { FEWEST_ROUNDS = 2, MOST_ROUNDS = 100 };
static const double seconds_per_row = 0.5;

typedef struct {
    lcz_context *context;
    const char *name;
    char *original;
    char *packed;
    char *restored;
    size_t size;
    size_t capacity;
} trial;

typedef struct {
    size_t packed_size;
    double encode_seconds;
    double decode_seconds;
} result;

static bool load(trial *work, const source *in) {
    /* One byte more than a file holds shows its end without a second allocation. */
    size_t room = source_size(in) ? (size_t)source_size(in) + 1 : 1 << 20;
    for (;; room *= 2) {
        char *larger = realloc(work->original, room);
        if (!larger)
            return fail_errno(in->name, "cannot load");
        work->original = larger;
        size_t got;
        errno = read_all(in->fd, larger + work->size, room - work->size, &got);
        if (errno)
            return fail_errno(in->name, "cannot read");
        work->size += got;
        if (work->size < room)
            return true;
    }
}

static bool make_room(trial *work) {
    work->capacity = lcz_compress_bound(work->context, work->size);
    free(work->packed);
    work->packed = malloc(work->capacity);
    if (!work->restored)
        work->restored = malloc(work->size + 1);
    return (work->packed && work->restored) || fail_errno(work->name, "cannot benchmark");
}

static void keep_least(double *least, double seconds) {
    if (seconds < *least)
        *least = seconds;
}

static bool run_round(trial *work, int round, result *best) {
    /* Otherwise the bytes of the round before could pass for this one's. */
    memset(work->restored, round, work->size);
    size_t size = 0;
    double start = seconds_now();
    lcz_status status = lcz_compress(work->context, work->original, work->size, work->packed,
                                     work->capacity, &best->packed_size);
    double middle = seconds_now();
    if (!status)
        status = lcz_decompress(work->context, work->packed, best->packed_size, work->restored,
                                work->size, &size);
    keep_least(&best->decode_seconds, seconds_now() - middle);
    keep_least(&best->encode_seconds, middle - start);
    if (!check_status(work->context, status, work->name, work->name))
        return false;
    return (size == work->size && memcmp(work->original, work->restored, size) == 0) ||
           fail(work->name, "the round trip changed the data");
}

static bool print_row(trial *work, int level) {
    if (!make_room(work))
        return false;
    result best = {0, INFINITY, INFINITY};
    double end = seconds_now() + seconds_per_row;
    for (int n = 0; n < FEWEST_ROUNDS || (n < MOST_ROUNDS && seconds_now() < end); n++)
        if (!run_round(work, n, &best))
            return false;
    double megabytes = (double)work->size / 1e6;
    printf("%5d %14zu %8.3f %12.1f %12.1f  %s\n", level, best.packed_size,
           compression_ratio(work->size, best.packed_size), megabytes / best.encode_seconds,
           megabytes / best.decode_seconds, lcz_device_report(work->context));
    return fflush(stdout) == 0;
}

static bool run_levels(const settings *chosen, trial *work) {
    int64_t first = 1;
    if (chosen->level_given && lcz_get(work->context, LCZ_PARAM_LEVEL, &first) != LCZ_OK)
        return false;
    int last = chosen->level_given ? (int)first : 9;
    for (int level = (int)first; level <= last; level++)
        if (!set_number(work->context, "-b", LCZ_PARAM_LEVEL, (uint64_t)level) ||
            !print_row(work, level))
            return false;
    return true;
}

static bool run_devices(const settings *chosen, trial *work) {
    lcz_context *context = work->context;
    if (chosen->device)
        return run_levels(chosen, work);
    if (!set_number(context, "-b", LCZ_PARAM_DEVICE, LCZ_DEVICE_CPU) || !run_levels(chosen, work))
        return false;
    /* Host memory with a base is coded on the CPU, whatever the device. */
    if (chosen->base)
        return true;
    if (!set_number(context, "-b", LCZ_PARAM_DEVICE, LCZ_DEVICE_GPU))
        return false;
    char probe[1024];
    size_t size;
    if (lcz_compress(context, "", 1, probe, sizeof probe, &size) != LCZ_ERROR_NO_GPU)
        return run_levels(chosen, work);
    say(SAY_WARNING, NULL, "no GPU figures: %s", lcz_message(context));
    return true;
}

bool benchmark_file(const settings *chosen, const source *in) {
    trial work = {.context = chosen->context, .name = in->name};
    bool ok = load(&work, in);
    if (ok) {
        print_escaped(stdout, in->name);
        printf(": %zu bytes\n%5s %14s %8s %12s %12s  %s\n", work.size, "level", "compressed",
               "ratio", "encode MB/s", "decode MB/s", "device");
        ok = run_devices(chosen, &work);
    }
    free(work.original);
    free(work.packed);
    free(work.restored);
    return ok;
}
