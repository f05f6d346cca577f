/* Replaces stdout or stderr, which only glibc lets a program do. */
#include "os/console.h"

void lcz_os_divert_text(FILE *standard, lcz_os_text_writer write, void *user) {
#ifdef __GLIBC__
    FILE *stream = fopencookie(user, "w", (cookie_io_functions_t){.write = write});
    if (stream)
        *(standard == stdout ? &stdout : &stderr) = stream;
#else
    (void)standard, (void)write, (void)user;
#endif
}
