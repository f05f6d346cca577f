/* The words for an errno value. */
#ifndef LCZ_OS_ERRORS_H
#define LCZ_OS_ERRORS_H

#include <stddef.h>

/* Returns `scratch` or static text. Any thread may call it. */
const char *lcz_os_error_text(int errnum, char *scratch, size_t capacity);

#endif
