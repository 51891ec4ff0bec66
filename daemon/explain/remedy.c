#include "explain/remedy.h"

#include "explain/overlay.h"
#include "explain/prospects.h"
#include "sim/fields.h"
#include "sim/sight.h"
#include "sim/terrain.h"

/* More rows than any table has. */
#define MAX_FIXES 16

/* It must not be copied. */
struct trial {
    const struct scan *scan;
    enum action action;
    struct overlay npc, other;
    struct actor *real_other;
    struct side alone[2];
    bool is_prompted;      /* see forget_pursuits() */
    struct space doorless; /* see remedy_open_door() */
};

static void begin(struct trial *trial, const struct appraisal *appraisal, enum action action)
{
    trial->scan = appraisal->scan;
    trial->action = action;
    trial->real_other = appraisal->other;
    trial->is_prompted = false;
    overlay_init(&trial->npc, appraisal->scan->npc);
    overlay_init(&trial->other, appraisal->other);
}

struct remedy remedy_between(const struct overlay *npc, const struct overlay *other, struct arena *arena)
{
    struct vec3 from = npc->actor.spot.position;
    return (struct remedy){true, overlay_changes(npc, arena), overlay_changes(other, arena),
                           .shift = vec3_span(from, other->actor.spot.position) -
                                    vec3_span(from, actor_position(other->original))};
}

static struct remedy end(const struct trial *trial, bool has_worked, enum fate fate, struct arena *arena)
{
    if (!has_worked) return (struct remedy){0};
    struct remedy remedy = remedy_between(&trial->npc, &trial->other, arena);
    remedy.fate = fate;
    return remedy;
}

static struct encounter meet_as(const struct trial *trial, const struct actor *npc)
{
    struct scan scan = *trial->scan;
    scan.npc = npc;
    struct encounter encounter = scan_encounter(&scan, &trial->other.actor);
    const struct opponent *opponent = actor_find_opponent(scan.npc, encounter.other);
    bool perceived;
    encounter.is_opponent = opponent && scan_keeps(&scan, opponent, encounter.other, &perceived);
    return encounter;
}

static struct encounter meet(const struct trial *trial)
{
    return meet_as(trial, &trial->npc.actor);
}

/* The scan that a remedy prompts may also keep the NPC's opponents, so a weight has to hold either way. */
static struct verdict weigh(const struct trial *trial)
{
    struct encounter encounter = meet(trial);
    struct verdict verdict = actions[trial->action].weigh(&encounter);
    if (verdict.weight == 0 || !trial->is_prompted) return verdict;

    struct overlay mindful = {trial->npc.actor, .original = trial->npc.original};
    mindful.actor.remembers |= mindful.original->remembers & MEMORY_BIT(MEMORY_OPPONENTS);
    encounter = meet_as(trial, &mindful.actor);
    struct verdict otherwise = actions[trial->action].weigh(&encounter);
    return otherwise.weight == 0 ? otherwise : verdict;
}

static bool is_perceived(const struct trial *trial)
{
    struct encounter encounter = meet(trial);
    return scan_perceives(trial->scan->world, &encounter);
}

/* What would stand in the way of the action up to the selection, the option that has been chosen included. */
static enum fate foresee_selection(const struct trial *trial)
{
    const struct scan *scan = trial->scan;
    struct encounter encounter = meet(trial);
    struct option option = {trial->real_other, trial->action, weigh(trial), true, .span = encounter.span};
    if (explain_common_fate(scan) != FATE_CHOSEN) return explain_common_fate(scan);
    if (!is_perceived(trial)) return FATE_NOT_PERCEIVED;
    if (leash_forbids(&encounter, trial->action)) return FATE_BEYOND_LEASH;
    if (explain_taunt_end_ms(scan) != NEVER && actor_in_combat(&trial->npc.actor)) return FATE_TAUNTED;

    struct option rival = *explain_selected(scan);
    if (rival.other == trial->real_other) rival.verdict = actions[rival.action].weigh(&encounter);
    if (rival.verdict.weight == 0) return FATE_CHOSEN;
    if (scan->world->settings.selection == SELECTION_FIRST)
        return selection_displaces(&option, &rival) ? FATE_CHOSEN : FATE_PASSED_OVER;
    return selection_prefers(&option, &rival, trial->npc.actor.state.target) ? FATE_CHOSEN : FATE_OUTRANKED;
}

