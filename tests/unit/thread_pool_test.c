#include "base/lock.h"
#include "base/thread_pool.h"
#include "tests/unit/suites.h"

#include <sched.h>
#include <stdatomic.h>

enum { TASKS = 8, ITEMS = 1000, WIDTH = 3 };

struct stage {
    atomic_uint begun, running, most_running;
    atomic_uint visits[ITEMS], seated[WIDTH], clashes;
    atomic_bool has_helper, has_unwound;
    bool helpers_lack_memory;
    struct thread_pool *pool;
    struct task latecomer;
};

struct part {
    struct task task;
    struct stage *stage;
};

static void play(struct stage *stage, unsigned width, unsigned count, void (*run)(struct task *task))
{
    struct part parts[TASKS];
    struct thread_pool *pool = thread_pool_start(width, "test", &(struct error){0});
    ck_assert_ptr_nonnull(pool);
    stage->pool = pool;
    for (unsigned i = 0; i < count; i++) {
        parts[i] = (struct part){{.run = run}, stage};
        thread_pool_submit(pool, &parts[i].task);
    }
    thread_pool_stop(pool);
}

/* It can end only if all the others get to begin. */
static void wait_for_the_rest(struct task *task)
{
    struct stage *stage = CONTAINER_OF(task, struct part, task)->stage;
    for (stage->begun++; stage->begun < TASKS; thread_pool_yield()) {
        unsigned running = ++stage->running;
        if (running > stage->most_running) stage->most_running = running;
        stage->running--;
    }
}

START_TEST(long_tasks_take_turns_and_no_more_than_the_width_run)
{
    for (unsigned width = 1; width <= 2; width++) {
        struct stage stage = {0};
        play(&stage, width, TASKS, wait_for_the_rest);
        ck_assert_uint_eq(stage.begun, TASKS);
        ck_assert_uint_le(stage.most_running, width);
    }
}
END_TEST

static void visit(void *context, uint32_t index, unsigned seat)
{
    struct stage *stage = context;
    stage->clashes += stage->seated[seat]++ > 0;
    if (seat > 0) stage->has_helper = true;
    while (!stage->has_helper) sched_yield();
    stage->visits[index]++;
    stage->seated[seat]--;
    if (seat > 0 && stage->helpers_lack_memory) memory_exhausted();
}

static void share_items(void *stage)
{
    thread_pool_share(ITEMS, visit, stage);
}

static void attempt_to_share(struct task *task)
{
    struct stage *stage = CONTAINER_OF(task, struct part, task)->stage;
    stage->has_unwound = !memory_attempt(share_items, stage);
}

START_TEST(shared_work_is_done_once_with_a_seat_to_each_thread)
{
    struct stage stage = {0};
    play(&stage, WIDTH, 1, attempt_to_share);
    for (unsigned i = 0; i < ITEMS; i++) ck_assert_uint_eq(stage.visits[i], 1);
    ck_assert_uint_eq(stage.clashes, 0);
    ck_assert(!stage.has_unwound);
}
END_TEST

START_TEST(a_helper_that_runs_out_of_memory_unwinds_the_task)
{
    struct stage stage = {.helpers_lack_memory = true};
    play(&stage, WIDTH, 1, attempt_to_share);
    ck_assert(stage.has_unwound);
}
END_TEST

static void arrive(struct task *task)
{
    CONTAINER_OF(task, struct stage, latecomer)->begun++;
}

/* The task that shares these never yields, so only a pause of its helper can let the latecomer in. */
static void await_latecomer(void *context, uint32_t index, unsigned seat)
{
    struct stage *stage = context;
    if (seat > 0) thread_pool_submit(stage->pool, &stage->latecomer);
    while (stage->begun == 0)
        if (seat > 0) thread_pool_yield();
    stage->visits[index]++;
}

static void share_waiting(struct task *task)
{
    thread_pool_share(2, await_latecomer, CONTAINER_OF(task, struct part, task)->stage);
}

START_TEST(a_helper_pauses_for_a_task)
{
    struct stage stage = {.latecomer.run = arrive};
    play(&stage, 2, 1, share_waiting);
    ck_assert_uint_eq(stage.begun, 1);
    ck_assert_uint_eq(stage.visits[0] + stage.visits[1], 2);
}
END_TEST

static void run_out_under(void *lock)
{
    lock_take(lock);
    memory_exhausted();
}

START_TEST(running_out_of_memory_releases_a_lock)
{
    struct lock lock = {0};
    ck_assert(!memory_attempt(run_out_under, &lock));
    ck_assert_ptr_null(lock_held());
    ck_assert_int_eq(pthread_mutex_trylock(&lock.mutex), 0);
    pthread_mutex_unlock(&lock.mutex);
}
END_TEST

Suite *thread_pool_suite(void)
{
    return SUITE_OF("thread_pool", long_tasks_take_turns_and_no_more_than_the_width_run,
                    shared_work_is_done_once_with_a_seat_to_each_thread,
                    a_helper_that_runs_out_of_memory_unwinds_the_task, a_helper_pauses_for_a_task,
                    running_out_of_memory_releases_a_lock);
}
