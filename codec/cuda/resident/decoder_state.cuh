/* What the block of a decoder of pages keeps in shared memory, and the reading of headers into it.
 * The first warp reads as far as it can, up to the next series, and the block then decodes that. */
#ifndef LCZ_CODEC_CUDA_RESIDENT_DECODER_STATE_CUH
#define LCZ_CODEC_CUDA_RESIDENT_DECODER_STATE_CUH

#include "codec/cuda/launch/queue.cuh"
#include "codec/cuda/launch/recipe.cuh"
#include "codec/cuda/resident/lines.cuh"

/* A series that is to be read next. Offsets count from the payload's start. */
struct open_series {
    lcz_page_series header;
    uint32_t count; /* 0 after a failure */
    uint32_t element_bits;
    uint32_t grades_at, unary_at, low_at;
};

struct page_decoder {
    page_memory memory;
    lcz_queue_reader reader;
    struct {
        lcz_decode_item item;
        uint32_t check;
    } turns[3]; /* in turn: the previous, the current and the next */
    lcz_verdict verdict;
    uint32_t malformed;
    page_cursor in; /* the first warp's */
    lcz_page_shape shape;
    uint32_t offset; /* of the field in a record */
    lcz_page_field header;
    bool is_page;
    bool plain;                   /* one list, and perhaps a map of single elements */
    uint32_t total, kept, mapped; /* elements: all, those without a mask, and those of the map */
    uint64_t fill;
    prepared_map map;
    lcz_ranking ranking;
    uint32_t table_at; /* of the grids or the runs */
    lcz_page_bitmap bitmap;
    uint32_t bitmap_at;
    lcz_page_predictor predictor;
    open_series series;
};

TEAM_FN page_decoder *decoder() {
    return team_shared<page_decoder>();
}

template <typename T> TEAM_FN const T *payload_at(uint32_t offset) {
    return (const T *)(in_global(decoder()->in.base) + offset);
}

/* For a rule that only some threads can judge. Decoding goes on, within its buffers, to the end of
 * the field. */
TEAM_FN void require_here(bool condition) {
    if (!condition)
        atomicOr(&decoder()->malformed, 1U);
}

/* What the first warp opens. It goes on to the next ones, as long as no series lies between. */
enum header_step : uint32_t { OPEN_PAGE, OPEN_FIELD, OPEN_MAP, OPEN_LIST };

/* For the first warp. `count` is a page's bytes, the elements that a mask keeps, or those in a
 * list. */
TEAM_STAGE void read_headers(header_step step, uint32_t count, uint8_t *page) {
    page_decoder *self = decoder();
    page_cursor in = {in_global(self->in.base), self->in.at, self->in.end};
    lcz_page_shape shape = self->shape;
    lcz_page_field header = self->header;
    const uint32_t offset =
        step == OPEN_PAGE
            ? 0
            : self->offset + only_if(step == OPEN_FIELD, (uint32_t)header.width * header.columns);
    const bool stores = TEAM_RANK == 0;
    lcz_verdict verdict = LCZ_VERDICT_GOOD;
    bool bitmap_next = false, predicted = true;
    warp_sync();
    if (step == OPEN_PAGE) {
        in.at = lcz_padded_size(in.at);
        verdict = page_read_edges(&in, &shape, in_global(page), count);
    }
    if (step <= OPEN_FIELD) {
        if (verdict == LCZ_VERDICT_GOOD && shape.record)
            verdict = page_read_field(&in, &header, shape.record - offset);
        const bool has_field = verdict == LCZ_VERDICT_GOOD && shape.record;
        const uint64_t fill = has_field ? page_read_constant(&in, header, PAGE_HAS_FILL) : 0;
        count = shape.records * header.columns;
        bitmap_next = header.mask != LCZ_MASK_NONE;
        if (stores) {
            self->verdict = verdict;
            self->shape = shape;
            self->offset = offset;
            self->header = header;
            self->total = count;
            self->fill = fill;
            self->in.at = in.at;
            self->is_page = field_is_page(shape, header);
            self->plain = !header.mask && !header.distinct && !(header.flags & PAGE_PATCHED) &&
                          !map_is_ranked(header.map);
        }
        if (!has_field)
            return;
    }
    if (step <= OPEN_MAP && !bitmap_next) {
        const lcz_field_constants constants = page_read_map_constants(&in, header);
        const uint32_t mapped = header.distinct ? header.distinct : count;
        uint32_t table_at = in.at + (uint32_t)sizeof(lcz_ranking);
        lcz_ranking ranking = {};
        if (map_is_ranked(header.map)) {
            (void)page_read_ranking(&in, header, &ranking);
            predicted = false;
        } else if (header.map != LCZ_MAP_IDENTITY || header.shift || header.distinct) {
            page_require(&in,
                         BY_WIDTH(header.width, map_valid, header.map, header.shift, &constants) &&
                             mapped <= count);
            table_at = page_pass(
                &in, only_if(header.map == LCZ_MAP_GRID, grid_count(mapped) * header.width));
            if (stores)
                prepare_map(&self->map, header.width, header.map, header.shift, &constants);
        }
        if (stores) {
            self->kept = count;
            self->mapped = only_if(!page_failed(&in), mapped);
            self->ranking = ranking;
            self->table_at = table_at;
        }
        count = mapped;
        bitmap_next = (header.flags & PAGE_PATCHED) != 0;
    }
    lcz_page_predictor predictor = no_predictor();
    if (bitmap_next) {
        lcz_page_bitmap bitmap;
        page_read(&in, &bitmap, sizeof bitmap);
        page_require(&in, bitmap_valid(bitmap));
        const uint32_t at =
            page_pass(&in, only_if(bitmap.form == BITMAP_RAW, 4 * group_count(count)));
        if (stores) {
            self->bitmap = page_failed(&in) ? lcz_page_bitmap{0, BITMAP_SET} : bitmap;
            self->bitmap_at = at;
        }
        count = bitmap.gaps;
    } else if (predicted) {
        predictor = page_read_predictor(&in, header.width);
    }
    open_series series = {};
    if (count) {
        series.header = series_of_word(page_read_word(&in));
        series.grades_at =
            page_pass(&in, grades_bytes(group_count(count), series.header.grade_bits));
        series.unary_at =
            page_pass(&in, 4 * (series.header.unary_words + series.header.extra_words));
        series.low_at = in.at = lcz_padded_size(in.at);
        series.element_bits = bitmap_next ? 16 : 8U * header.width;
        series.count = only_if(!page_failed(&in), count);
    }
    if (stores) {
        self->predictor = predictor;
        self->series = series;
        self->in.at = in.at;
    }
}

TEAM_FN void open_next(header_step step, uint32_t count) {
    team_sync();
    if (TEAM_RANK < LCZ_LANES)
        read_headers(step, count, nullptr);
    team_sync();
}

#endif
