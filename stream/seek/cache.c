/* Decodes chunks for any number of threads, and keeps the latest within a budget of bytes. */
#include "stream/seek/cache.h"

#include <string.h>

#include "stream/cpu_count.h"

/* Callers' threads come and go, so they borrow their working memory. */
struct lcz_spare_worker {
    lcz_worker worker;
    lcz_spare_worker *next;
};

void lcz_cache_init(lcz_cache *cache, const lcz_source *source, const lcz_base *base,
                    uint64_t budget, unsigned threads) {
    memset(cache, 0, sizeof *cache);
    cache->source = source;
    cache->base = base;
    cache->budget = budget;
    cache->asked_threads = threads;
    lcz_pool_init(&cache->helpers, 0);
    lcz_lock_init(&cache->lock);
    lcz_condition_init(&cache->changed);
}

void lcz_cache_destroy(lcz_cache *cache) {
    lcz_pool_stop(&cache->helpers);
    lcz_pool_destroy(&cache->helpers);
    while (cache->spare_workers) {
        lcz_spare_worker *spare = cache->spare_workers;
        cache->spare_workers = spare->next;
        lcz_worker_free(&spare->worker);
        lcz_delete(spare);
    }
    for (size_t i = 0; i < LCZ_CACHE_ENTRIES; i++)
        lcz_buffer_free(&cache->entries[i].bytes);
    lcz_condition_destroy(&cache->changed);
    lcz_lock_destroy(&cache->lock);
}

static bool decode(lcz_cache *cache, lcz_worker *worker, const lcz_chunk_place *place, uint8_t *dst,
                   lcz_error *error) {
    const uint8_t *record =
        lcz_source_view(cache->source, &worker->scratch, place->extent, place->file_offset, error);
    lcz_chunk chunk;
    if (!record || !lcz_check_chunk_header(place, record, &chunk, error))
        return false;
    lcz_verdict verdict = lcz_worker_decode(worker, cache->base, &chunk,
                                            record + lcz_payload_offset(place), dst, error);
    cache->chunks_decoded++;
    if (verdict)
        lcz_error_set_verdict(error, verdict, place->file_offset);
    return !verdict;
}

static bool decode_here(lcz_cache *cache, const lcz_chunk_place *place, uint8_t *dst,
                        lcz_error *error) {
    lcz_lock_take(&cache->lock);
    lcz_spare_worker *spare = cache->spare_workers;
    if (spare)
        cache->spare_workers = spare->next;
    lcz_lock_release(&cache->lock);
    if (!spare && !(spare = lcz_new(sizeof *spare)))
        return lcz_fail_memory(error);
    bool good = decode(cache, &spare->worker, place, dst, error);
    lcz_lock_take(&cache->lock);
    spare->next = cache->spare_workers;
    cache->spare_workers = spare;
    lcz_lock_release(&cache->lock);
    return good;
}

/* The lock is held from here to claim(). */
static lcz_cache_entry *find(lcz_cache *cache, uint64_t chunk) {
    for (size_t i = 0; i < LCZ_CACHE_ENTRIES; i++)
        if (cache->keys[i] == chunk + 1)
            return &cache->entries[i];
    return NULL;
}

static lcz_cache_entry *least_recent(lcz_cache *cache, bool holding_memory) {
    lcz_cache_entry *best = NULL;
    for (lcz_cache_entry *entry = cache->entries; entry < cache->entries + LCZ_CACHE_ENTRIES;
         entry++)
        if (!entry->users && (!holding_memory || entry->bytes.data) &&
            (!best || entry->used_at < best->used_at))
            best = entry;
    return best;
}

static void vacate(lcz_cache *cache, lcz_cache_entry *entry) {
    cache->keys[entry - cache->entries] = 0;
    cache->held -= entry->bytes.capacity;
    lcz_buffer_free(&entry->bytes);
    entry->used_at = 0;
}

/* An entry with no users that leaves room for `size` bytes, as far as the others' users allow.
 * With equal chunks, the one evicted brings a buffer that fits. */
