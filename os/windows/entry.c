/* Where a tool starts: it gives main its arguments in UTF-8. */
#include "os/paths.h"
#include "os/windows/native.h"

#include <ctype.h>
#include <string.h>

int main(int count, char **arguments);
int wmain(int count, wchar_t **wide);

/* Has the C runtime expand * and ?, which Windows' shells leave to the program. */
int _dowildcard = -1; // NOLINT(bugprone-reserved-identifier)

/* The name sets the defaults, and may be typed as UNLCZ.EXE. */
static void simplify_name(char *path) {
    char *name = path + (lcz_os_base_name(path) - path);
    for (char *at = name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    char *dot = strrchr(name, '.');
    if (dot && strcmp(dot, ".exe") == 0)
        *dot = '\0';
}

int wmain(int count, wchar_t **wide) {
    char **arguments = calloc((size_t)count + 1, sizeof *arguments);
    int converted = 0;
    while (arguments && converted < count &&
           (arguments[converted] = lcz_os_narrow(wide[converted])))
        converted++;
    int status = EXIT_FAILURE;
    if (count > 0 && converted == count) {
        simplify_name(arguments[0]);
        status = main(count, arguments);
    }
    while (converted > 0)
        free(arguments[--converted]);
    free(arguments);
    return status;
}
