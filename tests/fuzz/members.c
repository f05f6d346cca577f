/* The member table. The input lists runs of tar blocks, each followed by a piece of the table or
 * by the end of a stream. Whatever the pieces say, the walk ends, and its ranges are in order and
 * within the data. Entries that parse come back the same after being written. */
#include "lcz/archive.h"
#include "stream/archive/piece.h"
#include "tests/fuzz/files.h"

enum { MOST_RUNS = 12, MOST_BLOCKS = 8, FILE_BYTES = 1 << 20 };

typedef struct {
    uint8_t bytes[FILE_BYTES];
    size_t size;
} memory_file;

static int append(void *user, const void *data, size_t size) {
    memory_file *file = user;
    CHECK_LE(size, FILE_BYTES - file->size);
    memcpy(file->bytes + file->size, data, size);
    file->size += size;
    return 0;
}

static void check_rewritten(fuzz_input piece) {
    static lcz_piece_reader first;
    static lcz_piece_reader second;
    static lcz_piece_writer writer;
    uint64_t total = 0;
    uint64_t extent = 0;
    uint64_t again = 0;
    if (!lcz_piece_open(&first, piece.next, piece.left, INT64_MAX, &total))
        return;
    lcz_piece_clear(&writer);
    while (lcz_piece_next(&first, &extent)) {
        CHECK_EQ(strlen(first.name.text), first.name.size);
        CHECK(first.name.size <= extent && extent % LCZ_TAR_BLOCK == 0);
        CHECK(lcz_piece_add(&writer, first.name.text, first.name.size, extent));
    }
    CHECK(lcz_piece_open(&first, piece.next, piece.left, total, &total));
    CHECK(lcz_piece_open(&second, writer.bytes, writer.size, total, &again));
    CHECK_EQ(again, total);
    while (lcz_piece_next(&first, &extent)) {
        CHECK(lcz_piece_next(&second, &again));
        CHECK_EQ(again, extent);
        CHECK_BYTES(second.name.text, first.name.text, first.name.size + 1);
    }
}

static void write_stream(fuzz_input *input, uint32_t *runs, memory_file *file) {
    static const uint8_t blocks[MOST_BLOCKS * LCZ_TAR_BLOCK];
    lcz_writer *writer = NULL;
    CHECK_EQ(lcz_writer_open(shared_context(), append, file, &writer), LCZ_OK);
    for (uint32_t run = 0; run < 128 && input->left > 0 && ++*runs <= MOST_RUNS;) {
        run = take_number(input, 1);
        const size_t size = (size_t)(run % MOST_BLOCKS) * LCZ_TAR_BLOCK + (run & 8 ? 1 : 0);
        const fuzz_input piece = take_bytes(input, take_number(input, run & 16 ? 2 : 1));
        const uint32_t kind = run & 32 ? LCZ_RECORD_KIND_USER : LCZ_RECORD_KIND_MEMBERS;
        CHECK_EQ(lcz_writer_write(writer, blocks, size), LCZ_OK);
        CHECK_EQ(lcz_writer_record(writer, kind, piece.next, piece.left), LCZ_OK);
        check_rewritten(piece);
    }
    CHECK_EQ(lcz_writer_finish(writer), LCZ_OK);
    lcz_writer_close(writer);
}

static void check_walk(lcz_seekable *seekable) {
    lcz_members *members = NULL;
    CHECK_EQ(lcz_members_open(seekable, &members), LCZ_OK);
    uint64_t failures = 0;
    for (uint64_t end = 0;;) {
        lcz_member member = {.struct_size = sizeof member};
        const lcz_status status = lcz_members_next(members, &member);
        if (status != LCZ_OK) {
            CHECK(status == LCZ_ERROR_CORRUPT && lcz_members_message(members)[0] != 0);
            CHECK_LE(++failures, lcz_seekable_record_count(seekable));
            continue;
        }
        CHECK_LE(end, member.offset);
        end = member.offset + member.size;
        CHECK(end >= member.offset && end <= lcz_seekable_size(seekable));
        CHECK(!member.name || (member.name[0] != 0 && strlen(member.name) <= member.size));
        if (member.size == 0)
            break;
    }
    lcz_members_close(members);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static memory_file file;
    fuzz_input input = {data, size};
    uint32_t runs = 0;
    file.size = 0;
    CHECK_EQ(lcz_set(shared_context(), LCZ_PARAM_LEVEL, 1), LCZ_OK);
    do
        write_stream(&input, &runs, &file);
    while (input.left > 0 && runs < MOST_RUNS);
    lcz_seekable *seekable = NULL;
    CHECK_EQ(lcz_seekable_open_memory(shared_context(), file.bytes, file.size, &seekable), LCZ_OK);
    check_walk(seekable);
    lcz_seekable_close(seekable);
    return 0;
}
