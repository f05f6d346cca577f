/* Reads the flags. A new flag takes a row in `flags`, a case in apply_flag, and a mention in
 * help.c, the man page and the completions; a test keeps those in step. */
#include "cli/options.h"

#include "cli/combinations.h"
#include "cli/environment.h"
#include "cli/messages.h"
#include "cli/parameters.h"
#include "cli/units.h"
#include "os/paths.h"

#include <ctype.h>
#include <getopt.h>
#include <limits.h>
#include <string.h>

enum {
    FLAG_OPERAND = 1, /* how getopt reports a file when its option string starts with '-' */
    FLAG_APPEND = UCHAR_MAX + 1,
    FLAG_BASE,
    FLAG_CHUNK_SIZE,
    FLAG_DEREFERENCE,
    FLAG_DEVICE,
    FLAG_EXCLUDE,
    FLAG_EXTRACT,
    FLAG_FILES_FROM,
    FLAG_FLUSH_EVERY,
    FLAG_FROM_ARCHIVE,
    FLAG_GPU_DECODABLE,
    FLAG_JSON,
    FLAG_MEMBERS,
    FLAG_MEMORY,
    FLAG_NO_PROGRESS,
    FLAG_NO_SPARSE,
    FLAG_NULL,
    FLAG_OUTPUT_DIR,
    FLAG_PROGRESS,
    FLAG_RANGE,
    FLAG_RECOVER,
    FLAG_REMOVE,
    FLAG_REPAIR,
    FLAG_ROW,
    FLAG_SHAPE,
    FLAG_STRIP_COMPONENTS,
    FLAG_TAR,
    FLAG_TYPE,
    FLAG_VERIFY,
    FLAG_WILDCARDS,
};

static const char short_flags[] = "-:0123456789bcC:dfhklno:qrS:tT:vVz";

/* An abbreviation that a newer flag would make ambiguous keeps its meaning. */
#define KEPT(letters, has_value, flag)                                                             \
    { letters, has_value, NULL, flag }

static const struct option flags[] = {
    {"append", no_argument, NULL, FLAG_APPEND},
    {"base", required_argument, NULL, FLAG_BASE},
    {"benchmark", no_argument, NULL, 'b'},
    {"best", no_argument, NULL, '9'},
    {"chunk-size", required_argument, NULL, FLAG_CHUNK_SIZE},
    {"compress", no_argument, NULL, 'z'},
    {"decompress", no_argument, NULL, 'd'},
    {"dereference", no_argument, NULL, FLAG_DEREFERENCE},
    {"device", required_argument, NULL, FLAG_DEVICE},
    {"directory", required_argument, NULL, 'C'},
    {"exclude", required_argument, NULL, FLAG_EXCLUDE},
    {"extract", no_argument, NULL, FLAG_EXTRACT},
    {"fast", no_argument, NULL, '1'},
    {"files-from", required_argument, NULL, FLAG_FILES_FROM},
    {"flush-every", required_argument, NULL, FLAG_FLUSH_EVERY},
    {"force", no_argument, NULL, 'f'},
    {"from-archive", no_argument, NULL, FLAG_FROM_ARCHIVE},
    {"gpu-decodable", no_argument, NULL, FLAG_GPU_DECODABLE},
    {"help", no_argument, NULL, 'h'},
    {"json", no_argument, NULL, FLAG_JSON},
    {"keep", no_argument, NULL, 'k'},
    {"list", no_argument, NULL, 'l'},
    {"members", no_argument, NULL, FLAG_MEMBERS},
    {"memory", required_argument, NULL, FLAG_MEMORY},
    {"no-name", no_argument, NULL, 'n'},
    {"no-progress", no_argument, NULL, FLAG_NO_PROGRESS},
    {"no-sparse", no_argument, NULL, FLAG_NO_SPARSE},
    {"null", no_argument, NULL, FLAG_NULL},
    {"output", required_argument, NULL, 'o'},
    {"output-dir", required_argument, NULL, FLAG_OUTPUT_DIR},
    {"progress", no_argument, NULL, FLAG_PROGRESS},
    {"quiet", no_argument, NULL, 'q'},
    {"range", required_argument, NULL, FLAG_RANGE},
    {"recover", no_argument, NULL, FLAG_RECOVER},
    {"recursive", no_argument, NULL, 'r'},
    {"repair", no_argument, NULL, FLAG_REPAIR},
    {"rm", no_argument, NULL, FLAG_REMOVE},
    {"row", required_argument, NULL, FLAG_ROW},
    {"shape", required_argument, NULL, FLAG_SHAPE},
    {"stdout", no_argument, NULL, 'c'},
    {"strip-components", required_argument, NULL, FLAG_STRIP_COMPONENTS},
    {"suffix", required_argument, NULL, 'S'},
    {"tar", no_argument, NULL, FLAG_TAR},
    {"test", no_argument, NULL, 't'},
    {"threads", required_argument, NULL, 'T'},
    {"to-stdout", no_argument, NULL, 'c'},
    {"type", required_argument, NULL, FLAG_TYPE},
    {"uncompress", no_argument, NULL, 'd'},
    {"verbose", no_argument, NULL, 'v'},
    {"verify", no_argument, NULL, FLAG_VERIFY},
    {"version", no_argument, NULL, 'V'},
    {"wildcards", no_argument, NULL, FLAG_WILDCARDS},
    KEPT("e", no_argument, FLAG_EXTRACT),
    KEPT("ex", no_argument, FLAG_EXTRACT),
    KEPT("o", required_argument, 'o'),
    KEPT("ou", required_argument, 'o'),
    KEPT("out", required_argument, 'o'),
    KEPT("outp", required_argument, 'o'),
    KEPT("outpu", required_argument, 'o'),
    KEPT("st", no_argument, 'c'),
    {NULL, 0, NULL, 0},
};

