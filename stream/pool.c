/* A queue of tasks, and threads that start only as the queue needs them. */
#include "stream/pool.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

/* The default, often 8 MiB each, would count against a limit on address space. */
enum { STACK_BYTES = 2 << 20 };

struct lcz_thread {
    pthread_t id;
    lcz_pool *pool;
    lcz_thread *next;
    lcz_worker worker;
};

void lcz_pool_init(lcz_pool *pool, unsigned limit) {
    pool->limit = limit;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->wake, NULL);
    /* Without threads, a task's last act may be to run the next one. */
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&pool->guest_lock, &recursive);
    pthread_mutexattr_destroy(&recursive);
}

/* Returns NULL when the pool stops. */
static lcz_task *next_task(lcz_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->idle++;
    while (!pool->first && !pool->stopping)
        pthread_cond_wait(&pool->wake, &pool->lock);
    pool->idle--;
    lcz_task *task = pool->first;
    if (task) {
        pool->first = task->next;
        pool->queued--;
    }
    pthread_mutex_unlock(&pool->lock);
    return task;
}

static void *serve(void *argument) {
    lcz_thread *thread = argument;
    for (lcz_task *task; (task = next_task(thread->pool));)
        task->run(task, &thread->worker);
    return NULL;
}

/* The thread inherits a full signal mask, so that the program's handlers never run on it. */
static bool spawn(lcz_thread *thread) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t all, saved;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    bool spawned = pthread_create(&thread->id, &attributes, serve, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    pthread_attr_destroy(&attributes);
    return spawned;
}

static void add_thread(lcz_pool *pool) {
    lcz_thread *thread = lcz_new(sizeof *thread);
    if (!thread)
        return;
    thread->pool = pool;
    pool->owner = getpid();
    if (!spawn(thread)) {
        lcz_delete(thread);
        pool->limit = pool->started;
        return;
    }
    thread->next = pool->threads;
    pool->threads = thread;
    pool->started++;
}

static void enqueue(lcz_pool *pool, lcz_task *task) {
    lcz_task **link = task->urgent || !pool->first ? &pool->first : &pool->last->next;
    task->next = *link;
    *link = task;
    if (!task->next)
        pool->last = task;
    pool->queued++;
}

bool lcz_pool_offer(lcz_pool *pool, lcz_task *task) {
    pthread_mutex_lock(&pool->lock);
    if (pool->queued >= pool->idle && pool->started < pool->limit)
        add_thread(pool);
    bool accepted = pool->started > 0;
    if (accepted)
        enqueue(pool, task);
    pthread_mutex_unlock(&pool->lock);
    if (accepted)
        pthread_cond_signal(&pool->wake);
    return accepted;
}

void lcz_pool_run_here(lcz_pool *pool, lcz_task *task) {
    pthread_mutex_lock(&pool->guest_lock);
    task->run(task, &pool->guest);
    pthread_mutex_unlock(&pool->guest_lock);
}

void lcz_pool_submit(lcz_pool *pool, lcz_task *task) {
    if (!lcz_pool_offer(pool, task))
        lcz_pool_run_here(pool, task);
}

void lcz_pool_stop(lcz_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
    while (pool->threads) {
        lcz_thread *thread = pool->threads;
        pool->threads = thread->next;
        pthread_join(thread->id, NULL);
        lcz_worker_free(&thread->worker);
        lcz_delete(thread);
    }
    pthread_mutex_lock(&pool->guest_lock);
    lcz_worker_free(&pool->guest);
    pthread_mutex_unlock(&pool->guest_lock);
    pool->started = 0;
    pool->stopping = false;
    pool->owner = 0;
}

void lcz_pool_destroy(lcz_pool *pool) {
    pthread_mutex_destroy(&pool->guest_lock);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->lock);
}

bool lcz_pool_is_orphan(const lcz_pool *pool) {
    pid_t owner = pool->owner;
    return owner != 0 && owner != getpid();
}

void lcz_pool_adopt(lcz_pool *pool) {
    unsigned limit = pool->limit;
    memset(pool, 0, sizeof *pool);
    lcz_pool_init(pool, limit);
}
