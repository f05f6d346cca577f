/* What the block of an encoder of pages keeps in shared memory, so that its stages have all the
 * registers, and the work that single warps do on it.
 *
 * A payload waits in the block's buffer for a turn, so that the block seldom waits for its place.
 * It lies at the buffer's end, and the next one's headers and side lists grow from the start. */
#ifndef LCZ_CODEC_CUDA_RESIDENT_ENCODER_STATE_CUH
#define LCZ_CODEC_CUDA_RESIDENT_ENCODER_STATE_CUH

#include "codec/cuda/launch/turns.cuh"
#include "codec/cuda/resident/lines.cuh"

enum : uint32_t {
    SERIES_HEAD_WORDS = 1 + LCZ_PAGE_GROUPS * 4 / 32,
    /* More than a page's edges and all that the first warp may write between two series. */
    FRONT_MARGIN = 2048,
    /* Predictors are scored by the lower warps, so these have time for chores. */
    PLACING_WARP = 5,
    HASHING_WARP,
    DRAWING_WARP,
};

/* A series whose parts are on chip: its head, its codes, and in `work` its low bits. */
struct held_series {
    uint32_t at, head_words, first_code, code_words, low_at, end;
    uint32_t shift; /* of the payload in the buffer */
};

struct page_plan {
    const uint8_t *bytes;
    uint32_t offset, left; /* in its chunk, and from there on. `left` is 0 after the last page. */
    const lcz_plan *plan;
    lcz_page_cut cut;
    lcz_field_plan field;
    prepared_map map;
};

struct page_encoder {
    page_memory memory;
    union {
        lcz_predictor_scores scores;
        uint32_t head[SERIES_HEAD_WORDS]; /* a series' word and grades */
    };
    lcz_turn waiting, current, next; /* raw_size is 0 where there is none */
    uint32_t room;                   /* before the waiting payload */
    bool has_place;                  /* the waiting one */
    bool published, nonzero;
    uint8_t rice_gain;
    uint16_t spots;
};

/* The rest, which fills what the alignment of the page leaves of the static memory. */
struct page_writer {
    const lcz_encode_job *job;
    lcz_summed summed;
    page_plan page, next_page;
    page_cursor out; /* the first warp's */
    uint32_t page_at, header_at;
    lcz_page_field header;
    uint32_t field, total, kept; /* its number, and its elements */
    bool again;                  /* without the map */
    bool last, closes;           /* its page, and its chunk */
    held_series held;
};

TEAM_FN page_encoder *encoder() {
    return team_shared<page_encoder>();
}

TEAM_FN page_writer *writer() {
    __shared__ page_writer own;
    return &own;
}

TEAM_FN const lcz_field_plan *field_plan() {
    return &writer()->page.field;
}

/* The first warp calls `write(cursor, header)`. */
template <typename Write> TEAM_FN void write_front(Write write) {
    if (TEAM_RANK >= LCZ_LANES)
        return;
    page_cursor out = {in_global(writer()->out.base), writer()->out.at, writer()->out.end};
    lcz_page_field header = writer()->header;
    write(&out, &header);
    warp_sync();
    if (TEAM_RANK == 0)
        writer()->out.at = out.at, writer()->header = header;
    warp_sync();
}

/* For one thread. */
TEAM_STAGE void plan_field(page_plan *page, uint32_t field) {
    team_state_is_shared(page);
    const lcz_field_plan plan = page->field =
        *plan_of_field(in_global(page->plan), &page->cut, field);
    BY_WIDTH(page->cut.width, prepare_map, &page->map, plan.map, plan.shift, &plan.constants);
}

/* A warp fetches and plans the next page: of this chunk if it has one, or else of a new one. */
TEAM_STAGE void prepare_next_page() {
    page_encoder *self = encoder();
    const lcz_encode_job &job = *writer()->job;
    const uint32_t offset =
        only_if(writer()->page.left > LCZ_PAGE_BYTES, writer()->page.offset + LCZ_PAGE_BYTES);
    if (lcz_lane() == 0 && !offset)
        lcz_draw(job, &self->next);
    warp_sync();
    const lcz_turn &turn = offset ? self->current : self->next;
    const uint32_t size = min_u32(turn.chunk.raw_size - offset, LCZ_PAGE_BYTES);
    lcz_prefetch(turn.src + offset, size);
    page_plan *page = &writer()->next_page;
    if (lcz_lane() != 0 || (page->left = turn.chunk.raw_size - offset) == 0)
        return;
    page->bytes = turn.src + offset;
    page->offset = offset;
    const lcz_plan *plan = page->plan = lcz_plan_at(job, turn, offset);
    page->cut = cut_page(plan, &job.options.level,
                         (turn.index * job.options.chunk_size + offset) % LCZ_SPAN_BYTES, size);
    if (page->cut.fields)
        plan_field(page, 0);
}

TEAM_STAGE void find_waiting_place() {
    page_encoder *self = encoder();
    if (self->has_place || self->waiting.chunk.raw_size == 0)
        return;
    lcz_find_place(*writer()->job, &writer()->summed, &self->waiting);
    if (lcz_lane() == 0)
        self->has_place = true;
}

/* Once for each page, after a barrier. */
TEAM_FN void do_chores() {
    page_encoder *self = encoder();
    const uint32_t warp = team_warp();
    if (warp == PLACING_WARP) {
        find_waiting_place();
    } else if (warp == HASHING_WARP) {
        const uint64_t hash = lcz_hash_chain(&on_chip()->hash, self->current.src,
                                             writer()->page.offset, self->current.chunk.raw_size);
        if (lcz_lane() == 0)
            self->current.chunk.raw_hash = hash;
    } else if (warp == DRAWING_WARP) {
        prepare_next_page();
    }
}

/* Moves the waiting payload to its place. It starts after a barrier, and needs one after it. */
TEAM_FN void place_waiting() {
    page_encoder *self = encoder();
    if (self->waiting.chunk.raw_size == 0)
        return;
    if (team_warp() == PLACING_WARP)
        find_waiting_place();
    team_sync();
    lcz_move_to_place(&self->waiting, writer()->out.base + self->room);
    team_sync();
    if (TEAM_RANK == 0) {
        writer()->job->chunks[self->waiting.ticket] = self->waiting.chunk;
        self->waiting.chunk.raw_size = 0;
    }
}

#endif
