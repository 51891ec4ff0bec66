#include "demo/demo.h"

#include "api/json/decode_update.h"
#include "base/log.h"
#include "demo/updates.h"
#include "rules/day.h"
#include "sim/levels.h"

#define DEMO_WORLD "demo"
#define TICK_MS 100
#define RETRY_MS 500

/* When the world's clock has jumped by this much, the town does not wait for the next tick to show it. */
#define JUMP_MS 250

enum phase {
    PHASE_OPENING,  /* the first update, which brings the level, and the cast of a new world */
    PHASE_CLEARING, /* removing the cast, so as to start afresh */
    PHASE_SETTING,  /* putting it back */
    PHASE_PLAYING
};

struct demo {
    struct service *service;
    uv_timer_t timer;
    bool is_stopped;
    enum phase phase;
    struct town town;
    struct level *level; /* NULL unless a world has lacked it */
    int64_t played_ms;   /* the world time that the town has caught up with */

    /* Where the last answer left off, once there has been one. */
    bool has_cursor;
    struct cursor cursor;
    int64_t answered_ms;

    /* The update under way, as a job where a real game would make a request. */
    struct buffer json; /* kept until it is answered, to be sent again if need be */
    bool is_written;
    struct job job;
    struct submission submission;
    struct arena arena;
    struct buffer events;
    struct cursor next_cursor;
    double hour;
};

static void send_update(uv_timer_t *timer);

static void tick_in(struct demo *demo, uint64_t delay_ms)
{
    uv_timer_start(&demo->timer, send_update, delay_ms, 0);
}

static void catch_up(struct demo *demo, int64_t time_ms)
{
    bool was_playing = demo->phase == PHASE_PLAYING;
    if (!was_playing) demo->played_ms = time_ms;
    demo->phase = PHASE_PLAYING;

    for (struct wire_reader events = wire_reader(demo->events.bytes, demo->events.length); events.left > 0;) {
        struct event event = {0};
        event_read(&events, &event);
        town_take_event(&demo->town, &event);
    }
    town_take_hour(&demo->town, demo->hour);

    /* Whole rounds of a long step are left out, so that it can't hold up the daemon. */
    int64_t behind_ms = time_ms - demo->played_ms;
    demo->played_ms += behind_ms > 2 * (int64_t)ROUND_MS ? (behind_ms / ROUND_MS - 1) * ROUND_MS : 0;
    for (; demo->played_ms + FRAME_MS <= time_ms; demo->played_ms += FRAME_MS) town_play_frame(&demo->town);
    tick_in(demo, !was_playing || behind_ms >= JUMP_MS ? 0 : TICK_MS);
}

static void enter_phase(struct demo *demo, enum phase phase)
{
    demo->phase = phase;
    town_reset(&demo->town);
    tick_in(demo, 0);
}

/* A world never goes back on an answer, so one that seems to is a new one, made between two updates. */
static bool was_deleted(const struct demo *demo, const struct job *job)
{
    if (job->error.code != ERROR_NONE) return job->error.code == ERROR_WORLD_NOT_FOUND;
    return job->result.cursor_expired &&
           (job->result.time_ms < demo->answered_ms || job->result.to < demo->cursor.seq);
}

/* Whether the world may hold something other than what the game believes. */
static bool is_out_of_step(const struct demo *demo, const struct job *job)
{
    bool went_well = job->error.code == ERROR_NONE && !job->result.cursor_expired;
    if (demo->phase == PHASE_OPENING) return !went_well || !job->created;
    return demo->phase == PHASE_PLAYING && !went_well;
}

