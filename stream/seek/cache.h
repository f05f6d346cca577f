/* Decodes chunks for any number of threads, keeps the latest within a budget of bytes, and can
 * decode ahead on threads of its own. */
#ifndef LCZ_STREAM_SEEK_CACHE_H
#define LCZ_STREAM_SEEK_CACHE_H

#include "os/threads.h"
#include "stream/pool.h"
#include "stream/seek/locator.h"

enum { LCZ_CACHE_ENTRIES = 256 };

typedef struct lcz_cache lcz_cache;
typedef struct lcz_spare_worker lcz_spare_worker;

typedef struct {
    lcz_task task;
    lcz_cache *cache;
    lcz_chunk_place place;
    lcz_buffer bytes;
    uint64_t used_at;
    unsigned users;
    bool ready;
} lcz_cache_entry;

struct lcz_cache {
    const lcz_source *source;
    const lcz_base *base; /* or NULL */
    uint64_t budget;
    unsigned asked_threads;
    _Atomic uint64_t chunks_decoded;
    lcz_pool helpers;

    lcz_lock lock; /* guards all below, except the bytes of an entry that has users */
    lcz_condition changed;
    unsigned threads; /* 0 until they are counted */
    uint64_t held, ticks;
    lcz_spare_worker *spare_workers;
    uint64_t keys[LCZ_CACHE_ENTRIES]; /* each entry's chunk number plus 1, or 0 */
    lcz_cache_entry entries[LCZ_CACHE_ENTRIES];
};

/* `threads` is 0 for as many as the process may use. */
void lcz_cache_init(lcz_cache *cache, const lcz_source *source, const lcz_base *base,
                    uint64_t budget, unsigned threads);
void lcz_cache_destroy(lcz_cache *cache);

/* Whether the chunk is there, or on its way. */
bool lcz_cache_has(lcz_cache *cache, uint64_t chunk);

/* Copies `size` bytes that start `skip` bytes into a chunk. */
bool lcz_cache_read(lcz_cache *cache, const lcz_chunk_place *place, uint32_t skip, size_t size,
                    uint8_t *data, lcz_error *error);

/* Starts decoding a chunk in the background. Returns false if there is no thread or room for it.
 * Should it fail, the thread that comes to read the chunk will meet the failure itself. */
bool lcz_cache_prefetch(lcz_cache *cache, const lcz_chunk_place *place);

#endif
