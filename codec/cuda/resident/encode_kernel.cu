/* Encodes pages. Blocks draw chunks in order, and for each page a block:
 *   1. loads it, and sums its hash;
 *   2. codes it on chip, while two warps finish the hash and plan the next page;
 *   3. places the payload that waits from the turn before, and sends the new one to its buffer. */
#define LCZ_TEAM_THREADS 256
#define LCZ_TEAM_SWIZZLES
#include "codec/cuda/resident/field_encode.cuh"

namespace {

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
        self->nonzero = !first && self->nonzero;
    }
    warp_sync();
    write_front([=](page_cursor *out, lcz_page_field *) {
        page_write_edges(out, own->page.cut.shape, in_global(own->page.bytes));
    });
    open_field(0, false);
}

/* Step 1. The page's loads come first, so that the rest overlaps with them. Returns whether it has
 * a nonzero byte. */
TEAM_FN bool load_page(const lcz_encode_job &job) {
    const uint32_t left = writer()->next_page.left;
    const lcz_page_share share = lcz_load_share(writer()->next_page.bytes, left);
    if (team_warp() == 0)
        open_page();
    if (TEAM_RANK == TEAM_SIZE - 1 && left <= LCZ_PAGE_BYTES)
        encoder()->ticket = lcz_draw_ticket(job);
    store_share(share);
    left >= LCZ_PAGE_BYTES ? lcz_hash_share<true>(&on_chip()->hash, share, left)
                           : lcz_hash_share(&on_chip()->hash, share, left);
    uint32_t bits = 0;
    for (const uint4 &vector : share.vectors) {
        if ((bits = vector.x | vector.y | vector.z | vector.w))
            break;
    }
    return team_any(bits != 0);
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

/* Steps 2 and 3. Returns whether the turn has ended. */
TEAM_FN bool write_fields() {
    page_writer *own = writer();
    const lcz_page_cut &cut = own->page.cut;
    for (;;) {
        if (own->again || cut.shape.head || cut.shape.record != cut.width || cut.big_endian)
            BY_WIDTH(cut.width, load_field, own);
        const series_end end = BY_WIDTH(cut.width, write_field, own);
        if (end == TURN_ENDED || (end == SERIES_WRITTEN && own->last))
            return end == TURN_ENDED;
        next_field(end == SERIES_ABANDONED);
    }
}

/* For a page that no series has closed. One that would grow is written as it is. */
TEAM_STAGE void close_page() {
    page_encoder *self = encoder();
    const uint32_t size = self->current.chunk.raw_size, left = writer()->page.left;
    team_sync();
    place_waiting();
    write_front([=](page_cursor *out, lcz_page_field *) {
        if (page_failed(out)) {
            *out = {out->base, writer()->page_at, payload_limit(size)};
            page_write_edges(out, page_shape(min_u32(left, LCZ_PAGE_BYTES), 0, 0),
                             writer()->page.bytes);
        }
        page_write_padding(out);
        page_require(out, !page_failed(out));
        if (TEAM_RANK == 0 && left <= LCZ_PAGE_BYTES)
            lcz_publish_size(*writer()->job, &self->current, !self->nonzero,
                             only_if(!page_failed(out) && self->nonzero, out->at));
    });
    team_sync();
    if (left <= LCZ_PAGE_BYTES)
        end_turn(only_if(self->current.chunk.pipeline != LCZ_PIPELINE_PAGES,
                         writer()->job->options.chunk_size));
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
        self->searches = lcz_level_finds(&job.options, LCZ_FIND_PREDICTORS);
        self->ticket = lcz_draw_ticket(job);
        self->rice_gain = job.options.level.rice_gain;
        writer()->page.left = self->room = self->waiting.chunk.raw_size = 0;
    }
    warp_sync();
    if (team_warp() == 0)
        prepare_next_page();
    lcz_xxh3_init(secret);
    const page_writer *own = writer();
    while (own->next_page.left) {
        const bool nonzero = load_page(job);
        if (TEAM_RANK == 0 && nonzero)
            self->nonzero = true;
        if (!own->page.cut.fields || !(nonzero || self->current.chunk.raw_size > LCZ_PAGE_BYTES))
            do_chores();
        else if (write_fields())
            continue;
        close_page();
    }
    place_waiting();
}

const lcz_encoder lcz_resident_encoder = {lcz_page_encode_kernel, sizeof(page_encoder),
                                          [](uint32_t chunk_size) { return (size_t)chunk_size; }};
