/* Encodes pages. Blocks draw chunks in order, and for each page a block:
 *   1. loads it, and sums its hash;
 *   2. codes it on chip;
 *   3. has one warp finish its hash, and another find its place and draw the next chunk;
 *   4. stores its payload, while the first warp plans the next page.
 * A block that drew its ticket before it waited for a place would start late, and make all those
 * after it wait in turn. So it cannot fetch its own chunk ahead, and fetches another's. */
#define LCZ_TEAM_THREADS 256
#define LCZ_TEAM_SWIZZLES
#include "codec/cuda/resident/field_encode.cuh"

namespace {

enum : uint32_t { PLACING_WARP = 1, HASHING_WARP };

/* A warp copies a struct of whole words in shared memory. */
template <typename T> TEAM_FN void copy_state(T *to, const T *from) {
    EACH (round, WARP_SHARE(sizeof(T) / 4)) {
        const uint32_t i = round * LCZ_LANES + lcz_lane();
        if (i < sizeof(T) / 4)
            copy_header((uint32_t *)to + i, (const uint32_t *)from + i, 4);
    }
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
        const lcz_field_plan *plan = field_plan();
        own->plain = !again && !plan->mask && !plan->dictionary && !map_is_ranked(plan->map) &&
                     cut.shape.head == 0 && cut.shape.record == cut.width && !cut.big_endian;
        own->closes = own->last && encoder()->current.chunk.raw_size <= LCZ_PAGE_BYTES &&
                      lcz_misalignment(encoder()->current.buffer.dst) == 0;
    }
    warp_sync();
}

/* For the first warp. */
TEAM_FN void open_page() {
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
        own->held.closes = false;
    }
    warp_sync();
    write_front([=](page_cursor *out, lcz_page_field *) {
        page_write_edges(out, own->page.cut.shape, in_global(own->page.bytes));
    });
    open_field(0, false);
}

/* For one thread, after the barrier that follows step 4. */
TEAM_FN void report_chunk(const lcz_encode_job &job) {
    const lcz_turn &turn = encoder()->current;
    if (turn.chunk.raw_size && writer()->page.left <= LCZ_PAGE_BYTES)
        job.chunks[turn.ticket] = turn.chunk;
}

/* For a warp. */
TEAM_FN void plan_next_page(const lcz_encode_job &job) {
    page_plan *page = &writer()->next_page;
    const lcz_turn &turn = page->offset ? encoder()->current : encoder()->next;
    const lcz_plan *plan = lcz_plan_at(job, turn, page->offset);
    const bool ready = page->left >= LCZ_PAGE_BYTES && lcz_pages_are_alike(plan);
    copy_state<lcz_page_recipe>(page, lcz_recipe_in(plan));
    warp_sync();
    if (lcz_lane() == 0)
        page->plan = plan;
    if (lcz_lane() == 0 && !ready)
        lcz_make_recipe(page, plan, &job.options.level,
                        (turn.index * job.options.chunk_size + page->offset) % LCZ_SPAN_BYTES,
                        min_u32(page->left, LCZ_PAGE_BYTES));
    warp_sync();
}

/* Step 1. The page's loads come first, so that the rest overlaps with them. Returns whether it has
 * a nonzero byte. */
TEAM_FN bool load_page(const lcz_encode_job &job, uint32_t left) {
    const lcz_page_share share = lcz_load_share(writer()->next_page.bytes, left);
    team_sync();
    if (team_warp() == 0) {
        if (TEAM_RANK == 0)
            report_chunk(job);
        warp_sync();
        open_page();
    }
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
        lcz_choose_field(&writer()->page, in_global(writer()->page.plan), field);
    if (TEAM_RANK < LCZ_LANES)
        open_field(field, again);
    team_sync();
}

/* It ends with a barrier. */
TEAM_FN void write_fields() {
    page_writer *own = writer();
    const lcz_page_cut &cut = own->page.cut;
    for (;;) {
        const bool written = BY_WIDTH(cut.width, write_field, own);
        if (written) {
            team_sync();
            if (own->held.closes)
                return;
            send_series();
            if (own->last)
                return;
        }
        next_field(!written);
    }
}

