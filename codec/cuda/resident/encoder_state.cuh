/* What the block of an encoder of pages keeps in shared memory, so that its stages have all the
 * registers, and the work that single warps do on it.
 *
 * A payload's headers and side lists go to the block's buffer in global memory. Its last series
 * stays on chip until its place in the output is known. */
#ifndef LCZ_CODEC_CUDA_RESIDENT_ENCODER_STATE_CUH
#define LCZ_CODEC_CUDA_RESIDENT_ENCODER_STATE_CUH

#include "codec/cuda/launch/recipe.cuh"
#include "codec/cuda/launch/turns.cuh"
#include "codec/cuda/resident/lines.cuh"
#include "codec/pages/predictor.h"

enum : uint32_t { SERIES_HEAD_WORDS = 1 + LCZ_PAGE_GROUPS * 4 / 32 };

/* A series whose parts are on chip: its head, its codes, and in `work` its low bits. */
struct held_series {
    uint32_t at, head_words, first_code, code_words, low_at, end;
    bool closes; /* its chunk, whose size is published */
};

struct page_source {
    const uint8_t *bytes;
    uint32_t offset, left; /* in its chunk, and from there on. `left` is 0 after the last page. */
};

struct page_encoder {
    page_memory memory;
    union {
        lcz_predictor_scores scores;
        uint32_t head[SERIES_HEAD_WORDS]; /* a series' word and grades */
    };
    lcz_turn postponed, current, next; /* raw_size is 0 where there is none */
    bool postpones;                    /* the current chunk */
    bool nonzero, searches;            /* for predictors */
    uint8_t rice_gain;
};

/* The rest, which fills what the alignment of the page leaves of the static memory. */
struct page_writer {
    const lcz_encode_job *job;
    lcz_page_recipe page;
    page_source source, next_source;
    const lcz_plan *plan;
    page_cursor out; /* the first warp's */
    uint32_t page_at, header_at;
    bool again;  /* without the map */
    bool closes; /* its page is its chunk, and goes to an aligned place */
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
    lcz_page_field header = writer()->page.header;
    write(&out, &header);
    warp_sync();
    if (TEAM_RANK == 0)
        writer()->out.at = out.at, writer()->page.header = header;
    warp_sync();
}

#endif
