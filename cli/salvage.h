/* --recover and --repair: runs the library's call, and lists what it could not save. */
#ifndef LCZ_CLI_SALVAGE_H
#define LCZ_CLI_SALVAGE_H

#include "cli/settings.h"
#include "cli/source.h"

typedef struct {
    const char *name; /* of the input */
    uint64_t zeroed_bytes;
    uint64_t uncertain_from; /* the first place where an unknown amount may be missing */
    bool has_unknown, has_doubt;
} loss_list;

/* Lists each loss as it becomes known. LCZ_ERROR_CORRUPT leaves an output that is worth keeping. */
lcz_status salvage(const settings *chosen, loss_list *losses, int in, int out);

/* Follows LCZ_ERROR_CORRUPT. */
void summarise_losses(const lcz_context *context, const loss_list *losses);

/* Follows a failure to read `in`. If that may be damage, it points to `flag`. */
void suggest_salvage(const settings *chosen, const source *in, lcz_status status, const char *flag);

#endif
