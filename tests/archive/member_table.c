/* The member table against spec/members.md, on pieces written byte by byte. */
#include "stream/archive/piece.h"
#include "stream/archive/tar_header.h"
#include "tests/archive/memory_file.h"
#include "tests/support/random.h"

#include <archive.h>
#include <archive_entry.h>

#define PIECE(text) text, sizeof(text) - 1

static void add_blocks(memory_file *file, size_t count) {
    static const uint8_t block[LCZ_TAR_BLOCK];
    while (count-- > 0)
        CHECK_EQ(lcz_writer_write(file->writer, block, sizeof block), LCZ_OK);
}

static void add_piece(memory_file *file, size_t blocks, const void *piece, size_t size) {
    add_blocks(file, blocks);
    CHECK_EQ(lcz_writer_record(file->writer, LCZ_RECORD_KIND_MEMBERS, piece, size), LCZ_OK);
}

/* Checks the walk, written as "name@first+blocks" with "?" for no name and "!" for a failure, and
 * frees the file. */
static void check_walk(memory_file *file, const char *expected) {
    memory_finish(file);
    memory_open(file);
    lcz_members *members = NULL;
    CHECK_EQ(lcz_members_open(file->seekable, &members), LCZ_OK);
    char seen[256] = "", *end = seen;
    for (lcz_member member = {.struct_size = sizeof member};;) {
        lcz_status status = lcz_members_next(members, &member);
        if (status) {
            CHECK_EQ(status, LCZ_ERROR_CORRUPT);
            CHECK(strstr(lcz_members_message(members), "member table"));
            end = stpcpy(end, "! ");
        } else if (member.size == 0) {
            break;
        } else {
            end +=
                sprintf(end, "%.16s@%d+%d ", member.name ? member.name : "?",
                        (int)(member.offset / LCZ_TAR_BLOCK), (int)(member.size / LCZ_TAR_BLOCK));
        }
    }
    CHECK_BYTES(seen, expected, strlen(expected) + 1);
    CHECK_EQ(lcz_seekable_chunks_decoded(file->seekable), 0);
    lcz_members_close(members);
    memory_free(file);
}

static void the_specifications_example_reads_as_it_says(void) {
    memory_file file;
    memory_create(&file, 1 << 16);
    add_piece(&file, 206,
              PIECE("\x01\x00\x04run/\xC9\x01\x04\x05"
                    "a.f32"
                    "\x02\x04\x01"
                    "b"
                    "\x02\x00\x00"));
    check_walk(&file, "run/@0+1 run/a.f32@1+201 run/b@202+2 ");
}

static void ranges_outside_the_pieces_have_no_name(void) {
    memory_file file;
    memory_create(&file, 1 << 16);
    add_piece(&file, 3, PIECE("\x01\x00\x01x"));
    CHECK_EQ(lcz_writer_record(file.writer, LCZ_RECORD_KIND_USER, "other", 5), LCZ_OK);
    add_blocks(&file, 1);
    memory_finish(&file);
    memory_append(&file);
    add_piece(&file, 4, PIECE("\x02\x00\x01y"));
    add_blocks(&file, 5);
    check_walk(&file, "?@0+2 x@2+1 ?@3+3 y@6+2 ?@8+5 ");
}

