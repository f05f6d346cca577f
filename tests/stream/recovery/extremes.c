/* Inputs that random damage does not reach: large, foreign, forged, or ambiguous. */
#include <sys/stat.h>
#include <unistd.h>

#include "codec/pipelines.h"
#include "format/chunk_header.h"
#include "format/footer.h"
#include "format/skippable.h"
#include "tests/stream/recovery/oracle.h"

static bytes out;

static lcz_status recover(bytes file) {
    return through_files(recover_call, shared_context, file, &out);
}

static void append_chunk_header(bytes *to, lcz_chunk_header header) {
    uint8_t sealed[LCZ_CHUNK_HEADER_BYTES];
    lcz_chunk_header_write(sealed, &header);
    append(to, sealed, sizeof sealed);
}

static void input_with_no_trace_of_lcz_gives_no_output(void) {
    bytes foreign = noise(1, 3 * MIB);
    memset(foreign.data, 0x8C, 100 * KIB);
    for (size_t at = 100 * KIB; at < MIB; at += 4)
        memcpy(foreign.data + at, &"\x8CIDX\x8CSKP\x8CLCZ\214END\214CHK"[at % 20], 4);
    for (int repair = 0; repair < 2; repair++) {
        fd_call call = repair ? repair_call : recover_call;
        CHECK_EQ(through_files(call, shared_context, foreign, &out), LCZ_ERROR_NOT_LCZ);
        CHECK(out.size == 0 && loss_count == 0);
        CHECK_EQ(through_files(call, shared_context, (bytes){0}, &out), LCZ_ERROR_TRUNCATED);
        CHECK(out.size == 0 && loss_count == 0);
    }
    free(foreign.data);
}

static void any_flipped_bit_is_noticed(void) {
    specimen whole = {0};
    add_stream(&whole, noise(2, 30), (framing){1, 1, LCZ_RECORD_KIND_USER});
    for (size_t at = 0; at < whole.file.size; at++) {
        TEST_CASE(2, "byte %zu", at);
        specimen victim = copy_of(&whole);
        edit(&victim, ZERO, at, 1, &(test_random){0});
        victim.file.data[at] = (uint8_t)(whole.file.data[at] ^ 1 << at % 8);
        check_recovery(&victim, at % 2 ? FROM_FILE : BY_REPAIR);
    }
    free_specimen(&whole);
}

static void headers_that_each_claim_megabytes_hide_no_chunk(void) {
    bytes original = noise(3, 3 * CHUNK), packed = compressed(shared_context, original), file = {0};
    const lcz_chunk claim = {1, LCZ_CHUNK_MAX_BYTES, LCZ_CHUNK_MAX_BYTES, 1, LCZ_PIPELINE_STORED};
    uint8_t head[2 * LCZ_SKIPPABLE_EDGE_BYTES];
    lcz_skippable_enclose(head, (lcz_skippable){LCZ_RECORD_KIND_USER, 0});
    lcz_put_le32(head + 8, LCZ_SKIPPABLE_MAX_BYTES);
    lcz_seal(head, LCZ_SKIPPABLE_EDGE_BYTES);
    for (uint32_t i = 0; file.size < 3 * MIB; i++) {
        append_chunk_header(&file, (lcz_chunk_header){claim, (uint64_t)i << 32, i % 100});
        append(&file, head, LCZ_SKIPPABLE_EDGE_BYTES);
    }
    CHECK_EQ(recover(file = joined(file, packed)), LCZ_ERROR_CORRUPT);
    CHECK_SAME(out, original);
    check_only_loss(LCZ_LOSS_UNKNOWN, 0, 0);
    free(file.data);
    free(original.data);
}

