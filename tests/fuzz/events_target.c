/* A run of stored events. Those that are read must keep the contract, and then stand in for the town's. */
#include "tests/fuzz/promise.h"
#include "tests/fuzz/vault.h"

#include <stdio.h>

static void promise_ids(struct packed_ids ids)
{
    for (size_t at = 0; at < ids.length; at += strlen(ids.bytes + at) + 1) promise_id(ids.bytes + at);
}

static void promise_event(const struct event *event)
{
    PROMISE(event->time_ms >= 0 && event->delay_ms >= 0, "an event has a negative time");
    PROMISE(isfinite(event->weight), "an event has the weight %g", event->weight);
    promise_id(event->actor);
    promise_id(event->space);
    if (*event->authority) promise_id(event->authority);
    if (*event->previous) promise_id(event->previous);
    if (*event->target || event->type == EVENT_ATTACK) promise_id(event->target);
    const char *names[] = {event->behaviour, event->ability, event->source, event->activity, event->to_space};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i] && *names[i]) promise_id(names[i]);
    PROMISE(isfinite(event->range) && isfinite(event->amount), "an event has a number that is not finite");
    promise_ids(event->noticed);
    promise_ids(event->lost);
    promise_ids(event->targets);
}

static bool accepts(const char *bytes, size_t length)
{
    unsigned count = 0;
    for (struct wire_reader records = wire_reader(bytes, length); records.left > 0; count++) {
        struct event event;
        event_read(&records, &event);
    }
    char sql[160];
    snprintf(
        sql, sizeof sql,
        "UPDATE events SET (last_seq, count, records) = (%u, %u, ?1); UPDATE worlds SET newest_event = %u",
        count, count, count);
    if (!vault_survives(sql, bytes, length)) return false;

    for (struct wire_reader records = wire_reader(bytes, length); records.left > 0;) {
        struct event event;
        event_read(&records, &event);
        promise_event(&event);
    }
    return true;
}

/* The first event of each type. */
static void samples(sample_taker *take, void *context)
{
    struct world *world = town_create();
    town_bring_to_life(world);
    unsigned seen = 0;
    for (uint64_t seq = 1; seq <= world->log.newest; seq++) {
        struct event event;
        event_log_read(&world->log, seq, &event);
        if (seen & 1U << event.type) continue;
        seen |= 1U << event.type;
        world->scratch.length = 0;
        event_write(&world->scratch, &event);
        take(context, world->scratch.bytes, world->scratch.length);
    }
    PROMISE(seen == (1U << EVENT_TYPE_COUNT) - 1, "the town has only the types of event %#x", seen);
    world_destroy(world);
}

const struct target events_target = {"events", accepts, samples};
