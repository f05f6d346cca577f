/* Each chunk is read once per pass, in shuffled order and from a file in the page cache, so that no
 * read finds its chunk decoded already. */
#include "bench/random_reads.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

#include "tests/support/random.h"

enum { READ_BYTES = 4096, PASSES = 5 };

/* One chunk's range, the read within it, and its zstd frame. */
typedef struct {
    size_t start, size;
    size_t read_start, read_size;
    size_t frame_start, frame_size;
} piece;

typedef struct {
    const bench_file *file;
    lcz_context *context;
    FILE *lcz_file, *zstd_file;
    piece *pieces;
    size_t count;
    uint8_t *scratch, *decoded;
    size_t scratch_size;
    ZSTD_DCtx *decoder;
} reading;

static void append(FILE *stream, const void *bytes, size_t size) {
    if (!stream || fwrite(bytes, 1, size, stream) != size || fflush(stream) != 0)
        bench_die("temporary file", strerror(errno));
}

static lcz_seekable *open_lcz(const reading *r) {
    lcz_seekable *seekable;
    if (lcz_seekable_open_fd(r->context, fileno(r->lcz_file), &seekable) != LCZ_OK)
        bench_die(r->file->name, lcz_message(r->context));
    return seekable;
}

static void plan_reads(reading *r) {
    test_random random = {1};
    lcz_seekable *seekable = open_lcz(r);
    r->count = lcz_seekable_chunk_count(seekable);
    r->pieces = bench_alloc(r->count * sizeof *r->pieces);
    for (size_t i = 0; i < r->count; i++) {
        lcz_chunk_info info = {.struct_size = sizeof info};
        if (lcz_seekable_chunk_info(seekable, i, &info) != LCZ_OK)
            bench_die(r->file->name, "a chunk cannot be found");
        piece p = {.start = info.offset, .size = info.size};
        p.read_size = p.size < READ_BYTES ? p.size : READ_BYTES;
        p.read_start = p.start + test_random_below(&random, p.size - p.read_size + 1);
        const size_t other = test_random_below(&random, i + 1);
        r->pieces[i] = other < i ? r->pieces[other] : p;
        r->pieces[other] = p;
    }
    lcz_seekable_close(seekable);
}

static size_t write_zstd_frames(const reading *r) {
    size_t total = 0;
    for (piece *p = r->pieces; p < r->pieces + r->count; p++) {
        p->frame_start = total;
        p->frame_size =
            ZSTD_compress(r->scratch, r->scratch_size, r->file->bytes + p->start, p->size, 3);
        if (ZSTD_isError(p->frame_size))
            bench_die("zstd", ZSTD_getErrorName(p->frame_size));
        append(r->zstd_file, r->scratch, p->frame_size);
        total += p->frame_size;
    }
    return total;
}

/* Both give the bytes read, or null. */
static const uint8_t *read_lcz(const reading *r, lcz_seekable *seekable, const piece *p) {
    size_t got;
    const lcz_status status =
        lcz_seekable_pread(seekable, r->decoded, p->read_size, p->read_start, &got);
    return status == LCZ_OK && got == p->read_size ? r->decoded : NULL;
}

static const uint8_t *read_zstd(const reading *r, const piece *p) {
    const ssize_t got =
        pread(fileno(r->zstd_file), r->scratch, p->frame_size, (off_t)p->frame_start);
    if (got < 0 ||
        ZSTD_decompressDCtx(r->decoder, r->decoded, p->size, r->scratch, (size_t)got) != p->size)
        return NULL;
    return r->decoded + (p->read_start - p->start);
}

static void time_reads(const reading *r, bool through_lcz, bench_row row) {
    for (int pass = 0; pass < PASSES; pass++) {
        lcz_seekable *seekable = through_lcz ? open_lcz(r) : NULL;
        bool good = true;
        const double start = bench_now();
        for (const piece *p = r->pieces; good && p < r->pieces + r->count; p++) {
            const uint8_t *bytes = through_lcz ? read_lcz(r, seekable, p) : read_zstd(r, p);
            good = bytes && memcmp(bytes, r->file->bytes + p->read_start, p->read_size) == 0;
        }
        const double each = (bench_now() - start) / (double)r->count;
        lcz_seekable_close(seekable);
        if (!good) {
            bench_conclude(&row, "a read failed or gave other bytes");
            return;
        }
        if (pass == 0 || each < row.decode_seconds)
            row.decode_seconds = each;
    }
    bench_conclude(&row, NULL);
}

void bench_random_reads(const bench_file *file, int level, bool with_zstd) {
    reading r = {file, bench_context(NULL, level, 1), tmpfile(), tmpfile(),
                 .decoder = ZSTD_createDCtx()};
    r.scratch_size = lcz_compress_bound(r.context, file->size) + ZSTD_compressBound(file->size);
    r.scratch = bench_alloc(r.scratch_size);
    r.decoded = bench_alloc(LCZ_CHUNK_MAX_SIZE);
    bench_row row = bench_lcz_row("reads", file, level, file->size);
    if (!r.decoder || lcz_compress(r.context, file->bytes, file->size, r.scratch, r.scratch_size,
                                   &row.compressed_size) != LCZ_OK)
        bench_die(file->name, lcz_message(r.context));
    append(r.lcz_file, r.scratch, row.compressed_size);
    /* A file larger than the cache reuses the cache's memory; a small one would not. */
    if (lcz_set(r.context, LCZ_PARAM_MEMORY, 256 << 10) != LCZ_OK)
        bench_die("lcz", lcz_message(r.context));
    plan_reads(&r);
    time_reads(&r, true, row);
    if (with_zstd) {
        row.compressed_size = write_zstd_frames(&r);
        (void)snprintf(row.codec, sizeof row.codec, "zstd -3 cut as lcz -%d", level);
        time_reads(&r, false, row);
    }
    ZSTD_freeDCtx(r.decoder);
    free(r.pieces);
    free(r.decoded);
    free(r.scratch);
    (void)fclose(r.zstd_file);
    (void)fclose(r.lcz_file);
    lcz_context_destroy(r.context);
}