static void many_tiny_streams_are_each_recovered(void) {
    enum { STREAMS = 40000 };
    bytes original = noise(4, 1), packed = inner_file(noise(4, 1)), file = {0};
    for (int i = 0; i < STREAMS; i++)
        append(&file, packed.data + i % 2, packed.size - (size_t)(i % 2));
    CHECK_EQ(recover(file), LCZ_ERROR_CORRUPT);
    CHECK(out.size == STREAMS && loss_count == 0 && out.data[0] == original.data[0]);
    CHECK_BYTES(out.data, out.data + 1, STREAMS - 1);
    free(file.data);
    free(packed.data);
    free(original.data);
}

static void a_huge_gap_is_a_hole_or_passes_the_limit(void) {
    const uint64_t far = (uint64_t)1 << 40;
    bytes file = {0};
    append_chunk_header(&file, (lcz_chunk_header){{LCZ_FORMAT_HASH("", 1), 1, 0, 0, 0}, far, 1});
    lcz_context *context = new_context(1);
    CHECK_OK(lcz_set(context, LCZ_PARAM_MAX_OUTPUT, MIB));
    CHECK_EQ(through_files(recover_call, context, file, &out), LCZ_ERROR_OUTPUT_FULL);
    CHECK_EQ(out.size, 0);
    CHECK_EQ(through_files(repair_call, context, file, &out), LCZ_ERROR_OUTPUT_FULL);
    CHECK_OK(lcz_set(context, LCZ_PARAM_MAX_OUTPUT, (int64_t)far + 1));
    CHECK_OK(lcz_set(context, LCZ_PARAM_SPARSE, 1));
    int from = file_of(file), to = file_of((bytes){0});
    struct stat status;
    CHECK_EQ(recover_call(context, from, to), LCZ_ERROR_CORRUPT);
    CHECK(fstat(to, &status) == 0 && (uint64_t)status.st_size == far + 1 && status.st_blocks == 0);
    CHECK(loss_count == 2 && losses[0].size == far && losses[1].offset == far + 1);
    close(from);
    close(to);
    lcz_context_destroy(context);
    free(file.data);
}

static void the_limit_also_bounds_what_is_decoded_in_vain(void) {
    bytes file = {0};
    for (int i = 0; i < 100; i++)
        append_chunk_header(&file, (lcz_chunk_header){{1, CHUNK, 0, 0, LCZ_PIPELINE_ZEROS}, 0, 1});
    CHECK_EQ(recover(file), LCZ_ERROR_CORRUPT);
    lcz_context *context = new_context(1);
    CHECK_OK(lcz_set(context, LCZ_PARAM_MAX_OUTPUT, 10 * CHUNK));
    CHECK_EQ(through_files(recover_call, context, file, &out), LCZ_ERROR_OUTPUT_FULL);
    lcz_context_destroy(context);
    free(file.data);
}

static void an_inner_file_hides_in_the_largest_chunks(void) {
    bytes original = inner_file(noise(5, 3 * SPAN));
    lcz_context *context = new_context(1);
    CHECK_OK(lcz_set(context, LCZ_PARAM_CHUNK_SIZE, SPAN));
    CHECK_OK(lcz_set(context, LCZ_PARAM_GPU_DECODABLE, 1));
    bytes packed = compressed(context, original);
    memset(original.data, 0, SPAN);
    CHECK_EQ(recover(slice(packed, 64, packed.size)), LCZ_ERROR_CORRUPT);
    CHECK_SAME(out, original);
    check_only_loss(LCZ_LOSS_ZEROED, 0, SPAN);
    memset(packed.data, 0, 64);
    memset(packed.data + 64 + SPAN, 0, LCZ_CHUNK_HEADER_BYTES);
    memset(original.data, 0, 2 * SPAN);
    CHECK_EQ(through_pipes(recover_call, context, packed, 5, true, &out), LCZ_ERROR_CORRUPT);
    CHECK_SAME(out, original);
    check_only_loss(LCZ_LOSS_ZEROED, 0, 2 * SPAN);
    lcz_context_destroy(context);
    free(packed.data);
    free(original.data);
}

