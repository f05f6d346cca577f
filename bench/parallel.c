/* Cuts a range of bytes into one slice for each thread. */
#include "bench/parallel.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "bench/harness.h"

typedef struct {
    pthread_t thread;
    bench_slice_fn work;
    void *user;
    size_t offset, size;
} slice;

static void *run_slice(void *argument) {
    const slice *s = argument;
    s->work(s->user, s->offset, s->size);
    return NULL;
}

void bench_in_parallel(bench_slice_fn work, void *user, size_t size, int threads) {
    const size_t unit = 2 << 20;
    const size_t share = ((size + unit - 1) / unit + (size_t)threads - 1) / (size_t)threads * unit;
    slice *slices = bench_alloc(sizeof *slices * (size_t)threads);
    size_t count = 0;
    for (size_t at = 0; at < size; at += share) {
        slice *s = &slices[count++];
        *s = (slice){.work = work, .user = user, .offset = at};
        s->size = size - at < share ? size - at : share;
        const int error = pthread_create(&s->thread, NULL, run_slice, s);
        if (error)
            bench_die("pthread_create", strerror(error));
    }
    while (count > 0)
        pthread_join(slices[--count].thread, NULL);
    free(slices);
}
