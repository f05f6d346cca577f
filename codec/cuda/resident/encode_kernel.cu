/* Encodes pages. Blocks draw chunks in order, and for each page a block:
 *   1. loads it and sums its hash, while the first warp opens it;
 *   2. codes it on chip;
 *   3. finds its place, while one warp finishes its hash;
 *   4. stores its payload, while the first warp draws the next chunk.
 * Where the time of step 2 varies, as from level 2 on, steps 3 and 4 may come a turn later.
 * A block that drew its ticket before it waited for a place would start late, and make all those
 * after it wait in turn. So it cannot fetch its own chunk ahead, and fetches another's.
 *
 * Each page runs through most of the code once, so the fetching of instructions limits the speed.
 * What only some pages need is kept out of the way, in stages of its own. */
#define LCZ_TEAM_THREADS 256
#define LCZ_TEAM_SWIZZLES
#include "codec/cuda/resident/field_encode.cuh"

namespace {

enum : uint32_t { HASHING_WARP = TEAM_MOST_WARPS - 1 };

/* For one thread. A field that starts `again` takes its old place. */
TEAM_FN void open_field(bool again) {
    page_writer *own = writer();
    own->header_at = again ? own->header_at : own->out.at;
    own->out.at = own->header_at + only_if(own->page.cut.fields, sizeof own->page.header);
    own->again = again;
}

/* For one thread, after the barrier that follows step 4. */
TEAM_FN void report_chunk(const lcz_encode_job &job) {
    if (writer()->source.left - 1 < LCZ_PAGE_BYTES)
        lcz_report(job, encoder()->current);
}

/* For the first warp. Returns whether the plan holds the page's recipe. */
TEAM_FN bool enter_page(const lcz_encode_job &job) {
    page_encoder *self = encoder();
    page_writer *own = writer();
    const page_source source = own->next_source;
    const lcz_plan *plan =
        lcz_plan_at(job, source.offset ? self->current : self->next, source.offset);
    const bool ready = (source.left >= LCZ_PAGE_BYTES) & lcz_pages_are_alike(plan);
    warp_assign(&own->page, in_global(lcz_recipe_in(plan)));
    if (self->postpones)
        warp_assign(&self->postponed, &self->current);
    if (TEAM_RANK == 0) {
        if (!self->postpones)
            report_chunk(job);
        own->source = source;
        own->plan = plan;
    }
    warp_sync();
    if (source.offset == 0)
        warp_assign(&self->current, &self->next);
    warp_sync();
    return ready;
}

/* For the same warp. */
TEAM_FN void open_page() {
    page_writer *own = writer();
    const page_source source = own->source;
    if (TEAM_RANK == 0) {
        const uint32_t chunk_size = source.offset + source.left;
        own->page_at = own->out.at = only_if(source.offset, own->out.at);
        own->out.end = page_limit(own->out.at, payload_limit(chunk_size),
                                  min_u32(source.left, LCZ_PAGE_BYTES));
        own->closes = chunk_size <= LCZ_PAGE_BYTES && lcz_misalignment(encoder()->current.dst) == 0;
        own->held.closes = false;
        encoder()->nonzero &= source.offset != 0;
    }
    warp_sync();
    write_front([=](page_cursor *out, lcz_page_field *) {
        page_write_edges(out, own->page.cut.shape, in_global(source.bytes));
    });
    if (TEAM_RANK == 0)
        open_field(false);
}

/* Step 1. Returns whether the page has a nonzero byte. */
TEAM_FN bool load_page(const lcz_encode_job &job) {
    const page_source &source = writer()->next_source;
    request_share(source.bytes, source.left);
    if (team_warp() == 0) {
        if (!enter_page(job) && TEAM_RANK == 0)
            lcz_make_recipe(&writer()->page, writer()->plan, &job.options.level,
                            (encoder()->current.index * job.options.chunk_size + source.offset) %
                                LCZ_SPAN_BYTES,
                            min_u32(source.left, LCZ_PAGE_BYTES));
        open_page();
    }
    const uint32_t left = source.left;
    uint32_t bits = 0;
    auto vector = [&](uint32_t i) {
        const uint4 own = share_vector(i);
        bits |= own.x | own.y | own.z | own.w;
        return own;
    };
    await_share();
    left >= LCZ_PAGE_BYTES ? lcz_hash_vectors<true, 4>(&on_chip()->hash, left, vector)
                           : lcz_hash_vectors<false>(&on_chip()->hash, left, vector);
    return team_any(bits != 0);
}

TEAM_STAGE void next_field(bool again) {
    team_sync();
    if (TEAM_RANK == 0) {
        lcz_choose_field(&writer()->page, in_global(writer()->plan),
                         writer()->page.cut.field + !again);
        writer()->page.plain &= !again;
        open_field(again);
    }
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
            if (own->page.last)
                return;
        }
        next_field(!written);
    }
}

