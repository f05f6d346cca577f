/* Results are known by their inodes, which also serves where names ignore case. */
#include "cli/output_folder.h"

#include "cli/draft.h"
#include "cli/key_set.h"
#include "cli/messages.h"

#include <errno.h>
#include <string.h>

static key_set results;

static bool make_folder(const char *path, bool durable) {
    struct stat status;
    if (stat(path, &status) == 0)
        return true;
    if (mkdir(path, ACCESSPERMS) != 0 && errno != EEXIST)
        return fail_errno(path, "cannot create");
    return !durable || sync_folder_of(path) || fail_errno(path, "cannot sync its directory");
}

bool make_way_for(char *path, const source *in, bool durable) {
    bool ok = true;
    for (char *slash = path; ok && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        ok = make_folder(path, durable);
        *slash = '/';
    }
    struct stat existing;
    if (ok && lstat(path, &existing) == 0 && key_set_has(&results, key_of_file(&existing)))
        return fail(in->name, "skipped: %s is the result of an earlier input", path);
    return ok;
}

bool note_result(const char *path) {
    struct stat made;
    return (lstat(path, &made) == 0 && key_set_add(&results, key_of_file(&made))) ||
           fail_errno(path, "cannot keep track of it");
}
