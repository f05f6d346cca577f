/* For scaling.py: makes files of many tiny parts, and reads files through the seekable reader.
 *
 *     tiny_parts streams|frames|chunks|records COUNT > FILE
 *     tiny_parts open|read FILE */
#include <lcz/lcz.h>
#include <stdlib.h>
#include <string.h>

#include "codec/cpu.h"
#include "format/skippable.h"
#include "stream/ledger.h"

enum { PART_BYTES = 8 };

static void require(bool condition, const char *what) {
    if (condition)
        return;
    fprintf(stderr, "tiny_parts: cannot %s\n", what);
    exit(EXIT_FAILURE);
}

static void put(const void *data, size_t size) {
    require(data && fwrite(data, 1, size, stdout) == size, "write");
}

static void open_frame(lcz_ledger *ledger, bool continues) {
    uint8_t header[LCZ_FRAME_HEADER_BYTES];
    lcz_frame_header_write(header, &(lcz_frame_header){LCZ_CHUNK_LOG_MIN, continues, false});
    lcz_ledger_open_frame(ledger, continues);
    put(header, sizeof header);
}

static void close_frame(lcz_ledger *ledger, bool continued) {
    put(lcz_ledger_close_frame(ledger, continued), lcz_ledger_tail_size(ledger));
}

static void add_chunk(lcz_ledger *ledger, const lcz_cpu *cpu, uint64_t value) {
    uint8_t record[LCZ_CHUNK_HEADER_BYTES + LCZ_RECORD_ALIGNMENT] = {0};
    uint8_t *payload = record + LCZ_CHUNK_HEADER_BYTES;
    lcz_chunk chunk = {
        .pipeline = LCZ_PIPELINE_STORED, .raw_size = PART_BYTES, .stored_size = PART_BYTES};
    lcz_put_le64(payload, value);
    lcz_cpu_check_chunk(cpu, payload, payload, &chunk);
    lcz_chunk_header header = lcz_ledger_next_header(ledger, &chunk);
    require(lcz_ledger_add_chunk(ledger, &header), "allocate");
    lcz_chunk_header_write(record, &header);
    put(record, sizeof record);
}

static void add_record(lcz_ledger *ledger) {
    uint8_t record[3 * LCZ_SKIPPABLE_EDGE_BYTES] = {0};
    lcz_skippable_enclose(record, (lcz_skippable){LCZ_RECORD_KIND_USER, PART_BYTES});
    require(lcz_ledger_add_skippable(ledger, PART_BYTES), "allocate");
    put(record, sizeof record);
}

/* Each part is one chunk, with a stream, a frame or a record of its own if `kind` says so. */
static void make(const char *kind, uint64_t count) {
    bool streams = strcmp(kind, "streams") == 0, frames = strcmp(kind, "frames") == 0;
    bool records = strcmp(kind, "records") == 0;
    require(streams || frames || records || strcmp(kind, "chunks") == 0, "make that");
    uint64_t per_frame = streams || frames ? 1
                         : records         ? LCZ_FRAME_MAX_SKIPPABLES
                                           : LCZ_FRAME_MAX_CHUNKS;
    lcz_cpu *cpu = lcz_cpu_create(lcz_isa_best());
    require(cpu != NULL, "allocate");
    lcz_ledger ledger = {0};
    open_frame(&ledger, false);
    for (uint64_t i = 0; i < count; i++) {
        if (i > 0 && i % per_frame == 0) {
            close_frame(&ledger, !streams);
            open_frame(&ledger, !streams);
        }
        add_chunk(&ledger, cpu, i);
        if (records)
            add_record(&ledger);
    }
    close_frame(&ledger, false);
    require(fflush(stdout) == 0, "write");
    lcz_ledger_free(&ledger);
    lcz_cpu_destroy(cpu);
}

/* The parts come last first, so that nothing is read ahead. */
static void read_each_part(lcz_seekable *file) {
    uint8_t data[PART_BYTES];
    for (uint64_t i = lcz_seekable_chunk_count(file); i-- > 0;) {
        size_t got = 0;
        require(!lcz_seekable_pread(file, data, sizeof data, i * PART_BYTES, &got) &&
                    got == PART_BYTES && lcz_get_le64(data) == i,
                "read a chunk");
    }
    for (uint64_t i = lcz_seekable_record_count(file); i-- > 0;) {
        lcz_record_info info = {.struct_size = sizeof info};
        require(!lcz_seekable_read_record(file, i, &info, data, sizeof data), "read a record");
    }
}

int main(int argc, char **argv) {
    require(argc == 3, "run without two arguments");
    bool reads = strcmp(argv[1], "read") == 0;
    if (!reads && strcmp(argv[1], "open") != 0) {
        make(argv[1], strtoull(argv[2], NULL, 10));
        return 0;
    }
    lcz_seekable *file = NULL;
    require(!lcz_seekable_open(NULL, argv[2], &file), "open the file");
    if (reads)
        read_each_part(file);
    lcz_seekable_close(file);
    return 0;
}
