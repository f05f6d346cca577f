/* The progress line and the summary, from the context's figures. */
#include "cli/progress.h"

#include "cli/messages.h"
#include "cli/units.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/descriptor.h"

#include <string.h>

static const double first_line_delay = 0.5;
static const double line_interval = 0.25;

double seconds_now(void) {
    return (double)lcz_now() * 1e-9;
}

typedef struct {
    uint64_t bytes_in;
    double seconds;
    char text[128];
} figures;

static figures figures_now(const progress *watch) {
    uint64_t original = lcz_get_stat(watch->context, LCZ_STAT_ORIGINAL_BYTES);
    uint64_t compressed = lcz_get_stat(watch->context, LCZ_STAT_COMPRESSED_BYTES);
    figures now = {.bytes_in = watch->compressing ? original : compressed,
                   .seconds = seconds_now() - watch->start};
    double speed = now.seconds > 0 ? (double)original / now.seconds : 0;
    snprintf(now.text, sizeof now.text, "%s -> %s, ratio %.2f, %s/s",
             format_size(now.bytes_in).text,
             format_size(watch->compressing ? compressed : original).text,
             compression_ratio(original, compressed), format_size((uint64_t)speed).text);
    return now;
}

/* A line that wraps could not be erased by a carriage return. */
static size_t line_capacity(size_t most) {
    size_t columns = lcz_os_terminal_columns();
    return columns > 0 && columns < most ? columns : most;
}

static void show_line(const progress *watch) {
    figures now = figures_now(watch);
    char time_left[48] = "";
    if (now.bytes_in > 0 && now.bytes_in <= watch->input_size) {
        double share_left = (double)(watch->input_size - now.bytes_in) / (double)now.bytes_in;
        unsigned long seconds = (unsigned long)(now.seconds * share_left) + 1;
        snprintf(time_left, sizeof time_left, ", %lu:%02lu left", seconds / 60, seconds % 60);
    }
    const char *device = lcz_device_report(watch->context);
    char line[256];
    snprintf(line, sizeof line, "%s%s, %.*s", now.text, time_left, (int)strcspn(device, " "),
             device);
    line[line_capacity(sizeof line) - 1] = '\0';
    show_status_line(line);
}

static int on_progress(void *user, const lcz_context *context) {
    (void)context;
    progress *watch = user;
    double now = seconds_now();
    if (now >= watch->next_line) {
        watch->next_line = now + line_interval;
        if (!lcz_os_is_in_background())
            show_line(watch);
    }
    return 0;
}

void progress_start(progress *watch, const settings *chosen, const source *in, int out) {
    *watch = (progress){.context = chosen->context,
                        .compressing = is_compressing(chosen->mode),
                        .input_size = source_size(in),
                        .start = seconds_now()};
    bool wanted = chosen->progress == PROGRESS_ALWAYS;
    if (chosen->progress == PROGRESS_ON_TERMINAL) {
        wanted = messages_shown(SAY_WARNING) && lcz_os_is_terminal(LCZ_OS_STDERR) &&
                 !lcz_os_is_terminal(out);
        watch->next_line = watch->start + first_line_delay;
    }
    if (wanted)
        lcz_on_progress(watch->context, on_progress, watch);
}

void progress_stop(progress *watch) {
    lcz_on_progress(watch->context, NULL, NULL);
    show_status_line(NULL);
}

void progress_summarise(const progress *watch, const char *name) {
    if (messages_shown(SAY_DETAIL))
        say(SAY_DETAIL, name, "%s, on %s", figures_now(watch).text,
            lcz_device_report(watch->context));
}
