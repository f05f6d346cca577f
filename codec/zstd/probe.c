/* A model of zstd on samples. Evenly spaced anchors stand for the history, and short windows are
 * parsed against them into literals and matches, which are then priced. */
#include "codec/zstd/probe.h"

#include "codec/team.h"

enum {
    WINDOW = 256,
    LEAST_SPACING = 4 * WINDOW, /* or the probe would cost as much as a trial */
    /* Prime, to meet every field of a record. Each anchor costs a cache miss. */
    DISTANT_STRIDE = 509,
    DISTANT_KEY = 16,
    DISTANT_REACH = 2048, /* a longer repeat costs as good as nothing, so it is not measured */
    RECENT_KEY = 5,       /* the shortest match that zstd -3 looks for */
    RECENT_BITS = 16,
    DISTANT_BITS = 13,
    POSITION_BITS = 21,
    SEQUENCE_BITS = 7, /* of a match, besides the bits of its distance */
    ONE = 256,         /* fixed point */
};

typedef struct {
    uint32_t window_spacing;
    uint32_t min_windows;
    uint32_t recent_stride;
    uint32_t recent_bits;
} sampling;

static const sampling samplings[] = {
    [LCZ_PROBE_TEXT] = {256 << 10, 4, 0, 11},
    [LCZ_PROBE_GLANCE] = {128 << 10, 16, DISTANT_STRIDE, 13},
    [LCZ_PROBE_CLOSE] = {20 << 10, 16, 13, RECENT_BITS},
};

/* A hash table whose entries are a position under more bits of the hash, so that a lookup that
 * fails seldom touches the data. Position 0 stands for none. */
typedef struct {
    uint32_t *entries;
    uint32_t bits;
} table;

typedef struct {
    const uint8_t *raw;
    uint32_t end; /* keys can be read at positions below this */
    table recent, distant;
    uint32_t recent_stride, next_recent, next_distant;
    uint32_t last_distance;
    uint32_t windows, matches, odd_matches;
} scan;

typedef struct {
    uint32_t start, end, distance;
} match;

/* What the anchors and windows of one cell showed. */
typedef struct {
    uint32_t anchors, flat_anchors;
    uint32_t sampled, flat_sampled;
    uint32_t matched, match_bits;
    uint32_t unseen, unseen_bits; /* matches that denser anchors would have found */
    uint16_t literals[256];
} tally;

static uint32_t top_bit(uint32_t value) {
    return 31 - (uint32_t)__builtin_clz(value);
}

/* In fixed point. The parabola f + 0.34 f (1 - f) is within 0.01 of log2(1 + f). */
static uint32_t logarithm(uint32_t value) {
    const uint32_t whole = top_bit(value);
    const uint32_t f = (value * ONE >> whole) - ONE;
    return whole * ONE + f + f * (ONE - f) * 88 / (ONE * ONE);
}

/* Inside a run of one element. Runs cost nothing, and would make small samples erratic. */
static bool is_flat(const uint8_t *bytes) {
    return load_u64(bytes) == load_u64(bytes + 8);
}

static uint32_t recent_hash(const uint8_t *bytes) {
    return (uint32_t)((load_u64(bytes) << (64 - 8 * RECENT_KEY)) * 0x9E3779B97F4A7C15U >> 32);
}

static uint32_t distant_hash(const uint8_t *bytes) {
    const uint64_t first = load_u64(bytes) * 0x9E3779B97F4A7C15U;
    return (uint32_t)(((first >> 32 | first << 32) ^ load_u64(bytes + 8)) * 0xD1342543DE82EF95U >>
                      32);
}

static uint32_t table_bits(uint32_t max_bits, uint32_t size) {
    return min_u32(top_bit(size) - 1, max_bits);
}

size_t lcz_probe_memory_bytes(uint32_t size) {
    return (sizeof(uint32_t) << table_bits(RECENT_BITS, size)) +
           (sizeof(uint32_t) << table_bits(DISTANT_BITS, size));
}

static table empty_table(uint32_t *entries, uint32_t max_bits, uint32_t size) {
    const uint32_t bits = table_bits(max_bits, size);
    memset(entries, 0, sizeof *entries << bits);
    return (table){entries, bits};
}

static void insert(table t, uint32_t hash, uint32_t position) {
    t.entries[hash >> (32 - t.bits)] = hash << POSITION_BITS | position;
}

static uint32_t look_up(table t, uint32_t hash) {
    const uint32_t position = t.entries[hash >> (32 - t.bits)] ^ hash << POSITION_BITS;
    return position >> POSITION_BITS ? 0 : position;
}

