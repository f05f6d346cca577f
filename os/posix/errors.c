/* strerror_r, of which glibc has a form of its own. */
#include "os/errors.h"

#include <string.h>

const char *lcz_os_error_text(int errnum, char *scratch, size_t capacity) {
#if defined(__GLIBC__) && defined(_GNU_SOURCE)
    return strerror_r(errnum, scratch, capacity);
#else
    return strerror_r(errnum, scratch, capacity) ? "unknown error" : scratch;
#endif
}
