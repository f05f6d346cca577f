/* Paths with drives, servers and either slash. */
#include "os/windows/paths.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

/* A virus scanner or an indexer may hold a new file for a moment. */
enum { BUSY_ATTEMPTS = 20, BUSY_PAUSE_MS = 50 };

const char lcz_os_separators[] = "/\\";

static size_t past_component(const char *path, size_t at) {
    at += strspn(path + at, lcz_os_separators);
    return at + strcspn(path + at, lcz_os_separators);
}

/* \\?\C: has the two components of \\server\share, and \\?\UNC\server\share has four. */
size_t lcz_os_volume_size(const char *path) {
    static const char long_server[] = "\\\\?\\UNC\\";
    if (isalpha((unsigned char)path[0]) && path[1] == ':')
        return 2;
    if (strspn(path, lcz_os_separators) != 2)
        return 0;
    size_t start = _strnicmp(path, long_server, strlen(long_server)) ? 0 : strlen(long_server);
    return past_component(path, past_component(path, start));
}

const char *lcz_os_base_name(const char *path) {
    const char *name = path + (isalpha((unsigned char)path[0]) && path[1] == ':' ? 2 : 0);
    for (const char *slash = NULL; (slash = strpbrk(name, lcz_os_separators));)
        name = slash + 1;
    return name;
}

bool lcz_os_make_folder(const char *path) {
    wchar_t *native = lcz_os_native_path(path);
    bool ok = native && lcz_os_check(CreateDirectoryW(native, NULL));
    free(native);
    return ok;
}

/* Returns the attributes to put back, or 0. */
static DWORD make_writable(const wchar_t *path) {
    DWORD before = GetFileAttributesW(path);
    bool is_changed = before != INVALID_FILE_ATTRIBUTES && (before & FILE_ATTRIBUTE_READONLY) &&
                      SetFileAttributesW(path, FILE_ATTRIBUTE_NORMAL);
    return is_changed ? before : 0;
}

bool lcz_os_remove_native(const wchar_t *path) {
    DWORD before = make_writable(path);
    bool ok = lcz_os_check(DeleteFileW(path));
    if (!ok && before)
        SetFileAttributesW(path, before);
    return ok;
}

bool lcz_os_rename_native(const wchar_t *old_path, const wchar_t *path, bool replace) {
    DWORD before = replace ? make_writable(path) : 0;
    DWORD flags = MOVEFILE_WRITE_THROUGH | (replace ? MOVEFILE_REPLACE_EXISTING : 0);
    for (int attempt = 1; !lcz_os_check(MoveFileExW(old_path, path, flags)); attempt++) {
        if (errno != EACCES || attempt == BUSY_ATTEMPTS) {
            if (before)
                SetFileAttributesW(path, before);
            return false;
        }
        Sleep(BUSY_PAUSE_MS);
    }
    return true;
}

bool lcz_os_remove_file(const char *path) {
    wchar_t *native = lcz_os_native_path(path);
    bool ok = native && lcz_os_remove_native(native);
    free(native);
    return ok;
}

static bool pass_on(const wchar_t *wide, lcz_os_name_taker take, void *user) {
    if (wcscmp(wide, L".") == 0 || wcscmp(wide, L"..") == 0)
        return true;
    char *name = lcz_os_narrow(wide);
    bool ok = name && take(user, name);
    free(name);
    return ok;
}

static bool list_matches(const wchar_t *pattern, lcz_os_name_taker take, void *user) {
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(pattern, &found);
    /* The root of an empty drive has not even "." in it. */
    if (search == INVALID_HANDLE_VALUE)
        return lcz_os_check(GetLastError() == ERROR_FILE_NOT_FOUND);
    bool ok = true;
    do
        ok = pass_on(found.cFileName, take, user);
    while (ok && FindNextFileW(search, &found));
    ok = ok && lcz_os_check(GetLastError() == ERROR_NO_MORE_FILES);
    FindClose(search);
    return ok;
}

bool lcz_os_list_folder(const char *path, lcz_os_name_taker take, void *user) {
    char *pattern = NULL;
    if (asprintf(&pattern, "%s%s*", path, *lcz_os_base_name(path) ? "\\" : "") < 0)
        return false;
    wchar_t *native = lcz_os_native_path(pattern);
    bool ok = native && list_matches(native, take, user);
    free(native);
    free(pattern);
    return ok;
}
