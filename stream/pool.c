/* A queue of tasks, and threads that start only as the queue needs them. */
#include "stream/pool.h"

#include <string.h>

/* glibc's default of 8 MiB would count against a limit on address space, and musl's is 128 KiB. */
enum { STACK_BYTES = 2 << 20 };

struct lcz_thread {
    lcz_os_thread system;
    lcz_pool *pool;
    lcz_thread *next;
    lcz_worker worker;
};

void lcz_pool_init(lcz_pool *pool, unsigned limit) {
    pool->limit = limit;
    lcz_lock_init(&pool->lock);
    lcz_condition_init(&pool->wake);
    /* Without threads, a task's last act may be to run the next one. */
    lcz_lock_init_recursive(&pool->guest_lock);
}

/* Returns NULL when the pool stops. */
static lcz_task *next_task(lcz_pool *pool) {
    lcz_lock_take(&pool->lock);
    pool->idle++;
    while (!pool->first && !pool->stopping)
        lcz_condition_wait(&pool->wake, &pool->lock);
    pool->idle--;
    lcz_task *task = pool->first;
    if (task) {
        pool->first = task->next;
        pool->queued--;
    }
    lcz_lock_release(&pool->lock);
    return task;
}

static void serve(void *argument) {
    lcz_thread *thread = argument;
    for (lcz_task *task; (task = next_task(thread->pool));)
        task->run(task, &thread->worker);
}

static void add_thread(lcz_pool *pool) {
    lcz_thread *thread = lcz_new(sizeof *thread);
    if (!thread)
        return;
    thread->system = (lcz_os_thread){.run = serve, .user = thread};
    thread->pool = pool;
    pool->owner = lcz_os_process();
    if (!lcz_os_thread_start(&thread->system, STACK_BYTES)) {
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
    lcz_lock_take(&pool->lock);
    if (pool->queued >= pool->idle && pool->started < pool->limit)
        add_thread(pool);
    bool accepted = pool->started > 0;
    if (accepted)
        enqueue(pool, task);
    lcz_lock_release(&pool->lock);
    if (accepted)
        lcz_condition_wake_one(&pool->wake);
    return accepted;
}

void lcz_pool_run_here(lcz_pool *pool, lcz_task *task) {
    lcz_lock_take(&pool->guest_lock);
    task->run(task, &pool->guest);
    lcz_lock_release(&pool->guest_lock);
}

void lcz_pool_submit(lcz_pool *pool, lcz_task *task) {
    if (!lcz_pool_offer(pool, task))
        lcz_pool_run_here(pool, task);
}

void lcz_pool_stop(lcz_pool *pool) {
    lcz_lock_take(&pool->lock);
    pool->stopping = true;
    lcz_condition_wake_all(&pool->wake);
    lcz_lock_release(&pool->lock);
    while (pool->threads) {
        lcz_thread *thread = pool->threads;
        pool->threads = thread->next;
        lcz_os_thread_join(&thread->system);
        lcz_worker_free(&thread->worker);
        lcz_delete(thread);
    }
    lcz_lock_take(&pool->guest_lock);
    lcz_worker_free(&pool->guest);
    lcz_lock_release(&pool->guest_lock);
    pool->started = 0;
    pool->stopping = false;
    pool->owner = 0;
}

void lcz_pool_destroy(lcz_pool *pool) {
    lcz_lock_destroy(&pool->guest_lock);
    lcz_condition_destroy(&pool->wake);
    lcz_lock_destroy(&pool->lock);
}

bool lcz_pool_is_orphan(const lcz_pool *pool) {
    int owner = pool->owner;
    return owner != 0 && owner != lcz_os_process();
}

void lcz_pool_adopt(lcz_pool *pool) {
    unsigned limit = pool->limit;
    memset(pool, 0, sizeof *pool);
    lcz_pool_init(pool, limit);
}
