/* Assembles a series on chip, and sends it to global memory. */
#ifndef LCZ_CODEC_CUDA_RESIDENT_SERIES_ENCODE_CUH
#define LCZ_CODEC_CUDA_RESIDENT_SERIES_ENCODE_CUH

#include "codec/cuda/primitives/pieces.cuh"
#include "codec/cuda/resident/postponing.cuh"
#include "codec/cuda/resident/rice_encode.cuh"

/* One thread gives a series its offsets. One that closes a chunk also gives that its size. */
TEAM_FN void hold_series(held_series held, bool has_low_bits, uint32_t low_bytes, bool main) {
    const bool closes = main && writer()->closes && writer()->page.last;
    page_cursor *out = &writer()->out;
    held.at = out->at;
    held.low_at = held.at + 4 * (held.head_words + held.code_words);
    held.low_at = has_low_bits || closes ? lcz_padded_size(held.low_at) : held.low_at;
    out->at = held.end = held.low_at + low_bytes;
    held.closes = closes;
    if (closes && !page_failed(out))
        lcz_publish(&encoder()->current, LCZ_PIPELINE_PAGES, lcz_padded_size(held.end));
    writer()->held = page_failed(out) ? held_series{} : held;
}

/* For copy_held, so that its wait overlaps with another. */
TEAM_FN uint32_t first_front_word() {
    const uint32_t rank = TEAM_RANK - LCZ_LANES;
    return writer()->held.closes && rank < writer()->held.at / 4
               ? ((const uint32_t *)in_global(writer()->out.base))[rank]
               : 0;
}

/* Copies the held series to its place in `payload`. For a WHOLE payload the buffer's words before
 * it go too, and the first warp takes no part. Returns this thread's share of their check. */
template <bool WHOLE>
TEAM_FN uint32_t copy_held(uint8_t *payload, uint32_t first, bool is_output = false) {
    constexpr uint32_t THREADS = TEAM_SIZE - WHOLE * LCZ_LANES;
    const uint32_t rank = TEAM_RANK - (TEAM_SIZE - THREADS);
    const held_series held = writer()->held;
    const uint32_t *front = (const uint32_t *)in_global(writer()->out.base);
    uint32_t sum = 0;
    auto put = [&](uint32_t index, uint32_t word) {
        ((uint32_t *)in_global(payload))[index] = word;
        sum += lcz_payload_term(index, word);
    };
    /* A warp's stores cover whole lines of the output. */
    constexpr uint32_t PASS = THREADS * LCZ_VECTOR_BYTES;
    const uint32_t own =
        rank * LCZ_VECTOR_BYTES - (uint32_t)((uintptr_t)payload + held.low_at) % LCZ_LINE_BYTES;
    STRIDED_FOR (at, min_u32(own, own + PASS), held.end - held.low_at, PASS) {
        const uint4 vector = buffer_at<uint4>(on_chip()->work, at);
        uint8_t *to = in_global(payload) + held.low_at + at;
        is_output ? lcz_store_once(to, vector) : (void)(*(uint4 *)to = vector);
        sum += lcz_vector_terms(held.low_at + at, vector);
    }
    if (rank < held.head_words)
        put(held.at / 4 + rank, encoder()->head[rank]);
    const uint32_t codes_at = held.at / 4 + held.head_words;
    STRIDED_FOR (i, rank, held.low_at / 4 - codes_at, THREADS)
        put(codes_at + i, i < held.code_words ? on_chip()->codes[held.first_code + i] : 0);
    STRIDED_FOR (i, rank, only_if(WHOLE, held.at / 4), THREADS)
        put(i, i < THREADS ? first : front[i]);
    return sum;
}

/* Writes the held series to the block's buffer. It starts after a barrier, and ends with one. */
TEAM_STAGE void send_series() {
    const uint32_t waiting = encoder()->postponed.chunk.stored_size;
    if (waiting && !can_wait(waiting, writer()->held.end))
        end_postponing();
    (void)copy_held<false>(writer()->out.base, 0);
    team_sync();
}

#define LCZ_TEMPLATE "codec/cuda/resident/series_encode.cuh"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Byte number `byte` of each element that this thread has of a group. */
TEAM_FN void W(gather_plane)(const CELL *cells, uint32_t byte, uint32_t *words) {
    EACH (i, GROUP_CELLS * PER_CELL / 4) {
#if WIDTH == 1
        words[i] = cells[i], (void)byte;
#elif WIDTH == 2
        words[i] = __byte_perm(cells[2 * i], cells[2 * i + 1], 0x6420 + 0x1111 * byte);
#else
        auto part = [&](uint32_t j) {
            return (uint32_t)(WIDTH == 8 && byte >= 4 ? (uint64_t)cells[4 * i + j] >> 32
                                                      : cells[4 * i + j]);
        };
        const uint32_t selector = 0x40 + 0x11 * (byte % 4);
        words[i] = __byte_perm(__byte_perm(part(0), part(1), selector),
                               __byte_perm(part(2), part(3), selector), 0x5410);
#endif
    }
}

