/* Walks the operands and, with -r, the directories among them. */
#include "cli/inputs.h"

#include "cli/messages.h"
#include "cli/paths.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <unistd.h>

static bool run_on(const settings *chosen, const operation *action, const char *path,
                   const char *relative_path) {
    source in;
    if (!source_open(&in, path, chosen->force))
        return false;
    in.relative_path = relative_path;
    bool ok = action->reads_compressed && !chosen->force && isatty(in.fd)
                  ? fail(in.name, "will not read compressed data from a terminal; -h helps")
                  : (!is_compressing(chosen->mode) || source_watch(&in, chosen->remove_source)) &&
                        action->run(chosen, &in);
    source_close(&in);
    return ok;
}

bool run_on_input(const settings *chosen, const operation *action, const char *path) {
    return run_on(chosen, action, path, base_name(path));
}

static bool leads_to(const char *path, mode_t kind) {
    struct stat status;
    return stat(path, &status) == 0 && (status.st_mode & S_IFMT) == kind;
}

/* As in zstd, a symbolic link is followed only with -f, or where it leads to a FIFO. */
static bool skips_link(const settings *chosen, const char *path) {
    struct stat status;
    if (chosen->follow_links || descriptor_named(path) >= 0 || lstat(path, &status) != 0 ||
        !S_ISLNK(status.st_mode) || leads_to(path, S_IFIFO))
        return false;
    say(SAY_WARNING, path, "skipped: it is a symbolic link; -f follows it");
    return true;
}

/* As cp -r names it: from the operand's last component on, unless that is "." or "..". */
static const char *path_from_root(const char *root, const char *path) {
    size_t end = strlen(root);
    while (end > 0 && root[end - 1] == '/')
        end--;
    size_t start = end;
    while (start > 0 && root[start - 1] != '/')
        start--;
    bool is_dots = end - start <= 2 && strspn(root + start, ".") == end - start;
    return is_dots ? path + end + strspn(path + end, "/") : path + start;
}

static bool visit(const settings *chosen, const operation *action, const char *root,
                  const FTSENT *entry) {
    const char *path = entry->fts_path;
    if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP)
        return true;
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
        return fail(path, "cannot read: %s", strerror(entry->fts_errno));
    /* A second run over a tree then leaves the first one's output alone. */
    if (has_suffix(path, chosen->suffix) != action->reads_compressed || skips_link(chosen, path))
        return true;
    if (leads_to(path, S_IFREG))
        return run_on(chosen, action, path, path_from_root(root, path));
    say(SAY_WARNING, path, "skipped: it is not a regular file");
    return true;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* fts reads a whole directory before it visits any of it, so new output is never met. */
static bool walk(const settings *chosen, const operation *action, char *root) {
    FTS *tree =
        fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
    if (!tree)
        return fail_errno(root, "cannot read");
    bool ok = true;
    for (const FTSENT *entry; (errno = 0, entry = fts_read(tree));)
        ok &= visit(chosen, action, root, entry);
    if (errno)
        ok = fail_errno(root, "cannot read");
    fts_close(tree);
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
        ok &= chosen->recursive && !is_dash && leads_to(path, S_IFDIR)
                  ? walk(chosen, action, path)
                  : run_on_input(chosen, action, path);
    }
    if (action->finish)
        action->finish(chosen);
    return ok && took_any;
}
