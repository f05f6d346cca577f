/* Between the terms of os/ and those of Windows: errors, handles, text, paths and times. */
#ifndef LCZ_OS_WINDOWS_NATIVE_H
#define LCZ_OS_WINDOWS_NATIVE_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>

enum { LCZ_OS_SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

/* Returns whether a call `succeeded`, and otherwise puts the cause in errno. */
bool lcz_os_check(BOOL succeeded);

HANDLE lcz_os_handle_of(int fd);

/* Takes over the result of CreateFileW, also a failed one. */
int lcz_os_descriptor_of(HANDLE file);

/* These return text to free, or NULL with the cause in errno. A `size` of -1 is all of `text`. */
wchar_t *lcz_os_widen(const char *text, int size);
char *lcz_os_narrow(const wchar_t *text);

/* Also lifts the limit of 260 characters. */
wchar_t *lcz_os_native_path(const char *path);

/* Opens a file or a folder that exists. A failure leaves its cause in errno. */
HANDLE lcz_os_open_handle(const char *path, DWORD access, DWORD flags);

struct timespec lcz_os_time_from(FILETIME time);
FILETIME lcz_os_time_to(struct timespec time);

#endif
