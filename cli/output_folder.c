/* Results are known by their inodes, which also serves where names ignore case. */
#include "cli/output_folder.h"

#include "cli/key_set.h"
#include "cli/messages.h"
#include "os/draft.h"
#include "os/paths.h"

#include <errno.h>
#include <string.h>

static key_set results;

static bool make_folder(const char *path, bool durable) {
    lcz_os_status status;
    if (lcz_os_status_at(path, true, &status))
        return true;
    if (!lcz_os_make_folder(path) && errno != EEXIST)
        return fail_errno(path, "cannot create");
    return !durable || sync_folder_of(path) || fail_errno(path, "cannot sync its directory");
}

bool make_way_for(char *path, const source *in, bool durable) {
    bool ok = true;
    char *slash = path + lcz_os_volume_size(path);
    while (ok && *slash && (slash = strpbrk(slash + 1, lcz_os_separators))) {
        char separator = *slash;
        *slash = '\0';
        ok = make_folder(path, durable);
        *slash = separator;
    }
    lcz_os_status existing;
    if (ok && lcz_os_status_at(path, false, &existing) &&
        key_set_has(&results, key_of_file(&existing)))
        return fail(in->name, "skipped: %s is the result of an earlier input", path);
    return ok;
}

bool note_result(const char *path) {
    lcz_os_status made;
    return (lcz_os_status_at(path, false, &made) && key_set_add(&results, key_of_file(&made))) ||
           fail_errno(path, "cannot keep track of it");
}