TEAM_FN void W(pack_group)(const CELL *cells, uint32_t bits, lcz_low_layout *next) {
    uint32_t words[PLANE_WORDS];
    STRIDED_FOR (byte, 0, bits / 8, 1) {
        W(gather_plane)(cells, byte, words);
        buffer_at<uint4>(on_chip()->work, next->planes + (WIDTH == 8 ? TEAM_RANK % 2 * 16 : 0)) =
            cells_vector_4(words);
        if (WIDTH < 8)
            buffer_at<uint4>(on_chip()->work, next->planes + 16) = cells_vector_4(words + 4);
        next->planes += LCZ_GROUP;
    }
    W(gather_plane)(cells, bits / 8 % WIDTH, words);
#if WIDTH == 8
    EACH (i, 4)
        words[4 + i] = lcz_lanes_shuffle_xor(words[i], 1);
#endif
    put_pieces(on_chip()->work, next, words, only_if(WIDTH < 8 || TEAM_RANK % 2 == 0, bits));
}

/* Packs the low bits over the residuals, and holds the series. */
TEAM_FN void W(pack_series)(const CELL *cells, uint32_t count, coded_line line, bool main) {
    page_encoder *self = encoder();
    uint32_t bits[LINE_GROUPS], pieces = 0, least = UINT8_MAX, most = 0;
    if (TEAM_RANK < SERIES_HEAD_WORDS)
        self->head[TEAM_RANK] = 0;
    EACH (i, LINE_GROUPS) {
        const uint32_t grade = line.grades >> 8 * i & 255;
        bits[i] = line.unary_words ? rice_low_bits(grade) : grade;
        pieces += piece_counts(bits[i]);
        least = W(has_group)(count, i) ? min_u32(least, grade) : least;
        most = max_u32(most, grade);
    }
    /* The second lane of a pair counts their group, so that both get its place. */
    uint32_t peaks[2] = {~least, most};
    lcz_low_layout next = place_pieces<2>(only_if(WIDTH < 8 || TEAM_RANK % 2, pieces), peaks);
    least = ~peaks[0], most = peaks[1];
    const lcz_page_series series = {least, bit_length32(most - least), line.unary_words,
                                    line.extra_words};
    if (TEAM_RANK == 0) {
        const uint32_t head_words =
            1 + (grades_bytes(group_count(count), series.grade_bits) + 3) / 4;
        hold_series({0, head_words, 0, line.unary_words + line.extra_words, 0, 0, false}, true,
                    next.end, main);
        self->head[0] = series_word(series);
    }
    if (TEAM_RANK < 3)
        buffer_at<uint32_t>(on_chip()->work, next.end + 4 * TEAM_RANK) = 0;
    if (!W(warp_has_any)(count))
        return;
    uint32_t grades = 0;
    EACH (i, LINE_GROUPS) {
        grades |= only_if(W(has_group)(count, i), (line.grades >> 8 * i & 255) - least)
                  << i * series.grade_bits;
        W(pack_group)(cells + i * GROUP_CELLS, bits[i], &next);
    }
    or_bits(self->head + 1, TEAM_RANK * LINE / LCZ_GROUP * series.grade_bits, grades);
}

/* Codes `count` elements, at least one, and holds their series. The list is destroyed. The caller
 * places the barrier before. */
TEAM_STAGE void W(code_series)(uint32_t count, WORD bias, uint32_t order, bool zigzag,
                               lcz_series_style style) {
    CELL cells[LINE_CELLS] = {};
    W(take_residuals)(cells, count, bias, order, zigzag);
    const line_grades grades = W(choose_grades)(cells, count, &style);
    coded_line line = {grades.widths, 0, 0};
    if (style.rice_gain != NEVER_RICE) {
        if (W(warp_has_any)(count))
            W(store_cells)<LINE>(on_chip()->work, own_line(), cells);
        line = style.tail ? W(write_rice)<true>(count, grades, style)
                          : W(write_rice)<false>(count, grades, style);
        W(load_cells)<LINE>(on_chip()->work, own_line(), cells);
    }
    W(pack_series)(cells, count, line, style.main);
}

/* A side series goes to the buffer, and then this ends with a barrier. A main one is left held. */
TEAM_FN void W(write_series)(uint32_t count, WORD bias, uint32_t order, bool zigzag,
                             lcz_series_style style) {
    if (count)
        W(code_series)(count, bias, order, zigzag, style);
    else if (TEAM_RANK == 0)
        hold_series({}, false, 0, style.main);
    if (!style.main) {
        team_sync();
        send_series();
    }
}

#endif
