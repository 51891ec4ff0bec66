#include "explain/remedy.h"

/* More rows than any table has. */
#define MAX_FIXES 16

/* The rules tell actors apart by their addresses, so a trial changes the real ones and puts them back. In
 * between it allocates nothing and leaves the index alone. */
struct trial {
    const struct scan *scan;
    enum action action;
    struct actor *npc, *other;
    struct actor npc_before, other_before;
    struct side alone[2];
};

static void begin(struct trial *trial, const struct explanation *explanation,
                  const struct appraisal *appraisal, enum action action)
{
    struct actor *npc = (struct actor *)explanation->scan->npc;
    *trial = (struct trial){explanation->scan, action, npc,
                            appraisal->other,  *npc,   .other_before = *appraisal->other};
}

static struct actor_entry changes_between(const struct actor *before, const struct actor *after,
                                          struct arena *arena)
{
    uint64_t changed = 0;
    for (unsigned i = 0; i < actor_fields.count; i++) {
        const struct field *field = &actor_fields.fields[i];
        if (i != ACTOR_DISPOSITIONS && !field_holds(field, before, field_get(field, after)))
            changed |= FIELD_BIT(i);
    }
    return (struct actor_entry){before->id, patch_from(&actor_fields, changed, after, arena), false};
}

static struct remedy end(struct trial *trial, bool has_worked, struct arena *arena)
{
    struct actor npc = *trial->npc;
    struct actor other = *trial->other;
    *trial->npc = trial->npc_before;
    *trial->other = trial->other_before;
    if (!has_worked) return (struct remedy){0};
    return (struct remedy){
        true, changes_between(trial->npc, &npc, arena), changes_between(trial->other, &other, arena),
        vec3_span(npc.position, other.position) - vec3_span(npc.position, trial->other->position),
        FATE_WEIGHTLESS};
}

static struct encounter meet(const struct trial *trial)
{
    struct encounter encounter = scan_encounter(trial->scan, trial->other);
    const struct opponent *opponent = actor_find_opponent(trial->npc, trial->other);
    bool perceived;
    encounter.is_opponent = opponent && scan_keeps(trial->scan, opponent, &perceived);
    return encounter;
}

static struct verdict weigh(const struct trial *trial)
{
    struct encounter encounter = meet(trial);
    return action_weight(trial->action, &encounter);
}

static bool is_perceived(const struct trial *trial)
{
    struct encounter encounter = meet(trial);
    return scan_perceives(trial->scan->world, &encounter);
}

/* What else would stand in the way of the action, the option that has been chosen included. */
static enum fate foresee_fate(const struct trial *trial)
{
    const struct scan *scan = trial->scan;
    struct encounter encounter = meet(trial);
    struct option option = {trial->other, trial->action, weigh(trial), true, .span = encounter.span};
    if (scan->idle) return FATE_OUT_OF_ACTION;
    if (scan->decision.action == ACTION_RETURN) return FATE_STRAYED;
    if (!is_perceived(trial)) return FATE_NOT_PERCEIVED;
    if (leash_forbids(&encounter, trial->action)) return FATE_BEYOND_LEASH;

    struct option rival = scan->chosen;
    if (rival.other == trial->other) rival.verdict = action_weight(rival.action, &encounter);
    if (rival.verdict.weight == 0) return FATE_CHOSEN;
    if (scan->world->settings.selection == SELECTION_FIRST)
        return selection_displaces(&option, &rival) ? FATE_CHOSEN : FATE_PASSED_OVER;
    return selection_prefers(&option, &rival, trial->npc->mind.target) ? FATE_CHOSEN : FATE_OUTRANKED;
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
            trial->npc->position.along[axis] + dial->direction.along[axis] * greater(amount, 0);
        trial->other->position.along[axis] =
            lesser(greater(round(coordinate * 1e4) / 1e4, -NUMBER_LIMIT), NUMBER_LIMIT);
    }
}

/* Turns the dial as little as it takes for the rules to give another reason. If `most` notches don't do that,
 * it is turned back. */
static bool seek(struct trial *trial, struct dial dial, double most)
{
    enum reason reason = weigh(trial).reason;
    double number = dial.number ? *dial.number : 0;
    struct vec3 position = trial->other->position;
    int64_t too_few = 0;
    int64_t enough = (int64_t)most;
    turn(trial, &dial, enough);
    if (enough < 1 || weigh(trial).reason == reason) {
        if (dial.number) *dial.number = number;
        trial->other->position = position;
        return false;
    }
    while (enough - too_few > 1) {
        int64_t middle = too_few + (enough - too_few) / 2;
        turn(trial, &dial, middle);
        *(weigh(trial).reason == reason ? &too_few : &enough) = middle;
    }
    turn(trial, &dial, enough);
    return true;
}

static bool raise_until_heeded(struct trial *trial, double *number)
{
    return seek(trial, (struct dial){number, floor(*number), .notch = 1}, NUMBER_LIMIT - floor(*number));
}

static bool lower_until_heeded(struct trial *trial, double *number, double least)
{
    return seek(trial, (struct dial){number, ceil(*number), .notch = -1}, ceil(*number) - least);
}