static void a_bad_piece_is_reported_and_passed_over(void) {
    static const struct {
        const char *bytes;
        size_t size;
        const char *flaw;
    } cases[] = {
        {PIECE("\x00\x00\x01x"), "no blocks"},
        {PIECE("\x03\x00\x01x"), "it overlaps the piece before"},
        {PIECE("\x01\x01\x01x"), "it keeps a part of the name from the piece before"},
        {PIECE("\x01\x00\x01x\x01\x02\x00"), "it keeps more than there is"},
        {PIECE("\x01\x00\x02x"), "the name passes the end"},
        {PIECE("\x01\x00\x02x\x00"), "a zero byte in the name"},
        {PIECE("\x01\x00\x01x\x01"), "a part of an entry"},
        {PIECE("\x81\x80\x80\x80\x80\x80\x80\x80\x00\x00\x01x"), "a number of nine bytes"},
        {PIECE("\x81\x80\x80\x80\x80\x80\x80\x40\x00\x01x"), "an extent that wraps to one block"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        TEST_CASE(0, "%s", cases[i].flaw);
        memory_file file;
        memory_create(&file, 1 << 16);
        add_piece(&file, 1, PIECE("\x01\x00\x01p"));
        add_piece(&file, 2, cases[i].bytes, cases[i].size);
        add_piece(&file, 1, PIECE("\x01\x00\x01q"));
        check_walk(&file, "p@0+1 ! ?@1+2 q@3+1 ");
    }
}

static void a_piece_cannot_reach_into_the_stream_before(void) {
    memory_file file;
    memory_create(&file, 1 << 16);
    add_blocks(&file, 2);
    memory_finish(&file);
    memory_append(&file);
    add_piece(&file, 1, PIECE("\x02\x00\x01x"));
    check_walk(&file, "! ?@0+3 ");
}

static bool takes_name(uint8_t blocks_of_128, size_t size) {
    static lcz_piece_reader reader;
    static uint8_t piece[6 + (1 << 17)];
    memset(piece, 'n', sizeof piece);
    const uint8_t head[] = {0x81,
                            blocks_of_128,
                            0,
                            (uint8_t)(size | 0x80),
                            (uint8_t)(size >> 7 | 0x80),
                            (uint8_t)(size >> 14)};
    memcpy(piece, head, sizeof head);
    uint64_t extent = 0;
    return lcz_piece_open(&reader, piece, sizeof head + size, INT64_MAX, &extent);
}

static void names_have_limits(void) {
    CHECK(takes_name(2, 65535) && !takes_name(2, 65536));
    CHECK(takes_name(0, 512) && !takes_name(0, 513));
}

static void a_name_past_the_limit_is_called_so(void) {
    memory_file file;
    memory_create(&file, 1 << 16);
    add_piece(&file, 1, PIECE("\x01\x00\x80\x80\x04name"));
    memory_finish(&file);
    memory_open(&file);
    lcz_members *members = NULL;
    CHECK_EQ(lcz_members_open(file.seekable, &members), LCZ_OK);
    CHECK_EQ(lcz_members_next(members, &(lcz_member){.struct_size = sizeof(lcz_member)}),
             LCZ_ERROR_CORRUPT);
    CHECK(strstr(lcz_members_message(members), "limit of 65535 bytes in a name"));
    lcz_members_close(members);
    memory_free(&file);
}

static void any_piece_that_opens_reads_to_its_end(void) {
    static lcz_piece_reader reader;
    unsigned opened = 0;
    for (uint64_t seed = 0; seed < 200000; seed++) {
        test_random random = {seed};
        size_t size = (size_t)test_random_below(&random, 16) + 1;
        uint8_t *piece = test_alloc(size);
        for (size_t i = 0; i < size; i++)
            piece[i] = (uint8_t) "\0\0\1\1\2x\x80\xFF"[test_random_below(&random, 8)];
        uint64_t extent = 0, sum = 0;
        bool good = lcz_piece_open(&reader, piece, size, 1 << 20, &extent);
        for (uint64_t step = 0; lcz_piece_next(&reader, &step); sum += step)
            CHECK_EQ(strlen(reader.name.text), reader.name.size);
        CHECK_EQ(sum, good ? extent : 0);
        opened += good;
        free(piece);
    }
    CHECK(opened > 1000);
}

static void a_size_past_the_ustar_field_is_found(void) {
    const int64_t size = (INT64_C(1) << 36) + 5;
    char headers[2048];
    size_t used = 0;
    struct archive *tar = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    archive_write_set_format_pax(tar);
    archive_write_set_bytes_per_block(tar, 0);
    CHECK_EQ(archive_write_open_memory(tar, headers, sizeof headers, &used), ARCHIVE_OK);
    archive_entry_set_pathname(entry, "huge");
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, size);
    CHECK_EQ(archive_write_header(tar, entry), ARCHIVE_OK);

    CHECK_EQ(lcz_tar_headers_size(headers, LCZ_TAR_BLOCK), used);
    lcz_tar_member member;
    lcz_tar_headers_read(headers, used, &member);
    CHECK_EQ(member.body_size, size - 5 + LCZ_TAR_BLOCK);
    archive_entry_free(entry);
    archive_write_free(tar);
}

int main(void) {
    RUN_TEST(the_specifications_example_reads_as_it_says);
    RUN_TEST(ranges_outside_the_pieces_have_no_name);
    RUN_TEST(a_bad_piece_is_reported_and_passed_over);
    RUN_TEST(a_piece_cannot_reach_into_the_stream_before);
    RUN_TEST(names_have_limits);
    RUN_TEST(a_name_past_the_limit_is_called_so);
    RUN_TEST(any_piece_that_opens_reads_to_its_end);
    RUN_TEST(a_size_past_the_ustar_field_is_found);
    return 0;
}
