#include "base/thread_pool.h"

#include "base/link.h"
#include "base/lock.h"
#include "base/thread.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A task is paused once it has run this long while others wait. */
#define TURN_NS 3000000
#define YIELDS_PER_CHECK 128

/* Each paused task keeps a thread. With this many, the rest run on without a pause. */
#define MAX_PAUSED 64

/* How long a task that has shared its work looks for its helpers to leave, before it sleeps. */
#define SPIN_NS 30000

struct thread_pool {
    const char *name;
    unsigned width;
    atomic_uint queued;  /* the length of `tasks` */
    atomic_uint running; /* threads that are in a task or helping one; these two change under the mutex */

    pthread_mutex_t mutex;
    pthread_cond_t has_work, has_lost_helper;
    struct queue tasks;
    struct link *shares; /* that have seats left */
    unsigned idle, thread_count;
    bool is_stopping;
    pthread_t threads[MAX_POOL_WIDTH + MAX_PAUSED];
};

/* Stands in the queue for a task that has been paused. Its `run` is NULL. */
struct pause {
    struct task task;
    pthread_cond_t has_ended;
    bool is_over;
};

struct share {
    struct link link;
    shared_work *work;
    void *context;
    uint32_t count;
    unsigned seats_taken;
    atomic_uint next, helpers;
    atomic_bool lacks_memory;
};

_Thread_local int thread_pool_countdown;
static _Thread_local struct thread_pool *own_pool; /* while this thread is in a task, or helps one */
static _Thread_local uint64_t turn_began_ns;

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Sharing. */

struct seat {
    struct thread_pool *pool;
    struct share *share;
    unsigned number;
};

/* A helper takes no more once a task needs its place. */
static void take_items(void *context)
{
    const struct seat *seat = context;
    struct share *share = seat->share;
    while (seat->number == 0 || seat->pool->queued == 0) {
        uint32_t index = atomic_fetch_add(&share->next, 1);
        if (index >= share->count) return;
        share->work(share->context, index, seat->number);
    }
}

static void work_in_seat(struct seat seat)
{
    if (!memory_attempt(take_items, &seat)) seat.share->lacks_memory = true;
}

/* This and the functions down to serve() are called with the mutex held.
 *
 * A helper can be paused like a task. Those who wait for helpers keep their places, but never all: each found
 * a place free when it began to share. */
static void help(struct thread_pool *pool, struct share *share)
{
    unsigned number = share->seats_taken++;
    if (share->seats_taken == pool->width) link_leave(&share->link);
    share->helpers++;
    pthread_mutex_unlock(&pool->mutex);
    own_pool = pool;
    turn_began_ns = now_ns();
    work_in_seat((struct seat){pool, share, number});
    own_pool = NULL;
    pthread_mutex_lock(&pool->mutex);
    if (share->next >= share->count) link_leave(&share->link);
    share->helpers--; /* after which the share may be gone */
    pthread_cond_broadcast(&pool->has_lost_helper);
}

/* Running. */

static void *serve(void *context);

static int add_thread(struct thread_pool *pool)
{
    if (pool->thread_count == pool->width + MAX_PAUSED) return -1;
    int result = thread_start(&pool->threads[pool->thread_count], pool->name, serve, pool);
    if (result != 0) return result;
    pool->thread_count++;
    pool->idle++;
    return 0;
}

static void enqueue(struct thread_pool *pool, struct task *task)
{
    queue_push(&pool->tasks, &task->link);
    pool->queued++;
}

static struct task *admit_first(struct thread_pool *pool)
{
    pool->queued--;
    pool->running++;
    return CONTAINER_OF(queue_pop(&pool->tasks), struct task, link);
}

/* Lets paused tasks go on, while they are first and there is room. Returns whether there is then work for an
 * idle thread. */
static bool resume_paused(struct thread_pool *pool)
{
    while (pool->running < pool->width && pool->tasks.first && !QUEUE_FIRST(pool->tasks, struct task)->run) {
        struct pause *pause = CONTAINER_OF(admit_first(pool), struct pause, task);
        pause->is_over = true;
        pthread_cond_signal(&pause->has_ended);
    }
    return pool->running < pool->width && (pool->tasks.first || pool->shares);
}

/* Returns whether `has_work` is to be signalled. The thread that wakes calls this in its turn. */
static bool needs_thread(struct thread_pool *pool)
{
    return resume_paused(pool) && (pool->idle > 0 || add_thread(pool) == 0);
}

static void run(struct thread_pool *pool, struct task *task)
{
    pthread_mutex_unlock(&pool->mutex);
    own_pool = pool;
    turn_began_ns = now_ns();
    task->run(task);
    own_pool = NULL;
    pthread_mutex_lock(&pool->mutex);
}

static void *serve(void *context)
{
    struct thread_pool *pool = context;
    pthread_mutex_lock(&pool->mutex);
    for (;;) {
        if (!resume_paused(pool)) {
            if (pool->is_stopping && pool->running == 0) break;
            pthread_cond_wait(&pool->has_work, &pool->mutex);
            continue;
        }
        pool->idle--;
        struct task *task = pool->tasks.first ? admit_first(pool) : NULL;
        if (!task) pool->running++;
        if (needs_thread(pool)) pthread_cond_signal(&pool->has_work);
        if (task)
            run(pool, task);
        else
            help(pool, CONTAINER_OF(pool->shares, struct share, link));
        pool->running--;
        pool->idle++;
    }
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->mutex);
    return NULL;
}

