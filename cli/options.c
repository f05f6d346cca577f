/* Reads the flags. A new flag takes a row in `flags`, a case in apply_flag, and a mention in
 * help.c, the man page and the completions; a test keeps those in step. */
#include "cli/options.h"

#include "cli/messages.h"
#include "cli/parameters.h"
#include "cli/units.h"

#include <ctype.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    FLAG_OPERAND = 1, /* how getopt reports a file when its option string starts with '-' */
    FLAG_CHUNK_SIZE = UCHAR_MAX + 1,
    FLAG_DEVICE,
    FLAG_EXTRACT,
    FLAG_FLUSH_EVERY,
    FLAG_FROM_ARCHIVE,
    FLAG_JSON,
    FLAG_MEMBERS,
    FLAG_MEMORY,
    FLAG_NO_PROGRESS,
    FLAG_NO_SPARSE,
    FLAG_PROGRESS,
    FLAG_RANGE,
    FLAG_RECOVER,
    FLAG_REMOVE,
    FLAG_REPAIR,
    FLAG_ROW,
    FLAG_TAR,
    FLAG_TYPE,
    FLAG_VERIFY,
};

static const char short_flags[] = "-:0123456789bcC:dfhklno:qrS:tT:vVz";

static const struct option flags[] = {
    {"benchmark", no_argument, NULL, 'b'},
    {"best", no_argument, NULL, '9'},
    {"chunk-size", required_argument, NULL, FLAG_CHUNK_SIZE},
    {"compress", no_argument, NULL, 'z'},
    {"decompress", no_argument, NULL, 'd'},
    {"device", required_argument, NULL, FLAG_DEVICE},
    {"directory", required_argument, NULL, 'C'},
    {"extract", no_argument, NULL, FLAG_EXTRACT},
    {"fast", no_argument, NULL, '1'},
    {"flush-every", required_argument, NULL, FLAG_FLUSH_EVERY},
    {"force", no_argument, NULL, 'f'},
    {"from-archive", no_argument, NULL, FLAG_FROM_ARCHIVE},
    {"help", no_argument, NULL, 'h'},
    {"json", no_argument, NULL, FLAG_JSON},
    {"keep", no_argument, NULL, 'k'},
    {"list", no_argument, NULL, 'l'},
    {"members", no_argument, NULL, FLAG_MEMBERS},
    {"memory", required_argument, NULL, FLAG_MEMORY},
    {"no-name", no_argument, NULL, 'n'},
    {"no-progress", no_argument, NULL, FLAG_NO_PROGRESS},
    {"no-sparse", no_argument, NULL, FLAG_NO_SPARSE},
    {"output", required_argument, NULL, 'o'},
    {"progress", no_argument, NULL, FLAG_PROGRESS},
    {"quiet", no_argument, NULL, 'q'},
    {"range", required_argument, NULL, FLAG_RANGE},
    {"recover", no_argument, NULL, FLAG_RECOVER},
    {"recursive", no_argument, NULL, 'r'},
    {"repair", no_argument, NULL, FLAG_REPAIR},
    {"rm", no_argument, NULL, FLAG_REMOVE},
    {"row", required_argument, NULL, FLAG_ROW},
    {"stdout", no_argument, NULL, 'c'},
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
    {NULL, 0, NULL, 0},
};

static bool is_plain(run_mode mode) {
    return mode == MODE_COMPRESS || mode == MODE_DECOMPRESS;
}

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
    return (*text && !strchr(text, '/')) || fail("--suffix", "must not be empty or hold a '/'");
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
    case FLAG_CHUNK_SIZE: return set_size(context, "--chunk-size", LCZ_PARAM_CHUNK_SIZE, value);
    case FLAG_DEVICE: chosen->device = value; break;
    case FLAG_EXTRACT: return choose_mode(chosen, MODE_EXTRACT);
    case FLAG_FLUSH_EVERY: return set_seconds(context, "--flush-every", LCZ_PARAM_FLUSH_MS, value);
    case FLAG_FROM_ARCHIVE: return choose_mode(chosen, MODE_FROM_ARCHIVE);
    case FLAG_JSON: chosen->json = true; break;
    case FLAG_MEMBERS: return choose_mode(chosen, MODE_MEMBERS);
    case FLAG_MEMORY: return set_size(context, "--memory", LCZ_PARAM_MEMORY, value);
    case FLAG_NO_PROGRESS: chosen->progress = PROGRESS_NEVER; break;
    case FLAG_NO_SPARSE: return set_number(context, "--no-sparse", LCZ_PARAM_SPARSE, 0);
    case FLAG_PROGRESS: chosen->progress = PROGRESS_ALWAYS; break;
    case FLAG_RANGE: return choose_range(chosen, value);
    case FLAG_RECOVER: chosen->recover = true; break;
    case FLAG_REMOVE: chosen->remove_source = true; break;
    case FLAG_REPAIR: chosen->repair = true; break;
    case FLAG_ROW: return set_count(context, "--row", LCZ_PARAM_ROW, value);
    case FLAG_TAR: return choose_mode(chosen, MODE_TAR);
    case FLAG_TYPE: return check_set(context, "--type", lcz_set_type(context, value));
    case FLAG_VERIFY: return set_number(context, "--verify", LCZ_PARAM_VERIFY, 1);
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

