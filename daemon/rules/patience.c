#include "rules/ability.h"
#include "rules/rules.h"

#define LEAST_GAIN METRES(1)
#define LEAST_PERCH METRES(2) /* a height that it may be unable to climb */
#define LEAST_MOVE METRES(3)  /* by one who has been given up on, to count as a change */
#define LEAST_MOVE_ON_PERCH METRES(10)
#define LONGEST_LOSS_MS 60000

struct chase chase_begin(const struct encounter *encounter)
{
    int64_t now_ms = encounter->now_ms;
    return (struct chase){now_ms, now_ms, now_ms, actor_position(encounter->other), .mark = encounter->span};
}

static bool is_in_reach(const struct encounter *encounter)
{
    return encounter->span <= actor_reach(encounter->npc);
}

/* The difference in height, in rule units. */
static double rise(const struct encounter *encounter, struct vec3 a, struct vec3 b)
{
    enum axis up = encounter->settings->up_axis;
    return fabs(a.along[up] - b.along[up]) * encounter->settings->scale;
}

struct chase chase_go_on(const struct encounter *encounter, enum action action, bool perceived)
{
    const struct actor *npc = encounter->npc;
    if (!actor_has_memory(npc, MEMORY_CHASE)) return chase_begin(encounter);

    struct chase chase = *chase_of(npc);
    bool is_new_target = actor_original(encounter->other) != npc->state.target;
    bool stands_still = !is_new_target && vec3_equal(actor_position(encounter->other), chase.seen_at);
    if (perceived || is_new_target) {
        chase.seen_ms = encounter->now_ms;
        chase.seen_at = actor_position(encounter->other);
    }
    if (is_new_target) chase.is_closing = false;
    if (is_new_target || (!chase.is_closing && encounter->span > chase.mark)) chase.mark = encounter->span;

    if ((chase.mark - encounter->span) * encounter->settings->scale >= LEAST_GAIN) {
        chase.mark = encounter->span;
        chase.gain_ms = encounter->now_ms;
        chase.is_closing = true;
    }
    bool is_hailing = action == ACTION_UPHOLD_LAW && perceived && encounter->distance <= TELLING_RANGE;
    if (is_hailing || action == ACTION_FLEE) chase.gain_ms = encounter->now_ms;
    bool is_parleying = is_hailing && stands_still &&
                        rise(encounter, actor_position(encounter->other), actor_position(npc)) <= LEAST_PERCH;
    if (is_parleying || (action != ACTION_FLEE && perceived && is_in_reach(encounter)))
        chase_note_blow(&chase, encounter->now_ms);
    return chase;
}

void chase_note_blow(struct chase *chase, int64_t now_ms)
{
    chase->blow_ms = chase->gain_ms = now_ms;
    chase->is_closing = false;
}

int64_t patience_longest_ms(const struct actor *npc, const struct settings *settings)
{
    return seconds_to_ms(MAX(settings->longest_chase, actor_number(npc, ACTOR_PATIENCE)));
}

int64_t patience_end_ms(const struct actor *npc, const struct chase *chase, enum action action,
                        const struct settings *settings)
{
    int64_t patience_ms = seconds_to_ms(actor_number(npc, ACTOR_PATIENCE));
    if (patience_ms == 0 || chase->blow_ms == NEVER) return NEVER;
    int64_t longest_ms = patience_longest_ms(npc, settings);
    if (action != ACTION_FLEE) return MIN(chase->gain_ms + patience_ms, chase->blow_ms + longest_ms);
    int64_t hit_ms = actor_moment_ms(npc, MEMORY_HIT);
    return (hit_ms == NEVER ? chase->blow_ms : MAX(hit_ms, chase->blow_ms)) + longest_ms;
}

bool patience_is_retreating(const struct actor *npc, const struct settings *settings, int64_t now_ms)
{
    if (npc->state.action != ACTION_RETURN || !settings->is_living) return false;
    if (npc->state.reason == REASON_LEASH) return leash_has_strayed(npc, settings, now_ms);
    return npc->state.reason == REASON_GAVE_UP && !actor_in_combat(npc) &&
           now_ms - npc->state.since_ms < LONGEST_RETREAT_MS && !actor_is_at(npc, actor_home(npc), settings);
}

/* Were it to heal at every blow of other NPCs too, it would lead their whole camp home. */
bool patience_retreats_from(const struct encounter *encounter)
{
    const struct actor *attacker = encounter->other;
    return patience_is_retreating(encounter->npc, encounter->settings, encounter->now_ms) &&
           (encounter->npc->state.reason == REASON_LEASH || actor_is_player(attacker) ||
            actor_has_player_ally(attacker));
}

double patience_least_move(const struct encounter *encounter, const struct given_up *given_up)
{
    bool is_perched =
        given_up->failure != FAILURE_FLED &&
        rise(encounter, given_up->position, actor_position(encounter->npc)) > LEAST_PERCH &&
        rise(encounter, given_up->position, actor_position(encounter->other)) <= LEAST_PERCH / 2;
    return is_perched ? LEAST_MOVE_ON_PERCH : LEAST_MOVE;
}

bool patience_is_restored(const struct encounter *encounter, const struct given_up *given_up)
{
    struct vec3 position = actor_position(encounter->other);
    if (!encounter_in_range(encounter)) return true;
    if (given_up->failure == FAILURE_NO_PATH) return false; /* see steer_review_failures() */
    if (given_up->failure == FAILURE_LOST && encounter->now_ms - given_up->ms >= LONGEST_LOSS_MS) return true;
    if (encounter->now_ms - given_up->ms < LEAST_RESPITE_MS) return false;
    return distance_between(position, given_up->position, encounter->settings) >
               patience_least_move(encounter, given_up) &&
           (given_up->failure == FAILURE_FLED || leash_allows(encounter->npc, position));
}

/* Returns NULL unless the NPC has given up on the other, and that still stands. */
static const struct given_up *standing_failure(const struct encounter *encounter)
{
    const struct given_up *given_up = actor_memory_of(encounter->npc, MEMORY_GIVEN_UP, encounter->other);
    if (!given_up || patience_is_restored(encounter, given_up)) return NULL;
    return given_up->failure == FAILURE_FLED || !is_in_reach(encounter) ? given_up : NULL;
}

bool patience_leaves_alone(const struct encounter *encounter)
{
    const struct given_up *given_up = standing_failure(encounter);
    return given_up && given_up->failure != FAILURE_LOST;
}

bool patience_ignores_blow(const struct encounter *encounter, bool perceived)
{
    const struct given_up *given_up = standing_failure(encounter);
    return given_up && given_up->failure != FAILURE_FLED && (given_up->failure != FAILURE_LOST || !perceived);
}
