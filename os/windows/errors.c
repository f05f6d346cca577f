/* The C runtime's words. */
#include "os/errors.h"

#include <string.h>

const char *lcz_os_error_text(int errnum, char *scratch, size_t capacity) {
    return strerror_s(scratch, capacity, errnum) ? "unknown error" : scratch;
}
