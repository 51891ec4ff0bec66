/* Threads that run tasks in the order of their submission, at most `width` at a time.
 *
 * A task that runs for long keeps no other waiting, however narrow the pool: wherever it calls
 * thread_pool_yield() it may be paused, on its own thread, and go to the back of the queue. And while the
 * pool has room, a task can have idle threads share its work. */
#pragma once

#include "base/error.h"
#include "base/queue.h"

#define MAX_POOL_WIDTH 256

struct thread_pool;

struct task {
    void (*run)(struct task *task);
    struct queue_link link;
};

/* Returns NULL on failure. `name` is for `top` and debuggers, and must outlast the pool. */
struct thread_pool *thread_pool_start(unsigned width, const char *name, struct error *error);

/* Finishes the tasks that have been submitted first. Takes NULL. */
void thread_pool_stop(struct thread_pool *pool);

/* From any thread. The task stays its caller's, and may be submitted again once it has begun. */
void thread_pool_submit(struct thread_pool *pool, struct task *task);

/* The processor time that all its threads have taken. */
double thread_pool_cpu_seconds(struct thread_pool *pool);

/* The rest are about the pool that runs the calling thread. On any other thread they act as a pool of width 1
 * with nothing else to do would, so code that calls them needs no pool. */

bool thread_pool_is_inside(void);

/* Whether a task is waiting for its turn. */
bool thread_pool_has_queue(void);

extern _Thread_local int thread_pool_countdown;
void thread_pool_check_time(void);

/* For each round of a loop that may be long, where a round takes up to some microseconds. It costs a
 * decrement, and does nothing while a lock is held. */
static inline void thread_pool_yield(void)
{
    if (__builtin_expect(--thread_pool_countdown < 0, 0)) thread_pool_check_time();
}

/* The most threads that can share work; and whether any but this one is free to just now. */
unsigned thread_pool_width(void);
bool thread_pool_has_room(void);

/* Calls `work` once for each index below `count`, on this thread and on any that are free, and returns when
 * all the calls have. Calls that overlap have different `seat`s, all below thread_pool_width(), so each seat
 * can have its own room to work in; the caller's is 0. If memory runs out in one, some may not be made, and
 * this then unwinds.
 *
 * A thread takes tens of microseconds to wake, so this pays only for some hundreds of microseconds in all. */
typedef void shared_work(void *context, uint32_t index, unsigned seat);
void thread_pool_share(uint32_t count, shared_work *work, void *context);