static bool is_committed_otherwise(const struct trial *trial)
{
    const struct scan *scan = trial->scan;
    const struct actor_state *state = &scan->npc->state;
    bool is_same_target = state->target == trial->real_other;
    if (scan->world->settings.commitment_ms == 0 || !scan_has_at_hand(scan, state->target)) return false;
    if (is_same_target && state->action == trial->action) return false;
    struct encounter held = is_same_target ? meet(trial) : scan_encounter(scan, state->target);
    return commitment_holds(&held, actions[trial->action].urgency, scan_perceives(scan->world, &held));
}

static bool is_displaced_by_behaviour(const struct trial *trial)
{
    struct encounter encounter = meet(trial);
    struct option option = {trial->real_other, trial->action, weigh(trial), .perceived = true};
    return prospect_foresee(trial->scan, &encounter, &option) != NULL;
}

static enum fate foresee_fate(const struct trial *trial)
{
    enum fate fate = foresee_selection(trial);
    if (fate != FATE_CHOSEN) return fate;
    if (is_displaced_by_behaviour(trial)) return FATE_BEHAVIOUR;
    if (action_is_idle(trial->action) && explain_has_errand(trial->scan)) return FATE_ERRAND;
    return is_committed_otherwise(trial) ? FATE_COMMITTED : FATE_CHOSEN;
}

/* The row of its table that now applies: of the weight's or, for ACTION_NONE, of the senses'. */
static int present_row(const struct trial *trial)
{
    if (trial->action != ACTION_NONE) return (int)weigh(trial).reason;
    struct encounter encounter = meet(trial);
    return (int)senses_check(&encounter);
}

/* Something that can be turned by whole notches. `number` is NULL for the other's position. */
struct dial {
    double *number;
    double from, notch;
    struct vec3 direction;
};

static void turn(struct trial *trial, const struct dial *dial, int64_t notches)
{
    double amount = dial->from + dial->notch * (double)notches;
    if (dial->number) *dial->number = amount;
    for (int axis = 0; !dial->number && axis < AXIS_COUNT; axis++) {
        double coordinate =
            trial->npc.actor.spot.position.along[axis] + dial->direction.along[axis] * MAX(amount, 0);
        trial->other.actor.spot.position.along[axis] =
            fmin(fmax(round(coordinate * 1e4) / 1e4, -NUMBER_LIMIT), NUMBER_LIMIT);
    }
}

/* Turns the dial as little as it takes for the rules to give another reason. If `most` notches don't do that,
 * it is turned back. */
static bool seek(struct trial *trial, struct dial dial, double most)
{
    int row = present_row(trial);
    double number = dial.number ? *dial.number : 0;
    struct vec3 position = trial->other.actor.spot.position;
    int64_t too_few = 0;
    int64_t enough = (int64_t)most;
    turn(trial, &dial, enough);
    if (enough < 1 || present_row(trial) == row) {
        if (dial.number) *dial.number = number;
        trial->other.actor.spot.position = position;
        return false;
    }
    while (enough - too_few > 1) {
        int64_t middle = too_few + (enough - too_few) / 2;
        turn(trial, &dial, middle);
        *(present_row(trial) == row ? &too_few : &enough) = middle;
    }
    turn(trial, &dial, enough);
    return true;
}

static bool raise_until_reason_changes(struct trial *trial, double *number)
{
    return seek(trial, (struct dial){number, floor(*number), .notch = 1}, NUMBER_LIMIT - floor(*number));
}

static bool lower_until_reason_changes(struct trial *trial, double *number, double least)
{
    return seek(trial, (struct dial){number, ceil(*number), .notch = -1}, ceil(*number) - least);
}

/* Along the line between the two, within the scan's range. `way` is -1 for closer and 1 for farther. */
static bool move_until_reason_changes(struct trial *trial, double way)
{
    const struct settings *settings = &trial->scan->world->settings;
    struct vec3 offset = vec3_minus(trial->other.actor.spot.position, trial->npc.actor.spot.position);
    double span = vec3_length(offset);
    struct dial dial = {NULL, span, way * overlay_notch(settings),
                        vec3_unit(span > 0 ? offset : trial->npc.actor.facing)};
    return seek(trial, dial,
                way < 0 ? ceil(span / -dial.notch)
                        : floor((settings->scan_range / settings->scale - span) / dial.notch));
}