static lcz_cache_entry *make_room(lcz_cache *cache, uint32_t size) {
    lcz_cache_entry *entry = NULL;
    while (cache->held + size > cache->budget && (entry = least_recent(cache, true))) {
        if (entry->bytes.capacity == size && cache->held <= cache->budget)
            return entry;
        vacate(cache, entry);
    }
    if ((entry = least_recent(cache, false)) && entry->bytes.capacity != size)
        vacate(cache, entry);
    return entry;
}

/* Gives `entry` to the calling thread to fill. Fails when memory runs out. */
static bool claim(lcz_cache *cache, lcz_cache_entry *entry, const lcz_chunk_place *place) {
    if (!entry->bytes.data) {
        if (!lcz_buffer_reserve(&entry->bytes, place->raw_size))
            return false;
        cache->held += place->raw_size;
    }
    cache->keys[entry - cache->entries] = place->number + 1;
    entry->cache = cache;
    entry->place = *place;
    entry->used_at = ++cache->ticks;
    entry->users = 1;
    entry->ready = false;
    return true;
}

static void let_go(lcz_cache *cache, lcz_cache_entry *entry, bool good) {
    lcz_lock_take(&cache->lock);
    entry->users--;
    entry->ready = good;
    if (!good)
        vacate(cache, entry);
    lcz_condition_wake_all(&cache->changed);
    lcz_lock_release(&cache->lock);
}

/* Takes hold of the chunk's entry, which the caller must fill unless it is *ready. Returns NULL
 * when the chunk is not there and either `keep` is false or memory runs out. */
static lcz_cache_entry *hold(lcz_cache *cache, const lcz_chunk_place *place, bool keep,
                             bool *ready) {
    lcz_cache_entry *entry = NULL;
    lcz_lock_take(&cache->lock);
    for (;; lcz_condition_wait(&cache->changed, &cache->lock)) {
        entry = find(cache, place->number);
        if (entry && entry->ready) {
            entry->users++;
            entry->used_at = ++cache->ticks;
            *ready = true;
            break;
        }
        if (!entry && (!keep || (entry = make_room(cache, place->raw_size)))) {
            if (entry && !claim(cache, entry, place))
                entry = NULL;
            break;
        }
    }
    lcz_lock_release(&cache->lock);
    return entry;
}

bool lcz_cache_has(lcz_cache *cache, uint64_t chunk) {
    lcz_lock_take(&cache->lock);
    bool found = find(cache, chunk) != NULL;
    lcz_lock_release(&cache->lock);
    return found;
}

bool lcz_cache_read(lcz_cache *cache, const lcz_chunk_place *place, uint32_t skip, size_t size,
                    uint8_t *data, lcz_error *error) {
    bool whole = size == place->raw_size, ready = false;
    lcz_cache_entry *entry = hold(cache, place, !whole, &ready);
    if (!entry)
        return whole ? decode_here(cache, place, data, error) : lcz_fail_memory(error);
    bool good = ready || decode_here(cache, place, entry->bytes.data, error);
    if (good)
        memcpy(data, entry->bytes.data + skip, size);
    let_go(cache, entry, good);
    return good;
}

static void decode_ahead(lcz_task *task, lcz_worker *worker) {
    lcz_cache_entry *entry = (lcz_cache_entry *)task;
    lcz_error ignored = {0};
    let_go(entry->cache, entry,
           decode(entry->cache, worker, &entry->place, entry->bytes.data, &ignored));
}

bool lcz_cache_prefetch(lcz_cache *cache, const lcz_chunk_place *place) {
    lcz_lock_take(&cache->lock);
    if (!cache->threads)
        cache->helpers.limit = cache->threads = lcz_thread_count(cache->asked_threads);
    bool present = find(cache, place->number) != NULL;
    lcz_cache_entry *entry =
        present || cache->threads == 1 ? NULL : make_room(cache, place->raw_size);
    bool claimed = entry && (entry->bytes.data || cache->held + place->raw_size <= cache->budget) &&
                   claim(cache, entry, place);
    lcz_lock_release(&cache->lock);
    if (!claimed)
        return present;
    entry->task.run = decode_ahead;
    if (lcz_pool_offer(&cache->helpers, &entry->task))
        return true;
    let_go(cache, entry, false);
    return false;
}
