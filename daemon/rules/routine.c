#include "rules/routine.h"

#include "rules/action.h"
#include "rules/day.h"

#define CHECKS_IN_A_DAY 96
#define SHORTEST_CHECK_MS 50
#define LONGEST_CHECK_MS 5000

const struct routine_entry *routine_begun(const struct actor *npc)
{
    const struct item_list *routine = actor_list_of(npc, ACTOR_ROUTINE);
    uint32_t place = (uint32_t)routine_of(npc)->entry;
    return place > 0 && place <= item_list_count(routine)
               ? item_list_at(&routine_entry_form, routine, place - 1)
               : NULL;
}

const struct routine_entry *routine_due(const struct actor *npc, int64_t time)
{
    const struct routine_entry *due = NULL;
    int64_t least_age = DAY_MS;
    ITEMS_EACH (struct routine_entry, entry, actor_list_of(npc, ACTOR_ROUTINE)) {
        int64_t age = time - entry->from_time + (time < entry->from_time ? DAY_MS : 0);
        if (age >= least_age) continue;
        due = entry;
        least_age = age;
    }
    return due;
}

struct routine_home routine_home(const struct actor *npc)
{
    const struct routine_state *state = actor_items(npc, MEMORY_ROUTINE);
    if (state) return (struct routine_home){state->home_space, state->home};
    const struct abroad *abroad = actor_items(npc, MEMORY_ABROAD);
    if (abroad && *abroad->space) return (struct routine_home){abroad->space, abroad->home};
    return (struct routine_home){actor_space_id(npc), npc->home};
}

const char *routine_space(const struct actor *npc, const struct routine_entry *entry)
{
    return *entry->space ? entry->space : routine_home(npc).space;
}

struct vec3 routine_centre(const struct actor *npc, const struct routine_entry *entry)
{
    if (entry->patrol) return ((const struct patrol_point *)entry->patrol->items)->point;
    return item_has(entry, ROUTINE_AT) ? entry->at : routine_home(npc).point;
}

int64_t routine_next_check_ms(const struct actor *npc, const struct settings *settings, int64_t now_ms)
{
    int64_t period_ms =
        settings->day_length_ms == 0
            ? LONGEST_CHECK_MS
            : MIN(MAX(settings->day_length_ms / CHECKS_IN_A_DAY, SHORTEST_CHECK_MS), LONGEST_CHECK_MS);
    int64_t due_ms = now_ms - now_ms % period_ms + (int64_t)(npc->hash % (uint64_t)period_ms);
    return due_ms > now_ms ? due_ms : due_ms + period_ms;
}

bool routine_follows_player(const struct actor *npc)
{
    return actor_follows(npc) && actor_is_player(actor_follows(npc));
}

bool routine_is_free(const struct actor *npc)
{
    return npc->in_play && !actor_flag(npc, ACTOR_INCAPACITATED) && !actor_is_put_to_sleep(npc) &&
           !routine_follows_player(npc) && !actor_in_combat(npc) && action_is_idle(npc->state.action);
}

static bool is_near(const struct actor *npc, const struct settings *settings)
{
    return actor_is_near(npc, routine_of(npc)->point, settings);
}

bool routine_has_got_near(const struct actor *npc, const struct settings *settings)
{
    const struct routine_entry *entry = routine_begun(npc);
    if (!entry || strcmp(actor_space_id(npc), routine_space(npc, entry)) != 0) return false;
    if (!actor_is_walker(npc)) return is_near(npc, settings);
    if (actor_number(npc, ACTOR_SPEED) == 0 && !is_near(npc, settings)) return false;
    return walk_of(npc)->purpose == PURPOSE_ROUTINE && !actor_is_moving(npc) &&
           walk_has_ended(npc, routine_of(npc)->point);
}

bool routine_is_there(const struct actor *npc, const struct settings *settings)
{
    return routine_has_got_near(npc, settings) && (!walk_of(npc)->is_blocked || is_near(npc, settings));
}

int64_t routine_linger_ms(const struct actor *npc, const struct settings *settings, int64_t now_ms)
{
    return 5000 + 150 * (int64_t)roll(settings, npc, npc, now_ms);
}

struct vec3 routine_wander_point(const struct actor *npc, const struct settings *settings, int64_t now_ms)
{
    const struct routine_entry *entry = routine_begun(npc);
    double u = (roll(settings, npc, npc, now_ms + 1) - 49.5) / 50;
    double v = (roll(settings, npc, npc, now_ms + 2) - 49.5) / 50 * sqrt(1 - u * u);
    struct vec3 point = routine_centre(npc, entry);
    point.x += entry->wander * u;
    point.along[settings->up_axis == AXIS_Y ? AXIS_Z : AXIS_Y] += entry->wander * v;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        point.along[axis] = MIN(MAX(point.along[axis], -NUMBER_LIMIT), NUMBER_LIMIT);
    return point;
}
