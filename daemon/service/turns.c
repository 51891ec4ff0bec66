#include "service/turns.h"

#include "base/log.h"
#include "base/memory.h"
#include "service/commit.h"
#include "service/job_steps.h"
#include "service/realtime.h"
#include "service/subscriber.h"
#include "service/undo.h"
#include "service/upkeep.h"

/* Between looks at the time. */
#define SCANS_PER_STEP 32

/* How long a world waits to be loaded again, when doing so at once would only fail again. */
#define RELOAD_DELAY_MS 250

struct turn {
    struct host *host;
    uint64_t deadline_ns;
    bool is_done;
};

static struct job *first_job(const struct host *host)
{
    return host->jobs.first ? CONTAINER_OF(host->jobs.first, struct job, link) : NULL;
}

/* Returns whether there is anything more to do. */
static bool step_between_jobs(struct host *host)
{
    struct service *service = host->service;
    struct world *world = host->world;
    if (host->is_being_deleted) return false;

    /* Mere passing of time is saved only when someone may have seen it. */
    if (world && (ledger_has_news(&host->ledger, world) || service->stopping)) commit_changes(host);
    if (recording_roll(host)) return true;
    int64_t wall_ms = service_wall_ms(service);
    upkeep_do(host, wall_ms);

    if (first_job(host)) {
        if (world && store_failure(service->store) && world->now_ms != host->ledger.saved_ms) {
            host->is_lost = true; /* that time can't be saved now, so go back to what was, keeping the jobs */
            return true;
        }
        host->stage = STAGE_CATCHING_UP;
    } else if (service->stopping || realtime_next_ms(host, wall_ms) > wall_ms) {
        return false;
    }
    realtime_catch_up(host, wall_ms);
    return true;
}

/* Returns whether there is anything more to do. */
static bool step_in_job(struct host *host)
{
    struct job *job = first_job(host);
    if (!job_work(job, host)) return true;
    enum progress saving =
        job->kind == JOB_IMPORT && job->error.code == ERROR_NONE ? commit_import(host) : PROGRESS_DONE;
    if (saving != PROGRESS_DONE) return saving == PROGRESS_MADE;

    job_conclude(job, host);
    queue_pop(&host->jobs);
    host->stage = STAGE_BETWEEN_JOBS;
    commit_await(host, job);
    return true;
}

/* Returns whether the world is usable again. */
static bool recover(struct host *host)
{
    bool cannot_wait = host->service->stopping && first_job(host); /* no timer fires any more */
    if (host->commits_in_flight > 0 || (service_wall_ms(host->service) < host->reload_ms && !cannot_wait))
        return false;
    struct error error;
    int64_t number = host->ledger.number;
    if (!(host->stage == STAGE_UNDOING ? undo_finish : host_load)(host, &error)) {
        log_error("%s", error.detail);
        host_lose(host, RELOAD_DELAY_MS);
        return false;
    }
    if (host->world)
        subscribers_wake(host);
    else
        subscribers_end_with_world(host);
    /* An import that failed has left its parts, which may be what filled the disk. */
    if (number && number != host->ledger.number) commit_deletion(host, number, COMMIT_UPKEEP);
    return true;
}

static bool step(struct host *host)
{
    if (host->is_lost || host->stage == STAGE_UNDOING) return recover(host);
    bool is_done = !host->world || agenda_work(host->world, SCANS_PER_STEP);
    if (host->stage == STAGE_APPLYING && !job_check_progress(first_job(host), host)) {
        undo_begin(host);
        return true;
    }
    if (!is_done) {
        commit_part(host);
        return true;
    }
    switch (host->stage) {
    case STAGE_BETWEEN_JOBS: return step_between_jobs(host);
    case STAGE_CATCHING_UP:
        job_begin(first_job(host), host);
        host->stage = STAGE_APPLYING;
        return true;
    case STAGE_APPLYING: return step_in_job(host);
    case STAGE_UNDOING: break;
    }
    return false;
}

static void take_steps(void *context)
{
    struct turn *turn = context;
    do {
        turn->is_done = !step(turn->host);
    } while (!turn->is_done && uv_hrtime() < turn->deadline_ns);
}

static void on_timer(uv_timer_t *handle)
{
    struct host *host = handle->data;
    service_schedule(host->service, host);
}

static int64_t next_turn_ms(struct host *host, int64_t wall_ms)
{
    /* A commit wakes the host when it is finished. */
    if ((host->is_being_deleted || host->stage == STAGE_APPLYING) && !host->is_lost) return NEVER;
    if (host->stage == STAGE_UNDOING) return NEVER;
    if (host->is_lost) return host->commits_in_flight > 0 ? NEVER : host->reload_ms;

    int64_t clock_ms = realtime_next_ms(host, wall_ms);
    int64_t upkeep_ms = upkeep_next_ms(host);
    return clock_ms < upkeep_ms ? clock_ms : upkeep_ms;
}

static void rest(struct host *host)
{
    int64_t wall_ms = service_wall_ms(host->service);
    int64_t next_ms = next_turn_ms(host, wall_ms);
    if (next_ms == NEVER)
        uv_timer_stop(&host->timer);
    else
        uv_timer_start(&host->timer, on_timer, next_ms > wall_ms ? (uint64_t)(next_ms - wall_ms) : 0, 0);
}

void turns_work(struct host *host, uint64_t deadline_ns)
{
    /* Here rather than at each commit, so that a subscriber gets one write for all that have come in. */
    if (host->has_new_events) subscribers_wake(host);
    host->has_new_events = false;

    struct turn turn = {.host = host, .deadline_ns = deadline_ns};
    if (!memory_attempt(take_steps, &turn)) {
        log_error("ran out of memory in the world \"%s\", which will be loaded again", host->key);
        host_lose(host, RELOAD_DELAY_MS);
    } else if (!turn.is_done) {
        service_schedule(host->service, host);
    } else if (host->world || host->is_lost || host->is_ready || host->commits_in_flight > 0) {
        rest(host);
    } else {
        map_remove(&host->service->hosts, host);
        host_destroy(host);
    }
}
