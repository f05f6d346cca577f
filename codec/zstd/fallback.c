/* Gives zstd the chunks that it codes better than the engine did. A trial costs several times the
 * engine's own work, so a glance and then a closer look must each promise a gain first. */
#include "codec/zstd/fallback.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "codec/pages/layout.h"
#include "codec/zstd/divide.h"
#include "codec/zstd/parting.h"
#include "codec/zstd/probe.h"

struct lcz_fallback {
    ZSTD_CCtx *zstd;
    uint8_t *frame;
    size_t frame_capacity;
    uint32_t *probe;
    size_t probe_capacity;
};

/* Up to this size a glance parses as much as a closer look does. */
enum { GLANCE_MIN_BYTES = 4096 };

/* Neighbouring chunks of a span. */
typedef struct {
    uint32_t first, count;
} run;

/* A run that one zstd chunk could replace, cut into cells of whole chunks. */
typedef struct {
    run chunks;
    uint32_t chunks_per_cell, cell_count;
    uint32_t engine[LCZ_PROBE_MAX_CELLS]; /* bytes of records */
    lcz_estimate hoped;                   /* bytes under zstd, at best */
} group;

typedef struct {
    lcz_fallback *fallback;
    const lcz_cpu *cpu;
    const lcz_fallback_policy *policy;
    lcz_encoded_span *span;
} job;

lcz_fallback *lcz_fallback_create(void) {
    return calloc(1, sizeof(lcz_fallback));
}

void lcz_fallback_destroy(lcz_fallback *fallback) {
    if (!fallback)
        return;
    ZSTD_freeCCtx(fallback->zstd);
    free(fallback->frame);
    free(fallback->probe);
    free(fallback);
}

static uint32_t raw_bytes(const lcz_encoded_span *span, run r) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < r.count; i++)
        sum += span->chunks[r.first + i].raw_size;
    return sum;
}

static uint32_t record_bytes(const lcz_encoded_span *span, run r) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < r.count; i++)
        sum += LCZ_CHUNK_HEADER_BYTES + lcz_padded_size(span->chunks[r.first + i].stored_size);
    return sum;
}

static const uint8_t *raw_start(const lcz_encoded_span *span, run r) {
    return span->raw + raw_bytes(span, (run){0, r.first});
}

static uint32_t percent(uint32_t bytes, uint32_t share) {
    return bytes * share / 100;
}

/* Puts one chunk, whose record is no longer than the run's, in the run's place. */
static void replace(const job *j, run r, uint32_t pipeline, uint32_t stored_size) {
    lcz_encoded_span *span = j->span;
    lcz_chunk chunk = {
        .raw_size = raw_bytes(span, r), .stored_size = stored_size, .pipeline = pipeline};
    const size_t start = record_bytes(span, (run){0, r.first});
    const size_t old_end = start + record_bytes(span, r);
    const size_t new_end = start + LCZ_CHUNK_HEADER_BYTES + lcz_padded_size(stored_size);

    uint8_t *payload = span->records + start + LCZ_CHUNK_HEADER_BYTES;
    if (stored_size)
        memcpy(payload, j->fallback->frame, stored_size);
    memset(payload + stored_size, 0, lcz_padded_size(stored_size) - stored_size);
    lcz_cpu_check_chunk(j->cpu, raw_start(span, r), payload, &chunk);
    memmove(span->records + new_end, span->records + old_end, span->records_size - old_end);
    span->records_size -= old_end - new_end;

    lcz_chunk *slot = span->chunks + r.first;
    memmove(slot + 1, slot + r.count, (span->chunk_count - r.first - r.count) * sizeof *slot);
    *slot = chunk;
    span->chunk_count -= r.count - 1;
}

static bool reserve(lcz_fallback *fallback, size_t capacity) {
    if (!fallback->zstd)
        fallback->zstd = ZSTD_createCCtx();
    if (fallback->frame_capacity < capacity) {
        free(fallback->frame);
        fallback->frame = malloc(capacity);
        fallback->frame_capacity = fallback->frame ? capacity : 0;
    }
    return fallback->zstd && fallback->frame;
}

