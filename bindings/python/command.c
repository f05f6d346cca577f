/* The commands that pip puts on PATH. Each starts the tool inside the package, with its own name.
 *
 * An entry point would start Python first, which takes many times as long as lcz does for a small
 * file. A fixed path will not do either: the package's folder is named for the version of Python,
 * and one wheel serves them all. */
#include "os/program.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Pythons that share a folder of commands may each have another version of the package. */
#define TOOL "lcz-" LCZ_PACKAGE_VERSION ".dist-info/../lcz/bin/lcz"

/* From the commands' folder: where pip installs by default, with --target, and with --home. */
static const char *const places[] = {"../lib*/python*/*-packages/" TOOL, "../" TOOL,
                                     "../lib*/python/" TOOL};

int main(int count, char **arguments) {
    char *self = count > 0 ? lcz_os_own_path() : NULL;
    if (!self) {
        perror("lcz: cannot find its own place");
        return EXIT_FAILURE;
    }
    errno = ENOENT;
    for (size_t i = 0; i < sizeof places / sizeof *places && errno == ENOENT; i++)
        (void)lcz_os_become_match(self, places[i], arguments);
    (void)fprintf(stderr, "%s: cannot start the tool in the Python package lcz %s: %s\n", self,
                  LCZ_PACKAGE_VERSION, strerror(errno));
    free(self);
    return EXIT_FAILURE;
}
