/* The list of a file's pieces, found by walking back from the end. */
#include "stream/seek/directory.h"

#include <errno.h>
#include <string.h>

#include "format/short_form.h"
#include "format/skippable.h"
#include "stream/amounts.h"

enum { BLOCK_BYTES = 32 << 10, SMALL_PIECE_BYTES = 4 << 10, FEWEST_SMALL_PIECES = 16 };
enum { END_BYTES = 2 << 10 }; /* what is fetched of a piece's end, where reads are requests */

/* A small file is fetched whole. The end of any other has the footer, and a short index. */
static void expect_end(const lcz_source *source) {
    size_t size = source->size <= BLOCK_BYTES ? (size_t)source->size : END_BYTES;
    lcz_source_expect(source, size, source->size - size);
}

/* The walk goes on with what stands before the header. */
static bool read_header(const lcz_source *source, uint8_t *bytes, uint64_t start,
                        lcz_error *error) {
    size_t before = lcz_at_most(start, END_BYTES);
    if (lcz_source_lacks(source, LCZ_FRAME_HEADER_BYTES, start))
        lcz_source_expect(source, before + LCZ_FRAME_HEADER_BYTES, start - before);
    return lcz_source_read(source, bytes, LCZ_FRAME_HEADER_BYTES, start, error);
}

/* Reads and checks the footer that ends at `end`, and the header that it leads to. */
static bool read_frame_ends(const lcz_source *source, uint64_t end, lcz_frame_header *header,
                            lcz_footer *footer, lcz_error *error) {
    uint8_t bytes[LCZ_FOOTER_BYTES];
    if (end < LCZ_FOOTER_BYTES)
        return lcz_fail_corrupt(error, "no whole footer ends", end);
    if (!lcz_source_read(source, bytes, LCZ_FOOTER_BYTES, end - LCZ_FOOTER_BYTES, error))
        return false;
    lcz_flaw flaw = lcz_footer_read(bytes, footer);
    if (!flaw && footer->frame_size > end)
        flaw = LCZ_FLAW_FIELD;
    if (flaw)
        return lcz_fail_structure(error, flaw, "footer", bytes, sizeof bytes, end - sizeof bytes);

    uint64_t start = end - footer->frame_size;
    if (!read_header(source, bytes, start, error))
        return false;
    flaw = lcz_frame_header_read(bytes, header);
    if (!flaw && header->continues != footer->continues)
        flaw = LCZ_FLAW_FIELD;
    return !flaw ||
           lcz_fail_structure(error, flaw, "frame header", bytes, LCZ_FRAME_HEADER_BYTES, start);
}

static bool check_start(const lcz_source *source, lcz_error *error) {
    uint8_t bytes[LCZ_FRAME_HEADER_BYTES];
    size_t size = lcz_at_most(source->size, sizeof bytes);
    lcz_source_expect(source, size, 0);
    if (!lcz_source_read(source, bytes, size, 0, error))
        return false;
    if (size < sizeof bytes || lcz_get_le64(bytes) != LCZ_MAGIC) {
        lcz_error_set_foreign(error, bytes, size);
        return false;
    }
    lcz_frame_header header = {0};
    lcz_chunk chunk;
    lcz_flaw flaw = lcz_is_short_head(bytes) ? lcz_short_head_read(bytes, &chunk)
                                             : lcz_frame_header_read(bytes, &header);
    if (flaw)
        return lcz_fail_structure(error, flaw, "frame header", bytes, sizeof bytes, 0);
    return !header.continues ||
           lcz_fail_corrupt(error, "the start of the stream is missing before the frame", 0);
}

/* During the walk a piece's `before` holds its own amounts, and its stream_offset its position. */
typedef struct {
    const lcz_source *source;
    lcz_error *error;
    uint64_t end;
    lcz_footer later; /* the frame after this point; at the end, a stream's first is as good */
} walk;

static bool accept_frame(walk *walk, lcz_footer footer, lcz_piece *piece) {
    if (footer.continued && !walk->later.continues)
        return lcz_fail_truncated(walk->error, "a stream breaks off", walk->end);
    if (!lcz_footer_follows(&footer, &walk->later))
        return lcz_fail_corrupt(walk->error, "a frame is missing, repeated or out of order",
                                walk->end);
    walk->later = footer;
    *piece = (lcz_piece){
        .before = {footer.frame_size, footer.raw_size, footer.chunks, footer.skippables},
        .stream_offset = footer.position,
        .is_frame = true};
    return true;
}

static bool step_over_frame(walk *walk, lcz_piece *piece) {
    lcz_frame_header header;
    lcz_footer footer;
    if (!read_frame_ends(walk->source, walk->end, &header, &footer, walk->error) ||
        !accept_frame(walk, footer, piece))
        return false;
    piece->chunk_log = (uint8_t)header.chunk_log;
    return true;
}

static bool step_over_short_form(walk *walk, const uint8_t *tail, lcz_piece *piece) {
    uint8_t head[LCZ_SHORT_HEAD_BYTES] = {0};
    lcz_chunk chunk;
    bool fits = lcz_short_tail_read(tail, &chunk) && lcz_short_size(&chunk) <= walk->end;
    uint64_t start = walk->end - lcz_short_size(&chunk);
    if (fits && !read_header(walk->source, head, start, walk->error))
        return false;
    /* Only a scan from the front could tell a cut from damage or from bytes added. */
    if (!lcz_is_short_head(head))
        return lcz_fail(walk->error, LCZ_ERROR_TRUNCATED,
                        "truncated or damaged: no footer ends at offset %" PRIu64, walk->end);
    lcz_flaw flaw = lcz_short_read(head, tail, &chunk);
    if (flaw)
        return lcz_fail_structure(walk->error, flaw, "stream", head, sizeof head, start);
    lcz_footer footer = {
        .frame_size = lcz_short_size(&chunk), .raw_size = chunk.raw_size, .chunks = 1};
    if (!accept_frame(walk, footer, piece))
        return false;
    piece->is_short = true;
    return true;
}