/* Whoever stays on its side could only give the NPC more cause. */
static void leave_side(struct overlay *overlay, struct side *alone)
{
    *alone =
        (struct side){.size = 1, .players_in_play = actor_is_player(&overlay->actor), .people_in_play = 1};
    overlay_stop_following(overlay);
    overlay->stats.cells[ACTOR_PARTY].name = "";
    overlay->actor.side = alone;
}

/* Another of its side may stay with it, and so keep it under a relation of "@player". */
static bool may_still_ignore(const struct trial *trial)
{
    return relation_stance(trial->scan->npc, trial->real_other, &trial->scan->world->settings) ==
           STANCE_IGNORE;
}

/* For a change that prompts the NPC's scan, after which it may be at anything. */
static void forget_pursuits(struct trial *trial)
{
    struct overlay *overlay = &trial->npc;
    trial->is_prompted = true;
    overlay_forget(overlay, MEMORY_OPPONENTS);
    overlay_forget(overlay, MEMORY_LEAD);
    overlay->actor.state = (struct actor_state){0};
}

static void set_calm(const struct trial *trial, struct overlay *overlay, double calm)
{
    double before = actor_number(&overlay->actor, ACTOR_CALM);
    overlay_aim(overlay, ACTOR_CALM, calm);
    if (actor_number(&overlay->actor, ACTOR_CALM) > before) {
        overlay_forget(overlay, MEMORY_OPPONENTS); /* as any rise of calm does */
        overlay_forget(overlay, MEMORY_LEAD);
    }
    actor_derive(&overlay->actor, &trial->scan->world->settings);
}

static void reveal(struct overlay *overlay)
{
    overlay->stats.cells[ACTOR_INVISIBLE].flag = false;
    if (actor_number(&overlay->actor, ACTOR_CHAMELEON) >= CONCEALING_CHAMELEON)
        overlay_aim(overlay, ACTOR_CHAMELEON, CONCEALING_CHAMELEON - 1);
}

/* Gets past the row that gave a weight of 0. Returns false if no field can. */
static bool encourage(struct trial *trial, enum reason reason)
{
    union cell *npc = trial->npc.stats.cells;
    union cell *other = trial->other.stats.cells;
    switch (reason) {
    case REASON_TARGET_INCAPACITATED: other[ACTOR_INCAPACITATED].flag = false; return true;
    case REASON_CONCEALED: reveal(&trial->other); return true;
    case REASON_PACKAGE: npc[ACTOR_PACKAGE].choice = PACKAGE_WANDER; return true;
    case REASON_TOO_FAR:
    case REASON_FAR_ENOUGH:
    case REASON_GLIMPSED:
    case REASON_GIVEN_UP: return move_until_reason_changes(trial, -1);
    case REASON_OUTSIDE_TERRITORY: trial->npc.actor.home = trial->other.actor.spot.position; return true;
    case REASON_CALMED:
        npc[ACTOR_FRENZY].number = 0; /* which the calm has held in check */
        set_calm(trial, &trial->npc, 0);
        forget_pursuits(trial);
        return true;
    case REASON_TARGET_CALMED:
        set_calm(trial, &trial->other, 0);
        /* That prompts its scan, so none of its fights can be counted on. */
        overlay_forget(&trial->other, MEMORY_OPPONENTS);
        overlay_forget(&trial->other, MEMORY_ATTACKERS);
        return true;
    case REASON_ESCORT:
        if (actor_follows(&trial->npc.actor) == trial->other.original) overlay_stop_following(&trial->npc);
        if (actor_follows(&trial->other.actor) == trial->npc.original) overlay_stop_following(&trial->other);
        return true;
    case REASON_NO_HELLO: overlay_aim(&trial->npc, ACTOR_HELLO, DEFAULT_HELLO); return true;
    case REASON_NO_ALARM: overlay_aim(&trial->npc, ACTOR_ALARM, FULL_WEIGHT); return true;
    case REASON_NOT_GUARD: npc[ACTOR_GUARD].flag = true; return true;
    case REASON_RESISTING_ARREST: other[ACTOR_RESISTING_ARREST].flag = false; return true;
    case REASON_ALLY:
        if (may_still_ignore(trial)) return false;
        leave_side(&trial->npc, &trial->alone[0]);
        leave_side(&trial->other, &trial->alone[1]);
        return actor_is_player(trial->real_other);
    case REASON_PETTY_BOUNTY: return raise_until_reason_changes(trial, &other[ACTOR_BOUNTY].number);
    case REASON_BELOW_THRESHOLD:
        if (trial->action == ACTION_UPHOLD_LAW)
            return raise_until_reason_changes(trial, &other[ACTOR_BOUNTY].number);
        return move_until_reason_changes(trial, -1) ||
               raise_until_reason_changes(trial, &npc[ACTOR_FIGHT].number);
    default: return false;
    }
}

