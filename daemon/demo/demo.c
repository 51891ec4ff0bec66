#include "demo/demo.h"

#include "api/archive/recording_writer.h"
#include "api/json/decode_update.h"
#include "base/log.h"
#include "demo/town.h"
#include "demo/updates.h"
#include "sim/levels.h"

#define DEMO_WORLD "demo"
#define TICK_MS 100
#define RETRY_MS 500
#define RECORDED_MS 180000

enum phase {
    PHASE_OPENING, /* creating the world with its cast, or else removing the cast that it has */
    PHASE_SETTING, /* putting that back */
    PHASE_PLAYING
};

/* A turn is played on a copy of this, which counts once the update has been committed. */
struct progress {
    enum phase phase;
    struct town town;
    bool has_world;
    int64_t time_ms;
};

struct demo {
    struct service *service;
    uv_timer_t timer;
    bool is_stopped, has_tried_recording;
    enum error_code last_refusal;
    struct progress done, next;
    struct level *level; /* NULL unless a world has lacked it */

    /* The update under way, as a job where a real game would make a request. */
    struct job job;
    struct turn turn;
    struct route route;
    struct buffer json;
    struct submission submission;
    struct arena arena;
    struct recording_plan plan;
};

/* How a job's own check calls it off when there is nothing to do. */
#define ERROR_NEEDLESS ERROR_NOT_FOUND

static void send_update(uv_timer_t *timer);

static void tick_in(struct demo *demo, uint64_t delay_ms)
{
    if (!demo->is_stopped) uv_timer_start(&demo->timer, send_update, delay_ms, 0);
}

static struct demo *demo_of(struct job *job)
{
    return CONTAINER_OF(job, struct demo, job);
}

static void submit(struct demo *demo, struct job job)
{
    job_reset(&demo->job);
    demo->job = job;
    demo->job.client = demo->job.owner = ADMIN_CLIENT;
    demo->job.world = DEMO_WORLD;
    if (!service_submit(demo->service, &demo->job)) job.finish(&demo->job);
}

static bool lacks_recording(struct job *job, const struct runner *runner)
{
    return !runner->recording.stored.id || fail(&job->error, ERROR_NEEDLESS, "the world has a recording");
}

static bool write_opening(struct job *job, struct runner *runner)
{
    struct recording_plan *plan = &demo_of(job)->plan;
    bool is_written = json_recording_writer.write_opening(&plan->opening, runner->world);
    if (plan->opening.text.length > recording_opening_limit(plan->max_bytes, plan->is_rolling))
        error_set(&job->error, ERROR_LIMIT_EXCEEDED, "the town is too large for --max-recording");
    return is_written;
}

static void on_recording(struct job *job)
{
    struct demo *demo = demo_of(job);
    json_recording_writer.free_opening(&demo->plan.opening);
    if (job->error.code != ERROR_NONE && job->error.code != ERROR_NEEDLESS)
        log_info("the demo runs without a recording: %s", job->error.detail);
    tick_in(demo, 0);
}

/* A rolling one, so that the inspector can look back. */
static void start_recording(struct demo *demo)
{
    demo->has_tried_recording = true;
    demo->plan = (struct recording_plan){demo->service->limits.recording, true, .keep_ms = RECORDED_MS};
    submit(demo, (struct job){.kind = JOB_RECORD,
                              .recording = &demo->plan,
                              .precheck = lacks_recording,
                              .work = write_opening,
                              .finish = on_recording});
}

static void on_answer(struct job *job)
{
    struct demo *demo = demo_of(job);
    enum error_code code = job->error.code;
    if (demo->is_stopped) return;
    if (code == ERROR_TOO_MANY_REQUESTS || code == ERROR_WORLD_HELD || code == ERROR_STORAGE_UNAVAILABLE) {
        tick_in(demo, RETRY_MS);
        return;
    }
    if (code == ERROR_WORLD_NOT_FOUND) {
        log_warning("the world \"" DEMO_WORLD "\" has been deleted, so the demo has stopped");
        return;
    }
    bool was_playing = demo->done.phase == PHASE_PLAYING;
    if (code != ERROR_NONE && !was_playing) {
        log_error("the demo can't be set up: %s", job->error.detail);
        return;
    }
    if (code != ERROR_NONE && code != ERROR_NEEDLESS && code != demo->last_refusal)
        log_warning("an update of the demo was refused: %s", job->error.detail);
    demo->last_refusal = code;
    demo->done = demo->next;

    if (was_playing && !demo->has_tried_recording)
        start_recording(demo);
    else
        tick_in(demo, was_playing ? TICK_MS : 0);
}

