/* Standard descriptors and terminals. */
#include "os/console.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* The stand-ins are opened the wrong way round. */
bool lcz_os_prepare_standard_descriptors(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) != fd)
            return false;
    return true;
}

void lcz_os_print(FILE *stream, const char *text, size_t size) {
    fwrite(text, 1, size, stream);
}

bool lcz_os_is_terminal(int fd) {
    return isatty(fd);
}

unsigned lcz_os_terminal_columns(void) {
    struct winsize window;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 ? window.ws_col : 0;
}

bool lcz_os_is_in_background(void) {
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}