/* The same for a row that gave a weight. */
static bool discourage(struct trial *trial, enum reason reason)
{
    union cell *npc = trial->npc.stats.cells;
    if (actions[trial->action].range) return move_until_reason_changes(trial, 1);
    switch (reason) {
    case REASON_WANTED:
        if (!lower_until_reason_changes(trial, &trial->other.stats.cells[ACTOR_BOUNTY].number, 0))
            overlay_aim(&trial->npc, ACTOR_ALARM, 0);
        return true;
    case REASON_AGGRESSION: return lower_until_reason_changes(trial, &npc[ACTOR_FIGHT].number, -NUMBER_LIMIT);
    case REASON_FEARED: return move_until_reason_changes(trial, 1);
    default:
        if (trial->action == ACTION_UPHOLD_LAW)
            overlay_aim(&trial->npc, ACTOR_ALARM, 0);
        else
            set_calm(trial, &trial->npc, floor(actor_number(&trial->npc.actor, ACTOR_CALM)) + 1);
        return true;
    }
}

/* Then the next scan, which a remedy may prompt, takes away whatever weight that gives. */
static bool is_about_to_give_up(const struct appraisal *appraisal, enum action action)
{
    const struct encounter *encounter = &appraisal->encounter;
    if (encounter->now_ms >=
        patience_end_ms(encounter->npc, chase_of(encounter->npc), action, encounter->settings))
        return true;
    const struct plan *plan = &appraisal->scan->plan;
    return plan->retreat != REASON_NONE &&
           (plan->given_up == appraisal->other || appraisal->encounter.is_opponent);
}

/* A scan that the remedy prompts may begin a look at someone else, after which it looks at no NPC for a
 * while. */
static bool is_spoilt_by_other_look(const struct trial *trial, const struct remedy *remedy)
{
    unsigned traits = actor_fields_traits(mask_union(remedy->npc.fields.given, remedy->other.fields.given));
    return remedy->fate > FATE_CHOSEN && traits & (PROMPTS_ITSELF | PROMPTS_WATCHERS) &&
           trial->scan->world->settings.look_duration_ms > 0 && !actor_is_player(trial->real_other) &&
           trial->scan->decision.action == ACTION_LOOK_AT;
}

struct remedy remedy_for_weight(const struct appraisal *appraisal, enum action action, struct arena *arena)
{
    struct trial trial;
    begin(&trial, appraisal, action);
    struct verdict verdict = appraisal->weights[action].verdict;
    bool had_weight = verdict.weight > 0;
    if (!had_weight && actions[action].is_chase && is_about_to_give_up(appraisal, action))
        return (struct remedy){0};
    for (int fixes = 0; fixes < MAX_FIXES && (verdict.weight > 0) == had_weight; fixes++) {
        if (!(had_weight ? discourage : encourage)(&trial, verdict.reason)) break;
        verdict = weigh(&trial);
    }
    enum fate fate = verdict.weight > 0 ? foresee_fate(&trial) : FATE_WEIGHTLESS;
    struct remedy remedy = end(&trial, (verdict.weight > 0) != had_weight, fate, arena);
    return action == ACTION_LOOK_AT && is_spoilt_by_other_look(&trial, &remedy) ? (struct remedy){0} : remedy;
}

static void face_other(struct trial *trial)
{
    struct vec3 offset = vec3_minus(trial->other.actor.spot.position, trial->npc.actor.spot.position);
    offset.along[trial->scan->world->settings.up_axis] = 0;
    if (vec3_length(offset) == 0) return;
    struct vec3 direction = vec3_unit(offset);
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        trial->npc.actor.facing.along[axis] = round(direction.along[axis] * 1e4) / 1e4 + 0.0;
}

