/* Removing and renaming by native path. False leaves its cause in errno. */
#ifndef LCZ_OS_WINDOWS_PATHS_H
#define LCZ_OS_WINDOWS_PATHS_H

#include "os/paths.h"
#include "os/windows/native.h"

/* Unlike Windows' own calls, both also get rid of a read-only file. */
bool lcz_os_remove_native(const wchar_t *path);
bool lcz_os_rename_native(const wchar_t *old_path, const wchar_t *path, bool replace);

#endif
