/* What repair does beyond recovery: frames, and skippable records. */
#include "format/frame_header.h"
#include "tests/stream/recovery/oracle.h"

static bytes repaired;

/* Each record of a specimen holds its own position. `expected` has a digit for each, in chunks. */
static void check_records(specimen *victim, const char *expected) {
    CHECK_EQ(through_files(repair_call, shared_context, victim->file, &repaired),
             LCZ_ERROR_CORRUPT);
    bytes recovered = {0};
    CHECK_EQ(through_files(recover_call, shared_context, victim->file, &recovered),
             LCZ_ERROR_CORRUPT);
    check_restores(shared_context, repaired, recovered);
    free(recovered.data);
    lcz_seekable *seekable = NULL;
    CHECK_OK(lcz_seekable_open_memory(NULL, repaired.data, repaired.size, &seekable));
    CHECK_EQ(lcz_seekable_record_count(seekable), strlen(expected));
    for (size_t i = 0; expected[i]; i++) {
        uint8_t data[8];
        lcz_record_info info = {.struct_size = sizeof info};
        CHECK_OK(lcz_seekable_read_record(seekable, i, &info, data, sizeof data));
        CHECK_EQ(info.offset, (size_t)(expected[i] - '0') * CHUNK);
        CHECK_EQ(lcz_get_le64(data), info.offset);
    }
    lcz_seekable_close(seekable);
    free(victim->file.data);
}

static void records_keep_their_places(void) {
    specimen whole = {0};
    add_stream(&whole, noise(1, 8 * CHUNK), (framing){3, 2, LCZ_RECORD_KIND_USER});
    specimen victim = copy_of(&whole);
    edit(&victim, CUT, whole.chunks[4].start + 100, 33, &(test_random){0});
    edit(&victim, OVERWRITE, whole.chunks[3].end + 16, 8, &(test_random){0});
    edit(&victim, ZERO, 0, 100, &(test_random){0});
    check_records(&victim, "268");
    victim = copy_of(&whole);
    victim.file.size = whole.chunks[4].start;
    edit(&victim, OVERWRITE, whole.chunks[3].end - 8, 8, &(test_random){0});
    check_records(&victim, "24");
    CHECK(loss_count == 2 && losses[0].offset == 3 * CHUNK && losses[0].size == CHUNK);
    free_specimen(&whole);
}

static void only_the_true_pieces_of_a_member_table_stay(void) {
    specimen whole = {0};
    add_stream(&whole, noise(2, 8 * CHUNK), (framing){0, 2, LCZ_RECORD_KIND_MEMBERS});
    specimen victim = copy_of(&whole);
    edit(&victim, ZERO, whole.chunks[2].start, 100, &(test_random){0});
    check_records(&victim, "268");
    victim = copy_of(&whole);
    drop_chunk(&victim, 3); /* its piece now stands after chunk 2 */
    check_records(&victim, "28");
    victim = copy_of(&whole);
    victim.file.size = whole.chunks[6].start + 100;
    check_records(&victim, "246");
    victim = copy_of(&whole);
    victim.file.size--;
    check_records(&victim, "2468");
    free_specimen(&whole);
}

static bytes tar_like(uint64_t seed, size_t chunks) {
    bytes data = noise(seed, chunks * CHUNK);
    memcpy(data.data + CHUNK + 512 + 257, "ustar", 6);
    return data;
}

/* The streams lose a chunk before the first header and one after it, their end, and everything. */
static void each_loss_in_a_tar_is_marked_where_it_starts(void) {
    static const struct {
        uint64_t offset, zeros;
    } marks[] = {{0, CHUNK}, {2 * CHUNK, CHUNK}, {6 * CHUNK, 0}, {8 * CHUNK, 0}};
    specimen victim = {0};
    for (uint64_t i = 0; i < 4; i++)
        add_stream(&victim, tar_like(5 + i, i ? 2 : 8), (framing){0});
    const known_stream *streams = victim.streams;
    size_t cut = victim.chunks[6].start + 100;
    edit(&victim, ZERO, streams[2].start, streams[2].end - streams[2].start, &(test_random){0});
    edit(&victim, CUT, cut, streams[0].end - cut, &(test_random){0});
    drop_chunk(&victim, 2);
    drop_chunk(&victim, 0);
    for (lcz_status expected = LCZ_ERROR_CORRUPT;; expected = LCZ_OK) {
        CHECK_EQ(through_files(repair_call, shared_context, victim.file, &repaired), expected);
        lcz_seekable *seekable = NULL;
        CHECK_OK(lcz_seekable_open_memory(NULL, repaired.data, repaired.size, &seekable));
        CHECK_EQ(lcz_seekable_record_count(seekable), COUNT(marks));
        for (size_t i = 0; i < COUNT(marks); i++) {
            uint8_t data[8];
            lcz_record_info info = {.struct_size = sizeof info};
            CHECK_OK(lcz_seekable_read_record(seekable, i, &info, data, sizeof data));
            CHECK(info.kind == LCZ_RECORD_KIND_LOSS && info.size == sizeof data);
            CHECK_EQ(info.offset, marks[i].offset);
            CHECK_EQ(lcz_get_le64(data), marks[i].zeros);
        }
        lcz_seekable_close(seekable);
        if (expected == LCZ_OK)
            break;
        victim.file.size = 0; /* a second repair keeps the marks */
        append(&victim.file, repaired.data, repaired.size);
    }
    free_specimen(&victim);
}

/* The first stream fills a frame with records, and the second is empty. */
static void an_undamaged_file_comes_out_as_it_was(void) {
    bytes original = sample(3, 5 * MIB), packed = {0};
    lcz_writer *writer = NULL;
    CHECK_OK(lcz_writer_open(shared_context, append_sink, &packed, &writer));
    CHECK_OK(lcz_writer_write(writer, original.data, original.size));
    for (int i = 0; i < LCZ_FRAME_MAX_SKIPPABLES + 3; i++)
        CHECK_OK(lcz_writer_record(writer, LCZ_RECORD_KIND_MEMBERS, original.data, 2 * KIB));
    CHECK_OK(lcz_writer_finish(writer));
    lcz_writer_close(writer);
    packed = joined(packed, compressed(shared_context, (bytes){0}));
    CHECK_OK(through_files(repair_call, shared_context, packed, &repaired));
    CHECK_SAME(repaired, packed);
    free(packed.data);
    free(original.data);
}

/* As happens when the frames of one stream differ in their headers. */
static void a_chunk_that_the_frame_forbids_gets_a_new_one(void) {
    bytes original = sample(4, 100 * KIB), packed = compressed(shared_context, original);
    lcz_frame_header_write(packed.data, &(lcz_frame_header){LCZ_CHUNK_LOG_MIN, false, true});
    CHECK_EQ(through_files(repair_call, shared_context, packed, &repaired), LCZ_ERROR_CORRUPT);
    check_restores(shared_context, repaired, original);
    free(packed.data);
    free(original.data);
}

void run_repair_tests(void) {
    RUN_TEST(records_keep_their_places);
    RUN_TEST(only_the_true_pieces_of_a_member_table_stay);
    RUN_TEST(each_loss_in_a_tar_is_marked_where_it_starts);
    RUN_TEST(an_undamaged_file_comes_out_as_it_was);
    RUN_TEST(a_chunk_that_the_frame_forbids_gets_a_new_one);
    free(repaired.data);
}
