/* Reading a range of the original bytes: ahead of sequential use, and in few requests. */

#include "os/threads.h"
#include "stream/amounts.h"
#include "stream/seek/seekable.h"

enum {
    /* A shorter run of reads is not yet taken for sequential use. */
    MIN_RUN_BYTES = 256 << 10,
    /* While a chunk waits for its turn, a window of chunks is read and another is requested, and
     * all of these count as more recent. So a window must take less than half of the cache. */
    WINDOWS_IN_CACHE = 3,
    MAX_CHUNKS_AHEAD = LCZ_CACHE_ENTRIES / WINDOWS_IN_CACHE,
    /* Smaller ones decode in less time than it takes to hand them to a thread. */
    LEAST_CHUNK_BYTES = 2 << 10,
};

/* Notes a read, and returns the end of what is worth decoding for it. That passes the read by a
 * quarter of the run before it, so a run that stops wastes little. */
static uint64_t plan_horizon(lcz_seekable *seekable, uint64_t offset, uint64_t end) {
    uint64_t run_start = seekable->run_start;
    if (offset != seekable->run_end || offset < run_start)
        seekable->run_start = seekable->requested_until = run_start = offset;
    seekable->run_end = end;
    uint64_t run = offset - run_start, size = lcz_seekable_size(seekable);
    uint64_t horizon = run < MIN_RUN_BYTES ? end : end + run / 4;
    return horizon < size ? horizon : size;
}

typedef struct {
    lcz_seekable *seekable;
    uint64_t horizon;
    /* In the file. A read fetches nothing twice, even if other threads push it out of stock. */
    uint64_t fetched_until;
} reading;

/* Fetches a chunk together with its neighbours up to the horizon. */
static void fetch_from(reading *read, const lcz_chunk_place *first) {
    lcz_seekable *seekable = read->seekable;
    uint64_t start = first->file_offset;
    if (start + first->extent <= read->fetched_until ||
        !lcz_source_lacks(&seekable->source, first->extent, start) ||
        lcz_cache_has(&seekable->cache, first->number))
        return;
    lcz_error ignored;
    lcz_error_clear(&ignored);
    lcz_chunk_place last = *first, next;
    while (
        last.offset + last.raw_size < read->horizon &&
        lcz_locate_chunk(&seekable->locator, LCZ_COUNT_CHUNKS, last.number + 1, &next, &ignored) &&
        next.file_offset + next.extent - start <= seekable->stock.longest)
        last = next;
    read->fetched_until = last.file_offset + last.extent;
    if (last.number > first->number)
        lcz_source_expect(&seekable->source, (size_t)(read->fetched_until - start), start);
}

/* Requests the chunks after `current` that lie wholly before the horizon. */
static void read_ahead(reading *read, const lcz_chunk_place *current) {
    lcz_seekable *seekable = read->seekable;
    uint64_t horizon = read->horizon;
    uint64_t next = current->offset + current->raw_size;
    uint64_t window_end = next + seekable->cache.budget / WINDOWS_IN_CACHE;
    if (horizon > window_end)
        horizon = window_end;
    uint64_t requested = seekable->requested_until;
    if (requested > next)
        next = requested;
    lcz_error ignored;
    lcz_error_clear(&ignored);
    lcz_chunk_place place;
    while (next < horizon &&
           lcz_locate_chunk(&seekable->locator, LCZ_COUNT_RAW_BYTES, next, &place, &ignored) &&
           place.offset + place.raw_size <= horizon &&
           place.number - current->number <= MAX_CHUNKS_AHEAD) {
        if (!seekable->process)
            seekable->process = lcz_os_process();
        fetch_from(read, &place);
        if (!lcz_cache_prefetch(&seekable->cache, &place))
            return;
        seekable->requested_until = next = place.offset + place.raw_size;
    }
}

size_t lcz_seekable_read(lcz_seekable *seekable, uint8_t *data, size_t size, uint64_t offset,
                         lcz_error *error) {
    reading read = {seekable, plan_horizon(seekable, offset, offset + size), 0};
    lcz_chunk_place place;
    size_t got = 0;
    while (got < size &&
           lcz_locate_chunk(&seekable->locator, LCZ_COUNT_RAW_BYTES, offset + got, &place, error)) {
        fetch_from(&read, &place);
        if (place.raw_size >= LEAST_CHUNK_BYTES)
            read_ahead(&read, &place);
        uint32_t skip = (uint32_t)(offset + got - place.offset);
        size_t step = lcz_at_most(size - got, place.raw_size - skip);
        if (!lcz_cache_read(&seekable->cache, &place, skip, step, data + got, error))
            break;
        got += step;
    }
    return got;
}

lcz_status lcz_seekable_pread(lcz_seekable *seekable, void *data, size_t size, uint64_t offset,
                              size_t *got) {
    if (got)
        *got = 0;
    if (!lcz_seekable_enter(seekable, got && (data || !size)))
        return LCZ_ERROR_ARGUMENT;
    uint64_t total = lcz_seekable_size(seekable);
    if (offset >= total)
        return LCZ_OK;
    lcz_error error;
    lcz_error_clear(&error);
    *got = lcz_seekable_read(seekable, data, lcz_at_most(total - offset, size), offset, &error);
    return lcz_seekable_leave(seekable, &error);
}