static bool reserve_probe(lcz_fallback *fallback, size_t capacity) {
    if (fallback->probe_capacity < capacity) {
        free(fallback->probe);
        fallback->probe = malloc(capacity);
        fallback->probe_capacity = fallback->probe ? capacity : 0;
    }
    return fallback->probe != NULL;
}

/* Writes the payload for these busy places, which is that of plain zstd where all are. Returns its
 * size, or 0 when memory runs out. */
static uint32_t write_payload(const job *j, run r, int level, uint32_t busy) {
    const uint8_t *raw = raw_start(j->span, r);
    const uint32_t raw_size = raw_bytes(j->span, r);
    const size_t capacity = ZSTD_compressBound(raw_size);
    const bool parted = busy != ALL_BUSY;
    if (!reserve(j->fallback, 1 + capacity + only_if(parted, raw_size)))
        return 0;
    uint8_t *payload = j->fallback->frame;
    payload[0] = (uint8_t)busy;
    if (parted)
        move_places(payload + 1 + capacity, raw, raw_size, busy, false);
    /* What stays in front is short, so it affords a stronger level, and has shorter repeats. */
    ZSTD_CCtx *zstd = j->fallback->zstd;
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, parted && level < 16 ? level + 3 : level);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_minMatch, parted ? 4 : 0);
    const size_t size = ZSTD_compress2(zstd, payload + parted, capacity,
                                       parted ? payload + 1 + capacity : raw, raw_size);
    return ZSTD_isError(size) ? 0 : (uint32_t)size + parted;
}

/* Returns the run that is left. */
static run keep_if_smaller(const job *j, run r, uint32_t pipeline, uint32_t size) {
    if (size >= raw_bytes(j->span, r) ||
        LCZ_CHUNK_HEADER_BYTES + lcz_padded_size(size) >=
            percent(record_bytes(j->span, r), 100U - j->policy->gain))
        return r;
    replace(j, r, pipeline, size);
    return (run){r.first, 1};
}

/* Runs zstd, also on parted bytes if it comes close, and keeps what saves enough. Returns the size
 * without parting, or 0 when memory runs out. */
static uint32_t try_level(const job *j, run *r, int level) {
    const uint32_t size = write_payload(j, *r, level, ALL_BUSY);
    if (size == 0)
        return 0;
    *r = keep_if_smaller(j, *r, LCZ_PIPELINE_ZSTD, size);
    const uint32_t busy = find_busy_places(raw_start(j->span, *r), raw_bytes(j->span, *r));
    if (!parting_pays(busy) || size > percent(record_bytes(j->span, *r), 140))
        return size;
    const uint32_t parted = write_payload(j, *r, level, busy);
    if (parted)
        *r = keep_if_smaller(j, *r, LCZ_PIPELINE_PARTED, parted);
    return parted ? size : 0;
}

/* Also tries a weaker level where that is often better. Skewed bytes pass for text, but shrink far
 * less, and their repeats are chance and do not pay. The optimal parsers, from level 16, misprice
 * data that is nearly all runs. False when memory runs out. */
static bool try_zstd(const job *j, run r, int level, bool is_text) {
    const uint32_t raw_size = raw_bytes(j->span, r);
    const uint32_t size = try_level(j, &r, level);
    if (size == 0)
        return false;
    if (level >= 16 && size < raw_size / 8)
        return try_level(j, &r, 9) != 0;
    const bool skewed =
        is_text && size > percent(raw_size, 45) && size < percent(record_bytes(j->span, r), 115);
    return level == 1 || !skewed || try_level(j, &r, 1) != 0;
}

static run cells_as_run(const group *g, uint32_t first, uint32_t end) {
    const uint32_t last = end == g->cell_count ? g->chunks.count : end * g->chunks_per_cell;
    return (run){g->chunks.first + first * g->chunks_per_cell, last - first * g->chunks_per_cell};
}

static group cut_into_cells(const lcz_encoded_span *span, run chunks) {
    group g = {.chunks = chunks};
    g.chunks_per_cell = (chunks.count + LCZ_PROBE_MAX_CELLS - 1) / LCZ_PROBE_MAX_CELLS;
    g.cell_count = (chunks.count + g.chunks_per_cell - 1) / g.chunks_per_cell;
    for (uint32_t cell = 0; cell < g.cell_count; cell++)
        g.engine[cell] = record_bytes(span, cells_as_run(&g, cell, cell + 1));
    return g;
}

