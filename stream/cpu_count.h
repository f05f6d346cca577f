/* How many threads this process can keep busy, and has the memory for. */
#ifndef LCZ_STREAM_CPU_COUNT_H
#define LCZ_STREAM_CPU_COUNT_H

enum { LCZ_MAX_THREADS = 1024 };

/* The CPUs in the affinity mask, or fewer if the cgroup's limits call for that. */
unsigned lcz_cpu_count(void);

/* `asked` threads, or lcz_cpu_count for 0, as far as the limits of setrlimit(2) leave room for
 * them. At least 1. */
unsigned lcz_thread_count(unsigned asked);

/* The threads that the tightest CPU quota, rounded up, and the tightest memory limit allow, on the
 * groups that the file `membership` names and on those above them, under the mount point `root`.
 * LCZ_MAX_THREADS where there is neither. */
unsigned lcz_cgroup_thread_limit(const char *membership, const char *root);

#endif
