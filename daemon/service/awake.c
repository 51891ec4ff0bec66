#include "service/awake.h"

#define HEARTBEAT_MS 250

/* A longer gap is a pause. It counts as one heartbeat, so time passes even if the loop is always slow. */
#define MAX_GAP_MS 1000

static int64_t read_at(struct awake_clock *clock, int64_t now_ms)
{
    int64_t gap_ms = now_ms - clock->read_ms;
    if (gap_ms > MAX_GAP_MS) clock->paused_ms += gap_ms - HEARTBEAT_MS;
    if (gap_ms > 0) clock->read_ms = now_ms;
    return now_ms - clock->paused_ms;
}

int64_t awake_ms(struct awake_clock *clock)
{
    uv_loop_t *loop = clock->heartbeat.loop;
    lock_take(&clock->lock);
    /* Another thread may have met a pause that the loop's time is still before. */
    if (clock->read_ms - (int64_t)uv_now(loop) > HEARTBEAT_MS) uv_update_time(loop);
    int64_t ms = read_at(clock, (int64_t)uv_now(loop));
    lock_release(&clock->lock);
    return ms;
}

int64_t awake_fresh_ms(struct awake_clock *clock)
{
    lock_take(&clock->lock);
    int64_t ms = read_at(clock, (int64_t)(uv_hrtime() / 1000000));
    lock_release(&clock->lock);
    return ms;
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
