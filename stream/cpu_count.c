/* Reads the affinity mask and the CPU quota of cgroups, versions 1 and 2. */
#include "stream/cpu_count.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "stream/amounts.h"

/* Gives "" for a file that cannot be read. */
static char *read_text(const char *path, char *text, size_t capacity) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd < 0 ? 0 : read(fd, text, capacity - 1);
    if (fd >= 0)
        close(fd);
    text[size < 0 ? 0 : size] = 0;
    return text;
}

/* Field 0 or 1 of a file of numbers. Gives at most 0 for "max", "-1" and a missing file. */
static long long read_number(const char *folder, const char *name, int field) {
    char path[PATH_MAX + 32], text[64], *rest = NULL;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    long long first = strtoll(read_text(path, text, sizeof text), &rest, 10);
    return field == 0 ? first : strtoll(rest, NULL, 10);
}

static size_t group_limit(const char *folder, bool unified) {
    long long quota = read_number(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota <= 0)
        return LCZ_MAX_THREADS;
    long long period = read_number(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
    if (period <= 0)
        return LCZ_MAX_THREADS;
    return lcz_at_most((uint64_t)((quota - 1) / period + 1), LCZ_MAX_THREADS);
}

/* A container sees its own group at the mount point, whatever path it is told, so the walk goes
 * on past folders that are missing. */
static size_t ancestry_limit(const char *root, const char *group, bool unified) {
    char folder[PATH_MAX];
    size_t limit = LCZ_MAX_THREADS;
    int top = snprintf(folder, sizeof folder, "%s%s", root, unified ? "" : "/cpu");
    if (top < 0 || (size_t)top + strlen(group) >= sizeof folder)
        return limit;
    snprintf(folder + top, sizeof folder - (size_t)top, "%s", strcmp(group, "/") ? group : "");
    for (;;) {
        limit = lcz_at_most(group_limit(folder, unified), limit);
        char *slash = strrchr(folder + top, '/');
        if (!slash)
            return limit;
        *slash = 0;
    }
}

static bool names_cpu(char *controllers) {
    for (char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

unsigned lcz_cgroup_cpu_limit(const char *membership, const char *root) {
    char text[4096];
    char *lines = read_text(membership, text, sizeof text);
    size_t limit = LCZ_MAX_THREADS;
    /* Each line is "hierarchy:controllers:path"; version 2 lists no controllers. */
    for (char *line; (line = strsep(&lines, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (!line)
            continue;
        bool unified = *controllers == 0;
        if (unified || names_cpu(controllers))
            limit = lcz_at_most(ancestry_limit(root, line, unified), limit);
    }
    return (unsigned)limit;
}

unsigned lcz_cpu_count(void) {
    cpu_set_t mask;
    long count = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask)
                                                               : sysconf(_SC_NPROCESSORS_ONLN);
    if (count <= 1)
        return 1;
    unsigned quota = lcz_cgroup_cpu_limit("/proc/self/cgroup", "/sys/fs/cgroup");
    return (unsigned)lcz_at_most((uint64_t)count, quota);
}