/* The first position from `at` up to `limit` that differs from the one `distance` before it. */
static uint32_t match_end(const uint8_t *raw, uint32_t at, uint32_t distance, uint32_t limit) {
    for (; at < limit; at += 8) {
        const uint64_t difference = load_u64(raw + at) ^ load_u64(raw + at - distance);
        if (difference)
            return min_u32(limit, at + (uint32_t)__builtin_ctzll(difference) / 8);
    }
    return limit;
}

static uint32_t match_start(const uint8_t *raw, uint32_t at, uint32_t distance, uint32_t limit) {
    while (at > limit && at > distance && raw[at - 1] == raw[at - 1 - distance])
        at--;
    return at;
}

static void drop_anchors(scan *s, tally *t, uint32_t limit) {
    const uint8_t *raw = s->raw;
    const table recent = s->recent;
    const table distant = s->distant;
    const uint32_t stride = s->recent_stride;
    uint32_t at = s->next_distant;
    for (; at < limit; at += DISTANT_STRIDE) {
        __builtin_prefetch(raw + min_u32(at + 16 * DISTANT_STRIDE, s->end));
        insert(distant, distant_hash(raw + at), at);
        t->anchors++;
        t->flat_anchors += is_flat(raw + at);
    }
    s->next_distant = at;
    for (at = s->next_recent; at < limit; at += stride) {
        __builtin_prefetch(raw + min_u32(at + 4096, s->end), 0, 2);
        insert(recent, recent_hash(raw + at), at);
    }
    s->next_recent = at;
}

/* Prices a window that lies within one long repeat, which short keys miss in data of few values. */
static bool price_long_repeat(const scan *s, tally *t, uint32_t start, uint32_t end) {
    /* So many positions in a row that one of them must repeat an anchor. */
    for (uint32_t at = start; at < min_u32(start + DISTANT_STRIDE, s->end); at++) {
        const uint32_t source = look_up(s->distant, distant_hash(s->raw + at));
        if (!source || at - source > start || match_end(s->raw, start, at - source, end) < end)
            continue;
        const uint32_t reach =
            match_end(s->raw, end, at - source, min_u32(s->end, end + DISTANT_REACH));
        t->matched += end - start;
        t->match_bits += (top_bit(at - source) + SEQUENCE_BITS) * (end - start) / (reach - start);
        return true;
    }
    return false;
}

static void price_match(scan *s, tally *t, match m, uint32_t window_start, uint32_t window_end) {
    const uint32_t length = m.end - m.start;
    const bool repeated = m.distance == s->last_distance;
    const uint32_t bits = SEQUENCE_BITS + (repeated ? 0 : top_bit(m.distance));
    t->matched += length;
    /* The window's two edges together cut one match in two. */
    t->match_bits += m.end == window_end && m.start > window_start ? 0 : bits;
    s->matches += m.distance > 1;
    s->odd_matches += m.distance > 1 && m.distance % 2;
    s->last_distance = m.distance;
    /* A match holds an anchor by a chance of its keys in the stride, so one found stands for
     * several. That does not hold for runs, which are everywhere, nor for the shortest matches. */
    const uint32_t keys = length - RECENT_KEY + 1;
    if (repeated || m.start - m.distance >= window_start || length < 8 || keys >= s->recent_stride)
        return;
    const uint64_t middle = load_u64(s->raw + m.start + length / 2 - 4);
    if ((uint32_t)middle != middle >> 32) {
        t->unseen += length * (s->recent_stride - keys) / keys;
        t->unseen_bits += bits * (s->recent_stride - keys) / keys;
    }
}

static void parse_window(scan *s, tally *t, uint32_t start, uint32_t end) {
    const uint8_t *raw = s->raw;
    const table recent = s->recent;
    uint32_t pending = start; /* the first byte that is neither matched nor counted */
    for (uint32_t at = start; at < end; at++) {
        const uint32_t hash = recent_hash(raw + at);
        const uint32_t source = look_up(recent, hash);
        insert(recent, hash, at);
        uint32_t distance = s->last_distance;
        if ((uint32_t)(load_u64(raw + at) ^ load_u64(raw + at - distance))) {
            if (!source || source >= at)
                continue;
            distance = at - source;
        }
        const uint32_t first = match_start(raw, at, distance, pending);
        const uint32_t last = match_end(raw, at, distance, end);
        if (last < at + 4)
            continue;
        while (pending < first)
            t->literals[raw[pending++]]++;
        price_match(s, t, (match){first, last, distance}, start, end);
        pending = last;
        at = last - 1;
    }
    while (pending < end)
        t->literals[raw[pending++]]++;
}

