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

/* Header words that the block has read before. What they said is still in its state. */
struct known_words {
    uint32_t size; /* in bytes, or PAGE_FAILED */
    uint32_t words[8];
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
    uint32_t offset;       /* of the field in a record */
    lcz_page_field header; /* with the width at which its elements are coded */
    uint8_t stored_width;
    bool is_page;
    bool plain;                   /* one list, and perhaps a map of single elements */
    uint32_t total, kept, mapped; /* elements: all, those without a mask, and those of the map */
    uint64_t fill;
    lcz_pattern pattern;
    prepared_map map;
    lcz_ranking ranking; /* or for counts, their events and the bytes of those */
    uint32_t table_at;   /* of the grids, the runs or the events */
    lcz_page_bitmap bitmap;
    uint32_t bitmap_at;
    lcz_page_predictor predictor;
    open_series series;
    known_words known_field, known_map;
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

/* The functions from here on are for the first warp. */
TEAM_FN page_cursor own_cursor() {
    const page_cursor in = {in_global(decoder()->in.base), decoder()->in.at, decoder()->in.end};
    warp_sync();
    return in;
}

/* Passes the words if they come next. */
TEAM_FN bool recall(const known_words &known, page_cursor *in) {
    const uint32_t own = 4 * lcz_lane();
    if (in->at + known.size > in->end ||
        lcz_lanes_any(own < known.size &&
                      load_word_4(in->base + in->at + own) != known.words[own / 4]))
        return false;
    in->at += known.size;
    return true;
}

/* Keeps the words from `from` up to the cursor, if they are `alike` for other pages. */
TEAM_FN void remember(known_words *known, const page_cursor &in, uint32_t from, bool alike) {
    const uint32_t size = in.at - from, own = 4 * lcz_lane();
    alike = alike && !page_failed(&in) && size <= sizeof known->words;
    if (alike && own < size)
        known->words[own / 4] = load_word_4(in.base + from + own);
    if (own == 0)
        known->size = alike ? size : (uint32_t)PAGE_FAILED, decoder()->in.at = in.at;
    warp_sync();
}

/* Reads the next field's header, after that of a page if it has a `size`. Returns whether there is
 * a field. */
TEAM_STAGE bool read_field_header(uint32_t size, uint8_t *page) {
    page_decoder *self = decoder();
    lcz_page_shape shape = self->shape;
    lcz_page_field header = self->header;
    const uint32_t offset =
        only_if(!size, self->offset + (uint32_t)self->stored_width * header.columns);
    page_cursor in = own_cursor();
    const uint32_t from = in.at = size ? lcz_padded_size(in.at) : in.at;
    lcz_verdict verdict =
        size ? page_read_edges(&in, &shape, in_global(page), size) : LCZ_VERDICT_GOOD;
    if (verdict == LCZ_VERDICT_GOOD && shape.record)
        verdict = page_read_field(&in, &header, shape, offset);
    const bool has_field = verdict == LCZ_VERDICT_GOOD && shape.record;
    const lcz_pattern pattern = has_field ? page_read_pattern(&in, header) : lcz_pattern{};
    const uint64_t fill = has_field ? page_read_constant(&in, header, PAGE_HAS_FILL) : 0;
    if (TEAM_RANK == 0) {
        self->verdict = verdict;
        self->shape = shape;
        self->offset = offset;
        self->header = header;
        self->stored_width = header.width;
        self->header.width = (uint8_t)coded_width(header.width);
        self->total = shape.records * header.columns;
        self->fill = fill;
        self->is_page = field_is_page(shape, header);
        self->pattern = pattern;
        self->plain = field_is_plain(header) && !(header.flags & PAGE_PATTERNED);
        self->known_map.size = PAGE_FAILED;
    }
    remember(&self->known_field, in, from, has_field && size && !page_edge_bytes(shape));
    return has_field;
}

/* Reads a map's constants and table from `from` on, for `count` elements. */
TEAM_STAGE void read_map_header(uint32_t from, uint32_t count) {
    page_decoder *self = decoder();
    const lcz_page_field header = self->header;
    page_cursor in = own_cursor();
    in.at = from;
    const lcz_field_constants constants = page_read_map_constants(&in, header);
    lcz_ranking ranking = {};
    if (map_is_ranked(header.map)) {
        (void)page_read_ranking(&in, header, &ranking);
    } else if (header.map == LCZ_MAP_COUNTS) {
        const lcz_event_list list = page_read_events(&in, header, count);
        ranking = {(uint16_t)list.events, (uint16_t)(4 * list.words)};
    } else {
        page_require(&in, BY_WIDTH(header.width, map_valid, header.map, header.shift, &constants));
    }
    if (TEAM_RANK == 0) {
        self->ranking = ranking;
        prepare_map(&self->map, header.width, header.map, header.shift, &constants);
    }
    remember(&self->known_map, in, from, header.map != LCZ_MAP_COUNTS);
}

/* `count` is a page's bytes, the elements that a mask keeps, or those in a list. */
TEAM_STAGE void read_headers(header_step step, uint32_t count, uint8_t *page) {
    page_decoder *self = decoder();
    const lcz_page_field &header = self->header;
    const bool stores = TEAM_RANK == 0;
    page_cursor in = own_cursor();
    bool bitmap_next = false, predicted = true;
    if (step <= OPEN_FIELD) {
        in.at = lcz_padded_size(in.at);
        if (count != self->shape.size || !recall(self->known_field, &in)) {
            if (!read_field_header(count, page))
                return;
            in = own_cursor();
        }
        count = self->total;
        bitmap_next = header.mask != LCZ_MASK_NONE;
    }
    if (step <= OPEN_MAP && !bitmap_next) {
        if (!recall(self->known_map, &in)) {
            read_map_header(in.at, count);
            in = own_cursor();
        }
        const uint32_t mapped = header.distinct ? header.distinct : count;
        page_require(&in, mapped <= count);
        const uint32_t table_at =
            page_pass(&in, only_if(header.map == LCZ_MAP_GRID, grid_count(mapped) * header.width)) -
            round_up(self->ranking.runs, 4);
        if (stores) {
            self->kept = count;
            self->mapped = only_if(!page_failed(&in), mapped);
            self->table_at = table_at;
        }
        count = only_if(header.map != LCZ_MAP_COUNTS, mapped);
        bitmap_next = (header.flags & PAGE_PATCHED) != 0;
        predicted = !map_has_own_code(header.map);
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