static uint32_t sum_cells(const uint32_t *bytes, uint32_t first, uint32_t end) {
    uint32_t sum = 0;
    while (first < end)
        sum += bytes[first++];
    return sum;
}

/* The probe sees fewer of zstd's savings the more there are: up to a quarter of what is left. */
static uint32_t hope(uint32_t estimate, uint32_t raw_size, uint32_t share) {
    const uint32_t saved = 100 - estimate * 100 / raw_size;
    return percent(percent(estimate, 100 - saved * saved / 400), share);
}

/* Whether the engine found matches in the first field of a run. */
static bool starts_with_matches(const lcz_encoded_span *span, run r) {
    const lcz_chunk *chunk = &span->chunks[r.first];
    if (chunk->pipeline != LCZ_PIPELINE_PAGES)
        return false;
    const uint8_t *payload =
        span->records + record_bytes(span, (run){0, r.first}) + LCZ_CHUNK_HEADER_BYTES;
    lcz_page_header page;
    lcz_page_field field;
    memcpy(&page, payload, sizeof page);
    if (page.record == 0)
        return false;
    const lcz_page_shape shape =
        page_shape(min_u32(chunk->raw_size, LCZ_PAGE_BYTES), page.head, page.record);
    memcpy(&field, payload + sizeof page + round_up(page_edge_bytes(shape), 4), sizeof field);
    return field.mask == LCZ_MASK_MATCH;
}

/* Fills in what each cell may hope for, and tells whether that is worth more work. */
static bool promises_gain(const job *j, group *g, lcz_probe_depth depth, uint32_t share) {
    const uint32_t size = raw_bytes(j->span, g->chunks);
    const uint32_t cell_size = raw_bytes(j->span, cells_as_run(g, 0, 1));
    g->hoped = lcz_probe_estimate(j->fallback->probe, depth, raw_start(j->span, g->chunks), size,
                                  cell_size);
    uint32_t *hoped = g->hoped.bytes;
    uint32_t clear_gain = 0;
    for (uint32_t cell = 0; cell < g->cell_count; cell++) {
        const run chunks = cells_as_run(g, cell, cell + 1);
        const uint32_t raw_size = raw_bytes(j->span, chunks);
        /* The short repeats that a glance misses are no hope where the engine has taken them. */
        if (g->hoped.repeats[cell] &&
            !(depth == LCZ_PROBE_GLANCE && starts_with_matches(j->span, chunks)))
            hoped[cell] = hope(hoped[cell], raw_size, share);
        /* One cell's estimate is noisy, so alone it counts only with a wide lead, and in a mere
         * glance only where the engine did poorly. */
        const bool trusted = depth == LCZ_PROBE_CLOSE || g->engine[cell] > raw_size / 2;
        if (trusted && hoped[cell] < percent(g->engine[cell], 60))
            clear_gain += g->engine[cell] - hoped[cell];
    }
    const uint32_t engine = sum_cells(g->engine, 0, g->cell_count);
    return sum_cells(hoped, 0, g->cell_count) < percent(engine, 100U - j->policy->gain) ||
           clear_gain > percent(engine, j->policy->gain + 2U);
}

/* A longer run has more history, so a cell with repeats joins unless it would clearly lose. */
static bool suits_zstd(const group *g, uint32_t cell) {
    return g->hoped.bytes[cell] <= percent(g->engine[cell], g->hoped.repeats[cell] ? 125 : 98);
}

/* Tries each promising run of cells, last first so that the others keep their chunk numbers. Then
 * tries all as one if that may still be better: a repeat's source may lie outside its run. */
