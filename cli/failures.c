/* Puts the right file's name and the library's own words in an error. */
#include "cli/failures.h"

#include "cli/messages.h"

#include <errno.h>
#include <string.h>

/* A reader that has had enough, such as head, is no news even where SIGPIPE is ignored. */
static message_level level_of_write_error(int error) {
    return error == EPIPE ? SAY_DETAIL : SAY_ERROR;
}

static const char *or_status_name(const char *message, lcz_status status) {
    return *message ? message : lcz_strerror(status);
}

/* libarchive passes on only the words of a failure, and not its status. */
const char *advice_on(const char *cause) {
    static const char missing[] = "missing base";
    return strncmp(cause, missing, strlen(missing)) == 0 ? "; name it with --base" : "";
}

static bool fail_on_input(const char *input, const char *cause) {
    return fail(input, "%s%s", cause, advice_on(cause));
}

bool check_status(const lcz_context *context, lcz_status status, const char *input,
                  const char *output) {
    if (status == LCZ_OK)
        return true;
    const char *cause = or_status_name(lcz_message(context), status);
    if (status != LCZ_ERROR_WRITE)
        return fail_on_input(input, cause);
    say(level_of_write_error((int)lcz_get_stat(context, LCZ_STAT_ERRNO)), output, "%s", cause);
    return false;
}

bool check_seekable(lcz_seekable *seekable, lcz_status status, const char *input) {
    char text[512];
    return status == LCZ_OK ||
           fail_on_input(input,
                         or_status_name(lcz_seekable_message(seekable, text, sizeof text), status));
}

bool check_write(int error, const char *output) {
    if (error)
        say(level_of_write_error(error), output, "cannot write: %s", strerror(error));
    return !error;
}
