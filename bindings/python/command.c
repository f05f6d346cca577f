/* The commands that pip puts on PATH. Each starts the tool inside the package, with its own name.
 *
 * An entry point would start Python first, which takes many times as long as lcz does for a small
 * file. A fixed path will not do either: the package's folder is named for the version of Python,
 * and one wheel serves them all. */
#include "os/program.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Pythons that share a folder of commands may each have another version of the package. */
#define TOOL "lcz-" LCZ_PACKAGE_VERSION ".dist-info/../lcz/bin/lcz"

/* From the commands' folder: where pip installs by default, with --target, and with --home. */
static const char *const places[] = {"../lib*/python*/*-packages/" TOOL, "../" TOOL,
                                     "../lib*/python/" TOOL};

/* Starts the tool if it is there. Returns the reason that it did not. */
static int start(const char *folder, size_t length, const char *place, char **arguments) {
    char pattern[3 * PATH_MAX], *end = pattern;
    for (size_t i = 0; i < length; i++) {
        if (strchr("*?[\\", folder[i]))
            *end++ = '\\';
        *end++ = folder[i];
    }
    (void)snprintf(end, PATH_MAX, "%s", place);
    glob_t found = {0};
    int reason = ENOENT;
    if (glob(pattern, 0, NULL, &found) == 0) {
        (void)lcz_os_become(found.gl_pathv[0], arguments);
        reason = errno;
    }
    globfree(&found);
    return reason;
}

int main(int count, char **arguments) {
    char *self = count > 0 ? lcz_os_own_path() : NULL;
    if (!self) {
        perror("lcz: cannot find its own place");
        return EXIT_FAILURE;
    }
    size_t length = (size_t)(strrchr(self, '/') + 1 - self);
    int reason = ENOENT;
    for (size_t i = 0; i < sizeof places / sizeof *places && reason == ENOENT; i++)
        reason = start(self, length, places[i], arguments);
    (void)fprintf(stderr, "%s: cannot start the tool in the Python package lcz %s: %s\n", self,
                  LCZ_PACKAGE_VERSION, strerror(reason));
    free(self);
    return EXIT_FAILURE;
}