/* -d and -z replace each other, and give way to any other mode: `unlcz -t` and `lcz -td` test. */
static bool choose_mode(settings *chosen, run_mode mode) {
    if (is_plain(chosen->mode))
        chosen->mode = mode;
    return is_plain(mode) || chosen->mode == mode ||
           fail(NULL, "choose one of -t, -l, -b and the archive modes");
}

static bool choose_range(settings *chosen, const char *text) {
    const char *rest = scan_size(text, &chosen->range_offset);
    chosen->has_range = true;
    chosen->range_length = UINT64_MAX;
    if (rest && *rest == ':' && (!rest[1] || parse_size(rest + 1, &chosen->range_length)))
        return true;
    return fail("--range", "'%s' is not OFFSET:LENGTH, such as 1G:4K", text);
}

static bool choose_suffix(settings *chosen, const char *text) {
    chosen->suffix = text;
    return (*text && !strpbrk(text, lcz_os_separators)) ||
           fail("--suffix", "must not be empty or hold a '/'");
}

static bool choose_output_folder(settings *chosen, const char *text) {
    chosen->output_folder = text;
    return *text || fail("--output-dir", "needs a directory's name");
}

static bool choose_strip(settings *chosen, const char *text) {
    return parse_count(text, &chosen->strip_components) ||
           fail("--strip-components", "'%s' is not a whole number", text);
}

static bool apply_flag(settings *chosen, int flag, char *value) {
    lcz_context *context = chosen->context;
    /* clang-format off */
    switch (flag) {
    case FLAG_OPERAND: chosen->files[chosen->file_count++] = value; break;
    case 'b': return choose_mode(chosen, MODE_BENCHMARK);
    case 'c': chosen->output = "-"; break;
    case 'C': chosen->directory = value; break;
    case 'd': return choose_mode(chosen, MODE_DECOMPRESS);
    case 'f': chosen->force = chosen->follow_links = true; break;
    case 'k': chosen->remove_source = false; break;
    case 'l': return choose_mode(chosen, MODE_LIST);
    case 'n': break; /* gzip's "store no name or time", which lcz never does */
    case 'o': chosen->output = value; return *value || fail("--output", "needs a file name");
    case 'q': messages_add_verbosity(-1); break;
    case 'r': chosen->recursive = true; break;
    case 'S': return choose_suffix(chosen, value);
    case 't': return choose_mode(chosen, MODE_TEST);
    case 'T': return set_count(context, "--threads", LCZ_PARAM_THREADS, value);
    case 'v': messages_add_verbosity(+1); break;
    case 'z': return choose_mode(chosen, MODE_COMPRESS);
    case FLAG_APPEND: chosen->append = true; break;
    case FLAG_BASE: chosen->base = value; return *value || fail("--base", "needs a file name");
    case FLAG_CHUNK_SIZE: return set_size(context, "--chunk-size", LCZ_PARAM_CHUNK_SIZE, value);
    case FLAG_DEREFERENCE: chosen->dereference = true; break;
    case FLAG_DEVICE: chosen->device = value; break;
    case FLAG_EXCLUDE: chosen->excludes.words[chosen->excludes.count++] = value; break;
    case FLAG_EXTRACT: return choose_mode(chosen, MODE_EXTRACT);
    case FLAG_FILES_FROM: chosen->name_lists.words[chosen->name_lists.count++] = value; break;
    case FLAG_FLUSH_EVERY: return set_seconds(context, "--flush-every", LCZ_PARAM_FLUSH_MS, value);
    case FLAG_FROM_ARCHIVE: return choose_mode(chosen, MODE_FROM_ARCHIVE);
    case FLAG_GPU_DECODABLE:
        return set_number(context, "--gpu-decodable", LCZ_PARAM_GPU_DECODABLE, 1);
    case FLAG_JSON: chosen->json = true; break;
    case FLAG_MEMBERS: return choose_mode(chosen, MODE_MEMBERS);
    case FLAG_MEMORY: return set_size(context, "--memory", LCZ_PARAM_MEMORY, value);
    case FLAG_NO_PROGRESS: chosen->progress = PROGRESS_NEVER; break;
    case FLAG_NO_SPARSE: return set_number(context, "--no-sparse", LCZ_PARAM_SPARSE, 0);
    case FLAG_NULL: chosen->null_lists = true; break;
    case FLAG_OUTPUT_DIR: return choose_output_folder(chosen, value);
    case FLAG_PROGRESS: chosen->progress = PROGRESS_ALWAYS; break;
    case FLAG_RANGE: return choose_range(chosen, value);
    case FLAG_RECOVER: chosen->recover = true; break;
    case FLAG_REMOVE: chosen->remove_source = true; break;
    case FLAG_REPAIR: chosen->repair = true; break;
    case FLAG_ROW: return set_count(context, "--row", LCZ_PARAM_ROW, value);
    case FLAG_SHAPE: return set_shape(context, "--shape", value);
    case FLAG_STRIP_COMPONENTS: return choose_strip(chosen, value);
    case FLAG_TAR: return choose_mode(chosen, MODE_TAR);
    case FLAG_TYPE: return check_set(context, "--type", lcz_set_type(context, value));
    case FLAG_VERIFY: return set_number(context, "--verify", LCZ_PARAM_VERIFY, 1);
    case FLAG_WILDCARDS: chosen->wildcards = true; break;
    default: return false;
    }
    /* clang-format on */
    return true;
}

