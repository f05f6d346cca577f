/* Opening and closing a seekable reader, and what it knows without reading a chunk. */
#include "stream/seek/seekable.h"

#include <stdatomic.h>

#include "os/descriptor.h"
#include "stream/context.h"

enum { DEFAULT_CACHE_BYTES = 32 << 20, REBUILDING = -1 };

static void init_shared_state(lcz_seekable *seekable, const lcz_base *base, uint64_t budget,
                              unsigned threads) {
    lcz_stock_init(&seekable->stock, budget);
    lcz_locator_init(&seekable->locator, &seekable->source, &seekable->directory);
    lcz_cache_init(&seekable->cache, &seekable->source, base, budget, threads);
    lcz_lock_init(&seekable->error_lock);
}

lcz_seekable *lcz_seekable_create(lcz_source source, const lcz_params *params, lcz_error *error) {
    lcz_seekable *seekable = lcz_new(sizeof *seekable);
    if (!seekable) {
        lcz_fail_memory(error);
        return NULL;
    }
    seekable->source = source;
    seekable->source.stock = source.read ? &seekable->stock : NULL;
    init_shared_state(seekable, params->base,
                      params->memory ? (uint64_t)params->memory : DEFAULT_CACHE_BYTES,
                      (unsigned)params->threads);
    if (lcz_directory_load(&seekable->directory, &seekable->source, error))
        return seekable;
    lcz_seekable_close(seekable);
    return NULL;
}

static lcz_seekable *open_source(lcz_context *context, lcz_source source) {
    return lcz_seekable_create(source, &context->params, &context->error);
}

static lcz_status begin_open(lcz_context **context, bool source_is_valid, lcz_seekable **seekable) {
    if (seekable)
        *seekable = NULL;
    return lcz_context_enter(context, source_is_valid && seekable);
}

lcz_status lcz_seekable_open(lcz_context *context, const char *path, lcz_seekable **seekable) {
    lcz_status status = begin_open(&context, path != NULL, seekable);
    if (status)
        return status;
    lcz_source source;
    if (!lcz_source_from_path(&source, path, &context->error))
        return lcz_context_leave(context);
    if ((*seekable = open_source(context, source)))
        (*seekable)->owns_descriptor = true;
    else
        lcz_os_close(source.fd);
    return lcz_context_leave(context);
}

lcz_status lcz_seekable_open_fd(lcz_context *context, int fd, lcz_seekable **seekable) {
    lcz_status status = begin_open(&context, fd >= 0, seekable);
    if (status)
        return status;
    lcz_source source;
    if (lcz_source_from_descriptor(&source, fd, &context->error))
        *seekable = open_source(context, source);
    return lcz_context_leave(context);
}

lcz_status lcz_seekable_open_memory(lcz_context *context, const void *data, size_t size,
                                    lcz_seekable **seekable) {
    lcz_status status = begin_open(&context, data || !size, seekable);
    if (status)
        return status;
    *seekable = open_source(context, (lcz_source){.fd = -1, .memory = data, .size = size});
    return lcz_context_leave(context);
}

lcz_status lcz_seekable_open_callback(lcz_context *context, lcz_pread_fn source, void *user,
                                      uint64_t size, lcz_seekable **seekable) {
    lcz_status status = begin_open(&context, source != NULL, seekable);
    if (status)
        return status;
    *seekable = open_source(context, (lcz_source){.read = source, .user = user, .size = size});
    return lcz_context_leave(context);
}

/* A forked child has none of the threads that read ahead, and what they were changing cannot be
 * trusted. Its first caller starts afresh, while any other waits. */
void lcz_seekable_recover_from_fork(lcz_seekable *seekable) {
    for (int process; (process = seekable->process) != 0 && process != lcz_os_process();
         lcz_os_yield()) {
        if (process == REBUILDING ||
            !atomic_compare_exchange_strong(&seekable->process, &process, REBUILDING))
            continue;
        init_shared_state(seekable, seekable->cache.base, seekable->cache.budget,
                          seekable->cache.asked_threads);
        seekable->process = 0;
    }
}

void lcz_seekable_close(lcz_seekable *seekable) {
    if (!seekable)
        return;
    lcz_seekable_recover_from_fork(seekable);
    lcz_cache_destroy(&seekable->cache);
    lcz_locator_destroy(&seekable->locator);
    lcz_stock_destroy(&seekable->stock);
    lcz_directory_free(&seekable->directory);
    lcz_lock_destroy(&seekable->error_lock);
    if (seekable->owns_descriptor)
        lcz_os_close(seekable->source.fd);
    lcz_delete(seekable);
}

lcz_status lcz_seekable_leave(lcz_seekable *seekable, const lcz_error *error) {
    if (error->status) {
        lcz_lock_take(&seekable->error_lock);
        seekable->error = *error;
        lcz_lock_release(&seekable->error_lock);
    }
    return error->status;
}

const char *lcz_seekable_message(lcz_seekable *seekable, char *text, size_t capacity) {
    if (!seekable || !text || !capacity)
        return "";
    lcz_lock_take(&seekable->error_lock);
    snprintf(text, capacity, "%s", seekable->error.text);
    lcz_lock_release(&seekable->error_lock);
    return text;
}

static uint64_t total(const lcz_seekable *seekable, lcz_count_kind kind) {
    return seekable ? lcz_directory_total(&seekable->directory, kind) : 0;
}

uint64_t lcz_seekable_size(const lcz_seekable *seekable) {
    return total(seekable, LCZ_COUNT_RAW_BYTES);
}

uint64_t lcz_seekable_compressed_size(const lcz_seekable *seekable) {
    return total(seekable, LCZ_COUNT_FILE_BYTES);
}

uint64_t lcz_seekable_chunk_count(const lcz_seekable *seekable) {
    return total(seekable, LCZ_COUNT_CHUNKS);
}

uint64_t lcz_seekable_record_count(const lcz_seekable *seekable) {
    return total(seekable, LCZ_COUNT_SKIPPABLES);
}

uint64_t lcz_seekable_frame_count(const lcz_seekable *seekable) {
    return seekable ? seekable->directory.frames : 0;
}

uint64_t lcz_seekable_chunks_decoded(const lcz_seekable *seekable) {
    return seekable ? seekable->cache.chunks_decoded : 0;
}
