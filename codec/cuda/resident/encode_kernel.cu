/* Encodes pages. Blocks draw chunks in order, and for each page a block:
 *   1. loads it, and sums its hash;
 *   2. codes it on chip, while three warps finish the hash, plan the next page, and find the place
 * of the payload that waits from the turn before;
 *   3. moves that payload to its place, and sends the new one to its buffer. */
#define LCZ_TEAM_THREADS 256
#define LCZ_TEAM_SWIZZLES
#include "codec/cuda/resident/field_encode.cuh"

namespace {

/* A warp copies a struct of whole words in shared memory. */
template <typename T> TEAM_FN void copy_state(T *to, const T *from) {
    WARP_FOR (i, sizeof(T) / 4)
        copy_header((uint32_t *)to + i, (const uint32_t *)from + i, 4);
}

/* For the first warp. A field that starts `again` takes its old place. */
TEAM_FN void open_field(uint32_t field, bool again) {
    page_writer *own = writer();
    const lcz_page_cut &cut = own->page.cut;
    if (TEAM_RANK == 0) {
        own->header_at = again ? own->header_at : own->out.at;
        own->out.at = own->header_at + only_if(cut.fields, sizeof own->header);
        own->header = open_page_field(&cut);
        own->field = field;
        own->again = again;
        own->total = own->kept = cut.shape.records * cut.columns;
        own->last = field + 1 == cut.fields;
        own->closes = own->last && encoder()->current.chunk.raw_size <= LCZ_PAGE_BYTES;
    }
    warp_sync();
}

/* For the first warp. */
TEAM_STAGE void open_page() {
    page_encoder *self = encoder();
    page_writer *own = writer();
    const bool first = own->next_page.offset == 0;
    if (first)
        copy_state(&self->current, &self->next);
    copy_state(&own->page, &own->next_page);
    warp_sync();
    if (TEAM_RANK == 0) {
        own->page_at = own->out.at = first ? 0 : own->out.at;
        own->out.end = page_limit(own->out.at, payload_limit(self->current.chunk.raw_size),
                                  own->page.cut.shape.size);
        self->nonzero = self->nonzero && !first;
        self->published = false;
    }
    warp_sync();
    write_front([=](page_cursor *out, lcz_page_field *) {
        page_write_edges(out, own->page.cut.shape, in_global(own->page.bytes));
    });
    open_field(0, false);
}

/* Step 1. Returns whether this thread has seen a nonzero byte. */
TEAM_STAGE bool load_page(const uint8_t *page, uint32_t left) {
    const lcz_page_share share = lcz_load_share(page, left);
    store_share(share);
    lcz_hash_share(&on_chip()->hash, share, left);
    for (const uint4 &vector : share.vectors) {
        if (vector.x | vector.y | vector.z | vector.w)
            return true;
    }
    return false;
}

TEAM_STAGE void next_field(bool again) {
    const uint32_t field = writer()->field + !again;
    team_sync();
    if (TEAM_RANK == 0)
        plan_field(&writer()->page, field);
    if (TEAM_RANK < LCZ_LANES)
        open_field(field, again);
    team_sync();
}

/* Steps 2 and 3. */
TEAM_FN void write_fields() {
    page_writer *own = writer();
    const lcz_page_cut &cut = own->page.cut;
    for (;;) {
        if (own->again || cut.shape.head || cut.shape.record != cut.width || cut.big_endian)
            BY_WIDTH(cut.width, load_field, own);
        const bool written = BY_WIDTH(cut.width, write_field, own);
        if (written && own->last)
            return;
        next_field(!written);
    }
}

TEAM_STAGE void place_at_once() {
    place_waiting();
    team_sync();
}

/* For a page that no series has closed. One that would grow is written as it is. */
TEAM_STAGE void close_page() {
    page_encoder *self = encoder();
    const uint32_t size = self->current.chunk.raw_size, left = writer()->page.left;
    team_sync();
    place_at_once();
    write_front([=](page_cursor *out, lcz_page_field *) {
        if (page_failed(out)) {
            *out = {out->base, writer()->page_at, payload_limit(size)};
            page_write_edges(out, page_shape(min_u32(left, LCZ_PAGE_BYTES), 0, 0),
                             writer()->page.bytes);
        }
        page_write_padding(out);
        page_require(out, !page_failed(out));
        if (TEAM_RANK == 0 && left <= LCZ_PAGE_BYTES) {
            const uint32_t stored = only_if(!page_failed(out) && self->nonzero, out->at);
            lcz_publish_size(*writer()->job, &self->current, !self->nonzero, stored);
            writer()->held.shift = stored ? 0 : writer()->job->options.chunk_size;
        }
    });
    team_sync();
}

/* With its static memory, four blocks then leave 60 KiB of a Hopper multiprocessor to the L1 cache,
 * and two fit those that have 100 KiB. */
static_assert(sizeof(page_encoder) <= 47 << 10, "a block takes 48 KiB");

} // namespace

static __global__ void __launch_bounds__(LCZ_CODER_THREADS, LCZ_RESIDENT_BLOCKS_PER_SM)
    lcz_page_encode_kernel(const __grid_constant__ lcz_encode_job job,
                           const __grid_constant__ lcz_xxh3_secret secret) {
    page_encoder *self = encoder();
    if (TEAM_RANK == 0) {
        writer()->job = &job;
        writer()->out.base = job.block_memory + blockIdx.x * job.block_bytes;
        writer()->summed.ticket = 0;
        self->spots = job.options.level.spots;
        self->rice_gain = job.options.level.rice_gain;
        writer()->page.left = self->room = self->waiting.chunk.raw_size = 0;
    }
    warp_sync();
    if (team_warp() == 0)
        prepare_next_page();
    lcz_xxh3_init(secret);
    const page_writer *own = writer();
    while (own->next_page.left) {
        if (team_warp() == 0)
            open_page();
        const bool nonzero = team_any(load_page(own->next_page.bytes, own->next_page.left));
        if (TEAM_RANK == 0 && nonzero)
            self->nonzero = true;
        if (own->page.cut.fields && (nonzero || self->current.chunk.raw_size > LCZ_PAGE_BYTES))
            write_fields();
        else
            do_chores();
        if (!self->published)
            close_page();
        if (own->page.left > LCZ_PAGE_BYTES) {
            team_sync();
            continue;
        }
        const bool waits = own->held.shift && own->next_page.left;
        if (team_warp() == 0) {
            copy_state(&self->waiting, &self->current);
            if (TEAM_RANK == 0)
                self->room = writer()->held.shift, self->has_place = false;
        }
        team_sync();
        if (!waits)
            place_at_once();
    }
}

const lcz_encoder lcz_resident_encoder = {lcz_page_encode_kernel, sizeof(page_encoder),
                                          [](uint32_t chunk_size) { return (size_t)chunk_size; }};
