/* Sharing modes tell of a writer. */
#include "os/writers.h"

#include "os/windows/native.h"

/* Such an opening fails while anyone may write, also through a mapping. */
bool lcz_os_has_no_writer(int fd) {
    HANDLE alone =
        ReOpenFile(lcz_os_handle_of(fd), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, 0);
    return alone != INVALID_HANDLE_VALUE && CloseHandle(alone);
}

/* Windows promises the right times only once the writer has closed the file. */
bool lcz_os_times_can_lag(int fd) {
    (void)fd;
    return true;
}
