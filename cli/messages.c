/* Errors, warnings and the status line, on standard error. */
#include "cli/messages.h"

#include "cli/escape.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *program = "lcz";
static int verbosity = SAY_WARNING;
static int status_width;

void messages_set_program(const char *name) {
    /* One write for each line, so that parallel jobs do not mix their messages. */
    static char buffer[BUFSIZ];
    setvbuf(stderr, buffer, _IOLBF, sizeof buffer);
    program = name;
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
    char text[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    show_status_line(NULL);
    fprintf(stderr, "%s: ", program);
    if (subject) {
        print_escaped(stderr, subject);
        fputs(": ", stderr);
    }
    print_escaped(stderr, text);
    fputc('\n', stderr);
}

void say_errno(const char *subject, const char *action) {
    say(SAY_ERROR, subject, "%s: %s", action, strerror(errno));
}
