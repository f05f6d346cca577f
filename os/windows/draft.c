/* A draft has a hidden name beside its final one. On a local disk it is marked for deletion while
 * it is written, so that not even a killed process leaves it behind. The handler of Ctrl-C removes
 * it from a server, and in the moment between closing and renaming. */
#include "os/draft.h"

#include "os/clock.h"
#include "os/descriptor.h"
#include "os/signals.h"
#include "os/status.h"
#include "os/windows/paths.h"

enum { NAME_ATTEMPTS = 100 };

/* The handler runs on a thread of its own, while the others go on. */
static SRWLOCK lock = SRWLOCK_INIT;
static wchar_t *hidden_path;

/* It keeps the lock, so that no draft is made or published before the process ends. */
static BOOL WINAPI clean_up_and_die(DWORD event) {
    (void)event;
    AcquireSRWLockExclusive(&lock);
    if (hidden_path)
        lcz_os_remove_native(hidden_path);
    TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
    return TRUE;
}

void lcz_os_handle_signals(void) {
    SetConsoleCtrlHandler(clean_up_and_die, TRUE);
}

static void forget_hidden_path(void) {
    free(hidden_path);
    hidden_path = NULL;
}

/* A server may refuse to write to a file that is marked. */
static bool is_local(HANDLE file) {
    FILE_REMOTE_PROTOCOL_INFO remote;
    return !GetFileInformationByHandleEx(file, FileRemoteProtocolInfo, &remote, sizeof remote);
}

static bool mark_for_deletion(const draft *file, bool marked) {
    FILE_DISPOSITION_INFO wanted = {marked};
    return lcz_os_check(SetFileInformationByHandle(lcz_os_handle_of(file->fd), FileDispositionInfo,
                                                   &wanted, sizeof wanted));
}

/* Nobody else can read it meanwhile. */
static bool create_hidden(draft *file) {
    const char *path = file->final_name;
    char *beside = NULL;
    if (asprintf(&beside, "%.*s%s", (int)(lcz_os_base_name(path) - path), path, file->hidden_name) <
        0)
        return false;
    hidden_path = lcz_os_native_path(beside);
    free(beside);
    if (!hidden_path)
        return false;
    HANDLE made = CreateFileW(hidden_path, GENERIC_READ | GENERIC_WRITE | DELETE, FILE_SHARE_DELETE,
                              NULL, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
    if (!lcz_os_check(made != INVALID_HANDLE_VALUE))
        forget_hidden_path();
    else if ((file->fd = lcz_os_descriptor_of(made)) >= 0 && is_local(made))
        file->is_marked = mark_for_deletion(file, true);
    return file->fd >= 0;
}

bool draft_create(draft *file, const char *path, uint32_t mode) {
    (void)mode;
    *file = (draft){.fd = -1, .folder = -1, .final_name = path};
    AcquireSRWLockExclusive(&lock);
    for (unsigned attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        snprintf(file->hidden_name, sizeof file->hidden_name, ".lcz-%x-%x",
                 (unsigned)GetCurrentProcessId(), (unsigned)lcz_now() + attempt);
        if (create_hidden(file) || errno != EEXIST)
            break;
    }
    ReleaseSRWLockExclusive(&lock);
    if (file->fd < 0)
        draft_release(file);
    return file->fd >= 0;
}

bool draft_would_replace(const draft *file) {
    lcz_os_status existing;
    return lcz_os_status_at(file->final_name, false, &existing);
}

bool draft_close(draft *file) {
    if (file->is_marked && !mark_for_deletion(file, false))
        return false;
    int fd = file->fd;
    file->fd = -1;
    return lcz_os_close(fd);
}

bool draft_publish(draft *file, bool replace) {
    wchar_t *path = lcz_os_native_path(file->final_name);
    AcquireSRWLockExclusive(&lock);
    bool ok = path && lcz_os_rename_native(hidden_path, path, replace);
    if (ok)
        forget_hidden_path();
    ReleaseSRWLockExclusive(&lock);
    free(path);
    return ok;
}

/* Windows documents no way to sync a folder. The renaming was asked to write through. */
bool draft_sync_folder(const draft *file) {
    (void)file;
    return true;
}

bool sync_folder_of(const char *path) {
    (void)path;
    return true;
}

void draft_release(draft *file) {
    int error = errno;
    if (file->fd >= 0)
        (void)lcz_os_close(file->fd);
    file->fd = -1;
    AcquireSRWLockExclusive(&lock);
    if (hidden_path)
        (void)lcz_os_remove_native(hidden_path);
    forget_hidden_path();
    ReleaseSRWLockExclusive(&lock);
    errno = error;
}
