/* Threads, their locks, and the process that they belong to. */
#ifndef LCZ_OS_THREADS_H
#define LCZ_OS_THREADS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef _WIN32
/* Room for Windows' own types, whose header would bring thousands of macros. */
typedef struct {
    void *state[6];
} lcz_lock;
typedef struct {
    void *state;
} lcz_condition;
typedef void *lcz_os_thread_id;
#else
#include <pthread.h>
typedef pthread_mutex_t lcz_lock;
typedef pthread_cond_t lcz_condition;
typedef pthread_t lcz_os_thread_id;
#endif

#ifdef __cplusplus
extern "C" {
#endif

void lcz_lock_init(lcz_lock *lock);
void lcz_lock_init_recursive(lcz_lock *lock);
void lcz_lock_destroy(lcz_lock *lock);
void lcz_lock_take(lcz_lock *lock);
void lcz_lock_release(lcz_lock *lock);

void lcz_condition_init(lcz_condition *condition);
void lcz_condition_destroy(lcz_condition *condition);
void lcz_condition_wait(lcz_condition *condition, lcz_lock *lock);
void lcz_condition_wake_one(lcz_condition *condition);
void lcz_condition_wake_all(lcz_condition *condition);

/* It must not move until it is joined. */
typedef struct {
    void (*run)(void *user);
    void *user;
    lcz_os_thread_id id;
} lcz_os_thread;

/* The program's signal handlers never run on the new thread. */
bool lcz_os_thread_start(lcz_os_thread *thread, size_t stack_bytes);
void lcz_os_thread_join(lcz_os_thread *thread);

void lcz_os_yield(void);

/* Above 0. It changes in a forked child, which has none of the other threads. */
int lcz_os_process(void);

#ifdef __cplusplus
}
#endif

#endif
