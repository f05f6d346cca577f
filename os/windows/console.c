/* The console takes UTF-16, whatever its code page. Files and pipes get UTF-8. */
#include "os/console.h"

#include "os/descriptor.h"
#include "os/windows/native.h"

#include <fcntl.h>
#include <io.h>
#include <limits.h>
#include <wchar.h>

/* The C runtime keeps the three numbers even for a program that was given no handles. */
bool lcz_os_prepare_standard_descriptors(void) {
    for (int fd = LCZ_OS_STDIN; fd <= LCZ_OS_STDERR; fd++)
        if (lcz_os_handle_of(fd))
            _setmode(fd, _O_BINARY);
    return true;
}

/* _isatty would also take NUL for one. */
bool lcz_os_is_terminal(int fd) {
    DWORD mode = 0;
    return GetConsoleMode(lcz_os_handle_of(fd), &mode);
}

static bool is_ascii(const char *text, size_t size) {
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)text[i] >= 0x80)
            return false;
    return true;
}

void lcz_os_print(FILE *stream, const char *text, size_t size) {
    int fd = _fileno(stream);
    wchar_t *wide = !is_ascii(text, size) && size <= INT_MAX && lcz_os_is_terminal(fd)
                        ? lcz_os_widen(text, (int)size)
                        : NULL;
    DWORD put = 0;
    if (!wide || fflush(stream) != 0 ||
        !WriteConsoleW(lcz_os_handle_of(fd), wide, (DWORD)wcslen(wide), &put, NULL))
        fwrite(text, 1, size, stream);
    free(wide);
}

unsigned lcz_os_terminal_columns(void) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    return GetConsoleScreenBufferInfo(lcz_os_handle_of(LCZ_OS_STDERR), &screen)
               ? (unsigned)screen.dwSize.X
               : 0;
}

bool lcz_os_is_in_background(void) {
    return false;
}
