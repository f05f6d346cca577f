/* A tool's standard descriptors, and the terminal behind them. */
#ifndef LCZ_OS_CONSOLE_H
#define LCZ_OS_CONSOLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Makes them binary, and opens a stand-in, on which every transfer fails, for each standard
 * descriptor that is closed. Otherwise an output file could get the number 2, and the messages with
 * it. */
bool lcz_os_prepare_standard_descriptors(void);

/* Has `write` deliver the text of stdout or stderr, where the C library allows that. It returns
 * `size`, or 0 for a failure. */
typedef ptrdiff_t (*lcz_os_text_writer)(void *user, const char *text, size_t size);
void lcz_os_divert_text(FILE *standard, lcz_os_text_writer write, void *user);

/* Writes whole characters of UTF-8, so that a terminal shows them. */
void lcz_os_print(FILE *stream, const char *text, size_t size);

bool lcz_os_is_terminal(int fd);

/* Of the terminal of standard error; 0 if that is not known. */
unsigned lcz_os_terminal_columns(void);
bool lcz_os_is_in_background(void);

#endif
