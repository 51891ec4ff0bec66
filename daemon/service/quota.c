#include "service/quota.h"

#include "sim/door_sets.h"
#include "sim/footprint.h"
#include "sim/reports.h"

static struct usage owners_usage(const struct runner *runner)
{
    return runner->env->usage(runner->env, runner->owner);
}

static uint64_t beyond(uint64_t bytes, uint64_t over)
{
    return bytes > over ? bytes - over : 0;
}

static uint64_t reserve(const struct environment *env)
{
    return env->limits->memory / 8;
}

static uint64_t room_for_events(const struct environment *env, const struct usage *usage)
{
    uint64_t taken = usage->state + usage->keys;
    return taken + reserve(env) < env->limits->memory ? env->limits->memory - taken : reserve(env);
}

/* Only worlds with more than an equal share give up events. */
size_t quota_for_events(const struct runner *runner, uint64_t kept)
{
    struct usage total = owners_usage(runner);
    uint64_t room = room_for_events(runner->env, &total);
    if (total.events <= room) return SIZE_MAX;
    uint64_t excess = total.events - room;
    uint64_t share = room / MAX(total.worlds, 1);
    return kept > share + excess ? kept - excess : share;
}

void quota_recount(struct runner *runner)
{
    struct usage now = {0};
    if (runner->world)
        now = (struct usage){.state = footprint_of_world(runner->world),
                             .events = runner->world->log.bytes,
                             .keys = runner->receipts.bytes};
    if (memcmp(&now, &runner->usage, sizeof now) == 0) return;

    struct environment *env = runner->env;
    struct usage total = env->charge(env, runner->owner, runner->usage, now);
    runner->usage = now;
    if (runner->world && total.events > room_for_events(env, &total)) env->reclaim_events(env, runner->owner);
}

static bool check_state(const struct environment *env, const char *owner, uint64_t bytes, struct error *error)
{
    return bytes <= env->limits->memory ||
           fail(error, ERROR_LIMIT_EXCEEDED,
                "the worlds of \"%s\" would take %s, which is over the limit of %s (--max-memory); remove "
                "actors, boxes, levels or worlds first",
                owner, text_of_size(bytes).text, text_of_size(env->limits->memory).text);
}

bool quota_check_import(struct environment *env, const char *owner, const struct world *world, size_t extra,
                        struct error *error)
{
    return check_state(env, owner, env->usage(env, owner).state + footprint_of_world(world) + extra, error);
}

static bool adds_to_minds(const struct update *update)
{
    for (uint32_t i = 0; i < update->report_count; i++)
        if (report_forms[update->reports[i].type].adds_to_memory) return true;
    return false;
}

static bool is_past_reserve(const struct runner *runner)
{
    return owners_usage(runner).state > runner->env->limits->memory + reserve(runner->env);
}

/* `growth` is that of door sets alone. */
static bool check_doors(const struct runner *runner, uint64_t growth, uint64_t room, struct error *error)
{
    return growth <= room || fail(error, ERROR_LIMIT_EXCEEDED,
                                  "the ground of spaces with doors would take at least %s more, and \"%s\" "
                                  "has %s to spare under the limit "
                                  "of %s (--max-memory); " DOOR_SETS_ADVICE,
                                  text_of_size(growth).text, runner->owner, text_of_size(room).text,
                                  text_of_size(runner->env->limits->memory).text);
}

/* The world keeps its own ground meanwhile, so nothing is freed. */
bool quota_check_what_if(const struct runner *runner, const struct update *update, struct error *error)
{
    uint64_t room = quota_room(runner->env, runner->owner) + reserve(runner->env);
    struct door_growth doors;
    return door_sets_foresee(runner->world, update, room, &doors, error) &&
           check_doors(runner, doors.added, room, error);
}

/* So that two worlds can't both be given the last of the room. The next recount ends the claim. */
static bool claim(struct runner *runner, uint64_t bytes, struct error *error)
{
    uint64_t total;
    if (runner->env->claim(runner->env, runner->owner, bytes, &total)) runner->usage.claimed = bytes;
    return check_state(runner->env, runner->owner, total, error);
}

bool quota_check(struct runner *runner, const struct update *update, bool has_key, bool is_new,
                 struct error *error)
{
    quota_recount(runner);
    struct usage total = owners_usage(runner);
    uint64_t room = beyond(runner->env->limits->memory, total.state);
    struct door_growth doors;
    if (!door_sets_foresee(runner->world, update, room, &doors, error)) return false;
    uint64_t door_growth = beyond(doors.added, doors.freed);
    if (!check_doors(runner, door_growth, room, error)) return false;
    uint64_t exempt;
    runner->foreseen_bytes = footprint_growth(runner->world, update, &exempt) + door_growth;
    uint64_t growth = runner->foreseen_bytes - exempt;
    if ((growth > 0 || is_new) && !check_state(runner->env, runner->owner, total.state + growth, error))
        return false;
    if (is_past_reserve(runner) && adds_to_minds(update) &&
        !check_state(runner->env, runner->owner, total.state, error))
        return fail_in(error, "reports");
    if (has_key && total.keys > reserve(runner->env))
        return fail(error, ERROR_TOO_MANY_REQUESTS,
                    "the keys of the last %d s, with their replies, take an eighth of the memory of \"%s\" "
                    "(--max-memory); wait for some to expire",
                    RECEIPT_LIFE_MS / 1000, runner->owner);
    return growth == 0 || claim(runner, growth, error);
}

uint64_t quota_room(struct environment *env, const char *owner)
{
    return beyond(env->limits->memory, env->usage(env, owner).state);
}

/* Unforeseen growth is counted apart from the rest, so that no world gives up events to an update that is
 * then refused. Updates in several worlds share the room, but one that takes little is not refused for
 * another. */
bool quota_check_progress(struct runner *runner, const struct update *update, struct error *error)
{
    uint64_t unforeseen = beyond(footprint_of_world(runner->world) + runner->world->log.bytes,
                                 runner->usage.state + runner->usage.events + runner->foreseen_bytes);
    if (unforeseen == runner->usage.unforeseen) return true;
    struct environment *env = runner->env;
    struct usage before = runner->usage;
    runner->usage.unforeseen = unforeseen;
    struct usage total = env->charge(env, runner->owner, before, runner->usage);

    uint64_t taken = total.state + total.events + total.keys + runner->foreseen_bytes;
    uint64_t room = beyond(env->limits->memory, taken) + reserve(env);
    if (total.unforeseen <= room || unforeseen <= reserve(env) / total.worlds) return true;

    error_set(error, ERROR_LIMIT_EXCEEDED,
              "the events and NPCs' memory that this update leads to would take more than the %s that \"%s\" "
              "has to spare under the limit of %s (--max-memory); %s",
              text_of_size(room).text, runner->owner, text_of_size(env->limits->memory).text,
              update->has_step ? "take shorter steps" : "send it in parts");
    if (update->has_step) return fail_in(error, "step");
    return adds_to_minds(update) && fail_in(error, "reports");
}