/* A second digit is refused, or zstd's -12 would quietly mean -2. */
static bool choose_level(settings *chosen, int digit, bool follows_digit, const char *word) {
    if (digit == '0' || follows_digit)
        return fail(word, "levels run from -1 to -9");
    chosen->level_given = true;
    return set_number(chosen->context, word, LCZ_PARAM_LEVEL, (uint64_t)(digit - '0'));
}

static bool refuse_flag(int flag, const char *word) {
    bool is_long = word[1] == '-';
    const char letter[] = {'-', (char)optopt, '\0'};
    const char *problem = flag == ':'         ? "needs a value"
                          : is_long && optopt ? "takes no value"
                          : is_long           ? "unknown or ambiguous option"
                                              : "unknown option";
    return fail(is_long ? word : letter, "%s", problem);
}

static parse_result read_flags(settings *chosen, int argc, char **argv) {
    int word_after_digit = 0;
    for (;;) {
        int word = optind;
        int flag = getopt_long(argc, argv, short_flags, flags, NULL);
        if (flag == -1)
            return PARSED_RUN;
        if (flag == 'h' || flag == 'V')
            return flag == 'h' ? PARSED_HELP : PARSED_VERSION;
        bool is_level = flag <= UCHAR_MAX && isdigit(flag);
        bool ok = flag == '?' || flag == ':' ? refuse_flag(flag, argv[word])
                  : is_level ? choose_level(chosen, flag, word == word_after_digit, argv[word])
                             : apply_flag(chosen, flag, optarg);
        if (!ok)
            return PARSED_WRONG;
        word_after_digit = is_level ? word : 0;
    }
}

static void start_from_name(settings *chosen, const char *program) {
    bool is_cat = strstr(program, "lczcat") != NULL;
    chosen->mode = is_cat || strstr(program, "unlcz") ? MODE_DECOMPRESS : MODE_COMPRESS;
    chosen->output = is_cat ? "-" : NULL;
    chosen->follow_links = is_cat;
}

parse_result parse_options(settings *chosen, const char *program, int argc, char **argv) {
    /* The files are gathered in the part of argv that getopt has passed. */
    chosen->files = argv;
    chosen->excludes.words = argv + argc + 1;
    chosen->name_lists.words = chosen->excludes.words + argc;
    chosen->suffix = ".lcz";
    start_from_name(chosen, program);
    if (!set_number(chosen->context, NULL, LCZ_PARAM_SPARSE, 1))
        return PARSED_WRONG;

    parse_result result = read_flags(chosen, argc, argv);
    if (result != PARSED_RUN)
        return result;
    while (optind < argc)
        chosen->files[chosen->file_count++] = argv[optind++];
    if (chosen->file_count == 0)
        chosen->files[chosen->file_count++] = "-";
    return reconcile(chosen) && apply_environment(chosen) ? PARSED_RUN : PARSED_WRONG;
}