/* Samples one window between two positions, at an irregular place and outside runs if it can. */
static void sample(scan *s, tally *t, uint32_t from, uint32_t to) {
    uint32_t start = from + ((from + 1) * 0x9E3779B1U >> 8) % (to - from - WINDOW + 1);
    for (uint32_t tries = 0; tries < 16 && is_flat(s->raw + start); tries++)
        start = from + (start - from + (to - from) / 17) % (to - from - WINDOW + 1);
    const uint32_t end = start + WINDOW;
    if (s->recent_stride)
        drop_anchors(s, t, start);
    s->windows++;
    t->sampled += WINDOW;
    for (uint32_t at = start; at < end; at += 4)
        t->flat_sampled += 4 * (uint32_t)is_flat(s->raw + at);
    if (!s->recent_stride || !price_long_repeat(s, t, start, end))
        parse_window(s, t, start, end);
}

/* The entropy of a literal in fixed point, with Miller and Madow's term for a small sample. */
static uint32_t literal_bits(const tally *t, uint32_t count) {
    uint32_t sum = count * logarithm(count);
    for (unsigned byte = 0; byte < 256; byte++) {
        const uint32_t n = t->literals[byte];
        sum += (n ? ONE * 3 / 4 : 0) - n * logarithm(n ? n : 1);
    }
    return min_u32(sum / count, 8 * ONE);
}

static uint32_t estimate_cell(const tally *t, uint32_t size) {
    uint64_t bits = t->match_bits;
    const uint32_t literals = t->sampled - t->matched;
    if (literals) {
        const uint64_t each = literal_bits(t, literals);
        const uint64_t hoped = min_u32(t->unseen, literals);
        const uint64_t as_matches = hoped ? hoped * t->unseen_bits * ONE / t->unseen : 0;
        const uint64_t saved = hoped * each > as_matches ? hoped * each - as_matches : 0;
        bits += (literals * each - saved) / ONE;
    }
    /* What the windows cost is spread over the bytes outside runs. */
    const uint64_t flat = t->anchors ? (uint64_t)size * t->flat_anchors / t->anchors : 0;
    const uint64_t bytes = bits * (size - flat) / (t->sampled - t->flat_sampled + 1) / 8;
    return bytes < size ? (uint32_t)bytes : size;
}

static void sample_cell(scan *s, tally *t, uint32_t from, uint32_t to, uint32_t spacing) {
    if (to >= from + WINDOW) {
        const uint32_t windows = max_u32((to - from + spacing / 2) / spacing, 1);
        const uint32_t step = (to - from) / windows;
        for (uint32_t i = 0; i < windows && step >= WINDOW; i++)
            sample(s, t, from + i * step, from + (i + 1) * step);
    }
    if (s->recent_stride)
        drop_anchors(s, t, to);
}

static void pool_literals(tally *pool, const tally *t) {
    pool->sampled += t->sampled - t->matched;
    for (unsigned byte = 0; byte < 256; byte++)
        pool->literals[byte] = (uint16_t)(pool->literals[byte] + t->literals[byte]);
}

lcz_estimate lcz_probe_estimate(uint32_t *memory, lcz_probe_depth depth, const uint8_t *raw,
                                uint32_t size, uint32_t cell_size) {
    const sampling *plan = &samplings[depth];
    scan s = {.raw = raw, .end = size - DISTANT_KEY, .recent_stride = plan->recent_stride};
    s.recent = empty_table(memory, plan->recent_bits, size);
    if (plan->recent_stride)
        s.distant = empty_table(memory + (1U << s.recent.bits), DISTANT_BITS, size);
    s.last_distance = 1;
    const uint32_t spacing =
        min_u32(plan->window_spacing, max_u32(size / plan->min_windows + WINDOW, LEAST_SPACING));

    /* Without repeats a few percent decide, and one cell's sample is too small to show them. */
    tally pool = {0};
    lcz_estimate estimate = {0};
    for (uint32_t cell = 0, start = 0; start < size; cell++, start += cell_size) {
        tally t = {0};
        sample_cell(&s, &t, start ? start : 1, min_u32(start + cell_size, s.end), spacing);
        estimate.repeats[cell] = t.matched + t.unseen > t.sampled / 64;
        if (estimate.repeats[cell])
            estimate.bytes[cell] = estimate_cell(&t, min_u32(cell_size, size - start));
        else
            pool_literals(&pool, &t);
    }
    const uint64_t bits = pool.sampled ? literal_bits(&pool, pool.sampled) : 8 * ONE;
    for (uint32_t cell = 0, start = 0; start < size; cell++, start += cell_size)
        if (!estimate.repeats[cell])
            estimate.bytes[cell] = (uint32_t)(min_u32(cell_size, size - start) * bits / ONE / 8);

    /* Up to half the distances are odd in text and programs, and next to none in wider elements. */
    estimate.is_text = s.odd_matches * 6 > s.matches && s.odd_matches >= s.windows;
    return estimate;
}
