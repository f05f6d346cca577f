/* Options, input files, timing and output of the benchmark programs. */
#include "bench/harness.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

static const double MIN_SECONDS = 0.03; /* short runs repeat for at least this long */
static int status = EXIT_SUCCESS;

void bench_die(const char *what, const char *why) {
    (void)fprintf(stderr, "%s: %s\n", what, why);
    exit(EXIT_FAILURE);
}

int bench_status(void) {
    return status;
}

void *bench_alloc(size_t size) {
    void *bytes = malloc(size);
    if (!bytes)
        bench_die("malloc", strerror(errno));
    return bytes;
}

double bench_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void usage(const char *program, const bench_options *o) {
    (void)fprintf(stderr,
                  "usage: %s [OPTION]... FILE...\nOptions, with their present values:\n"
                  "  --sections=%s\n  --levels=%s\n  --peers=%s\n  --threads=%s\n"
                  "  --mib=%zu\n  --curve-mib=%zu\n  --repeats=%u\n",
                  program, o->sections, o->levels, o->peers, o->threads, o->size >> 20,
                  o->curve_size >> 20, o->repeats);
    exit(2);
}

int bench_next_number(const char **list) {
    if (!**list)
        return 0;
    char *end;
    const long number = strtol(*list, &end, 10);
    if (number < 1 || number > 1 << 20 || (*end && *end != ','))
        bench_die(*list, "expected a number from 1 to 1048576");
    *list = *end ? end + 1 : end;
    return (int)number;
}

void bench_start(int argc, char **argv, bench_options *options) {
    static const struct option known[] = {
        {"sections", required_argument, NULL, 's'}, {"levels", required_argument, NULL, 'l'},
        {"peers", required_argument, NULL, 'p'},    {"threads", required_argument, NULL, 't'},
        {"mib", required_argument, NULL, 'm'},      {"curve-mib", required_argument, NULL, 'c'},
        {"repeats", required_argument, NULL, 'r'},  {NULL, 0, NULL, 0}};
    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        const char *value = optarg;
        if (letter == 's')
            options->sections = value;
        else if (letter == 'l')
            options->levels = value;
        else if (letter == 'p')
            options->peers = value;
        else if (letter == 't')
            options->threads = value;
        else if (letter == 'm')
            options->size = (size_t)bench_next_number(&value) << 20;
        else if (letter == 'c')
            options->curve_size = (size_t)bench_next_number(&value) << 20;
        else if (letter == 'r')
            options->repeats = (unsigned)bench_next_number(&value);
        else
            usage(argv[0], options);
    }
    if (optind == argc || !options->size || !options->repeats)
        usage(argv[0], options);
    options->files = argv + optind;
    puts("section\tfile\tcodec\tthreads\tbytes\tcompressed\tencode_s\tdecode_s");
}

bool bench_listed(const char *list, const char *name) {
    for (const char *item = list;; item++) {
        const size_t length = strcspn(item, ",");
        if (length == strlen(name) && strncmp(item, name, length) == 0)
            return true;
        item += length;
        if (!*item)
            return false;
    }
}

static void read_type(bench_file *file) {
    const char *dot = strrchr(file->name, '.');
    const char *type = dot ? dot + 1 : "";
    file->is_float = bench_listed("fp8,f16,bf16,f32,f64", type);
    file->is_signed = bench_listed("i8,i16,i32,i64", type);
    file->width = bench_listed("f16,bf16,i16,u16", type) ? 2
                  : bench_listed("f32,i32,u32", type)    ? 4
                  : bench_listed("f64,i64,u64", type)    ? 8
                                                         : 1;
}