static bool try_runs(const job *j, const group *g) {
    const int level = g->hoped.is_text ? j->policy->text_level : j->policy->numbers_level;
    const uint32_t chunks_after = j->span->chunk_count - g->chunks.first - g->chunks.count;
    for (uint32_t end = g->cell_count; end > 0;) {
        uint32_t first = end;
        while (first > 0 && suits_zstd(g, first - 1))
            first--;
        const uint32_t worthwhile =
            percent(sum_cells(g->engine, first, end), 100U - j->policy->gain);
        if (sum_cells(g->hoped.bytes, first, end) < worthwhile) {
            if (!try_zstd(j, cells_as_run(g, first, end), level, g->hoped.is_text))
                return false;
            if (end - first == g->cell_count)
                return true;
        }
        end = first ? first - 1 : 0;
    }
    const run all = {g->chunks.first, j->span->chunk_count - g->chunks.first - chunks_after};
    const uint32_t worthwhile = percent(record_bytes(j->span, all), 95);
    return sum_cells(g->hoped.bytes, 0, g->cell_count) >= worthwhile ||
           try_zstd(j, all, level, g->hoped.is_text);
}

/* Bytes of a few low values repeat by chance, and the probe would take them for text. */
static bool holds_small_bytes(const uint8_t *raw, uint32_t size) {
    enum { PLACES = 32 };
    uint32_t large = 0;
    for (uint32_t i = 0; i < PLACES; i++)
        large += raw[min_u32(size / PLACES * i + i % 8, size - 1)] >= ' ';
    return large <= 1;
}

static bool follow_probe(const job *j, run chunks) {
    const lcz_fallback_policy *p = j->policy;
    const uint32_t size = raw_bytes(j->span, chunks);
    const uint32_t records = record_bytes(j->span, chunks);
    if (!p->numbers_level &&
        (records < size / 2 || holds_small_bytes(raw_start(j->span, chunks), size)))
        return true;
    /* Text takes two windows to show. */
    if (size < (p->numbers_level ? LCZ_PROBE_MIN_BYTES : 2 * LCZ_PROBE_MIN_BYTES))
        return try_zstd(j, chunks, p->text_level, false);
    if (!reserve_probe(j->fallback, lcz_probe_memory_bytes(size)))
        return false;

    group g = cut_into_cells(j->span, chunks);
    if (!p->numbers_level)
        return !promises_gain(j, &g, LCZ_PROBE_TEXT, 100) || !g.hoped.is_text || try_runs(j, &g);
    /* The probe knows nothing of parting, which saves most where there is much to save. */
    const uint32_t share =
        records < size / 8 && parting_pays(find_busy_places(raw_start(j->span, chunks), size))
            ? 60
            : 100;
    if (p->glance && size > GLANCE_MIN_BYTES &&
        !promises_gain(j, &g, LCZ_PROBE_GLANCE, percent(p->glance, share)))
        return true;
    return !promises_gain(j, &g, LCZ_PROBE_CLOSE, percent(p->close, share)) || try_runs(j, &g);
}

/* Bytes are taken in runs, since the top bytes of floats are letters. */
bool lcz_looks_like_text(const uint8_t *raw, uint32_t size) {
    enum { PLACES = 16, RUN = 8 };
    uint32_t others = 0;
    for (uint32_t i = 0; i < PLACES * RUN; i++) {
        const uint64_t at = (uint64_t)size * (i / RUN) / PLACES + i % RUN;
        const uint8_t byte = raw[at < size ? at : 0];
        others += (byte < ' ' || byte > '~') && byte != '\n' && byte != '\r' && byte != '\t';
    }
    return others <= PLACES * RUN / 16;
}

/* The probe can miss a gain, so zstd's default level checks it: always at the high levels, and at
 * the default one where numbers are unlikely. */
static bool wants_check(const job *j, run all) {
    const uint32_t size = raw_bytes(j->span, all);
    /* A stronger level is the weaker one only now and then, and that shows only in small files. */
    if (all.count == 1 && lcz_pipeline_needs_host(j->span->chunks[all.first].pipeline) &&
        size > 256 << 10)
        return false;
    return j->policy->check == LCZ_CHECK_ALL ||
           (j->policy->check == LCZ_CHECK_UNLIKELY &&
            (record_bytes(j->span, all) > percent(size, 97) ||
             lcz_looks_like_text(raw_start(j->span, all), size)));
}