/* Along the line between the two, no farther than a scan reaches. `way` is -1 for closer and 1 for farther.
 */
static bool move_until_heeded(struct trial *trial, double way)
{
    const struct settings *settings = &trial->scan->world->settings;
    struct vec3 offset = vec3_minus(trial->other->position, trial->npc->position);
    double span = sqrt(vec3_dot(offset, offset));
    struct dial dial = {NULL, span, way * pow(10, ceil(log10(0.5 / settings->scale))),
                        span > 0 ? offset : trial->npc->facing};
    double length = sqrt(vec3_dot(dial.direction, dial.direction));
    for (int axis = 0; axis < AXIS_COUNT; axis++) dial.direction.along[axis] /= length;
    return seek(trial, dial,
                way < 0 ? ceil(span / -dial.notch)
                        : floor((settings->scan_range / settings->scale - span) / dial.notch));
}

static void unlink_if_following(struct actor *actor, const struct actor *leader)
{
    if (actor->follows != leader) return;
    actor->leader = "";
    actor->follows = NULL;
}

/* Whoever stays on its side could only give the NPC more cause. */
static void leave_side(struct actor *actor, struct side *alone)
{
    *alone = (struct side){.size = 1, .players_in_play = actor_is_player(actor), .people_in_play = 1};
    actor->leader = actor->party = "";
    actor->follows = NULL;
    actor->side = alone;
}

/* Gets past the row that gave a weight of 0. Returns false if no field can. */
static bool encourage(struct trial *trial, enum reason reason)
{
    struct actor *npc = trial->npc;
    struct actor *other = trial->other;
    switch (reason) {
    case REASON_TARGET_INCAPACITATED: other->incapacitated = false; return true;
    case REASON_CONCEALED:
        other->invisible = false;
        if (actor_is_concealed(other)) other->chameleon = CONCEALING_CHAMELEON - 1;
        return true;
    case REASON_PACKAGE: npc->package = PACKAGE_WANDER; return true;
    case REASON_TOO_FAR: return move_until_heeded(trial, -1);
    case REASON_ESCORT:
        unlink_if_following(npc, other);
        unlink_if_following(other, npc);
        return true;
    case REASON_NO_HELLO: npc->hello = DEFAULT_HELLO; return true;
    case REASON_NO_ALARM: npc->alarm = FULL_WEIGHT; return true;
    case REASON_NOT_GUARD: npc->guard = true; return true;
    case REASON_RESISTING_ARREST: other->resisting_arrest = false; return true;
    case REASON_ALLY:
        leave_side(npc, &trial->alone[0]);
        leave_side(other, &trial->alone[1]);
        return actor_is_player(other);
    case REASON_PETTY_BOUNTY: return raise_until_heeded(trial, &other->bounty);
    case REASON_BELOW_THRESHOLD:
        if (trial->action == ACTION_UPHOLD_LAW) return raise_until_heeded(trial, &other->bounty);
        return move_until_heeded(trial, -1) || raise_until_heeded(trial, &npc->fight);
    default: return false;
    }
}

/* The same for a row that gave a weight. */
static bool discourage(struct trial *trial, enum reason reason)
{
    struct actor *npc = trial->npc;
    switch (reason) {
    case REASON_NEARBY:
    case REASON_HELLO: return move_until_heeded(trial, 1);
    case REASON_WANTED:
        if (!lower_until_heeded(trial, &trial->other->bounty, 0)) npc->alarm = 0;
        return true;
    case REASON_AGGRESSION: return lower_until_heeded(trial, &npc->fight, -NUMBER_LIMIT);
    default:
        npc->calm = floor(npc->calm) + 1;
        npc->mind.opponents.count = 0; /* as any rise of calm does */
        return npc->calm <= NUMBER_LIMIT;
    }
}

struct remedy remedy_for_weight(const struct explanation *explanation, const struct appraisal *appraisal,
                                enum action action, struct arena *arena)
{
    struct trial trial;
    begin(&trial, explanation, appraisal, action);
    struct verdict verdict = appraisal->weights[action].verdict;
    bool had_weight = verdict.weight > 0;
    for (int fixes = 0; fixes < MAX_FIXES && (verdict.weight > 0) == had_weight; fixes++) {
        if (!(had_weight ? discourage : encourage)(&trial, verdict.reason)) break;
        verdict = weigh(&trial);
    }
    enum fate fate = verdict.weight > 0 ? foresee_fate(&trial) : FATE_WEIGHTLESS;
    struct remedy remedy = end(&trial, (verdict.weight > 0) != had_weight, arena);
    remedy.fate = fate;
    return remedy;
}

struct remedy remedy_for_perception(const struct explanation *explanation, const struct appraisal *appraisal,
                                    struct arena *arena)
{
    if (appraisal->perceived) return (struct remedy){0};
    struct trial trial;
    begin(&trial, explanation, appraisal, ACTION_NONE);
    trial.other->invisible = false;
    if (!is_perceived(&trial)) trial.other->sneaking = false;
    if (!is_perceived(&trial)) trial.other->chameleon = 0;
    if (!is_perceived(&trial)) trial.npc->blind = 0;
    return end(&trial, is_perceived(&trial), arena);
}
