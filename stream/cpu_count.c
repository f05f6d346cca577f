/* Reads the affinity mask, the resource limits, and the limits of cgroups, versions 1 and 2. */
#include "stream/cpu_count.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "stream/amounts.h"

enum {
    /* Four slots, a stack, and the codec's working memory at the highest level. */
    THREAD_MEMORY = 64 << 20,
    /* glibc also reserves this much for a thread's heap, used or not. */
    THREAD_ADDRESSES = THREAD_MEMORY + (64 << 20),
};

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

static size_t threads_within(uint64_t bytes, uint64_t each) {
    return lcz_at_least(lcz_at_most(bytes / each, LCZ_MAX_THREADS), 1);
}

static size_t cpu_limit(const char *folder, bool unified) {
    long long quota = read_number(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota <= 0)
        return LCZ_MAX_THREADS;
    long long period = read_number(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
    if (period <= 0)
        return LCZ_MAX_THREADS;
    return lcz_at_most((uint64_t)((quota - 1) / period + 1), LCZ_MAX_THREADS);
}

static size_t memory_limit(const char *folder, bool unified) {
    long long bytes = read_number(folder, unified ? "memory.max" : "memory.limit_in_bytes", 0);
    return bytes > 0 ? threads_within((uint64_t)bytes, THREAD_MEMORY) : LCZ_MAX_THREADS;
}

typedef struct {
    const char *name;
    size_t (*limit)(const char *folder, bool unified);
} controller;

/* A container sees its own group at the mount point, whatever path it is told, so the walk goes
 * on past folders that are missing. */
static size_t ancestry_limit(const char *root, const char *group, controller kind, bool unified) {
    char folder[PATH_MAX];
    size_t limit = LCZ_MAX_THREADS;
    int top = snprintf(folder, sizeof folder, "%s/%s", root, unified ? "." : kind.name);
    if (top < 0 || (size_t)top + strlen(group) >= sizeof folder)
        return limit;
    snprintf(folder + top, sizeof folder - (size_t)top, "%s", strcmp(group, "/") ? group : "");
    for (;;) {
        limit = lcz_at_most(kind.limit(folder, unified), limit);
        char *slash = strrchr(folder + top, '/');
        if (!slash)
            return limit;
        *slash = 0;
    }
}

/* Version 2 has one hierarchy for all controllers, and its line names none. */
static size_t hierarchy_limit(const char *root, const char *group, char *names) {
    static const controller kinds[] = {{"cpu", cpu_limit}, {"memory", memory_limit}};
    size_t limit = LCZ_MAX_THREADS;
    for (char *name; (name = strsep(&names, ","));)
        for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
            if (!*name || strcmp(name, kinds[i].name) == 0)
                limit = lcz_at_most(ancestry_limit(root, group, kinds[i], !*name), limit);
    return limit;
}

unsigned lcz_cgroup_thread_limit(const char *membership, const char *root) {
    char text[4096];
    char *lines = read_text(membership, text, sizeof text);
    size_t limit = LCZ_MAX_THREADS;
    /* Each line is "hierarchy:controllers:path". */
    for (char *line; (line = strsep(&lines, "\n"));) {
        strsep(&line, ":");
        char *names = strsep(&line, ":");
        if (line)
            limit = lcz_at_most(hierarchy_limit(root, line, names), limit);
    }
    return (unsigned)limit;
}

unsigned lcz_cpu_count(void) {
    cpu_set_t mask;
    long count = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask)
                                                               : sysconf(_SC_NPROCESSORS_ONLN);
    if (count <= 1)
        return 1;
    unsigned quota = lcz_cgroup_thread_limit("/proc/self/cgroup", "/sys/fs/cgroup");
    return (unsigned)lcz_at_most((uint64_t)count, quota);
}

/* Field `field` of statm has the pages that count against `limit` already. */
static size_t resource_limit(struct rlimit limit, int field, uint64_t each) {
    if (limit.rlim_cur == RLIM_INFINITY)
        return LCZ_MAX_THREADS;
    uint64_t used = (uint64_t)(read_number("/proc/self", "statm", field) * sysconf(_SC_PAGESIZE));
    return threads_within(limit.rlim_cur > used ? limit.rlim_cur - used : 0, each);
}

unsigned lcz_thread_count(unsigned asked) {
    enum { STATM_SIZE = 0, STATM_DATA = 5 };
    size_t count = asked ? asked : lcz_cpu_count();
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0)
        count = lcz_at_most(resource_limit(limit, STATM_SIZE, THREAD_ADDRESSES), count);
    if (getrlimit(RLIMIT_DATA, &limit) == 0)
        count = lcz_at_most(resource_limit(limit, STATM_DATA, THREAD_MEMORY), count);
    return (unsigned)count;
}
