#include "demo/demo.h"

#include "api/json/json_out.h"
#include "base/log.h"
#include "base/memory.h"
#include "demo/connection.h"
#include "demo/play.h"
#include "demo/updates.h"

#define TICK_MS 100
#define RETRY_MS 500

/* When the world's clock has jumped by this much, the town does not wait for the next tick to show it. */
#define JUMP_MS 250

enum phase {
    PHASE_OPENING,  /* the first update, which in a new world is all the setting up there is */
    PHASE_CLEARING, /* removing the cast, so as to start afresh */
    PHASE_SETTING,  /* putting it back */
    PHASE_PLAYING
};

struct demo {
    struct connection connection;
    uv_timer_t timer;
    bool is_stopped;
    enum phase phase;
    struct buffer update; /* kept until it is answered, to be sent again if need be */
    bool is_written;

    struct town town;
    int64_t played_ms; /* the world time that the town has caught up with */
};

static void write_update(void *context)
{
    struct demo *demo = context;
    demo->update.length = 0;
    out_object(&demo->update, NULL);
    if (demo->phase == PHASE_CLEARING)
        updates_write_removal(&demo->update);
    else
        updates_write_changes(&demo->update, &demo->town);
    out_object_end(&demo->update);
    updates_mark_sent(&demo->town);
}

static void on_tick(uv_timer_t *timer)
{
    struct demo *demo = timer->data;
    if (!demo->is_written) demo->is_written = memory_attempt(write_update, demo);
    if (demo->is_written)
        connection_send(&demo->connection, &demo->update);
    else
        uv_timer_start(timer, on_tick, RETRY_MS, 0);
}

static void tick_in(struct demo *demo, uint64_t delay_ms)
{
    uv_timer_start(&demo->timer, on_tick, delay_ms, 0);
}

static void catch_up(struct demo *demo, struct reply reply)
{
    if (demo->phase != PHASE_PLAYING) demo->played_ms = reply.time_ms;
    demo->phase = PHASE_PLAYING;

    while (reply.events.left > 0) {
        struct event event = {0};
        event_read(&reply.events, &event);
        play_event(&demo->town, &event);
    }

    /* Whole rounds of a long step are left out, so that it can't hold up the daemon. */
    int64_t behind_ms = reply.time_ms - demo->played_ms;
    demo->played_ms += behind_ms > 2 * (int64_t)ROUND_MS ? (behind_ms / ROUND_MS - 1) * ROUND_MS : 0;
    for (; demo->played_ms + FRAME_MS <= reply.time_ms; demo->played_ms += FRAME_MS) play_frame(&demo->town);
    tick_in(demo, behind_ms >= JUMP_MS ? 0 : TICK_MS);
}

static void enter_phase(struct demo *demo, enum phase phase)
{
    demo->phase = phase;
    town_reset(&demo->town);
    tick_in(demo, 0);
}

/* Whether the world may hold something other than what the game believes. */
static bool is_out_of_step(const struct demo *demo, struct reply reply)
{
    if (demo->phase == PHASE_OPENING) return reply.status != REPLY_OK || !reply.created;
    return demo->phase == PHASE_PLAYING && reply.status != REPLY_OK;
}

static void on_reply(struct connection *connection, struct reply reply)
{
    struct demo *demo = CONTAINER_OF(connection, struct demo, connection);
    if (demo->is_stopped) return;
    if (reply.status == REPLY_TRY_AGAIN) {
        tick_in(demo, RETRY_MS);
        return;
    }
    demo->is_written = false;

    if (reply.status == REPLY_WORLD_DELETED)
        log_warning("the world \"" DEMO_WORLD "\" has been deleted, so the demo has stopped");
    else if (is_out_of_step(demo, reply))
        enter_phase(demo, PHASE_CLEARING);
    else if (reply.status == REPLY_REFUSED)
        log_error("the demo can't be set up: %s", reply.detail);
    else if (demo->phase == PHASE_CLEARING)
        enter_phase(demo, PHASE_SETTING);
    else
        catch_up(demo, reply);
}

struct demo *demo_start(struct service *service)
{
    struct demo *demo = memory_allocate(sizeof *demo);
    demo->connection = (struct connection){.service = service, .on_reply = on_reply};
    uv_timer_init(service->loop, &demo->timer);
    demo->timer.data = demo;
    town_reset(&demo->town);
    on_tick(&demo->timer);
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
    connection_free(&demo->connection);
    buffer_free(&demo->update);
    uv_close((uv_handle_t *)&demo->timer, on_closed);
}