static void on_answer(struct job *job)
{
    struct demo *demo = CONTAINER_OF(job, struct demo, job);
    enum error_code code = job->error.code;
    if (demo->is_stopped) return;
    if (code == ERROR_TOO_MANY_REQUESTS || code == ERROR_WORLD_HELD || code == ERROR_STORAGE_UNAVAILABLE) {
        tick_in(demo, RETRY_MS);
        return;
    }
    if (was_deleted(demo, job)) {
        log_warning("the world \"" DEMO_WORLD "\" has been deleted, so the demo has stopped");
        return;
    }
    demo->is_written = false;
    if (code == ERROR_NONE) {
        demo->has_cursor = true;
        demo->cursor = demo->next_cursor;
        demo->answered_ms = job->result.time_ms;
    }

    if (is_out_of_step(demo, job))
        enter_phase(demo, PHASE_CLEARING);
    else if (code != ERROR_NONE)
        log_error("the demo can't be set up: %s", job->error.detail);
    else if (demo->phase == PHASE_CLEARING)
        enter_phase(demo, PHASE_SETTING);
    else
        catch_up(demo, job->result.time_ms);
}

/* The events are only copied here: they are not true until the job has been committed. The hour is
 * what a real game would read from the world. */
static bool copy_events(struct job *job, struct runner *runner)
{
    struct demo *demo = CONTAINER_OF(job, struct demo, job);
    const struct event_log *log = &runner->world->log;
    demo->events.length = 0;
    for (uint64_t seq = job->result.from + 1; seq <= job->result.to; seq++) {
        struct event event;
        event_log_read(log, seq, &event);
        event_write(&demo->events, &event);
    }
    demo->next_cursor = event_log_cursor(log, job->result.to);
    demo->hour = day_hour(&runner->world->settings, runner->world->now_ms);
    return true;
}

/* Stands in for the upload that a real game would make. The town is small enough to bake in a job. */
static bool supply_level(struct job *job, const struct runner *runner)
{
    struct demo *demo = CONTAINER_OF(job, struct demo, job);
    if (runner->world && levels_find(runner->world, TOWN_LEVEL)) return true;
    if (!demo->level) demo->level = scenery_bake(&job->error);
    demo->submission.update.level = (struct level_entry){TOWN_LEVEL, demo->level};
    return demo->level != NULL;
}

static void write_update(void *context)
{
    struct demo *demo = context;
    demo->json.length = 0;
    if (demo->phase == PHASE_CLEARING)
        updates_write_removal(&demo->json);
    else
        updates_write_changes(&demo->json, &demo->town, demo->phase != PHASE_OPENING);
}

/* It creates the world if need be, until an update has been answered. */
static void send_update(uv_timer_t *timer)
{
    struct demo *demo = timer->data;
    if (!demo->is_written) demo->is_written = memory_attempt(write_update, demo);
    if (!demo->is_written) {
        tick_in(demo, RETRY_MS);
        return;
    }
    job_reset(&demo->job);
    arena_free(&demo->arena);
    demo->submission = (struct submission){.query = {demo->has_cursor ? EVENTS_FROM_CURSOR : EVENTS_FROM_NOW,
                                                     demo->cursor, .limit = UINT32_MAX}};
    demo->job = (struct job){.kind = JOB_UPDATE,
                             .client = ADMIN_CLIENT,
                             .owner = ADMIN_CLIENT,
                             .world = DEMO_WORLD,
                             .update = &demo->submission.update,
                             .may_create = !demo->has_cursor,
                             .query = &demo->submission.query,
                             .precheck = supply_level,
                             .present = copy_events,
                             .finish = on_answer};
    struct decoder decoder = {&demo->arena, &demo->service->limits, &demo->job.error};
    if (!parse_json(&decoder, demo->json.bytes, demo->json.length, decode_update, &demo->submission) ||
        !service_submit(demo->service, &demo->job))
        on_answer(&demo->job);
}

struct demo *demo_start(struct service *service)
{
    struct demo *demo = memory_allocate(sizeof *demo);
    demo->service = service;
    uv_timer_init(service->loop, &demo->timer);
    demo->timer.data = demo;
    town_reset(&demo->town);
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
    buffer_free(&demo->events);
    buffer_free(&demo->json);
    level_release(demo->level);
    uv_close((uv_handle_t *)&demo->timer, on_closed);
}