/* Signalling afterwards spares the thread that wakes a wait for the mutex. */
static void unlock_and_wake(struct thread_pool *pool)
{
    bool wakes = needs_thread(pool);
    pthread_mutex_unlock(&pool->mutex);
    if (wakes) pthread_cond_signal(&pool->has_work);
}

struct thread_pool *thread_pool_start(unsigned width, const char *name, struct error *error)
{
    struct thread_pool *pool = memory_allocate(sizeof *pool);
    pool->name = name;
    pool->width = width;
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pthread_cond_init(&pool->has_lost_helper, NULL);

    int result = 0;
    pthread_mutex_lock(&pool->mutex);
    while (pool->thread_count < width && result == 0) result = add_thread(pool);
    pthread_mutex_unlock(&pool->mutex);
    if (result == 0) return pool;
    error_set(error, ERROR_STORAGE_UNAVAILABLE, "can't start %u threads: %s", width, strerror(result));
    thread_pool_stop(pool);
    return NULL;
}

void thread_pool_stop(struct thread_pool *pool)
{
    if (!pool) return;
    pthread_mutex_lock(&pool->mutex);
    pool->is_stopping = true;
    pthread_cond_broadcast(&pool->has_work);
    for (unsigned i = 0; i < pool->thread_count; i++) { /* which may yet grow */
        pthread_mutex_unlock(&pool->mutex);
        pthread_join(pool->threads[i], NULL);
        pthread_mutex_lock(&pool->mutex);
    }
    pthread_mutex_unlock(&pool->mutex);
    free(pool);
}

void thread_pool_submit(struct thread_pool *pool, struct task *task)
{
    pthread_mutex_lock(&pool->mutex);
    enqueue(pool, task);
    unlock_and_wake(pool);
}

double thread_pool_cpu_seconds(struct thread_pool *pool)
{
    double seconds = 0;
    pthread_mutex_lock(&pool->mutex);
    for (unsigned i = 0; i < pool->thread_count; i++) {
        clockid_t clock;
        struct timespec time;
        if (pthread_getcpuclockid(pool->threads[i], &clock) == 0 && clock_gettime(clock, &time) == 0)
            seconds += (double)time.tv_sec + (double)time.tv_nsec / 1e9;
    }
    pthread_mutex_unlock(&pool->mutex);
    return seconds;
}

bool thread_pool_is_inside(void)
{
    return own_pool != NULL;
}

bool thread_pool_has_queue(void)
{
    return own_pool && own_pool->queued > 0;
}

/* Only while another thread is there to run the next task, or all could end up paused behind it. */
static void pause_task(struct thread_pool *pool)
{
    struct pause pause = {.has_ended = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&pool->mutex);
    if (pool->tasks.first && pool->running == pool->width && (pool->idle > 0 || add_thread(pool) == 0)) {
        enqueue(pool, &pause.task);
        pool->running--;
        if (needs_thread(pool)) pthread_cond_signal(&pool->has_work);
        while (!pause.is_over) pthread_cond_wait(&pause.has_ended, &pool->mutex);
    }
    pthread_mutex_unlock(&pool->mutex);
    pthread_cond_destroy(&pause.has_ended);
    turn_began_ns = now_ns();
}

void thread_pool_check_time(void)
{
    thread_pool_countdown = YIELDS_PER_CHECK;
    if (thread_pool_has_queue() && !lock_held() && now_ns() - turn_began_ns >= TURN_NS) pause_task(own_pool);
}

unsigned thread_pool_width(void)
{
    return own_pool ? own_pool->width : 1;
}

bool thread_pool_has_room(void)
{
    return own_pool && own_pool->running + own_pool->queued < own_pool->width;
}

static void await_helpers(struct thread_pool *pool, struct share *share)
{
    pthread_mutex_lock(&pool->mutex);
    link_leave(&share->link);
    pthread_mutex_unlock(&pool->mutex);
    for (uint64_t end_ns = now_ns() + SPIN_NS; share->helpers > 0 && now_ns() < end_ns;) continue;
    if (share->helpers == 0) return;
    pthread_mutex_lock(&pool->mutex);
    while (share->helpers > 0) pthread_cond_wait(&pool->has_lost_helper, &pool->mutex);
    pthread_mutex_unlock(&pool->mutex);
}

void thread_pool_share(uint32_t count, shared_work *work, void *context)
{
    struct thread_pool *pool = own_pool;
    if (count < 2 || !thread_pool_has_room()) {
        for (uint32_t i = 0; i < count; i++) work(context, i, 0);
        return;
    }
    struct share share = {.work = work, .context = context, .count = count, .seats_taken = 1};
    pthread_mutex_lock(&pool->mutex);
    link_join(&pool->shares, &share.link);
    unlock_and_wake(pool);
    work_in_seat((struct seat){pool, &share, 0});
    await_helpers(pool, &share);
    if (share.lacks_memory) memory_exhausted();
}
