/* How many threads this process can keep busy. */
#ifndef LCZ_STREAM_CPU_COUNT_H
#define LCZ_STREAM_CPU_COUNT_H

enum { LCZ_MAX_THREADS = 1024 };

/* The CPUs in the affinity mask, or the cgroup's quota rounded up if that is less. */
unsigned lcz_cpu_count(void);

/* The tightest quota, in CPUs rounded up, on the groups that the file `membership` names and on
 * those above them, under the mount point `root`. LCZ_MAX_THREADS where there is none. */
unsigned lcz_cgroup_cpu_limit(const char *membership, const char *root);

#endif