/* The second chunk stands last, behind more than a pipe's backlog holds. */
static void only_a_pipe_loses_a_chunk_that_is_very_late(void) {
    bytes piece = noise(6, SPAN), original = {0}, file = {0};
    while (original.size < 36 * MIB)
        append(&original, piece.data, piece.size);
    CHECK_OK(lcz_set(shared_context, LCZ_PARAM_GPU_DECODABLE, 1));
    bytes packed = compressed(shared_context, original);
    CHECK_OK(lcz_set(shared_context, LCZ_PARAM_GPU_DECODABLE, 0));
    lcz_chunk_info late = chunk_info(packed, 1);
    size_t after = late.compressed_offset + late.compressed_size;
    size_t tail = packed.size - lcz_frame_tail_size((uint32_t)(original.size / late.size));
    append(&file, packed.data, late.compressed_offset);
    append(&file, packed.data + after, tail - after);
    append(&file, packed.data + late.compressed_offset, late.compressed_size);
    append(&file, packed.data + tail, packed.size - tail);
    CHECK_EQ(recover(file), LCZ_ERROR_CORRUPT);
    CHECK_SAME(out, original);
    CHECK_EQ(loss_count, 0);
    CHECK_EQ(through_pipes(recover_call, NULL, file, 6, true, &out), LCZ_ERROR_CORRUPT);
    memset(original.data + late.offset, 0, late.size);
    CHECK_SAME(out, original);
    check_only_loss(LCZ_LOSS_ZEROED, late.offset, late.size);
    free(file.data);
    free(packed.data);
    free(original.data);
    free(piece.data);
}

static void swapped_frames_are_put_back(void) {
    specimen whole = {0};
    add_stream(&whole, noise(7, 3 * CHUNK), (framing){.frame_every = 1});
    size_t second = whole.chunks[1].start - LCZ_FRAME_HEADER_BYTES;
    size_t third = whole.chunks[2].start - LCZ_FRAME_HEADER_BYTES;
    specimen victim = copy_of(&whole);
    victim.file.size = second;
    append(&victim.file, whole.file.data + third, whole.file.size - third);
    append(&victim.file, whole.file.data + second, third - second);
    check_recovery(&victim, FROM_FILE);
    free_specimen(&whole);
}

/* Each part is longer than the look-ahead, and the one with the footer comes first. */
static void long_parts_in_reverse_are_put_back(void) {
    bytes original = noise(21, 15 * MIB), file = {0};
    lcz_context *context = new_context(1);
    CHECK_OK(lcz_set(context, LCZ_PARAM_CHUNK_SIZE, MIB));
    CHECK_OK(lcz_set(context, LCZ_PARAM_GPU_DECODABLE, 1));
    bytes packed = compressed(context, original);
    for (size_t end = packed.size, start = 0; end > 0; end = start) {
        start = (end - 1) / (11 * MIB / 2) * (11 * MIB / 2);
        append(&file, packed.data + start, end - start);
    }
    memset(original.data + 5 * MIB, 0, MIB);
    memset(original.data + 10 * MIB, 0, MIB);
    CHECK_EQ(recover(file), LCZ_ERROR_CORRUPT);
    CHECK_SAME(out, original);
    CHECK(loss_count == 2 && losses[0].offset == 5 * MIB && losses[1].offset == 10 * MIB);
    lcz_context_destroy(context);
    free(file.data);
    free(packed.data);
    free(original.data);
}

static void blocks_may_change_places_around_an_inner_file(void) {
    specimen whole = {0};
    add_stream(&whole, inner_file(noise(22, 50 * CHUNK)), (framing){0});
    const size_t size = 20000, late = whole.file.size / 2;
    for (size_t early = 0; early + size < late; early += size) {
        TEST_CASE(22, "from %zu", early);
        specimen victim = copy_of(&whole);
        const block order[] = {{0, early},
                               {late, late + size},
                               {early + size, late},
                               {early, early + size},
                               {late + size, whole.file.size}};
        rearrange(&victim, order, COUNT(order));
        check_recovery(&victim, FROM_FILE);
    }
    free_specimen(&whole);
}

