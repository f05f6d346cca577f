/* POSIX threads. */
#include "os/threads.h"

#include <sched.h>
#include <signal.h>
#include <unistd.h>

void lcz_lock_init(lcz_lock *lock) {
    pthread_mutex_init(lock, NULL);
}

void lcz_lock_init_recursive(lcz_lock *lock) {
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(lock, &recursive);
    pthread_mutexattr_destroy(&recursive);
}

void lcz_lock_destroy(lcz_lock *lock) {
    pthread_mutex_destroy(lock);
}

void lcz_lock_take(lcz_lock *lock) {
    pthread_mutex_lock(lock);
}

void lcz_lock_release(lcz_lock *lock) {
    pthread_mutex_unlock(lock);
}

void lcz_condition_init(lcz_condition *condition) {
    pthread_cond_init(condition, NULL);
}

void lcz_condition_destroy(lcz_condition *condition) {
    pthread_cond_destroy(condition);
}

void lcz_condition_wait(lcz_condition *condition, lcz_lock *lock) {
    pthread_cond_wait(condition, lock);
}

void lcz_condition_wake_one(lcz_condition *condition) {
    pthread_cond_signal(condition);
}

void lcz_condition_wake_all(lcz_condition *condition) {
    pthread_cond_broadcast(condition);
}

static void *enter(void *argument) {
    const lcz_os_thread *thread = argument;
    thread->run(thread->user);
    return NULL;
}

/* The thread inherits a full signal mask. */
bool lcz_os_thread_start(lcz_os_thread *thread, size_t stack_bytes) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, stack_bytes);
    sigset_t all, saved;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    bool started = pthread_create(&thread->id, &attributes, enter, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

void lcz_os_thread_join(lcz_os_thread *thread) {
    pthread_join(thread->id, NULL);
}

void lcz_os_yield(void) {
    sched_yield();
}

int lcz_os_process(void) {
    return getpid();
}
