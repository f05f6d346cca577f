/* A queue of tasks, and threads that start only as the queue needs them. */
#ifndef LCZ_STREAM_POOL_H
#define LCZ_STREAM_POOL_H

#include "os/threads.h"
#include "stream/worker.h"

/* The first member of whatever a task works on. The pool forgets it before it runs. */
typedef struct lcz_task {
    void (*run)(struct lcz_task *task, lcz_worker *worker);
    struct lcz_task *next;
    bool urgent; /* goes to the front of the queue */
} lcz_task;

typedef struct lcz_thread lcz_thread;

typedef struct {
    lcz_lock lock;
    lcz_condition wake;
    lcz_task *first, *last;
    lcz_thread *threads;
    unsigned limit, started, idle, queued;
    bool stopping;
    _Atomic int owner; /* the process that started the threads, or 0 */
    lcz_lock guest_lock;
    lcz_worker guest; /* for tasks that run on a thread that is not the pool's */
} lcz_pool;

/* `pool` is zeroed. */
void lcz_pool_init(lcz_pool *pool, unsigned limit);

/* Finishes the queue, ends the threads and frees the workers. The pool can then be used again. */
void lcz_pool_stop(lcz_pool *pool);

/* `pool` is stopped. */
void lcz_pool_destroy(lcz_pool *pool);

/* Returns false, with the task left alone, when no thread is allowed or to be had. */
bool lcz_pool_offer(lcz_pool *pool, lcz_task *task);

/* Runs a task on the calling thread. */
void lcz_pool_run_here(lcz_pool *pool, lcz_task *task);

void lcz_pool_submit(lcz_pool *pool, lcz_task *task);

/* Whether this process is a fork of the one that started the threads, and so has none of them. */
bool lcz_pool_is_orphan(const lcz_pool *pool);

/* Makes an orphan usable. What its threads held is left untouched, as it may be half changed. */
void lcz_pool_adopt(lcz_pool *pool);

#endif