/* The next chunk then stands where the damaged one should end, behind the record. */
static void a_cut_as_long_as_the_next_record_hides_nothing(void) {
    specimen victim = {0};
    add_stream(&victim, noise(23, 4 * CHUNK), (framing){0, 2, LCZ_RECORD_KIND_USER});
    const known_chunk *cut = &victim.chunks[1];
    edit(&victim, CUT, cut->start + 100, cut[1].start - cut->end, &(test_random){0});
    check_recovery(&victim, FROM_FILE);
    free(victim.original.data);
}

/* Both start with the same chunk, so their tags are equal. */
static void an_inner_file_with_the_outer_tag_hides_in_a_damaged_chunk(void) {
    specimen whole = {0};
    bytes inner = inner_file(joined(noise(8, CHUNK), sample(9, 30 * CHUNK)));
    add_stream(&whole, joined(noise(8, CHUNK), inner), (framing){0});
    for (size_t i = 2; i < 2 * whole.chunk_count; i++) {
        TEST_CASE(8, "chunk %zu, payload: %zu", i / 2, i % 2);
        specimen victim = copy_of(&whole);
        edit(&victim, OVERWRITE, whole.chunks[i / 2].start + i % 2 * LCZ_CHUNK_HEADER_BYTES, 8,
             &(test_random){i});
        check_recovery(&victim, FROM_FILE);
    }
    free_specimen(&whole);
}

static void a_foreign_chunk_with_the_right_tag_is_doubted(void) {
    specimen victim = {0}, donor = {0};
    add_stream(&victim, joined(noise(10, CHUNK), noise(11, CHUNK)), (framing){0});
    add_stream(&donor, joined(noise(10, CHUNK), noise(12, CHUNK)), (framing){0});
    memcpy(victim.file.data, donor.file.data, donor.chunks[1].end);
    CHECK_EQ(recover(victim.file), LCZ_ERROR_CORRUPT);
    check_only_loss(LCZ_LOSS_DOUBTFUL, 0, 2 * CHUNK);
    free_specimen(&victim);
    free_specimen(&donor);
}

static void a_chunk_that_fails_only_its_checksum_is_lost(void) {
    specimen victim = {0};
    add_stream(&victim, noise(13, 3 * CHUNK), (framing){0});
    /* The payload check cannot see the top bits of two words flip. */
    uint8_t *payload = victim.file.data + victim.chunks[1].start + LCZ_CHUNK_HEADER_BYTES;
    payload[3] ^= 0x80;
    payload[7] ^= 0x80;
    CHECK_EQ(recover(victim.file), LCZ_ERROR_CORRUPT);
    CHECK_SAYS(shared_context, "fails its checksum");
    memset(victim.original.data + CHUNK, 0, CHUNK);
    CHECK_SAME(out, victim.original);
    check_only_loss(LCZ_LOSS_ZEROED, CHUNK, CHUNK);
    free_specimen(&victim);
}

static void a_stream_that_is_wiped_out_is_not_passed_over_in_silence(void) {
    specimen victim = {0};
    for (uint64_t i = 0; i < 3; i++)
        add_stream(&victim, noise(14 + i, 100), (framing){0});
    const known_stream *middle = &victim.streams[1];
    memset(victim.file.data + middle->start, 0, middle->end - middle->start);
    CHECK_EQ(recover(victim.file), LCZ_ERROR_CORRUPT);
    CHECK_EQ(out.size, 200);
    check_only_loss(LCZ_LOSS_UNKNOWN, 100, 0);
    free_specimen(&victim);
}

