/* What a file is. False leaves its cause in errno. */
#ifndef LCZ_OS_STATUS_H
#define LCZ_OS_STATUS_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

typedef enum {
    LCZ_OS_OTHER,
    LCZ_OS_REGULAR,
    LCZ_OS_FOLDER,
    LCZ_OS_LINK,
    LCZ_OS_PIPE,
    LCZ_OS_SOCKET,
    LCZ_OS_BLOCK_DEVICE,
    LCZ_OS_CHARACTER_DEVICE,
} lcz_os_kind;

/* Modes have the bits that chmod(1) takes. */
enum {
    LCZ_OS_OTHERS_BITS = 07,
    LCZ_OS_OWNER_BITS = 0700,
    LCZ_OS_ACCESS_BITS = 0777,
    LCZ_OS_SET_ID_BITS = 06000,
    LCZ_OS_MODE_BITS = 07777,
    LCZ_OS_ALL_MAY_READ = 044,
    LCZ_OS_ALL_MAY_ENTER = 011,
    LCZ_OS_PRIVATE_FILE = 0600,
    LCZ_OS_SHARED_FILE = 0666,
};

typedef struct {
    lcz_os_kind kind;
    uint32_t mode, user, group;
    uint64_t volume, number; /* which together tell it from every other file */
    uint64_t links;
    uint64_t size;
    bool may_have_holes;
    uint64_t device; /* that a device's node stands for */
    struct timespec accessed, modified, changed;
} lcz_os_status;

bool lcz_os_status_of(int fd, lcz_os_status *status);
bool lcz_os_status_at(const char *path, bool follows_link, lcz_os_status *status);

#endif
