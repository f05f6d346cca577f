/* Follows one file's work: the progress line, and the summary that -v prints. */
#ifndef LCZ_CLI_PROGRESS_H
#define LCZ_CLI_PROGRESS_H

#include "cli/settings.h"
#include "cli/source.h"

typedef struct {
    lcz_context *context;
    bool compressing;
    uint64_t input_size; /* 0 if unknown */
    double start;
    double next_line;
} progress;

/* Seconds on a clock that never steps. */
double seconds_now(void);

/* `out` is the output's descriptor, or -1. */
void progress_start(progress *watch, const settings *chosen, const source *in, int out);
void progress_stop(progress *watch);
void progress_summarise(const progress *watch, const char *name);

#endif
