/* The C library's idea of characters, which libarchive and fnmatch go by. Not on Windows. */
#ifndef LCZ_OS_TEXT_H
#define LCZ_OS_TEXT_H

#include <stdbool.h>

/* Has the calling thread take text as UTF-8, whatever the user's locale, or as plain bytes again.
 * Returns which it was. Without a locale for UTF-8 it stays bytes. */
bool lcz_os_use_utf8(bool used);

#endif