static bool step_over_skippable(walk *walk, const uint8_t *tail, lcz_piece *piece) {
    uint32_t size = 0;
    lcz_flaw flaw = lcz_skippable_tail_read(tail, &size);
    if (!flaw && lcz_skippable_record_size(size) >= walk->end)
        flaw = LCZ_FLAW_FIELD;
    if (flaw)
        return lcz_fail_structure(walk->error, flaw, "end of the skippable record", tail,
                                  LCZ_SKIPPABLE_EDGE_BYTES, walk->end - LCZ_SKIPPABLE_EDGE_BYTES);
    *piece = (lcz_piece){.before = {lcz_skippable_record_size(size), 0, 0, 1}};
    return true;
}

static bool step_back(walk *walk, lcz_piece *piece) {
    uint8_t tail[LCZ_SKIPPABLE_EDGE_BYTES] = {0};
    if (walk->end >= sizeof tail &&
        !lcz_source_read(walk->source, tail, sizeof tail, walk->end - sizeof tail, walk->error))
        return false;
    uint32_t marker = lcz_get_le32(tail + sizeof tail - LCZ_END_MARKER_DISTANCE);
    if (marker == LCZ_FOOTER_MARKER)
        return step_over_frame(walk, piece);
    if (marker == LCZ_SKIPPABLE_TAIL_MARKER)
        return step_over_skippable(walk, tail, piece);
    return step_over_short_form(walk, tail, piece);
}

/* Puts the pieces in file order, and turns their amounts into running sums. */
static void accumulate(lcz_piece *pieces, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        lcz_piece kept = pieces[i];
        pieces[i] = pieces[count - 1 - i];
        pieces[count - 1 - i] = kept;
    }
    lcz_piece sum = {0};
    for (size_t i = 0; i < count; i++) {
        lcz_piece own = pieces[i];
        sum.is_frame = own.is_frame;
        sum.is_short = own.is_short;
        sum.chunk_log = own.chunk_log;
        if (own.is_frame)
            sum.stream_offset = sum.before[LCZ_COUNT_RAW_BYTES] - own.stream_offset;
        pieces[i] = sum;
        for (int kind = 0; kind < LCZ_COUNT_KINDS; kind++)
            sum.before[kind] += own.before[kind];
    }
    pieces[count] = sum;
}

/* Serves the walk from blocks of the source, where three reads for each piece would cost more. */
typedef struct {
    const lcz_source *source;
    lcz_error *error;
    lcz_buffer scratch;
    const uint8_t *bytes;
    uint64_t start, end;
} backward_reader;

static int read_backward(void *user, void *data, size_t size, uint64_t offset) {
    backward_reader *block = user;
    if (offset < block->start || offset + size > block->end) {
        block->end = offset + size;
        block->start = block->end - lcz_at_most(block->end, BLOCK_BYTES);
        block->bytes =
            lcz_source_view(block->source, &block->scratch, (size_t)(block->end - block->start),
                            block->start, block->error);
    }
    if (!block->bytes)
        return EIO; /* the error has its true cause already */
    memcpy(data, block->bytes + (offset - block->start), size);
    return 0;
}

static bool walk_back(lcz_directory *directory, backward_reader *block) {
    const lcz_source *source = block->source;
    const lcz_source in_blocks = {.read = read_backward, .user = block, .size = source->size};
    walk walk = {source, block->error, source->size, {0}};
    unsigned small_in_a_row = 0;
    do {
        if (!lcz_buffer_grow(&directory->storage, (directory->count + 2) * sizeof(lcz_piece)))
            return lcz_fail_memory(walk.error);
        lcz_piece *piece = (lcz_piece *)directory->storage.data + directory->count++;
        walk.source = small_in_a_row >= FEWEST_SMALL_PIECES ? &in_blocks : source;
        if (!step_back(&walk, piece))
            return false;
        uint64_t size = piece->before[LCZ_COUNT_FILE_BYTES];
        small_in_a_row = size <= SMALL_PIECE_BYTES ? small_in_a_row + 1 : 0;
        walk.end -= size;
        directory->frames += piece->is_frame;
    } while (walk.end > 0);
    return true;
}

bool lcz_directory_load(lcz_directory *directory, const lcz_source *source, lcz_error *error) {
    backward_reader block = {.source = source, .error = error};
    expect_end(source);
    bool good = check_start(source, error) && walk_back(directory, &block);
    lcz_buffer_free(&block.scratch);
    if (!good)
        return false;
    accumulate((lcz_piece *)directory->storage.data, directory->count);
    directory->pieces = (const lcz_piece *)directory->storage.data;
    return true;
}

void lcz_directory_free(lcz_directory *directory) {
    lcz_buffer_free(&directory->storage);
}

const lcz_piece *lcz_directory_find(const lcz_directory *directory, lcz_count_kind kind,
                                    uint64_t number) {
    size_t low = 0, high = directory->count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(directory->pieces[middle].before[kind] <= number ? &low : &high) = middle;
    }
    return &directory->pieces[low];
}
