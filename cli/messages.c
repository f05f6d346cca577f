/* Errors, warnings and the status line, on standard error. */
#include "cli/messages.h"

#include "cli/escape.h"
#include "cli/transfer.h"
#include "os/console.h"
#include "os/descriptor.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *program = "lcz";
static int verbosity = SAY_WARNING;
static int status_width;

typedef struct {
    int fd;
    int error;
    bool used;
    char buffer[BUFSIZ];
} text_output;

static text_output printed = {.fd = LCZ_OS_STDOUT}, said = {.fd = LCZ_OS_STDERR};

static ptrdiff_t write_text(void *cookie, const char *text, size_t size) {
    text_output *out = cookie;
    out->used = true;
    int error = write_all(out->fd, text, size);
    out->error = out->error ? out->error : error;
    return error ? 0 : (ptrdiff_t)size;
}

void messages_set_program(const char *name) {
    program = name;
    /* stdio drops its text when a non-blocking descriptor is full, and forgets why a write failed.
     */
    lcz_os_divert_text(stderr, write_text, &said);
    lcz_os_divert_text(stdout, write_text, &printed);
    /* One write for each line, so that parallel jobs do not mix their messages. */
    setvbuf(stderr, said.buffer, _IOFBF, BUFSIZ);
    setvbuf(stdout, printed.buffer, lcz_os_is_terminal(LCZ_OS_STDOUT) ? _IOLBF : _IOFBF, BUFSIZ);
}

int finish_printed_text(void) {
    errno = EIO;
    if (fflush(stdout) != 0 || ferror(stdout))
        return printed.error ? printed.error : errno;
    /* A network file system reports delayed errors at a close. */
    return printed.used && !lcz_os_close(LCZ_OS_STDOUT) ? errno : 0;
}

void messages_add_verbosity(int steps) {
    verbosity += steps;
}

bool messages_shown(message_level level) {
    return verbosity >= (int)level;
}

void show_status_line(const char *text) {
    if (text)
        fprintf(stderr, "\r%-*s", status_width, text);
    else if (status_width > 0)
        fprintf(stderr, "\r%*s\r", status_width, "");
    status_width = text ? (int)strlen(text) : 0;
    fflush(stderr);
}

void say(message_level level, const char *subject, const char *format, ...) {
    if (!messages_shown(level))
        return;
    char text[4096], *long_text = NULL;
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    /* A member's name has any length, and the cause comes after it. */
    if (vsnprintf(text, sizeof text, format, arguments) >= (int)sizeof text &&
        vasprintf(&long_text, format, again) < 0)
        long_text = NULL;
    va_end(again);
    va_end(arguments);

    show_status_line(NULL);
    fprintf(stderr, "%s: ", program);
    if (subject) {
        print_escaped(stderr, subject);
        fputs(": ", stderr);
    }
    print_escaped(stderr, long_text ? long_text : text);
    fputc('\n', stderr);
    fflush(stderr);
    free(long_text);
}

void say_errno(const char *subject, const char *action) {
    say(SAY_ERROR, subject, "%s: %s", action, strerror(errno));
}