/* A file's header spoils the chunk that it shares with the first numbers, and is too short for the
 * probe to see. That chunk is then much larger than the next, or a little larger and starts with
 * text. */
static bool try_header(const job *j) {
    enum { LONG_HEADER = 8192 };
    const lcz_chunk *chunks = j->span->chunks;
    if (!j->policy->numbers_level || j->span->chunk_count < 3 ||
        lcz_pipeline_needs_host(chunks[0].pipeline))
        return true;
    const uint32_t usual = max_u32(chunks[1].stored_size, chunks[2].stored_size);
    const bool is_text =
        lcz_looks_like_text(j->span->raw, min_u32(chunks[0].raw_size, LONG_HEADER));
    return chunks[0].stored_size <= 1024 + usual + usual / (is_text ? 8 : 2) ||
           try_zstd(j, (run){0, 1}, j->policy->text_level, false);
}

static bool check_by_zstd(const job *j, run all) {
    if (!wants_check(j, all))
        return true;
    const size_t before = j->span->records_size;
    if (!try_zstd(j, all, ZSTD_CLEVEL_DEFAULT, false))
        return false;
    return j->span->records_size == before ||
           try_zstd(j, (run){all.first, 1}, j->policy->text_level, false);
}

static bool improve_group(const job *j, run chunks) {
    if (record_bytes(j->span, chunks) == chunks.count * LCZ_CHUNK_HEADER_BYTES) {
        /* Only zeros have no payload, and their headers alone outweigh zstd's frame. */
        if (j->policy->numbers_level && chunks.count > 1)
            replace(j, chunks, LCZ_PIPELINE_ZEROS, 0);
        return true;
    }
    const uint32_t chunks_after = j->span->chunk_count - chunks.first - chunks.count;
    if (!follow_probe(j, chunks))
        return false;
    const run all = {chunks.first, j->span->chunk_count - chunks.first - chunks_after};
    return check_by_zstd(j, all);
}

/* An lcz_prospect. A stronger level may save a fifth more than the default one. */
static bool has_prospect(void *user, const uint8_t *raw, uint32_t raw_size, uint32_t stored_size) {
    lcz_fallback *fallback = user;
    const size_t size = ZSTD_compressCCtx(fallback->zstd, fallback->frame, fallback->frame_capacity,
                                          raw, raw_size, ZSTD_CLEVEL_DEFAULT);
    return !ZSTD_isError(size) &&
           size - minus_or_zero(raw_size, (uint32_t)size) * size / raw_size / 5 < stored_size;
}

/* Chunks of unlike sizes do not suit the probe, so zstd itself judges each. Last first, as in
 * try_runs. */
static bool improve_divided(const job *j) {
    for (uint32_t end = j->span->chunk_count, first; end > 0; end = minus_or_zero(first, 1)) {
        for (first = end; first > 0; first--) {
            const run one = {first - 1, 1};
            if (!has_prospect(j->fallback, raw_start(j->span, one), raw_bytes(j->span, one),
                              j->span->chunks[one.first].stored_size))
                break;
        }
        if (first < end && !try_zstd(j, (run){first, end - first}, j->policy->text_level, false))
            return false;
    }
    return true;
}

bool lcz_fallback_improve(lcz_fallback *fallback, const lcz_cpu *cpu, const lcz_level *level,
                          uint32_t max_chunk_size, lcz_encoded_span *span) {
    const job j = {fallback, cpu, &level->fallback, span};
    if (span->chunk_count == 0)
        return true;
    if (span->chunk_count < span->chunk_capacity) {
        if (!reserve(fallback, ZSTD_compressBound(span->raw_size)))
            return false;
        if (lcz_divide_chunks(cpu, span, has_prospect, fallback))
            return improve_divided(&j) && check_by_zstd(&j, (run){0, span->chunk_count});
    }
    const uint32_t per_group = max_u32(max_chunk_size / span->chunks[0].raw_size, 1);
    /* Last first, as in try_runs. */
    for (uint32_t end = span->chunk_count; end > 0;) {
        const uint32_t first = (end - 1) / per_group * per_group;
        if (!improve_group(&j, (run){first, end - first}))
            return false;
        end = first;
    }
    return try_header(&j);
}
