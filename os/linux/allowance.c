/* Reads the affinity mask, the resource limits, and the limits of cgroups. */
#include "os/linux/cgroups.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Gives "" for a file that cannot be read. */
static char *read_text(const char *path, char *text, size_t capacity) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd < 0 ? 0 : read(fd, text, capacity - 1);
    if (fd >= 0)
        close(fd);
    text[size < 0 ? 0 : size] = 0;
    return text;
}

/* Gives at most 0 for "max", "-1" and a missing file. */
static long long read_number(const char *folder, const char *name, int field) {
    char path[PATH_MAX + 32], text[128];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    char *rest = read_text(path, text, sizeof text);
    long long number = 0;
    for (; field >= 0; field--)
        number = strtoll(rest, &rest, 10);
    return number;
}

static void tighten(uint64_t *limit, long long other) {
    if (other > 0 && (uint64_t)other < *limit)
        *limit = (uint64_t)other;
}

static void limit_cpus(lcz_os_allowance *allowed, const char *folder, bool unified) {
    long long quota = read_number(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota <= 0)
        return;
    long long period = read_number(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
    if (period > 0)
        tighten(&allowed->cpus, (quota - 1) / period + 1);
}

static void limit_memory(lcz_os_allowance *allowed, const char *folder, bool unified) {
    tighten(&allowed->memory,
            read_number(folder, unified ? "memory.max" : "memory.limit_in_bytes", 0));
}

typedef struct {
    const char *name;
    void (*limit)(lcz_os_allowance *allowed, const char *folder, bool unified);
} controller;

/* A container sees its own group at the mount point, whatever path it is told, so the walk goes
 * on past folders that are missing. */
static void limit_by_ancestry(lcz_os_allowance *allowed, const char *root, const char *group,
                              controller kind, bool unified) {
    char folder[PATH_MAX];
    int top = snprintf(folder, sizeof folder, "%s/%s", root, unified ? "." : kind.name);
    if (top < 0 || (size_t)top + strlen(group) >= sizeof folder)
        return;
    snprintf(folder + top, sizeof folder - (size_t)top, "%s", strcmp(group, "/") ? group : "");
    for (;;) {
        kind.limit(allowed, folder, unified);
        char *slash = strrchr(folder + top, '/');
        if (!slash)
            return;
        *slash = 0;
    }
}

/* Version 2 has one hierarchy for all controllers, and its line names none. */
static void limit_by_hierarchy(lcz_os_allowance *allowed, const char *root, const char *group,
                               char *names) {
    static const controller kinds[] = {{"cpu", limit_cpus}, {"memory", limit_memory}};
    for (char *name; (name = strsep(&names, ","));)
        for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
            if (!*name || strcmp(name, kinds[i].name) == 0)
                limit_by_ancestry(allowed, root, group, kinds[i], !*name);
}

lcz_os_allowance lcz_os_cgroup_allowance(const char *membership, const char *root) {
    char text[4096];
    char *lines = read_text(membership, text, sizeof text);
    lcz_os_allowance allowed = {UINT64_MAX, UINT64_MAX};
    /* Each line is "hierarchy:controllers:path". */
    for (char *line; (line = strsep(&lines, "\n"));) {
        strsep(&line, ":");
        char *names = strsep(&line, ":");
        if (line)
            limit_by_hierarchy(&allowed, root, line, names);
    }
    return allowed;
}

lcz_os_allowance lcz_os_allowance_now(void) {
    cpu_set_t mask;
    long count = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask)
                                                               : sysconf(_SC_NPROCESSORS_ONLN);
    if (count <= 1)
        return (lcz_os_allowance){1, UINT64_MAX};
    lcz_os_allowance allowed = lcz_os_cgroup_allowance("/proc/self/cgroup", "/sys/fs/cgroup");
    tighten(&allowed.cpus, count);
    return allowed;
}

/* Field `field` of statm has the pages that count against the limit already. */
static uint64_t room_within(struct rlimit limit, int field) {
    if (limit.rlim_cur == RLIM_INFINITY)
        return UINT64_MAX;
    uint64_t used = (uint64_t)(read_number("/proc/self", "statm", field) * sysconf(_SC_PAGESIZE));
    return limit.rlim_cur > used ? limit.rlim_cur - used : 0;
}

lcz_os_room lcz_os_room_now(void) {
    enum { STATM_SIZE = 0, STATM_DATA = 5 };
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY}, data = space;
    (void)getrlimit(RLIMIT_AS, &space);
    (void)getrlimit(RLIMIT_DATA, &data);
    return (lcz_os_room){room_within(space, STATM_SIZE), room_within(data, STATM_DATA)};
}
