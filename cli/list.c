/* Lists sizes, and with -v each chunk, as a table or as one JSON object for each file. */
#include "cli/list.h"

#include "cli/escape.h"
#include "cli/failures.h"
#include "cli/messages.h"
#include "cli/padding.h"
#include "cli/salvage.h"
#include "cli/units.h"

#include <inttypes.h>

typedef struct {
    uint64_t compressed;
    uint64_t original;
    uint64_t frames;
    uint64_t chunks;
} summary;

static summary total;
static uint64_t files_listed;

static void print_row(const summary *file, const char *name) {
    printf("%14" PRIu64 " %14" PRIu64 " %8.3f %7" PRIu64 " %9" PRIu64 "  ", file->compressed,
           file->original, compression_ratio(file->original, file->compressed), file->frames,
           file->chunks);
    print_escaped(stdout, name);
    putchar('\n');
}

static void begin_entry(const settings *chosen, const summary *file, const char *name) {
    if (chosen->json) {
        fputs("{\"file\": ", stdout);
        print_json_string(stdout, name);
        printf(", \"compressed_size\": %" PRIu64 ", \"original_size\": %" PRIu64
               ", \"ratio\": %.4f, \"frame_count\": %" PRIu64 ", \"chunk_count\": %" PRIu64,
               file->compressed, file->original,
               compression_ratio(file->original, file->compressed), file->frames, file->chunks);
        return;
    }
    if (files_listed++ == 0 || messages_shown(SAY_DETAIL))
        printf("%14s %14s %8s %7s %9s  %s\n", "compressed", "original", "ratio", "frames", "chunks",
               "name");
    print_row(file, name);
    total.compressed += file->compressed;
    total.original += file->original;
    total.frames += file->frames;
    total.chunks += file->chunks;
}

static void print_chunk_json(uint64_t number, const lcz_chunk_info *chunk, const char *words) {
    printf("%s{\"offset\": %" PRIu64 ", \"original_size\": %" PRIu32
           ", \"compressed_offset\": %" PRIu64 ", \"compressed_size\": %" PRIu32
           ", \"checksum\": \"%016" PRIx64 "\", \"pipeline\": ",
           number ? ", " : "", chunk->offset, chunk->size, chunk->compressed_offset,
           chunk->compressed_size, chunk->checksum);
    print_json_string(stdout, words);
    putchar('}');
}

static void print_chunk_row(uint64_t number, const lcz_chunk_info *chunk, const char *words) {
    if (number == 0)
        printf("\n%9s %14s %9s %10s %8s  %s\n", "chunk", "offset", "original", "compressed",
               "ratio", "pipeline");
    printf("%9" PRIu64 " %14" PRIu64 " %9" PRIu32 " %10" PRIu32 " %8.3f  %s\n", number,
           chunk->offset, chunk->size, chunk->compressed_size,
           compression_ratio(chunk->size, chunk->compressed_size), words);
}

static bool list_chunks(const settings *chosen, lcz_seekable *file, const char *name) {
    lcz_status status = LCZ_OK;
    fputs(chosen->json ? ", \"chunks\": [" : "", stdout);
    for (uint64_t n = 0; !status && n < lcz_seekable_chunk_count(file) && !ferror(stdout); n++) {
        lcz_chunk_info chunk = {.struct_size = sizeof chunk};
        char words[1024];
        status = lcz_seekable_chunk_info(file, n, &chunk);
        if (!status)
            status = lcz_seekable_describe_chunk(file, n, words, sizeof words);
        if (!status)
            (chosen->json ? print_chunk_json : print_chunk_row)(n, &chunk, words);
    }
    putchar(chosen->json ? ']' : '\n');
    return check_seekable(file, status, name);
}

static summary summary_from_index(const lcz_seekable *file) {
    return (summary){lcz_seekable_compressed_size(file), lcz_seekable_size(file),
                     lcz_seekable_frame_count(file), lcz_seekable_chunk_count(file)};
}

static summary summary_from_decoding(const lcz_context *context) {
    return (summary){lcz_get_stat(context, LCZ_STAT_COMPRESSED_BYTES),
                     lcz_get_stat(context, LCZ_STAT_ORIGINAL_BYTES),
                     lcz_get_stat(context, LCZ_STAT_FRAMES),
                     lcz_get_stat(context, LCZ_STAT_CHUNKS)};
}

bool list_file(const settings *chosen, const source *in) {
    lcz_context *context = chosen->context;
    lcz_seekable *file = NULL;
    lcz_status status = source_is_seekable(in)
                            ? open_seekable(chosen, in, &file)
                            : forgive_padding(chosen, in, lcz_decompress_fd(context, in->fd, -1));
    if (!check_status(context, status, in->name, in->name)) {
        suggest_salvage(chosen, in, status, "--repair");
        return false;
    }

    summary sizes = file ? summary_from_index(file) : summary_from_decoding(context);
    begin_entry(chosen, &sizes, in->name);
    bool ok = true;
    if (!file)
        say(SAY_DETAIL, in->name, "chunks are listed only for a file that can seek");
    else if (messages_shown(SAY_DETAIL))
        ok = list_chunks(chosen, file, in->name);
    if (chosen->json)
        puts("}");
    lcz_seekable_close(file);
    return ok;
}

void list_finish(const settings *chosen) {
    if (!chosen->json && files_listed > 1)
        print_row(&total, "(total)");
}
