/* The order that keeps data safe: convert, check the source, commit the output, then remove. */
#include "cli/convert.h"

#include "cli/base.h"
#include "cli/failures.h"
#include "cli/messages.h"
#include "cli/output_folder.h"
#include "cli/padding.h"
#include "cli/parameters.h"
#include "cli/paths.h"
#include "cli/progress.h"
#include "cli/range.h"
#include "cli/salvage.h"
#include "cli/target.h"
#include "os/descriptor.h"

#include <stdlib.h>
#include <string.h>

/* For x.gz, the name of its format helps more than a complaint about its suffix. */
static void refuse_suffix(const settings *chosen, const source *in) {
    unsigned char head[64];
    unsigned char output[1];
    size_t size;
    ptrdiff_t got = lcz_os_read_at(in->fd, head, sizeof head, 0);
    lcz_status status =
        got > 0 ? lcz_decompress(chosen->context, head, (size_t)got, output, sizeof output, &size)
                : LCZ_OK;
    if (status == LCZ_ERROR_NOT_LCZ)
        check_status(chosen->context, status, in->name, in->name);
    else
        say(SAY_ERROR, in->name, "the name does not end in %s; use -o, -c or -S", chosen->suffix);
}

static char *derived_path(const settings *chosen, const source *in) {
    const char *folder = chosen->output_folder, *name = folder ? in->relative_path : in->path;
    bool adds = chosen->mode == MODE_COMPRESS;
    /* The file "-.lcz" restores to a file too. */
    if (!folder && !adds && name[0] == '-')
        folder = ".";
    char *path = NULL;
    return asprintf(&path, "%s%s%.*s%s", folder ? folder : "",
                    folder ? separator_after(folder) : "",
                    (int)(strlen(name) - (adds ? 0 : strlen(chosen->suffix))), name,
                    adds ? chosen->suffix : "") < 0
               ? NULL
               : path;
}

/* Returns a path to free, or NULL after saying why. */
static char *output_path(const settings *chosen, const source *in) {
    bool is_derived = !chosen->output && in->path;
    if (is_derived && chosen->mode != MODE_COMPRESS &&
        !has_suffix_in_any_case(in->path, chosen->suffix)) {
        refuse_suffix(chosen, in);
        return NULL;
    }
    char *path =
        is_derived ? derived_path(chosen, in) : strdup(chosen->output ? chosen->output : "-");
    if (!path)
        say_errno(in->name, "cannot name the output");
    return path;
}

typedef enum {
    OUTPUT_FAILED,
    OUTPUT_SALVAGED, /* all that a damaged input still holds */
    OUTPUT_UNPADDED, /* all that comes before the zeros at the end of the input */
    OUTPUT_WHOLE,
} outcome;

static lcz_status run_library(const settings *chosen, loss_list *losses, int in, int out) {
    if (chosen->recover)
        return salvage(chosen, losses, in, out);
    return (chosen->mode == MODE_COMPRESS ? lcz_compress_fd : lcz_decompress_fd)(chosen->context,
                                                                                 in, out);
}

static outcome transcode(const settings *chosen, const source *in, const target *out) {
    if (chosen->has_range)
        return copy_range(chosen, in, out) && source_check_unchanged(in) ? OUTPUT_WHOLE
                                                                         : OUTPUT_FAILED;
    lcz_context *context = chosen->context;
    loss_list losses = {.name = in->name};
    progress watch;
    progress_start(&watch, chosen, in, out->fd);
    lcz_status status = run_library(chosen, &losses, in->fd, out->fd);
    progress_stop(&watch);
    /* A source that changed comes first: it would explain whatever else went wrong. */
    if (!source_check_unchanged(in))
        return OUTPUT_FAILED;
    if (chosen->recover && status == LCZ_ERROR_CORRUPT) {
        summarise_losses(context, &losses);
        return OUTPUT_SALVAGED;
    }
    if (check_status(context, forgive_padding(chosen, in, status), in->name, out->name)) {
        progress_summarise(&watch, in->name);
        return status == LCZ_OK ? OUTPUT_WHOLE : OUTPUT_UNPADDED;
    }
    if (!chosen->recover)
        suggest_salvage(chosen, in, status, "--recover");
    return OUTPUT_FAILED;
}

/* The base itself gets none, or its compressed copy would be no copy. */
static bool prepare(const settings *chosen, const source *in, const target *out, bool to_stdout) {
    if (!base_use(chosen, !is_base(&in->status)))
        return false;
    if (chosen->mode == MODE_COMPRESS || chosen->repair)
        return target_takes_compressed(out);
    return set_number(chosen->context, "--force", LCZ_PARAM_PASS_THROUGH,
                      chosen->force && to_stdout);
}

static bool may_remove(const settings *chosen, const source *in, const target *out,
                       outcome result) {
    const char *obstacle = result == OUTPUT_SALVAGED   ? "it is damaged"
                           : result == OUTPUT_UNPADDED ? "it may have held more"
                           : is_base(&in->status)      ? "it is the base"
                           : !base_is_unchanged()      ? "the base has changed"
                           : !out->is_new_file || chosen->has_range
                               ? "--rm needs all of it written to a regular file"
                               : NULL;
    if (chosen->remove_source && in->path && obstacle)
        say(SAY_WARNING, in->name, "not removed: %s", obstacle);
    return chosen->remove_source && !obstacle;
}

static bool convert_to(const settings *chosen, const source *in, const char *path) {
    target out;
    if (!target_open(&out, path, in, chosen->force))
        return false;
    outcome result = prepare(chosen, in, &out, strcmp(path, "-") == 0) ? transcode(chosen, in, &out)
                                                                       : OUTPUT_FAILED;
    if (result == OUTPUT_FAILED) {
        target_abandon(&out);
        return false;
    }
    bool removing = may_remove(chosen, in, &out, result);
    return target_commit(&out, removing) && (!chosen->output_folder || note_result(path)) &&
           (!removing || source_remove(in)) && result != OUTPUT_SALVAGED;
}

bool convert_file(const settings *chosen, const source *in) {
    char *path = output_path(chosen, in);
    bool ok = path && (!chosen->output_folder || make_way_for(path, in, chosen->remove_source)) &&
              convert_to(chosen, in, path);
    free(path);
    return ok;
}

bool test_file(const settings *chosen, const source *in) {
    const target nowhere = {.name = in->name, .fd = -1};
    return transcode(chosen, in, &nowhere) == OUTPUT_WHOLE;
}
