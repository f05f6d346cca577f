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
    HASHING_WARP = 6,
    PLANNING_WARP,
};

/* A series whose parts are on chip: its head, its codes, and in `work` its low bits. */
struct held_series {
    uint32_t at, head_words, first_code, code_words, low_at, end;
    uint32_t shift; /* of the payload in the buffer */
    bool closes;    /* its chunk, whose size is published */
};

struct page_plan {
    const uint8_t *bytes;
    uint32_t offset, left; /* in its chunk, and from there on. `left` is 0 after the last page. */
    const lcz_plan *plan;
    lcz_page_cut cut;
    lcz_field_plan field;
    prepared_map map;
    lcz_planned_predictor planned;
};

struct page_encoder {
    page_memory memory;
    union {
        lcz_predictor_scores scores;
        uint32_t head[SERIES_HEAD_WORDS]; /* a series' word and grades */
    };
    lcz_turn waiting, current, next; /* raw_size is 0 where there is none */
    uint32_t room;                   /* before the waiting payload */
    uint32_t ticket;                 /* of the next */
    bool nonzero, searches;          /* for predictors */
    uint8_t rice_gain;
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

/* A warp copies a struct of whole words in shared memory. */
template <typename T> TEAM_FN void copy_state(T *to, const T *from) {
    EACH (round, (sizeof(T) / 4 + LCZ_LANES - 1) / LCZ_LANES) {
        const uint32_t i = round * LCZ_LANES + lcz_lane();
        if (i < sizeof(T) / 4)
            copy_header((uint32_t *)to + i, (const uint32_t *)from + i, 4);
    }
}

/* A warp fetches and plans the next page: of this chunk if it has one, or else of the ticket's. */
TEAM_STAGE void prepare_next_page() {
    page_encoder *self = encoder();
    const lcz_encode_job &job = *writer()->job;
    const uint32_t offset =
        only_if(writer()->page.left > LCZ_PAGE_BYTES, writer()->page.offset + LCZ_PAGE_BYTES);
    if (lcz_lane() == 0 && !offset)
        lcz_take_turn(job, self->ticket, &self->next);
    warp_sync();
    const lcz_turn &turn = offset ? self->current : self->next;
    const uint32_t left = turn.chunk.raw_size - offset, size = min_u32(left, LCZ_PAGE_BYTES);
    page_plan *page = &writer()->next_page;
    if (lcz_lane() == 0)
        page->left = left;
    if (left == 0)
        return;
    const lcz_plan *plan = lcz_plan_at(job, turn, offset);
    lcz_touch(plan, offsetof(lcz_plan, fields) + sizeof(lcz_field_plan));
    lcz_prefetch(turn.src + offset, size);
    if (lcz_lane() != 0)
        return;
    page->bytes = turn.src + offset;
    page->offset = offset;
    page->plan = plan;
    page->planned = plan->predictor;
    page->cut = cut_page(plan, &job.options.level,
                         (turn.index * job.options.chunk_size + offset) % LCZ_SPAN_BYTES, size);
    if (page->cut.fields)
        plan_field(page, 0);
}

/* Once for each page, after a barrier. */
TEAM_FN void do_chores() {
    page_encoder *self = encoder();
    const uint32_t warp = team_warp();
    if (warp == HASHING_WARP) {
        const uint64_t hash = lcz_hash_chain(&on_chip()->hash, self->current.src,
                                             writer()->page.offset, self->current.chunk.raw_size);
        if (lcz_lane() == 0)
            self->current.chunk.raw_hash = hash;
    } else if (warp == PLANNING_WARP) {
        prepare_next_page();
    }
}

/* Places the waiting record, if there is one. When any thread returns, the buffer is free. */
TEAM_FN void place_waiting() {
    page_encoder *self = encoder();
    if (self->waiting.chunk.raw_size)
        lcz_place_record(*writer()->job, &writer()->summed, &self->waiting,
                         writer()->out.base + self->room);
    team_sync();
    if (TEAM_RANK == TEAM_SIZE - 1)
        self->waiting.chunk.raw_size = 0;
}

/* Lets the current chunk wait, with its payload at `shift`, after place_waiting. One that leaves
 * the next no room is placed at once. It ends with a barrier. */
TEAM_FN void end_turn(uint32_t shift) {
    page_encoder *self = encoder();
    if (team_warp() == PLANNING_WARP) {
        warp_sync();
        copy_state(&self->waiting, &self->current);
        if (lcz_lane() == 0)
            self->room = shift;
    }
    team_sync();
    if (!shift) {
        place_waiting();
        team_sync();
    }
}

#endif