/* Gets past the row of the senses that keeps the other from being sensed. Returns false if there is none, or
 * if no field can. */
static bool bring_to_senses(struct trial *trial)
{
    union cell *npc = trial->npc.stats.cells;
    switch ((enum sense)present_row(trial)) {
    case SENSE_ASLEEP:
        npc[ACTOR_ASLEEP].flag = false;
        if (actor_has_memory(&trial->npc.actor, MEMORY_DOZING)) npc[ACTOR_ROUTINE].list = NULL;
        overlay_forget(&trial->npc, MEMORY_DOZING);
        forget_pursuits(trial);
        return true;
    case SENSE_CONCEALED: reveal(&trial->other); return true;
    case SENSE_BEYOND_VIEW:
        if (actor_number(&trial->other.actor, ACTOR_VISIBILITY) > 0)
            return move_until_reason_changes(trial, -1);
        overlay_aim(&trial->other, ACTOR_VISIBILITY, 1);
        return true;
    case SENSE_OUTSIDE_VIEW:
        face_other(trial);
        return present_row(trial) != SENSE_OUTSIDE_VIEW ||
               raise_until_reason_changes(trial, &npc[ACTOR_FOV].number);
    default: return false;
    }
}

const char *remedy_open_door(const struct world *world, struct overlay *npc, struct overlay *other,
                             struct space *doorless)
{
    if (sight_is_clear(world, &npc->actor, &other->actor)) return NULL;
    const struct door *door = terrain_sole_door(npc->actor.space, actor_head(&npc->actor, &world->settings),
                                                actor_head(&other->actor, &world->settings));
    if (!door) return NULL;
    *doorless = *npc->actor.space;
    doorless->doors.count = 0;
    npc->actor.space = other->actor.space = doorless;
    return door->id;
}

struct remedy remedy_for_perception(const struct appraisal *appraisal, struct arena *arena)
{
    if (appraisal->perceived || !encounter_in_range(&appraisal->encounter)) return (struct remedy){0};
    struct trial trial;
    begin(&trial, appraisal, ACTION_NONE);
    for (int fixes = 0; fixes < MAX_FIXES; fixes++)
        if (!bring_to_senses(&trial)) break;
    const char *door = remedy_open_door(trial.scan->world, &trial.npc, &trial.other, &trial.doorless);
    union cell *other = trial.other.stats.cells;
    if (!is_perceived(&trial)) other[ACTOR_INVISIBLE].flag = false;
    if (!is_perceived(&trial)) other[ACTOR_SNEAKING].flag = false;
    if (!is_perceived(&trial)) other[ACTOR_CHAMELEON].number = 0;
    if (!is_perceived(&trial)) trial.npc.stats.cells[ACTOR_BLIND].number = 0;
    struct remedy remedy = end(&trial, is_perceived(&trial), FATE_WEIGHTLESS, arena);
    remedy.door = door;
    return remedy;
}

struct update remedy_to_update(const struct remedy *remedy, const struct actor *npc, struct arena *arena)
{
    static const union value open = {.flag = true};
    struct actor_entry *actors = arena_allocate(arena, 2, sizeof *actors);
    struct update update = {.has_hour = remedy->has_hour, .hour = remedy->hour, .actors = actors};
    if (mask_any(remedy->npc.fields.given)) actors[update.actor_count++] = remedy->npc;
    if (mask_any(remedy->other.fields.given)) actors[update.actor_count++] = remedy->other;
    if (remedy->max_attackers > 0) {
        union value *most = arena_allocate(arena, 1, sizeof *most);
        most->number = remedy->max_attackers;
        update.settings = (struct patch){mask_of(SETTING_MAX_ATTACKERS), most};
    }
    if (!remedy->door) return update;

    struct fitting_entry *door = arena_allocate(arena, 1, sizeof *door);
    struct space_entry *space = arena_allocate(arena, 1, sizeof *space);
    *door = (struct fitting_entry){remedy->door, {mask_of(DOOR_OPEN), &open}};
    *space = (struct space_entry){npc->space->id, .fittings[FITTING_DOOR] = {door, .count = 1}};
    update.spaces = space;
    update.space_count = 1;
    return update;
}
