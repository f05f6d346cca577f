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

static inline bool is_archive_mode(run_mode mode) {
    return mode >= MODE_TAR && mode <= MODE_EXTRACT;
}

static inline bool is_compressing(run_mode mode) {
    return mode == MODE_COMPRESS || mode == MODE_TAR || mode == MODE_FROM_ARCHIVE;
}

typedef enum { PROGRESS_ON_TERMINAL, PROGRESS_ALWAYS, PROGRESS_NEVER } progress_choice;

typedef struct {
    lcz_context *context; /* holds the library's parameters */
    run_mode mode;
    char **files; /* at least one; "-" is standard input */
    int file_count;
    const char *output; /* "-" is standard output; NULL derives a name from each input */
    const char *suffix;
    const char *directory; /* -C, or NULL */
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
} settings;

#endif
