/* What the command line asks for. */
#ifndef LCZ_CLI_SETTINGS_H
#define LCZ_CLI_SETTINGS_H

#include <lcz/lcz.h>

#include <stdbool.h>

typedef enum {
    MODE_COMPRESS,
    MODE_DECOMPRESS,
    MODE_TEST,
    MODE_LIST,
    MODE_BENCHMARK,
    MODE_TAR,
    MODE_FROM_ARCHIVE,
    MODE_MEMBERS,
    MODE_EXTRACT,
} run_mode;

static inline bool is_plain(run_mode mode) {
    return mode == MODE_COMPRESS || mode == MODE_DECOMPRESS;
}

static inline bool is_archive_mode(run_mode mode) {
    return mode >= MODE_TAR && mode <= MODE_EXTRACT;
}

static inline bool is_compressing(run_mode mode) {
    return mode == MODE_COMPRESS || mode == MODE_TAR || mode == MODE_FROM_ARCHIVE;
}

typedef enum { PROGRESS_ON_TERMINAL, PROGRESS_ALWAYS, PROGRESS_NEVER } progress_choice;

/* The values of a flag that may be repeated. */
typedef struct {
    char **words;
    size_t count;
} word_list;

typedef struct {
    lcz_context *context; /* holds the library's parameters */
    run_mode mode;
    char **files; /* at least one, except for --tar; "-" is standard input */
    int file_count;
    const char *output;        /* "-" is standard output; NULL derives a name from each input */
    const char *output_folder; /* for the derived names, or NULL */
    const char *suffix;
    const char *directory; /* -C, or NULL */
    const char *base;      /* --base, or NULL */
    const char *device;    /* NULL unless the user chose one */
    progress_choice progress;
    bool level_given;
    bool force;
    bool follow_links;
    bool recursive;
    bool remove_source;
    bool json;
    bool recover; /* go on past damage, under MODE_DECOMPRESS or MODE_TEST */
    bool repair;  /* with `recover`: the output is an lcz file */
    bool has_range;
    uint64_t range_offset;
    uint64_t range_length; /* UINT64_MAX runs to the end */
    word_list excludes;
    word_list name_lists; /* --files-from */
    bool null_lists;      /* their names end with a zero byte */
    bool append;
    bool dereference;
    bool wildcards;
    uint64_t strip_components;
    bool has_latest_time;
    int64_t latest_time; /* of a member */
} settings;

#endif