bench_file bench_load(const char *path) {
    const char *slash = strrchr(path, '/');
    bench_file file = {.name = slash ? slash + 1 : path};
    if (strpbrk(file.name, "\t\r\n\033"))
        bench_die("a file's name", "holds a control character, which the table cannot");
    read_type(&file);
    struct stat info;
    FILE *stream = fopen(path, "rb");
    if (!stream || fstat(fileno(stream), &info) != 0)
        bench_die(path, strerror(errno));
    if (!S_ISREG(info.st_mode) || info.st_size == 0 || info.st_size % file.width)
        bench_die(path, "expected a regular file of one or more whole elements");
    file.size = (size_t)info.st_size;
    file.bytes = bench_alloc(file.size);
    if (fread(file.bytes, 1, file.size, stream) != file.size)
        bench_die(path, "could not be read to its end");
    (void)fclose(stream);
    return file;
}

void bench_repeat(const bench_file *file, uint8_t *bytes, size_t size) {
    for (size_t at = 0; at < size; at += file->size)
        memcpy(bytes + at, file->bytes, size - at < file->size ? size - at : file->size);
}

lcz_context *bench_context(const bench_file *repeated, int level, int threads) {
    lcz_context *context = NULL;
    const bool small = repeated && repeated->size < LCZ_CHUNK_MAX_SIZE;
    if (lcz_context_create(&context) != LCZ_OK)
        bench_die("lcz", "out of memory");
    if (lcz_set(context, LCZ_PARAM_LEVEL, level) || lcz_set(context, LCZ_PARAM_THREADS, threads) ||
        lcz_set(context, LCZ_PARAM_GPU_DECODABLE, small))
        bench_die("lcz", lcz_message(context));
    return context;
}

bench_row bench_lcz_row(const char *section, const bench_file *file, int level, size_t size) {
    bench_row row = {.section = section, .file = file->name, .threads = 1, .size = size};
    (void)snprintf(row.codec, sizeof row.codec, "lcz -%d", level);
    return row;
}

void bench_conclude(const bench_row *row, const char *failure) {
    if (failure) {
        (void)fprintf(stderr, "%s, %s, %s: %s\n", row->section, row->file, row->codec, failure);
        status = EXIT_FAILURE;
        return;
    }
    printf("%s\t%s\t%s\t%d\t%zu\t%zu\t%.6g\t%.6g\n", row->section, row->file, row->codec,
           row->threads, row->size, row->compressed_size, row->encode_seconds, row->decode_seconds);
    (void)fflush(stdout);
}

static const char *lcz_encode(void *context, bench_trip *trip) {
    const lcz_status result = lcz_compress(context, trip->original, trip->size, trip->compressed,
                                           trip->capacity, &trip->compressed_size);
    return result == LCZ_OK ? NULL : lcz_message(context);
}

static const char *lcz_decode(void *context, bench_trip *trip) {
    size_t size;
    if (lcz_decompress(context, trip->compressed, trip->compressed_size, trip->restored, trip->size,
                       &size) != LCZ_OK)
        return lcz_message(context);
    return size == trip->size ? NULL : "the restored size differs";
}

const bench_codec bench_lcz = {lcz_encode, lcz_decode};

static const char *time_best(const char *(*step)(void *, bench_trip *), void *state,
                             bench_trip *trip, unsigned repeats, double *best) {
    const double first = bench_now();
    for (unsigned run = 0; run < repeats || bench_now() - first < MIN_SECONDS; run++) {
        const double start = bench_now();
        const char *failure = step(state, trip);
        const double seconds = bench_now() - start;
        if (failure)
            return failure;
        if (run == 0 || seconds < *best)
            *best = seconds;
    }
    return NULL;
}

void bench_round_trip(const bench_codec *codec, void *state, bench_trip *trip, unsigned repeats,
                      bench_row *row) {
    memset(trip->restored, 0xA5, trip->size);
    const char *failure = time_best(codec->encode, state, trip, repeats, &row->encode_seconds);
    if (!failure)
        failure = time_best(codec->decode, state, trip, repeats, &row->decode_seconds);
    if (!failure && memcmp(trip->original, trip->restored, trip->size) != 0)
        failure = "the restored bytes differ";
    row->compressed_size = trip->compressed_size;
    bench_conclude(row, failure);
}