static bool choose_device(settings *chosen) {
    const char *origin = chosen->device ? "--device" : "LCZ_DEVICE";
    const char *inherited = getenv("LCZ_DEVICE");
    if (!chosen->device && inherited && *inherited)
        chosen->device = inherited;
    return check_set(chosen->context, origin,
                     lcz_set_device(chosen->context, chosen->device ? chosen->device : "auto"));
}

static bool reconcile_archive_mode(const settings *chosen) {
    run_mode mode = chosen->mode;
    if (chosen->remove_source)
        return fail("--rm", "does not go with the archive modes");
    if (mode == MODE_TAR && chosen->file_count == 1 && strcmp(chosen->files[0], "-") == 0)
        return fail("--tar", "needs the files or directories to archive");
    if (mode == MODE_FROM_ARCHIVE && chosen->file_count > 1)
        return fail("--from-archive", "takes one input");
    if (mode == MODE_MEMBERS && chosen->output && strcmp(chosen->output, "-") != 0)
        return fail("--output", "does not go with --members");
    if (mode == MODE_EXTRACT && chosen->output && chosen->directory)
        return fail("--directory", "does not go with -c or -o when extracting");
    return true;
}

static bool reconcile_recovery(settings *chosen) {
    const char *flag = chosen->repair ? "--repair" : "--recover";
    if (chosen->repair && chosen->recover)
        return fail(NULL, "choose one of --recover and --repair");
    if (chosen->has_range)
        return fail(flag, "does not go with --range");
    if (is_plain(chosen->mode))
        chosen->mode = MODE_DECOMPRESS;
    else if (chosen->repair || chosen->mode != MODE_TEST)
        return fail(flag, "does not go with %s-l, -b or the archive modes",
                    chosen->repair ? "-t, " : "");
    if (chosen->repair && !chosen->output &&
        (chosen->file_count > 1 || strcmp(chosen->files[0], "-") != 0))
        return fail(flag, "needs -o or -c, since it leaves the damaged file as it is");
    chosen->recover = true;
    return true;
}

static bool reconcile(settings *chosen) {
    if ((chosen->recover || chosen->repair) && !reconcile_recovery(chosen))
        return false;
    if (chosen->has_range && is_plain(chosen->mode)) {
        chosen->mode = MODE_DECOMPRESS;
        /* A part must not pass for the whole under the original's name. */
        chosen->output = chosen->output ? chosen->output : "-";
    } else if (chosen->has_range && chosen->mode != MODE_TEST) {
        return fail("--range", "goes only with -d or -t");
    }
    if (chosen->json && chosen->mode != MODE_LIST)
        return fail("--json", "goes only with -l");
    if (chosen->directory && chosen->mode != MODE_TAR && chosen->mode != MODE_EXTRACT)
        return fail("--directory", "goes only with --tar or --extract");
    if (is_archive_mode(chosen->mode))
        return reconcile_archive_mode(chosen);
    if (chosen->output && strcmp(chosen->output, "-") != 0) {
        if (!is_plain(chosen->mode))
            return fail("--output", "does not go with -t, -l or -b");
        if (chosen->file_count > 1 || chosen->recursive)
            return fail("--output", "takes one input; -c joins several");
    }
    if (chosen->remove_source && chosen->mode == MODE_COMPRESS)
        return set_number(chosen->context, "--rm", LCZ_PARAM_VERIFY, 1);
    return true;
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
    return choose_device(chosen) && reconcile(chosen) ? PARSED_RUN : PARSED_WRONG;
}
