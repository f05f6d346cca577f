/* The file of --base. */
#include "cli/base.h"

#include "cli/failures.h"
#include "cli/messages.h"
#include "cli/source.h"

static lcz_base *base;
static const char *path;
static lcz_os_status status;

bool base_open(const settings *chosen) {
    if (!(path = chosen->base))
        return true;
    if (!lcz_os_status_at(path, true, &status))
        return fail_errno(path, "cannot open the base");
    return check_status(chosen->context, lcz_base_open(chosen->context, path, &base), path, path) &&
           base_use(chosen, true);
}

void base_close(void) {
    lcz_base_close(base);
    base = NULL;
}

bool base_use(const settings *chosen, bool used) {
    return check_status(chosen->context, lcz_set_base(chosen->context, used ? base : NULL), path,
                        path);
}

bool is_base(const lcz_os_status *file) {
    return base && is_same_file(file, &status);
}

bool base_is_unchanged(void) {
    lcz_os_status now;
    return !base || (lcz_os_status_at(path, true, &now) && has_same_content(&status, &now));
}
