/* Walks the operands and, with -r, the directories among them. */
#include "cli/inputs.h"

#include "cli/messages.h"
#include "cli/name_list.h"
#include "cli/paths.h"
#include "os/console.h"
#include "os/paths.h"

#include <stdlib.h>
#include <string.h>

static bool run_on(const settings *chosen, const operation *action, const char *path,
                   const char *relative_path) {
    source in;
    if (!source_open(&in, path, chosen->force))
        return false;
    in.relative_path = relative_path;
    bool ok = action->reads_compressed && !chosen->force && lcz_os_is_terminal(in.fd)
                  ? fail(in.name, "will not read compressed data from a terminal; -h helps")
                  : (!is_compressing(chosen->mode) || source_watch(&in, chosen->remove_source)) &&
                        action->run(chosen, &in);
    source_close(&in);
    return ok;
}

bool run_on_input(const settings *chosen, const operation *action, const char *path) {
    return run_on(chosen, action, path, lcz_os_base_name(path));
}

static bool leads_to(const char *path, lcz_os_kind kind) {
    lcz_os_status status;
    return lcz_os_status_at(path, true, &status) && status.kind == kind;
}

/* As in zstd, a symbolic link is followed only with -f, or where it leads to a FIFO. */
static bool skips_link(const settings *chosen, const char *path) {
    lcz_os_status status;
    if (chosen->follow_links || descriptor_named(path) >= 0 ||
        !lcz_os_status_at(path, false, &status) || status.kind != LCZ_OS_LINK ||
        leads_to(path, LCZ_OS_PIPE))
        return false;
    say(SAY_WARNING, path, "skipped: it is a symbolic link; -f follows it");
    return true;
}

/* As cp -r names it: from the operand's last component on, unless that is "." or "..". */
static const char *path_from_root(const char *root, const char *path) {
    size_t volume = lcz_os_volume_size(root), end = strlen(root);
    while (end > volume && is_separator(root[end - 1]))
        end--;
    size_t start = end;
    while (start > volume && !is_separator(root[start - 1]))
        start--;
    bool is_dots = end - start <= 2 && strspn(root + start, ".") == end - start;
    return is_dots ? path + end + strspn(path + end, lcz_os_separators) : path + start;
}

static bool visit_file(const settings *chosen, const operation *action, const char *root,
                       const char *path) {
    /* A second run over a tree then leaves the first one's output alone. */
    if (has_suffix(path, chosen->suffix) != action->reads_compressed || skips_link(chosen, path))
        return true;
    if (leads_to(path, LCZ_OS_REGULAR))
        return run_on(chosen, action, path, path_from_root(root, path));
    say(SAY_WARNING, path, "skipped: it is not a regular file");
    return true;
}

/* Adds the paths in a folder, the first one last. It is read whole before any of it is visited, so
 * new output is never met. */
static bool add_entries(name_list *pending, const char *folder) {
    name_list entries = {0};
    bool ok = lcz_os_list_folder(folder, name_list_add, &entries);
    if (ok)
        name_list_sort(&entries);
    for (size_t i = entries.count; ok && i-- > 0;) {
        char *path = NULL;
        if (asprintf(&path, "%s%s%s", folder, separator_after(folder), entries.names[i]) < 0)
            path = NULL;
        ok = path && name_list_add(pending, path);
        free(path);
    }
    if (!ok)
        say_errno(folder, "cannot read");
    name_list_free(&entries);
    return ok;
}

static bool walk(const settings *chosen, const operation *action, const char *root) {
    name_list pending = {0};
    bool ok = add_entries(&pending, root);
    while (pending.count > 0) {
        char *path = pending.names[--pending.count];
        lcz_os_status status;
        ok &= !lcz_os_status_at(path, false, &status) ? fail_errno(path, "cannot read")
              : status.kind == LCZ_OS_FOLDER          ? add_entries(&pending, path)
                                                      : visit_file(chosen, action, root, path);
        free(path);
    }
    name_list_free(&pending);
    return ok;
}

bool for_each_input(const settings *chosen, const operation *action) {
    bool ok = true;
    bool took_any = false;
    for (int i = 0; i < chosen->file_count; i++) {
        char *path = chosen->files[i];
        bool is_dash = strcmp(path, "-") == 0;
        if (!is_dash && skips_link(chosen, path))
            continue;
        took_any = true;
        ok &= chosen->recursive && !is_dash && leads_to(path, LCZ_OS_FOLDER)
                  ? walk(chosen, action, path)
                  : run_on_input(chosen, action, path);
    }
    if (action->finish)
        action->finish(chosen);
    return ok && took_any;
}
