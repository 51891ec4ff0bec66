#include "api/routes/past.h"

#include "api/archive/rewind.h"
#include "service/runner.h"

#define LATEST_SECONDS 1e12
#define SLICE_NS 5000000
#define IDLE_MS 30000

/* A request, on its way to the past. */
struct visit {
    struct job job; /* which asks the world about its recording */
    struct request *request;
    int64_t at_ms;
    struct stored_recording recording;
    struct environment *env;
    bool has_arrived, is_answered;
    struct queue_link link;
};

/* The copy of one world. During a slice, the loop only reads `visit` and adds to `waiting`. */
struct past {
    struct server *server;
    struct visit *visit; /* the one being worked on, or NULL */
    struct queue waiting;
    uint64_t visited_ns;
    uv_work_t work;
    uv_timer_t idle;

    int64_t recording_id;
    int64_t first_part; /* of the segment that it is built from; 0 if it must start again */
    int64_t part;       /* the last that has been read */
    bool needs_text;
    struct rewind rewind;
    struct runner stand_in; /* with only what a read may look at */
};

static bool is_in_older_segment(const struct visit *visit)
{
    return visit->at_ms < visit->recording.newest.since_ms;
}

static int64_t first_part_for(const struct visit *visit)
{
    return is_in_older_segment(visit) ? visit->recording.first_part : visit->recording.newest.first_part;
}

static int64_t last_part_for(const struct visit *visit)
{
    return is_in_older_segment(visit) ? visit->recording.newest.first_part - 1 : visit->recording.last_part;
}

/* On a thread of the pool */

static void run_job(struct past *past, struct visit *visit)
{
    struct job *job = &visit->request->job;
    struct runner *runner = &past->stand_in;
    if (!visit->has_arrived) {
        *runner = (struct runner){.env = visit->env, .world = past->rewind.replay.world};
        snprintf(runner->owner, sizeof runner->owner, "%s", job->owner);
        snprintf(runner->name, sizeof runner->name, "%s", job->world);
        runner->recording.stored = visit->recording;
        visit->has_arrived = true;
        if (!job->precheck(job, runner)) return;
    }
    if (job->work && !job->work(job, runner)) return;
    visit->is_answered = job->error.code == ERROR_NONE && job->present(job, runner);
}

static void do_a_little(struct past *past, struct visit *visit)
{
    struct error cause = {0};
    switch (visit->has_arrived
                ? REWIND_ARRIVED
                : rewind_work(&past->rewind, visit->at_ms, past->part >= last_part_for(visit), &cause)) {
    case REWIND_WORKING: break;
    case REWIND_NEEDS_TEXT: past->needs_text = true; break;
    case REWIND_ARRIVED: run_job(past, visit); break;
    case REWIND_FAILED:
        error_set(&visit->request->job.error,
                  cause.code == ERROR_STORAGE_UNAVAILABLE ? cause.code : ERROR_NOT_RECORDED,
                  "the recording can't be played: %.400s", cause.detail);
    }
}

static bool is_over(const struct visit *visit)
{
    return visit->is_answered || visit->request->job.error.code != ERROR_NONE;
}

static void do_a_slice(void *context)
{
    struct past *past = context;
    struct visit *visit = past->visit;
    if (past->first_part != first_part_for(visit) || rewind_has_passed(&past->rewind, visit->at_ms)) {
        rewind_free(&past->rewind);
        rewind_init(&past->rewind);
        past->first_part = first_part_for(visit);
        past->part = past->first_part - 1;
    }
    uint64_t end_ns = uv_hrtime() + SLICE_NS;
    while (!is_over(visit) && !past->needs_text && uv_hrtime() < end_ns) do_a_little(past, visit);
}

static void on_thread(uv_work_t *work)
{
    struct past *past = work->data;
    if (!memory_attempt(do_a_slice, past)) (void)fail_out_of_memory(&past->visit->request->job.error);
}

static void free_copy(uv_work_t *work)
{
    struct past *past = work->data;
    rewind_free(&past->rewind);
}

/* On the loop */

static void on_closed(uv_handle_t *handle)
{
    free(handle->data);
}

static void after_freeing(uv_work_t *work, int status)
{
    (void)status;
    struct past *past = work->data;
    past->server->offloads--;
    uv_close((uv_handle_t *)&past->idle, on_closed);
}

/* Freeing a large world here would hold up all the others. */
static void drop(struct past *past)
{
    struct server *server = past->server;
    for (int i = 0; i < MAX_PASTS; i++)
        if (server->pasts[i] == past) server->pasts[i] = NULL;
    uv_timer_stop(&past->idle);
    server->offloads++;
    uv_queue_work(server->service->loop, &past->work, free_copy, after_freeing);
}

static void on_idle(uv_timer_t *timer)
{
    drop(timer->data);
}

static void read_text(void *context)
{
    struct past *past = context;
    struct visit *visit = past->visit;
    struct error *error = &visit->request->job.error;
    if (store_read_recording(past->server->service->storage.store, &visit->recording, &past->part,
                             &past->rewind.text, error))
        return;
    if (error->code == ERROR_NOT_FOUND)
        error_set(error, ERROR_NOT_RECORDED,
                  "the recording has just rolled past that time, or been discarded");
}

static void after_slice(uv_work_t *work, int status);

static bool is_serving(const struct server *server, struct error *error)
{
    return !server->stopping || fail(error, ERROR_STORAGE_UNAVAILABLE, "the daemon is shutting down");
}

/* Dragging through time leaves a trail of abandoned requests, and each could cost a whole replay. */
static bool keeps_its_turn(const struct past *past, struct error *error)
{
    return !past->waiting.first || !request_caller_has_left(past->visit->request) ||
           fail(error, ERROR_TOO_MANY_REQUESTS, "the caller seems to have hung up, and others are waiting");
}