/* For a page that no series has closed. One that would grow is written as it is. */
TEAM_STAGE void close_page() {
    page_encoder *self = encoder();
    const uint32_t size = self->current.chunk.raw_size, left = writer()->page.left;
    team_sync();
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
}

/* Steps 1 and 2. */
TEAM_FN void code_page(const lcz_encode_job &job, uint32_t left) {
    const bool nonzero = load_page(job, left);
    if (TEAM_RANK == 0 && nonzero)
        encoder()->nonzero = true;
    if (writer()->page.cut.fields &&
        (nonzero || encoder()->current.chunk.raw_size > LCZ_PAGE_BYTES))
        write_fields();
    if (!writer()->held.closes)
        close_page();
}

/* A warp finds the next page: of this chunk if it has one, or else of a new one. */
TEAM_FN void find_next_page(const lcz_encode_job &job) {
    page_encoder *self = encoder();
    const uint32_t offset =
        only_if(writer()->page.left > LCZ_PAGE_BYTES, writer()->page.offset + LCZ_PAGE_BYTES);
    if (lcz_lane() == 0 && !offset)
        lcz_draw(job, &self->next);
    warp_sync();
    const lcz_turn &turn = offset ? self->current : self->next;
    const uint32_t left = turn.chunk.raw_size - offset;
    page_plan *page = &writer()->next_page;
    if (lcz_lane() == 0)
        page->bytes = turn.src + offset, page->offset = offset, page->left = left;
    const size_t ahead = left > LCZ_PAGE_BYTES ? offset + LCZ_PAGE_BYTES
                                               : (size_t)LCZ_CHUNKS_AHEAD * job.options.chunk_size;
    const size_t rest = left ? turn.buffer.src_size - (size_t)(turn.src - turn.buffer.src) : 0;
    if (ahead >= rest)
        return;
    lcz_prefetch(
        turn.src + ahead,
        (uint32_t)min(rest - ahead, (size_t)min_u32(job.options.chunk_size, LCZ_PAGE_BYTES)));
    lcz_prefetch((const uint8_t *)lcz_plan_at(job, turn, (uint32_t)ahead),
                 offsetof(lcz_plan, predictor) + sizeof(lcz_page_recipe));
}

/* Steps 3 and 4. A payload that has no room in the output still needs its check. */
TEAM_FN void place_page(const lcz_encode_job &job) {
    lcz_turn *turn = &encoder()->current;
    const page_plan &page = writer()->page;
    const uint32_t warp = team_warp(), front = first_front_word();
    if (warp == PLACING_WARP) {
        if (page.left - 1 < LCZ_PAGE_BYTES)
            lcz_find_place(job, &writer()->summed, turn);
        find_next_page(job);
    } else if (warp == HASHING_WARP && page.left) {
        const uint64_t hash =
            lcz_hash_chain(&on_chip()->hash, turn->src, page.offset, turn->chunk.raw_size);
        if (lcz_lane() == 0)
            turn->chunk.raw_hash = hash;
    }
    team_sync();
    if (warp == 0 && writer()->next_page.left)
        plan_next_page(job);
    if (!writer()->held.closes && page.left - 1 < LCZ_PAGE_BYTES)
        lcz_move_to_place(turn, writer()->out.base);
    else if (writer()->held.closes && warp != 0)
        lcz_add_terms(&turn->chunk.payload_check,
                      copy_held<true>(turn->place ? turn->place : writer()->out.base, front));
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
        self->rice_gain = job.options.level.rice_gain;
        writer()->page.left = self->current.chunk.raw_size = 0;
        writer()->held.closes = false;
    }
    lcz_xxh3_init(secret);
    for (;;) {
        place_page(job);
        const uint32_t left = writer()->next_page.left;
        if (left == 0)
            break;
        code_page(job, left);
    }
    team_sync();
    if (TEAM_RANK == 0)
        report_chunk(job);
}

const lcz_gpu_encoder lcz_resident_encoder = {
    lcz_page_encode_kernel, sizeof(page_encoder),
    [](uint32_t chunk_size) { return (size_t)chunk_size; }};
