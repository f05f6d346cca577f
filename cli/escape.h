/* Prints users' text so that it stays text. */
#ifndef LCZ_CLI_ESCAPE_H
#define LCZ_CLI_ESCAPE_H

#include <stdbool.h>
#include <stdio.h>

bool is_utf8(const char *text);

/* For terminals: backslashes are doubled; control characters and invalid UTF-8 become \xNN. */
void print_escaped(FILE *stream, const char *text);

/* A JSON string with its quotes. Each byte of invalid UTF-8 becomes U+FFFD. */
void print_json_string(FILE *stream, const char *text);

#endif
