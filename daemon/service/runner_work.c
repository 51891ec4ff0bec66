#include "service/runner_work.h"

#include "base/log.h"
#include "service/apply.h"
#include "service/commit.h"
#include "service/lifecycle.h"
#include "service/maintenance.h"
#include "service/realtime.h"
#include "service/subscriber.h"
#include "sim/timeline.h"

#include <uv.h>

/* The deadline is looked at after each step. */
#define SCANS_PER_STEP 32

/* How long a world waits to be loaded again, when doing so at once would only fail again. */
#define RELOAD_DELAY_MS 250

/* An import or a level is saved in parts, at a pace that leaves the writer time for others. */
#define PARTS_IN_FLIGHT 4

struct turn {
    struct runner *runner;
    uint64_t deadline_ns;
    bool is_done;
};

/* Returns whether a rolling recording is busy with a new segment, for which the world must stand still. */
static bool roll_recording(struct runner *runner, struct conditions now)
{
    struct recording *recording = &runner->recording;
    bool has_begun = recording->next_opening.exporter != NULL;
    if (!has_begun && (!recording_needs_segment(recording, runner->world) || now.is_stopping ||
                       now.storage_failure || runner_wall_ms(runner) < runner->next_roll_ms))
        return false;
    if (recording_roll(recording, runner->world, commit_draft(runner))) commit_changes(runner);
    return true;
}

/* Returns whether there is anything more to do. */
static bool step_between_jobs(struct runner *runner)
{
    struct conditions now = runner_conditions(runner);
    struct world *world = runner->world;
    if (runner->is_being_deleted) return false;

    /* Mere passing of time is saved only when someone may have seen it. */
    if (world && (ledger_has_news(&runner->ledger, world) || now.is_stopping)) commit_changes(runner);
    if (roll_recording(runner, now)) return true;
    int64_t wall_ms = runner_wall_ms(runner);
    maintenance_do(runner, wall_ms);

    if (runner->jobs.first) {
        if (world && now.storage_failure && world->now_ms != runner->ledger.saved_ms) {
            /* The time that has passed can't be saved, so go back to what was. The jobs are kept. */
            runner->is_lost = true;
            return true;
        }
        runner->stage = STAGE_CATCHING_UP;
    } else if (now.is_stopping || realtime_next_ms(runner, wall_ms) > wall_ms) {
        return false;
    }
    realtime_catch_up(runner, wall_ms);
    return true;
}

static bool is_saved_in_parts(const struct runner *runner, const struct job *job)
{
    return job->error.code == ERROR_NONE &&
           (job->kind == JOB_IMPORT || (job->kind == JOB_UPDATE && runner->world->unsaved.levels.count > 0));
}

/* Returns whether there is anything more to do. */
static bool step_in_job(struct runner *runner, struct job *job)
{
    if (!apply_work(job, runner)) return true;
    if (is_saved_in_parts(runner, job)) {
        if (runner->commits_in_flight >= PARTS_IN_FLIGHT) return false; /* a commit will wake it */
        struct batch *draft = commit_draft(runner);
        if (job->kind == JOB_IMPORT ? !ledger_save_imported(&runner->ledger, runner->world, draft)
                                    : !ledger_save_levels(&runner->ledger, runner->world, draft)) {
            commit_send(runner, COMMIT_PART);
            return true;
        }
    }

    apply_conclude(job, runner);
    queue_pop(&runner->jobs);
    runner->stage = STAGE_BETWEEN_JOBS;
    if (runner->awaited)
        queue_push(&runner->awaited->jobs, &job->link); /* until all that it shows is committed */
    else
        job->finish(job);
    return true;
}

/* Returns whether the world is usable again. */
static bool recover(struct runner *runner)
{
    /* No timer fires once the daemon is stopping. */
    bool cannot_wait = runner_conditions(runner).is_stopping && runner->jobs.first;
    if (runner->commits_in_flight > 0 || (runner_wall_ms(runner) < runner->reload_ms && !cannot_wait))
        return false;
    struct error error;
    int64_t number = runner->ledger.number;
    bool has_written_levels = runner->ledger.levels.has_written;
    if (!(runner->stage == STAGE_UNDOING ? lifecycle_undo : lifecycle_load)(runner, &error)) {
        log_error("%s", error.detail);
        lifecycle_lose(runner, RELOAD_DELAY_MS);
        return false;
    }
    if (runner->world)
        subscribers_wake(runner);
    else
        subscribers_end_with_world(runner);
    /* An import or a level that failed has left its parts, which may be what filled the disk. */
    if (number && number != runner->ledger.number)
        commit_deletion(runner, number, COMMIT_MAINTENANCE);
    else if (has_written_levels)
        commit_stray_levels(runner);
    return true;
}

static bool step(struct runner *runner)
{
    if (runner->is_lost || runner->stage == STAGE_UNDOING) return recover(runner);
    struct job *job = QUEUE_FIRST(runner->jobs, struct job);
    bool is_done = !runner->world || timeline_work(runner->world, SCANS_PER_STEP);
    if (runner->stage == STAGE_APPLYING && !apply_check_progress(job, runner)) {
        /* The draft may drop expired keys, as memory has already. Its other parts will never count. */
        commit_send(runner, COMMIT_PART);
        runner->stage = STAGE_UNDOING;
        return true;
    }
    if (!is_done) {
        commit_part(runner);
        return true;
    }
    switch (runner->stage) {
    case STAGE_BETWEEN_JOBS: return step_between_jobs(runner);
    case STAGE_CATCHING_UP:
        apply_begin(job, runner);
        runner->stage = STAGE_APPLYING;
        return true;
    case STAGE_APPLYING: return step_in_job(runner, job);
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

int64_t runner_next_work_ms(struct runner *runner, int64_t wall_ms)
{
    /* A commit wakes the runner when it is finished. */
    if ((runner->is_being_deleted || runner->stage == STAGE_APPLYING) && !runner->is_lost) return NEVER;
    if (runner->stage == STAGE_UNDOING) return NEVER;
    if (runner->is_lost) return runner->commits_in_flight > 0 ? NEVER : runner->reload_ms;

    int64_t clock_ms = realtime_next_ms(runner, wall_ms);
    int64_t maintenance_ms = maintenance_next_ms(runner);
    return MIN(clock_ms, maintenance_ms);
}

bool runner_work(struct runner *runner, uint64_t deadline_ns)
{
    /* Here rather than at each commit, so that a subscriber gets one write for all that have come in. */
    if (runner->has_new_events) subscribers_wake(runner);
    runner->has_new_events = false;

    struct turn turn = {.runner = runner, .deadline_ns = deadline_ns};
    if (memory_attempt(take_steps, &turn)) return !turn.is_done;
    log_error("ran out of memory in the world \"%s\", which will be loaded again", runner->key);
    lifecycle_lose(runner, RELOAD_DELAY_MS);
    return true;
}