/* The next stream's lost chunk could have been as long as all that is unreadable. */
static void a_footer_shows_that_a_stream_before_its_own_is_wiped_out(void) {
    for (size_t wiped = 0; wiped < 2; wiped++) {
        specimen victim = {0};
        for (uint64_t i = 0; i <= wiped; i++)
            add_stream(&victim, noise(18 + i, 100), (framing){0});
        add_stream(&victim, sample(20, 3 * CHUNK), (framing){0});
        size_t start = victim.streams[wiped].start;
        memset(victim.file.data + start, 0, victim.chunks[wiped + 1].end - start);
        CHECK_EQ(recover(victim.file), LCZ_ERROR_CORRUPT);
        CHECK(loss_count == 2 && losses[0].kind == LCZ_LOSS_UNKNOWN);
        CHECK(losses[0].offset == 100 * wiped && losses[1].offset == 100 * wiped);
        free_specimen(&victim);
    }
}

static int cancel(void *user, lcz_loss kind, uint64_t offset, uint64_t size) {
    *(loss *)user = (loss){kind, offset, size};
    return 1;
}

static void failures_are_not_taken_for_damage(void) {
    specimen victim = {0};
    add_stream(&victim, noise(17, 3 * CHUNK), (framing){0});
    drop_chunk(&victim, 1);
    int from = file_of(victim.file), ends[2];
    loss first = {0};
    CHECK_EQ(lcz_recover_fd(NULL, from, -1, cancel, &first), LCZ_ERROR_CANCELLED);
    CHECK(first.kind == LCZ_LOSS_ZEROED && first.offset == CHUNK && first.size == CHUNK);
    CHECK(lseek(from, 0, SEEK_SET) == 0 && pipe(ends) == 0);
    CHECK_EQ(lcz_recover_fd(NULL, from, ends[0], NULL, NULL), LCZ_ERROR_WRITE);
    CHECK_EQ(lcz_recover_fd(NULL, ends[1], -1, NULL, NULL), LCZ_ERROR_READ);
    CHECK_EQ(lcz_repair_fd(NULL, from, -1, NULL, NULL), LCZ_ERROR_ARGUMENT);
    victim.file.data[8]++; /* the version */
    lcz_seal(victim.file.data, LCZ_FRAME_HEADER_BYTES);
    CHECK_EQ(recover(victim.file), LCZ_ERROR_UNSUPPORTED);
    close(from);
    close(ends[0]);
    close(ends[1]);
    free_specimen(&victim);
}

void run_extreme_tests(void) {
    RUN_TEST(input_with_no_trace_of_lcz_gives_no_output);
    RUN_TEST(any_flipped_bit_is_noticed);
    RUN_TEST(headers_that_each_claim_megabytes_hide_no_chunk);
    RUN_TEST(many_tiny_streams_are_each_recovered);
    RUN_TEST(a_huge_gap_is_a_hole_or_passes_the_limit);
    RUN_TEST(the_limit_also_bounds_what_is_decoded_in_vain);
    RUN_TEST(an_inner_file_hides_in_the_largest_chunks);
    RUN_TEST(only_a_pipe_loses_a_chunk_that_is_very_late);
    RUN_TEST(swapped_frames_are_put_back);
    RUN_TEST(long_parts_in_reverse_are_put_back);
    RUN_TEST(blocks_may_change_places_around_an_inner_file);
    RUN_TEST(a_cut_as_long_as_the_next_record_hides_nothing);
    RUN_TEST(an_inner_file_with_the_outer_tag_hides_in_a_damaged_chunk);
    RUN_TEST(a_foreign_chunk_with_the_right_tag_is_doubted);
    RUN_TEST(a_chunk_that_fails_only_its_checksum_is_lost);
    RUN_TEST(a_stream_that_is_wiped_out_is_not_passed_over_in_silence);
    RUN_TEST(a_footer_shows_that_a_stream_before_its_own_is_wiped_out);
    RUN_TEST(failures_are_not_taken_for_damage);
    free(out.data);
}
