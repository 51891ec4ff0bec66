#include "service/turns.h"

#include "base/log.h"
#include "base/memory.h"
#include "service/commit.h"
#include "service/job_steps.h"
#include "service/maintenance.h"
#include "service/realtime.h"
#include "service/subscriber.h"
#include "service/undo.h"

/* Between looks at the time. */
#define SCANS_PER_STEP 32

/* How long a world waits to be loaded again, when doing so at once would only fail again. */
#define RELOAD_DELAY_MS 250

struct turn {
    struct runner *runner;
    uint64_t deadline_ns;
    bool is_done;
};

static struct job *first_job(const struct runner *runner)
{
    return runner->jobs.first ? CONTAINER_OF(runner->jobs.first, struct job, link) : NULL;
}

/* Returns whether there is anything more to do. */
static bool step_between_jobs(struct runner *runner)
{
    struct service *service = runner->service;
    struct world *world = runner->world;
    if (runner->is_being_deleted) return false;

    /* Mere passing of time is saved only when someone may have seen it. */
    if (world && (ledger_has_news(&runner->ledger, world) || service->stopping)) commit_changes(runner);
    if (recording_roll(runner)) return true;
    int64_t wall_ms = service_wall_ms(service);
    maintenance_do(runner, wall_ms);

    if (first_job(runner)) {
        if (world && store_failure(service->store) && world->now_ms != runner->ledger.saved_ms) {
            runner->is_lost =
                true; /* that time can't be saved now, so go back to what was, keeping the jobs */
            return true;
        }
        runner->stage = STAGE_CATCHING_UP;
    } else if (service->stopping || realtime_next_ms(runner, wall_ms) > wall_ms) {
        return false;
    }
    realtime_catch_up(runner, wall_ms);
    return true;
}

/* Returns whether there is anything more to do. */
static bool step_in_job(struct runner *runner)
{
    struct job *job = first_job(runner);
    if (!job_work(job, runner)) return true;
    enum progress saving =
        job->kind == JOB_IMPORT && job->error.code == ERROR_NONE ? commit_import(runner) : PROGRESS_DONE;
    if (saving != PROGRESS_DONE) return saving == PROGRESS_MADE;

    job_conclude(job, runner);
    queue_pop(&runner->jobs);
    runner->stage = STAGE_BETWEEN_JOBS;
    commit_await(runner, job);
    return true;
}

/* Returns whether the world is usable again. */
static bool recover(struct runner *runner)
{
    bool cannot_wait = runner->service->stopping && first_job(runner); /* no timer fires any more */
    if (runner->commits_in_flight > 0 ||
        (service_wall_ms(runner->service) < runner->reload_ms && !cannot_wait))
        return false;
    struct error error;
    int64_t number = runner->ledger.number;
    if (!(runner->stage == STAGE_UNDOING ? undo_finish : runner_load)(runner, &error)) {
        log_error("%s", error.detail);
        runner_lose(runner, RELOAD_DELAY_MS);
        return false;
    }
    if (runner->world)
        subscribers_wake(runner);
    else
        subscribers_end_with_world(runner);
    /* An import that failed has left its parts, which may be what filled the disk. */
    if (number && number != runner->ledger.number) commit_deletion(runner, number, COMMIT_MAINTENANCE);
    return true;
}

static bool step(struct runner *runner)
{
    if (runner->is_lost || runner->stage == STAGE_UNDOING) return recover(runner);
    bool is_done = !runner->world || agenda_work(runner->world, SCANS_PER_STEP);
    if (runner->stage == STAGE_APPLYING && !job_check_progress(first_job(runner), runner)) {
        undo_begin(runner);
        return true;
    }
    if (!is_done) {
        commit_part(runner);
        return true;
    }
    switch (runner->stage) {
    case STAGE_BETWEEN_JOBS: return step_between_jobs(runner);
    case STAGE_CATCHING_UP:
        job_begin(first_job(runner), runner);
        runner->stage = STAGE_APPLYING;
        return true;
    case STAGE_APPLYING: return step_in_job(runner);
    case STAGE_UNDOING: break;
    }
    return false;
}

static void take_steps(void *context)
{
    struct turn *turn = context;
    do {
        turn->is_done = !step(turn->runner);
    } while (!turn->is_done && uv_hrtime() < turn->deadline_ns);
}

static void on_timer(uv_timer_t *handle)
{
    struct runner *runner = handle->data;
    service_schedule(runner->service, runner);
}

static int64_t next_turn_ms(struct runner *runner, int64_t wall_ms)
{
    /* A commit wakes the runner when it is finished. */
    if ((runner->is_being_deleted || runner->stage == STAGE_APPLYING) && !runner->is_lost) return NEVER;
    if (runner->stage == STAGE_UNDOING) return NEVER;
    if (runner->is_lost) return runner->commits_in_flight > 0 ? NEVER : runner->reload_ms;

    int64_t clock_ms = realtime_next_ms(runner, wall_ms);
    int64_t maintenance_ms = maintenance_next_ms(runner);
    return clock_ms < maintenance_ms ? clock_ms : maintenance_ms;
}

static void rest(struct runner *runner)
{
    int64_t wall_ms = service_wall_ms(runner->service);
    int64_t next_ms = next_turn_ms(runner, wall_ms);
    if (next_ms == NEVER)
        uv_timer_stop(&runner->timer);
    else
        uv_timer_start(&runner->timer, on_timer, next_ms > wall_ms ? (uint64_t)(next_ms - wall_ms) : 0, 0);
}

void turns_work(struct runner *runner, uint64_t deadline_ns)
{
    /* Here rather than at each commit, so that a subscriber gets one write for all that have come in. */
    if (runner->has_new_events) subscribers_wake(runner);
    runner->has_new_events = false;

    struct turn turn = {.runner = runner, .deadline_ns = deadline_ns};
    if (!memory_attempt(take_steps, &turn)) {
        log_error("ran out of memory in the world \"%s\", which will be loaded again", runner->key);
        runner_lose(runner, RELOAD_DELAY_MS);
    } else if (!turn.is_done) {
        service_schedule(runner->service, runner);
    } else if (runner->world || runner->is_lost || runner->is_ready || runner->commits_in_flight > 0) {
        rest(runner);
    } else {
        map_remove(&runner->service->runners, runner);
        runner_destroy(runner);
    }
}
