#include "service/awake.h"

#define HEARTBEAT_MS 250

/* A longer gap is a pause. It counts as one heartbeat, so time passes even if the loop is always slow. */
#define MAX_GAP_MS 1000

int64_t awake_ms(struct awake_clock *clock)
{
    int64_t now_ms = (int64_t)uv_now(clock->heartbeat.loop);
    int64_t gap_ms = now_ms - clock->read_ms;
    if (gap_ms > MAX_GAP_MS) clock->paused_ms += gap_ms - HEARTBEAT_MS;
    clock->read_ms = now_ms;
    return now_ms - clock->paused_ms;
}

int64_t awake_fresh_ms(struct awake_clock *clock)
{
    uv_update_time(clock->heartbeat.loop);
    return awake_ms(clock);
}

static void on_heartbeat(uv_timer_t *handle)
{
    awake_ms(handle->data);
}

void awake_start(struct awake_clock *clock, uv_loop_t *loop)
{
    *clock = (struct awake_clock){.read_ms = (int64_t)uv_now(loop)};
    uv_timer_init(loop, &clock->heartbeat);
    clock->heartbeat.data = clock;
    uv_timer_start(&clock->heartbeat, on_heartbeat, HEARTBEAT_MS, HEARTBEAT_MS);
}

void awake_stop(struct awake_clock *clock)
{
    uv_close((uv_handle_t *)&clock->heartbeat, NULL);
}