/* A world never goes back on an answer, so one that seems to is a new one, made between two updates. */
static bool is_another_world(const struct progress *done, const struct world *world)
{
    return done->phase == PHASE_PLAYING && !event_log_accepts(&world->log, done->town.cursor) &&
           (world->now_ms < done->time_ms || world->log.newest < done->town.cursor.seq);
}

static void play_turn(void *context)
{
    struct demo *demo = context;
    struct progress *next = &demo->next;
    struct turn *turn = &demo->turn;
    if (next->phase == PHASE_PLAYING && town_has_impostor(turn->world)) next->phase = PHASE_OPENING;
    turn->clears_cast = next->phase == PHASE_OPENING && turn->world;

    if (next->phase == PHASE_PLAYING)
        town_play(&next->town, turn);
    else if (!turn->clears_cast)
        town_begin(&next->town, turn);
    next->phase = turn->clears_cast ? PHASE_SETTING : PHASE_PLAYING;
    next->has_world = true;
    next->time_ms = turn->world ? turn->world->now_ms : 0;

    demo->json.length = 0;
    updates_write(&demo->json, turn);
}

/* Stands in for the upload that a real game would make. The town is small enough to bake in a job. */
static bool supply_level(struct demo *demo, const struct world *world)
{
    if (!demo->next.town.owes_space || (world && levels_find(world, TOWN_LEVEL))) return true;
    if (!demo->level) demo->level = scenery_bake(&demo->job.error);
    demo->submission.update.level = (struct level_entry){TOWN_LEVEL, demo->level};
    return demo->level != NULL;
}

/* So that a paused town writes nothing to the disk, or to its recording. */
static bool is_needless(const struct demo *demo)
{
    const struct update *update = &demo->submission.update;
    return demo->done.phase == PHASE_PLAYING && demo->next.time_ms == demo->done.time_ms &&
           demo->next.town.cursor.seq == demo->done.town.cursor.seq && !update->level.id &&
           update->actor_count + update->template_count + update->space_count + update->remove.count == 0;
}

/* The update is made up in the world's own turn, so no other write can come between reading and sending. */
static bool make_update(struct job *job, const struct runner *runner)
{
    struct demo *demo = demo_of(job);
    if (is_another_world(&demo->done, runner->world)) return job_fail_no_world(job, false);
    demo->next = demo->done;
    demo->turn = (struct turn){.world = runner->world, .route = &demo->route};
    if (!memory_attempt(play_turn, demo)) return fail_out_of_memory(&job->error);

    struct decoder decoder = {&demo->arena, &demo->service->limits, &job->error};
    if (!parse_json(&decoder, demo->json.bytes, demo->json.length, decode_update, &demo->submission) ||
        !supply_level(demo, runner->world))
        return false;
    /* What a designer has done may spoil one entry, which must not stop the town. */
    demo->submission.update.skips = demo->done.phase == PHASE_PLAYING;
    return !is_needless(demo) || fail(&job->error, ERROR_NEEDLESS, "nothing has changed");
}

/* It creates the world if need be, until an update has been answered. */
static void send_update(uv_timer_t *timer)
{
    struct demo *demo = timer->data;
    arena_free(&demo->arena);
    demo->submission = (struct submission){0};
    submit(demo, (struct job){.kind = JOB_UPDATE,
                              .is_heavy = true,
                              .update = &demo->submission.update,
                              .may_create = !demo->done.has_world,
                              .precheck = make_update,
                              .finish = on_answer});
}

struct demo *demo_start(struct service *service)
{
    struct demo *demo = memory_allocate(sizeof *demo);
    demo->service = service;
    uv_timer_init(service->loop, &demo->timer);
    demo->timer.data = demo;
    send_update(&demo->timer);
    return demo;
}

void demo_stop(struct demo *demo)
{
    if (!demo) return;
    demo->is_stopped = true;
    uv_timer_stop(&demo->timer);
}

static void on_closed(uv_handle_t *handle)
{
    free(handle->data);
}

void demo_destroy(struct demo *demo)
{
    if (!demo) return;
    job_reset(&demo->job);
    arena_free(&demo->arena);
    LIST_FREE(demo->route.points);
    buffer_free(&demo->json);
    level_release(demo->level);
    uv_close((uv_handle_t *)&demo->timer, on_closed);
}