/* Returns whether the visit is to have another slice. If not, its job has an answer or an error. */
static bool goes_on(const struct past *past)
{
    const struct visit *visit = past->visit;
    struct job *job = &visit->request->job;
    if (job->error.code != ERROR_NONE) return false;
    /* A job in mid-work shares parts of the copy, so it is never cut short. */
    if (visit->has_arrived && !visit->is_answered) return true;
    return service_check_access(past->server->service, job) && !visit->is_answered &&
           is_serving(past->server, &job->error) && keeps_its_turn(past, &job->error);
}

/* Goes on with the visit, or else with the next. */
static void begin_slice(struct past *past)
{
    while (past->visit || past->waiting.first) {
        if (!past->visit) past->visit = CONTAINER_OF(queue_pop(&past->waiting), struct visit, link);
        if (goes_on(past)) {
            past->server->offloads++;
            uv_queue_work(past->server->service->loop, &past->work, on_thread, after_slice);
            return;
        }
        struct job *job = &past->visit->request->job;
        past->visit = NULL;
        job->finish(job);
    }
    past->visited_ns = uv_hrtime();
    if (past->server->stopping)
        drop(past);
    else
        uv_timer_start(&past->idle, on_idle, IDLE_MS, 0);
}

static void after_slice(uv_work_t *work, int status)
{
    (void)status;
    struct past *past = work->data;
    struct error *error = &past->visit->request->job.error;
    past->server->offloads--;
    if (past->needs_text && !memory_attempt(read_text, past)) (void)fail_out_of_memory(error);
    past->needs_text = false;

    /* A copy that was left in mid-change is of no more use. */
    if (past->visit->has_arrived ? error->code == ERROR_STORAGE_UNAVAILABLE : error->code != ERROR_NONE)
        past->first_part = 0;
    begin_slice(past);
}

/* The place of that recording's copy; else an empty one; else that of the copy that has been idle longest. */
static struct past **find_place(struct server *server, int64_t recording_id)
{
    struct past **best = NULL;
    for (struct past **place = server->pasts; place < server->pasts + MAX_PASTS; place++) {
        if (*place && (*place)->recording_id == recording_id) return place;
        if (*place && (*place)->visit) continue;
        if (!best || !*place || (*best && (*place)->visited_ns < (*best)->visited_ns)) best = place;
    }
    return best;
}

static void join_past(void *context)
{
    struct visit *visit = context;
    struct server *server = visit->request->server;
    struct past **place = find_place(server, visit->recording.id);
    if (!place) {
        error_set(&visit->job.error, ERROR_TOO_MANY_REQUESTS,
                  "npcd is rebuilding the past of %d other worlds", MAX_PASTS);
        return;
    }
    if (*place && (*place)->recording_id != visit->recording.id) drop(*place);
    if (!*place) {
        struct past *past = *place = memory_allocate(sizeof *past);
        past->server = server;
        past->recording_id = visit->recording.id;
        uv_timer_init(server->service->loop, &past->idle);
        past->idle.data = past->work.data = past;
    }
    struct past *past = *place;
    uv_timer_stop(&past->idle);
    queue_push(&past->waiting, &visit->link);
    if (!past->visit) begin_slice(past);
}

static void on_extent(struct job *job)
{
    struct visit *visit = CONTAINER_OF(job, struct visit, job);
    struct request *request = visit->request;
    if (job->error.code == ERROR_NONE && is_serving(request->server, &job->error) &&
        !memory_attempt(join_past, visit))
        (void)fail_out_of_memory(&job->error);
    if (job->error.code == ERROR_NONE) return;
    request->job.error = job->error;
    request->job.finish(&request->job);
}

/* In the world's turn */

static bool note_extent(struct job *job, struct runner *runner)
{
    struct visit *visit = CONTAINER_OF(job, struct visit, job);
    const struct stored_recording *recording = &visit->recording;
    visit->recording = recording_as_it_stands(&runner->recording, runner->world);
    visit->env = runner->env;
    if (!recording->id)
        return fail(&job->error, ERROR_NOT_RECORDED,
                    "at needs a recording, and the world \"%s\" has none; PUT its recording to start one",
                    job->world);
    return (visit->at_ms >= recording->since_ms && visit->at_ms <= recording->until_ms) ||
           fail(&job->error, ERROR_NOT_RECORDED,
                "the recording runs from %.15g s to %.15g s, and at is %.15g s",
                ms_to_seconds(recording->since_ms), ms_to_seconds(recording->until_ms),
                ms_to_seconds(visit->at_ms));
}

bool submit_read(struct request *request, request_presenter *present)
{
    double at = -1;
    if (!query_seconds(&request->query, "at", LATEST_SECONDS, &at)) return false;
    if (at < 0) return request_submit(request, JOB_READ, present);

    request_fill_job(request, JOB_READ, present);
    const struct job *own = &request->job;
    struct visit *visit = arena_allocate(&request->arena, 1, sizeof *visit);
    *visit = (struct visit){{JOB_READ, own->client, own->owner, own->world, ROLE_OWNER, own->credential,
                             .present = note_extent, .finish = on_extent},
                            request,
                            .at_ms = seconds_to_ms(at)};
    if (!service_submit(request->server->service, &visit->job)) {
        request->job.error = visit->job.error;
        return false;
    }
    request_recharge(request);
    request_defer(request);
    return true;
}

void past_stop(struct server *server)
{
    for (int i = 0; i < MAX_PASTS; i++)
        if (server->pasts[i] && !server->pasts[i]->visit) drop(server->pasts[i]);
}
