/* A flag that would have no effect is refused, where the user may count on that effect. */
#include "cli/combinations.h"

#include "cli/messages.h"
#include "cli/parameters.h"
#include "cli/paths.h"
#include "os/descriptor.h"

#include <string.h>

static bool is_dash(const char *word) {
    return strcmp(word, "-") == 0;
}

static bool is_standard_input(const char *path) {
    return is_dash(path) || descriptor_named(path) == LCZ_OS_STDIN;
}

static bool check_modes_of_flags(const settings *chosen) {
    run_mode mode = chosen->mode;
    bool makes = mode == MODE_TAR, reads = mode == MODE_EXTRACT || mode == MODE_MEMBERS;
    static const char any_of_three[] = "--tar, --members or --extract";
    const struct {
        const char *flag;
        bool given, allowed;
        const char *modes;
    } rules[] = {
        {"--append", chosen->append, makes, "--tar"},
        {"--dereference", chosen->dereference, makes, "--tar"},
        {"--directory", chosen->directory != NULL, makes || mode == MODE_EXTRACT,
         "--tar or --extract"},
        {"--exclude", chosen->excludes.count > 0, makes || reads, any_of_three},
        {"--files-from", chosen->name_lists.count > 0, makes || reads, any_of_three},
        {"--json", chosen->json, mode == MODE_LIST || mode == MODE_MEMBERS, "-l or --members"},
        {"--null", chosen->null_lists, chosen->name_lists.count > 0, "--files-from"},
        {"--output-dir", chosen->output_folder != NULL, is_plain(mode),
         "-z, -d or --recover; archives take -o or -C"},
        {"--strip-components", chosen->strip_components > 0, reads, "--extract or --members"},
        {"--wildcards", chosen->wildcards, makes || reads, any_of_three},
    };
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (rules[i].given && !rules[i].allowed)
            return fail(rules[i].flag, "goes only with %s", rules[i].modes);
    return true;
}

static bool check_output_folder(const settings *chosen) {
    if (chosen->output)
        return fail("--output-dir", "does not go with -c, -o or --range");
    for (int i = 0; i < chosen->file_count; i++)
        if (is_dash(chosen->files[i]) || descriptor_named(chosen->files[i]) >= 0)
            return fail("--output-dir", "needs files with names; use -o for standard input");
    return true;
}

static bool reconcile_archive_mode(settings *chosen) {
    run_mode mode = chosen->mode;
    if (chosen->remove_source)
        return fail("--rm", "does not go with the archive modes");
    if (mode == MODE_TAR && chosen->file_count == 1 && is_dash(chosen->files[0]))
        chosen->file_count = 0;
    if (mode == MODE_TAR && chosen->file_count == 0 && chosen->name_lists.count == 0)
        return fail("--tar", "needs the files or directories to archive");
    if (chosen->append && (!chosen->output || is_dash(chosen->output)))
        return fail("--append", "needs the archive's name, with -o");
    for (size_t i = 0; mode != MODE_TAR && i < chosen->name_lists.count; i++)
        if (is_standard_input(chosen->name_lists.words[i]) && is_standard_input(chosen->files[0]))
            return fail("--files-from", "cannot share standard input with the archive");
    if (mode == MODE_FROM_ARCHIVE && chosen->file_count > 1)
        return fail("--from-archive", "takes one input");
    if (mode == MODE_MEMBERS && chosen->output && !is_dash(chosen->output))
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
    if (chosen->repair && !chosen->output && (chosen->file_count > 1 || !is_dash(chosen->files[0])))
        return fail(flag, "needs -o or -c, since it leaves the damaged file as it is");
    chosen->recover = true;
    return true;
}

bool reconcile(settings *chosen) {
    if ((chosen->recover || chosen->repair) && !reconcile_recovery(chosen))
        return false;
    if (chosen->has_range && is_plain(chosen->mode)) {
        chosen->mode = MODE_DECOMPRESS;
        /* A part must not pass for the whole under the original's name. */
        chosen->output = chosen->output ? chosen->output : "-";
    } else if (chosen->has_range && chosen->mode != MODE_TEST) {
        return fail("--range", "goes only with -d or -t");
    }
    if (!check_modes_of_flags(chosen) || (chosen->output_folder && !check_output_folder(chosen)))
        return false;
    if (is_archive_mode(chosen->mode))
        return reconcile_archive_mode(chosen);
    if (chosen->output && !is_dash(chosen->output)) {
        if (!is_plain(chosen->mode))
            return fail("--output", "does not go with -t, -l or -b");
        if (chosen->file_count > 1 || chosen->recursive)
            return fail("--output", "takes one input; -c joins several");
    }
    if (chosen->remove_source && chosen->mode == MODE_COMPRESS)
        return set_number(chosen->context, "--rm", LCZ_PARAM_VERIFY, 1);
    return true;
}
