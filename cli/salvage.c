/* The words for each kind of loss. Offsets count the recovered bytes. */
#include "cli/salvage.h"

#include "cli/messages.h"
#include "cli/paths.h"

#include <errno.h>
#include <inttypes.h>

static int list_loss(void *user, lcz_loss kind, uint64_t offset, uint64_t size) {
    loss_list *losses = user;
    if (kind == LCZ_LOSS_ZEROED) {
        losses->zeroed_bytes += size;
        say(SAY_ERROR, losses->name, "lost %" PRIu64 " bytes at offset %" PRIu64, size, offset);
    } else if (kind == LCZ_LOSS_UNKNOWN) {
        losses->uncertain_from = losses->has_unknown ? losses->uncertain_from : offset;
        losses->has_unknown = true;
        say(SAY_ERROR, losses->name, "an unknown amount may be missing at offset %" PRIu64, offset);
    } else {
        losses->has_doubt = true;
        say(SAY_ERROR, losses->name,
            "doubtful: the %" PRIu64 " bytes at offset %" PRIu64 " disagree with their footer",
            size, offset);
    }
    return 0;
}

lcz_status salvage(const settings *chosen, loss_list *losses, int in, int out) {
    return (chosen->repair ? lcz_repair_fd : lcz_recover_fd)(chosen->context, in, out, list_loss,
                                                             losses);
}

void summarise_losses(const lcz_context *context, const loss_list *losses) {
    uint64_t size = lcz_get_stat(context, LCZ_STAT_ORIGINAL_BYTES);
    if (losses->has_unknown && losses->uncertain_from < size)
        say(SAY_ERROR, losses->name, "offsets from %" PRIu64 " on are uncertain",
            losses->uncertain_from);
    say(SAY_ERROR, losses->name, "%s%s",
        lcz_get_stat(context, LCZ_STAT_ERRNO) ? "" : "the first damage: ", lcz_message(context));
    if (losses->zeroed_bytes > 0)
        say(SAY_ERROR, losses->name, "recovered %" PRIu64 " bytes, and put zeros for %" PRIu64,
            size - losses->zeroed_bytes, losses->zeroed_bytes);
    else
        say(SAY_ERROR, losses->name, "recovered %" PRIu64 " bytes%s", size,
            losses->has_unknown || losses->has_doubt ? "" : "; no data was lost");
}

void suggest_salvage(const settings *chosen, const source *in, lcz_status status,
                     const char *flag) {
    bool is_empty = in->status.kind == LCZ_OS_REGULAR
                        ? in->status.size == 0
                        : lcz_get_stat(chosen->context, LCZ_STAT_FRAMES) == 0;
    bool is_unreadable = status == LCZ_ERROR_READ && in->status.kind == LCZ_OS_REGULAR &&
                         lcz_get_stat(chosen->context, LCZ_STAT_ERRNO) == EIO;
    if (status == LCZ_ERROR_CORRUPT || is_unreadable ||
        (status == LCZ_ERROR_TRUNCATED && !is_empty))
        say(SAY_WARNING, in->name, "%s saves what is intact", flag);
    else if (status == LCZ_ERROR_NOT_LCZ && has_suffix(in->name, chosen->suffix))
        say(SAY_WARNING, in->name, "if only its start is damaged, %s saves the rest", flag);
}
