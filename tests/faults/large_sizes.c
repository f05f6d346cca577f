/* Sizes around 2^31 and 2^32, through buffers, streams and seeks. The data is zeros, but for the 8
 * bytes on either side of each multiple of 1 GiB. */
#include <sys/mman.h>
#include <unistd.h>

#include "codec/options.h"
#include "format/frame_header.h"
#include "stream/amounts.h"
#include "tests/stream/harness.h"

#define GIB (UINT64_C(1) << 30)

enum { MARK_BYTES = 8, PIECE = SPAN };

/* The last goes through a writer and a reader, and the others through buffers. */
static const uint64_t sizes[] = {2 * GIB + 1, 4 * GIB + 5, 4 * GIB};
static const uint64_t room = 4 * GIB + PIECE;
static uint8_t *original;
static bytes packed[COUNT(sizes)];
static lcz_context *context;

/* All pieces without a mark share one piece of memory, so gigabytes cost megabytes. */
static uint8_t *map_room(void) {
    const int rights = PROT_READ | PROT_WRITE;
    uint8_t *all = mmap(NULL, room, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int zeros = file_of((bytes){0});
    CHECK(all != MAP_FAILED && ftruncate(zeros, PIECE) == 0);
    for (uint64_t at = 0; at < room; at += PIECE) {
        if ((at + PIECE) % GIB < 2 * PIECE)
            CHECK_EQ(mprotect(all + at, PIECE, rights), 0);
        else
            CHECK(mmap(all + at, PIECE, rights, MAP_SHARED | MAP_FIXED | MAP_POPULATE, zeros, 0) !=
                  MAP_FAILED);
    }
    close(zeros);
    return all;
}

static void buffers_round_trip(void) {
    uint8_t *restored = map_room();
    for (size_t i = 0; i + 1 < COUNT(sizes); i++) {
        TEST_CASE(sizes[i], "the seed is the size");
        size_t size = 0;
        uint64_t listed = 0;
        CHECK(lcz_compress_bound(context, sizes[i]) > sizes[i]);
        packed[i].data = test_alloc(8 * MIB);
        CHECK_OK(
            lcz_compress(context, original, sizes[i], packed[i].data, 8 * MIB, &packed[i].size));
        CHECK_OK(lcz_decompressed_size(context, packed[i].data, packed[i].size, &listed));
        CHECK_OK(lcz_decompress(context, packed[i].data, packed[i].size, restored, room, &size));
        CHECK(size == sizes[i] && listed == sizes[i] && restored[size] == 0);
        for (uint64_t mark = 0; mark <= size; mark += GIB) {
            uint64_t from = mark ? mark - PIECE : 0;
            size_t length = lcz_at_most(size - from, 2 * PIECE);
            CHECK_BYTES(restored + from, original + from, length);
            memset(restored + from, 0, length);
        }
    }
    munmap(restored, room);
}

static void seeks_cross_each_mark(void) {
    for (size_t i = 0; i < COUNT(sizes); i++) {
        lcz_seekable *seekable = NULL;
        CHECK_OK(lcz_seekable_open_memory(context, packed[i].data, packed[i].size, &seekable));
        CHECK_EQ(lcz_seekable_size(seekable), sizes[i]);
        FILE *file = NULL;
        CHECK_OK(lcz_seekable_file(seekable, &file));
        for (uint64_t offset = GIB - KIB; offset < sizes[i]; offset += GIB) {
            uint8_t data[2][2 * KIB];
            size_t got = 0;
            CHECK_OK(lcz_seekable_pread(seekable, data[0], sizeof *data, offset, &got));
            CHECK_EQ(got, lcz_at_most(sizes[i] - offset, sizeof *data));
            CHECK_EQ(fseeko(file, (off_t)offset, SEEK_SET), 0);
            CHECK_EQ(fread(data[1], 1, sizeof *data, file), got);
            CHECK_BYTES(data[0], original + offset, got);
            CHECK_BYTES(data[1], original + offset, got);
        }
        CHECK_LE(lcz_seekable_chunks_decoded(seekable), 8);
        fclose(file);
        lcz_seekable_close(seekable);
    }
}

static void one_write_of_4_gib_reads_back(void) {
    const size_t last = COUNT(sizes) - 1;
    bytes written = {0};
    lcz_writer *writer = NULL;
    CHECK_OK(lcz_writer_open(context, append_sink, &written, &writer));
    CHECK_OK(lcz_writer_write(writer, original, sizes[last]));
    CHECK_OK(lcz_writer_finish(writer));
    lcz_writer_close(writer);
    packed[last] = written;

    static uint8_t data[100 * KIB];
    int fd = file_of(written);
    lcz_reader *reader = NULL;
    uint64_t offset = 0;
    CHECK_OK(lcz_reader_open_fd(context, fd, &reader));
    for (size_t got = 1; got > 0; offset += got) {
        CHECK_OK(lcz_reader_read(reader, data, sizeof data, &got));
        CHECK_BYTES(data, original + offset, got);
    }
    CHECK_EQ(offset, sizes[last]);
    CHECK_EQ(lcz_get_stat(context, LCZ_STAT_FRAMES),
             sizes[last] / lcz_level_options(1).chunk_size / LCZ_FRAME_MAX_CHUNKS);
    lcz_reader_close(reader);
    close(fd);
}

int main(void) {
    if (SIZE_MAX < room)
        return TEST_SKIPPED;
    context = new_context(2);
    original = map_room();
    for (uint64_t gib = 0; gib <= 4; gib++)
        for (uint64_t i = gib ? 0 : MARK_BYTES; i < 2 * MARK_BYTES; i++)
            original[gib * GIB + i - MARK_BYTES] = (uint8_t)(1 + i + 16 * gib);
    RUN_TEST(buffers_round_trip);
    RUN_TEST(one_write_of_4_gib_reads_back);
    RUN_TEST(seeks_cross_each_mark);
    return 0;
}
