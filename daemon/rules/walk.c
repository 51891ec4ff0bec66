#include "rules/action.h"

#define BEAT_MS 250
#define NO_PATH_MS 3000 /* long enough for one who has only jumped to come down */

static bool needs_beats(const struct actor *npc)
{
    if (!actor_has_memory(npc, MEMORY_WALK) || !actor_is_in_action(npc)) return false;
    enum action action = npc->state.action;
    if (actions[action].is_chase || action == ACTION_REPORT || *actor_name(npc, ACTOR_LEADER)) return true;
    if (actor_is_moving(npc)) return actor_is_fighter(npc);
    return action == ACTION_SEARCH || action == ACTION_INVESTIGATE || walk_of(npc)->leg != LEG_LAST;
}

int64_t walk_next_beat_ms(const struct actor *npc, int64_t now_ms)
{
    if (!needs_beats(npc)) return NEVER;
    /* With the default alert_interval, every second beat falls together with an alert scan. */
    int64_t due_ms = now_ms - now_ms % BEAT_MS + alertness_group(npc) * 2 * BEAT_MS / ALERT_GROUPS % BEAT_MS;
    return due_ms > now_ms ? due_ms : due_ms + BEAT_MS;
}

bool walk_has_ended(const struct actor *npc, struct vec3 place)
{
    if (!actor_has_memory(npc, MEMORY_PATH)) return false;
    const struct walk *walk = walk_of(npc);
    if (walk->purpose < PURPOSE_VISIT || !vec3_equal(walk->goal, place)) return false;
    return walk->purpose == PURPOSE_LOOK_ABOUT || walk->leg == LEG_ASIDE ||
           (walk->leg == LEG_LAST && !actor_is_moving(npc));
}

bool walk_has_no_path(const struct actor *npc, const struct actor *other)
{
    if (!actor_has_memory(npc, MEMORY_WALK)) return false;
    const struct walk *walk = walk_of(npc);
    return walk->purpose != PURPOSE_FLEE && walk->is_blocked && ref_names(walk->target, other);
}

int64_t walk_give_up_ms(const struct actor *npc, const struct actor *other, const struct chase *chase,
                        enum action action)
{
    if (!action_is_pursuit(action) || action == ACTION_FLEE || !walk_has_no_path(npc, other)) return NEVER;
    /* A guard that hails someone from afar strikes no blow, whatever its chase says. */
    int64_t blow_ms = action == ACTION_FIGHT && chase->blow_ms != NEVER ? chase->blow_ms : 0;
    return MAX(walk_of(npc)->blocked_ms, blow_ms) + NO_PATH_MS;
}

bool walk_has_given_up_on(const struct actor *npc, const struct actor *other)
{
    const struct given_up *given_up = actor_memory_of(npc, MEMORY_GIVEN_UP, other);
    return given_up && given_up->failure == FAILURE_NO_PATH;
}
