#include "service/scheduler.h"

#include "service/lifecycle.h"
#include "service/runner_work.h"

/* How long the worlds may work before the loop looks at its sockets again. */
#define SLICE_NS 2000000

/* A runner, with what only the scheduler knows of it. */
struct entry {
    struct runner runner;
    struct scheduler *scheduler;
    uv_timer_t timer;
    struct queue_link link;
    bool is_ready;
};

struct runner *scheduler_find(const struct scheduler *scheduler, const char *owner, const char *name)
{
    return map_find(&scheduler->runners, phrase_printf("%s:%s", owner, name).text);
}

struct runner *scheduler_add(struct scheduler *scheduler, const char *owner, const char *name)
{
    map_reserve(&scheduler->runners);
    struct entry *entry = memory_allocate(sizeof *entry);
    struct runner *runner = &entry->runner;
    snprintf(runner->owner, sizeof runner->owner, "%s", owner);
    snprintf(runner->name, sizeof runner->name, "%s", name);
    runner->key_text = phrase_printf("%s:%s", runner->owner, runner->name);
    runner->key = runner->key_text.text;
    runner->env = scheduler->env;
    runner->recording =
        (struct recording){.writer = runner->env->recording_writer, .ledger = &runner->ledger};

    entry->scheduler = scheduler;
    uv_timer_init(scheduler->idle.loop, &entry->timer);
    entry->timer.data = entry;
    map_insert(&scheduler->runners, entry);
    return runner;
}

static void add_tally(struct tally *sum, const struct tally *part)
{
    sum->updates += part->updates;
    sum->moves += part->moves;
    sum->scans += part->scans;
    for (size_t i = 0; i < COUNT_OF(sum->decisions); i++) sum->decisions[i] += part->decisions[i];
    for (size_t i = 0; i < COUNT_OF(sum->events); i++) sum->events[i] += part->events[i];
}

struct tally scheduler_tally(const struct scheduler *scheduler)
{
    struct tally sum = scheduler->retired;
    MAP_EACH (struct runner, runner, scheduler->runners) add_tally(&sum, &runner->tally);
    return sum;
}

static void on_closed(uv_handle_t *handle)
{
    free(handle->data);
}

static void destroy(struct entry *entry)
{
    lifecycle_drop_world(&entry->runner);
    add_tally(&entry->scheduler->retired, &entry->runner.tally);
    uv_close((uv_handle_t *)&entry->timer, on_closed);
}

static void on_timer(uv_timer_t *handle)
{
    scheduler_wake(handle->data);
}

static void set_timer(struct entry *entry)
{
    int64_t wall_ms = runner_wall_ms(&entry->runner);
    int64_t next_ms = runner_next_work_ms(&entry->runner, wall_ms);
    if (next_ms == NEVER)
        uv_timer_stop(&entry->timer);
    else
        uv_timer_start(&entry->timer, on_timer, next_ms > wall_ms ? (uint64_t)(next_ms - wall_ms) : 0, 0);
}

static void give_turn(struct entry *entry, uint64_t deadline_ns)
{
    struct runner *runner = &entry->runner;
    entry->is_ready = false;
    if (runner_work(runner, deadline_ns)) {
        scheduler_wake(runner); /* at the back of the queue */
    } else if (runner->world || runner->is_lost || entry->is_ready || runner->commits_in_flight > 0) {
        set_timer(entry);
    } else {
        map_remove(&entry->scheduler->runners, entry);
        destroy(entry);
    }
}

static void work_one_slice(uv_idle_t *handle)
{
    struct scheduler *scheduler = handle->data;
    uint64_t deadline_ns = uv_hrtime() + SLICE_NS;
    for (struct queue_link *link; (link = queue_pop(&scheduler->ready));) {
        give_turn(CONTAINER_OF(link, struct entry, link), deadline_ns);
        if (uv_hrtime() >= deadline_ns) break;
    }
    if (!scheduler->ready.first) uv_idle_stop(handle);
}

void scheduler_wake(struct runner *runner)
{
    struct entry *entry = CONTAINER_OF(runner, struct entry, runner);
    if (entry->is_ready) return;
    entry->is_ready = true;
    queue_push(&entry->scheduler->ready, &entry->link);
    uv_idle_start(&entry->scheduler->idle, work_one_slice);
}

void scheduler_drain(struct scheduler *scheduler)
{
    while (scheduler->ready.first) work_one_slice(&scheduler->idle);
}

void scheduler_open(struct scheduler *scheduler, uv_loop_t *loop, struct environment *env)
{
    *scheduler = (struct scheduler){.env = env, .idle.data = scheduler};
    uv_idle_init(loop, &scheduler->idle);
}

void scheduler_close(struct scheduler *scheduler)
{
    MAP_EACH (struct entry, entry, scheduler->runners) destroy(entry);
    map_free(&scheduler->runners);
    uv_close((uv_handle_t *)&scheduler->idle, NULL);
}
