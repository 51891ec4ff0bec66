#include "service/realtime.h"

#include "sim/timeline.h"

/* A world that is further behind than this gives up the rest, so its time runs slow. No scan is skipped. */
#define MAX_BACKLOG_MS 1000

/* In a large world something is due every millisecond, and a commit for each would cost more than the scans.
 * So left to itself a world catches up at most this often. Events keep their exact times. */
#define TICK_MS 4

/* How often a clock that storage has stopped looks whether it can go on. */
#define RETRY_MS 100

static bool is_on_the_clock(const struct runner *runner)
{
    return runner->world && runner->world->settings.clock == CLOCK_KIND_REALTIME && !runner_is_held(runner);
}

void realtime_review(struct runner *runner, int64_t wall_ms)
{
    struct conditions now = runner_conditions(runner);
    bool may_run = is_on_the_clock(runner) && !now.storage_failure && !now.is_backlogged;
    if (may_run && !runner->clock_is_running) {
        runner->clock_origin_ms = wall_ms - runner->world->now_ms;
        runner->paused_ms = now.paused_ms;
    }
    runner->clock_is_running = may_run;
}

void realtime_catch_up(struct runner *runner, int64_t wall_ms)
{
    realtime_review(runner, wall_ms);
    if (!runner->clock_is_running) return;

    /* The backlog is counted from the first thing due: a world with nothing to do can't be behind. */
    int64_t present_ms = wall_ms - runner->clock_origin_ms;
    int64_t due_ms = timeline_next_ms(runner->world);
    int64_t forgiven_ms = due_ms < present_ms - MAX_BACKLOG_MS ? present_ms - MAX_BACKLOG_MS - due_ms : 0;

    /* The wall clock has left out any pause, so no ttl runs out in one. To the game it is lost time all the
     * same, and is reported with the first work that it has delayed. */
    int64_t pause_ms = runner_conditions(runner).paused_ms - runner->paused_ms;
    if (due_ms <= present_ms)
        runner->env->report_lag(runner->env, runner->key, present_ms - due_ms + pause_ms,
                                forgiven_ms + pause_ms);
    if (due_ms <= present_ms || due_ms == NEVER) runner->paused_ms += pause_ms;
    runner->clock_origin_ms += forgiven_ms;
    runner->caught_up_ms = wall_ms;
    timeline_advance_to(runner->world, present_ms - forgiven_ms);
}

int64_t realtime_next_ms(struct runner *runner, int64_t wall_ms)
{
    realtime_review(runner, wall_ms);
    if (!is_on_the_clock(runner)) return NEVER;
    if (!runner->clock_is_running) return wall_ms + RETRY_MS;
    int64_t due_ms = timeline_next_ms(runner->world);
    if (due_ms == NEVER) return NEVER;
    return MAX(due_ms + runner->clock_origin_ms, runner->caught_up_ms + TICK_MS);
}
