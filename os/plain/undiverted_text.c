/* For a C library whose stdout and stderr cannot be replaced. */
#include "os/console.h"

void lcz_os_divert_text(FILE *standard, lcz_os_text_writer write, void *user) {
    (void)standard, (void)write, (void)user;
}
