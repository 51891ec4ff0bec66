#include "service/quota.h"

#include "service/clients.h"
#include "service/runner.h"
#include "sim/footprint.h"

/* How often a client's idle worlds are woken to give up events. */
#define SQUEEZE_INTERVAL_MS 1000

static struct client *owner_of(const struct runner *runner)
{
    return clients_find(runner->service, runner->owner);
}

static uint64_t reserve(const struct service *service)
{
    return service->limits.memory / 8;
}

static uint64_t room_for_events(const struct service *service, const struct usage *usage)
{
    uint64_t taken = usage->state + usage->keys;
    return taken + reserve(service) < service->limits.memory ? service->limits.memory - taken
                                                             : reserve(service);
}

/* Only worlds with more than an equal share give way. */
size_t quota_for_events(const struct runner *runner)
{
    const struct client *owner = owner_of(runner);
    uint64_t room = room_for_events(runner->service, &owner->usage);
    if (owner->usage.events <= room) return SIZE_MAX;
    uint64_t excess = owner->usage.events - room;
    uint64_t share = room / owner->worlds;
    return runner->usage.events > share + excess ? runner->usage.events - excess : share;
}

static void squeeze(struct service *service, struct client *owner)
{
    int64_t wall_ms = service_wall_ms(service);
    if (wall_ms < owner->squeezed_ms + SQUEEZE_INTERVAL_MS) return;
    owner->squeezed_ms = wall_ms;
    MAP_EACH (struct runner, runner, service->runners)
        if (runner->world && strcmp(runner->owner, owner->name) == 0 &&
            quota_for_events(runner) < runner->usage.events)
            service_schedule(service, runner);
}

void quota_recount(struct runner *runner)
{
    struct usage now = {0};
    if (runner->world)
        now = (struct usage){footprint_of_world(runner->world), runner->world->log.bytes,
                             runner->receipts.bytes, 0};
    if (memcmp(&now, &runner->usage, sizeof now) == 0) return;

    struct client *owner = owner_of(runner);
    owner->usage.state += now.state - runner->usage.state;
    owner->usage.events += now.events - runner->usage.events;
    owner->usage.keys += now.keys - runner->usage.keys;
    owner->usage.unforeseen -= runner->usage.unforeseen;
    runner->usage = now;
    if (runner->world && owner->usage.events > room_for_events(runner->service, &owner->usage))
        squeeze(runner->service, owner);
}

static bool check_state(const struct service *service, const char *owner, uint64_t bytes, struct error *error)
{
    return bytes <= service->limits.memory ||
           fail(error, ERROR_LIMIT_EXCEEDED,
                "the worlds of \"%s\" would take %s, which is over the limit of %s (--max-memory); remove "
                "actors, boxes or worlds first",
                owner, text_of_size(bytes).text, text_of_size(service->limits.memory).text);
}

bool quota_check_import(const struct service *service, const char *owner, const struct world *world,
                        size_t extra, struct error *error)
{
    const struct client *client = clients_find(service, owner);
    return check_state(service, owner, (client ? client->usage.state : 0) + footprint_of_world(world) + extra,
                       error);
}

static bool adds_to_minds(const struct update *update)
{
    for (uint32_t i = 0; i < update->report_count; i++)
        if (update->reports[i].type != REPORT_TRUCE) return true;
    return false;
}

bool quota_check(struct runner *runner, const struct update *update, bool has_key, bool is_new,
                 struct error *error)
{
    quota_recount(runner);
    const struct usage *usage = &owner_of(runner)->usage;
    uint64_t growth = runner->foreseen_bytes = footprint_growth(runner->world, update);
    if ((growth > 0 || is_new) && !check_state(runner->service, runner->owner, usage->state + growth, error))
        return false;
    bool is_past_reserve = usage->state > runner->service->limits.memory + reserve(runner->service);
    if (is_past_reserve && adds_to_minds(update) &&
        !check_state(runner->service, runner->owner, usage->state, error))
        return fail_in(error, "reports");
    if (has_key && usage->keys > reserve(runner->service))
        return fail(error, ERROR_TOO_MANY_REQUESTS,
                    "the keys of the last %d s, with their replies, take an eighth of the memory of \"%s\" "
                    "(--max-memory); wait for some to expire",
                    RECEIPT_LIFE_MS / 1000, runner->owner);
    return true;
}

static uint64_t beyond(uint64_t bytes, uint64_t over)
{
    return bytes > over ? bytes - over : 0;
}

/* It is kept apart from the rest of the usage, so that no world gives up events to an update that is then
 * refused. Updates in several worlds share the room, but one that takes little is not refused for another. */
bool quota_check_progress(struct runner *runner, const struct update *update, struct error *error)
{
    uint64_t unforeseen = beyond(footprint_of_world(runner->world) + runner->world->log.bytes,
                                 runner->usage.state + runner->usage.events + runner->foreseen_bytes);
    if (unforeseen == runner->usage.unforeseen) return true;
    struct client *owner = owner_of(runner);
    owner->usage.unforeseen += unforeseen - runner->usage.unforeseen;
    runner->usage.unforeseen = unforeseen;

    const struct service *service = runner->service;
    uint64_t taken = owner->usage.state + owner->usage.events + owner->usage.keys + runner->foreseen_bytes;
    uint64_t room = beyond(service->limits.memory, taken) + reserve(service);
    if (owner->usage.unforeseen <= room || unforeseen <= reserve(service) / owner->worlds) return true;

    error_set(error, ERROR_LIMIT_EXCEEDED,
              "the events and NPCs' memory that this update leads to would take more than the %s that \"%s\" "
              "has to spare under the limit of %s (--max-memory); %s",
              text_of_size(room).text, runner->owner, text_of_size(service->limits.memory).text,
              update->has_step ? "take shorter steps" : "send it in parts");
    if (update->has_step) return fail_in(error, "step");
    return adds_to_minds(update) && fail_in(error, "reports");
}
