/* Everything that the tools say on standard error, and the stream of their listings. */
#ifndef LCZ_CLI_MESSAGES_H
#define LCZ_CLI_MESSAGES_H

#include <stdbool.h>

typedef enum {
    SAY_ERROR = 1,   /* silenced by -qq */
    SAY_WARNING = 2, /* silenced by -q */
    SAY_DETAIL = 3,  /* shown by -v */
} message_level;

/* Also readies stdout and stderr, so it comes before any use of them. */
void messages_set_program(const char *name);

/* Delivers what was printed to stdout. Returns the errno value of its first failure, or 0. */
int finish_printed_text(void);

void messages_add_verbosity(int steps);
bool messages_shown(message_level level);

/* Writes "program: subject: text" as one line, escaped. `subject` may be NULL. */
void say(message_level level, const char *subject, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* These report an error and give false, for `return fail(...)`. */
#define fail(...) (say(SAY_ERROR, __VA_ARGS__), false)
#define fail_errno(subject, action) (say_errno(subject, action), false)
void say_errno(const char *subject, const char *action);

/* Shows a line that the next line, of either kind, replaces. NULL only erases it. */
void show_status_line(const char *text);

#endif