/* For a page that no series has closed. One that would grow is written as it is. */
TEAM_STAGE void close_page() {
    page_encoder *self = encoder();
    const uint32_t size = self->current.chunk.raw_size, left = writer()->source.left;
    team_sync();
    write_front([=](page_cursor *out, lcz_page_field *) {
        if (page_failed(out)) {
            *out = {out->base, writer()->page_at, payload_limit(size)};
            page_write_edges(out, page_shape(min_u32(left, LCZ_PAGE_BYTES), 0, 0),
                             writer()->source.bytes);
        }
        page_write_padding(out);
        page_require(out, !page_failed(out));
        if (TEAM_RANK == 0 && left <= LCZ_PAGE_BYTES)
            lcz_publish_best(&self->current, !self->nonzero, LCZ_PIPELINE_PAGES,
                             only_if(!page_failed(out), out->at));
    });
    team_sync();
}

/* Steps 1 and 2. */
TEAM_FN void code_page(const lcz_encode_job &job) {
    const bool nonzero = load_page(job);
    if (TEAM_RANK == 0 && nonzero)
        encoder()->nonzero = true;
    if (writer()->page.cut.fields &&
        (nonzero || encoder()->current.chunk.raw_size > LCZ_PAGE_BYTES))
        write_fields();
    if (!writer()->held.closes)
        close_page();
}

/* One thread finds the next page: of this chunk if it has one, or else of a new one. */
TEAM_FN void find_next_page(const lcz_encode_job &job, page_source source) {
    lcz_turn *next = &encoder()->next;
    if (source.left <= LCZ_PAGE_BYTES)
        lcz_draw(job, &encoder()->current, next);
    writer()->next_source =
        source.left <= LCZ_PAGE_BYTES
            ? page_source{next->src, 0, next->chunk.raw_size}
            : page_source{source.bytes + LCZ_PAGE_BYTES, source.offset + LCZ_PAGE_BYTES,
                          source.left - LCZ_PAGE_BYTES};
}

/* A warp asks for this chunk's next page, or for the start of a chunk that another block will draw.
 */
TEAM_FN void fetch_ahead(const lcz_encode_job &job, const lcz_turn &turn, page_source source) {
    const uint32_t ahead = source.left > LCZ_PAGE_BYTES
                               ? source.offset + LCZ_PAGE_BYTES
                               : (gridDim.x + LCZ_CHUNKS_AHEAD) * job.options.chunk_size;
    const uint32_t size = min_u32(job.options.chunk_size, LCZ_PAGE_BYTES);
    if (ahead + size > turn.src_left)
        return;
    lcz_prefetch(turn.src + ahead, size);
    lcz_prefetch((const uint8_t *)lcz_plan_at(job, turn, ahead),
                 offsetof(lcz_plan, predictor) + sizeof(lcz_page_recipe));
}

/* Steps 3 and 4. A payload that has no room in the output still needs its check. */
TEAM_FN void place_page(const lcz_encode_job &job) {
    page_encoder *self = encoder();
    lcz_turn *turn = &self->current;
    const page_source source = writer()->source;
    const bool ends = source.left - 1 < LCZ_PAGE_BYTES, held = writer()->held.closes;
    const bool postpones = held && self->searches && job.options.chunk_size == LCZ_PAGE_BYTES &&
                           can_wait(turn->chunk.stored_size, writer()->held.at);
    if (!postpones && self->postponed.chunk.stored_size)
        end_postponing();
    const uint32_t warp = team_warp(), front = first_front_word();
    const bool moves = warp != HASHING_WARP && postpones && self->postponed.chunk.stored_size;
    if (warp == HASHING_WARP && source.left) {
        const uint64_t hash =
            lcz_hash_chain(&on_chip()->hash, turn->src, source.offset, turn->chunk.raw_size);
        if (lcz_lane() == 0)
            turn->chunk.raw_hash = hash;
    }
    lcz_page_share share = {};
    if (moves)
        share = take_postponed();
    else if (warp != HASHING_WARP && ends && !postpones)
        lcz_look_back(turn, MOVING_THREADS);
    team_sync();
    if (moves)
        place_postponed(job, share);
    if (TEAM_RANK == 0) {
        self->postpones = postpones;
        find_next_page(job, source);
    }
    if (warp == HASHING_WARP && source.left)
        fetch_ahead(job, *turn, source);
    if (!held && ends) {
        lcz_move_to_place(turn, lcz_place_of(job, *turn), writer()->out.base);
    } else if (held && warp != 0) {
        uint8_t *place = postpones ? waiting_place(*turn) : lcz_place_of(job, *turn);
        lcz_add_terms(&turn->chunk.payload_check,
                      copy_held<true>(place ? place : writer()->out.base, front, !postpones));
    }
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
        self->postponed.chunk.stored_size = 0;
        writer()->out.base = job.block_memory + blockIdx.x * job.block_bytes;
        self->nonzero = false;
        self->searches = lcz_level_finds(&job.options, LCZ_FIND_PREDICTORS);
        self->rice_gain = job.options.level.rice_gain;
        writer()->source.left = self->current.ticket = 0;
        writer()->held.closes = false;
    }
    lcz_xxh3_init(secret);
    while (place_page(job), writer()->next_source.left)
        code_page(job);
    if (self->postpones) {
        if (team_warp() == 0)
            warp_assign(&self->postponed, &self->current);
        team_sync();
        end_postponing();
    } else if (TEAM_RANK == 0) {
        report_chunk(job);
    }
}

const lcz_gpu_encoder lcz_resident_encoder = {
    lcz_page_encode_kernel, sizeof(page_encoder),
    [](uint32_t chunk_size) { return (size_t)chunk_size; }};
