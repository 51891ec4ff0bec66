#include "explain/prospects.h"

#include "explain/overlay.h"
#include "sim/behaviour_choice.h"
#include "sim/behaviours.h"

const char *const prospect_names[] = {
    [PROSPECT_CHOSEN] = "chosen",         [PROSPECT_RUNNING] = "running",
    [PROSPECT_NO_WEIGHT] = "no_weight",   [PROSPECT_OUT_OF_ACTION] = "out_of_action",
    [PROSPECT_STRAYED] = "strayed",       [PROSPECT_RETREATING] = "retreating",
    [PROSPECT_IN_FIGHT] = "in_fight",     [PROSPECT_OTHER_TARGET] = "other_target",
    [PROSPECT_COOLDOWN] = "cooldown",     [PROSPECT_CONDITION] = "condition",
    [PROSPECT_NOBODY] = "nobody",         [PROSPECT_NOT_PERCEIVED] = "not_perceived",
    [PROSPECT_OUTWEIGHED] = "outweighed", [PROSPECT_ERRAND] = "errand",
    [PROSPECT_COMMITMENT] = "commitment",
};

static int64_t ready_ms(const struct scan *scan, const struct behaviour *behaviour)
{
    return actor_ready_ms(scan->npc, MEMORY_BEHAVIOUR_COOLDOWNS, behaviour->id);
}

static void find_unmet(struct prospect *prospect)
{
    ITEMS_EACH (struct condition, condition, prospect->behaviour->when) {
        if ((condition->needs_other && !prospect->other) || condition_holds(condition, &prospect->encounter))
            continue;
        if (prospect->unmet_count++ == 0) prospect->unmet = condition;
    }
}

/* For one that is an option toward the prospect's other. */
static enum prospect_reason judge_option(struct prospect *prospect)
{
    const struct scan *scan = prospect->explanation->scan;
    if (scan->behaviour != prospect->behaviour) return PROSPECT_OUTWEIGHED;
    if (scan->chosen.other != prospect->other) return PROSPECT_OTHER_TARGET;
    if (!scan->decision.behaviour) return scan->plan.is_committed ? PROSPECT_COMMITMENT : PROSPECT_ERRAND;
    prospect->until_ms = explain_behaviour_end_ms(scan);
    return scan->is_running ? PROSPECT_RUNNING : PROSPECT_CHOSEN;
}

static enum prospect_reason judge(struct prospect *prospect)
{
    const struct scan *scan = prospect->explanation->scan;
    const struct behaviour *behaviour = prospect->behaviour;
    bool needs_target = behaviour_needs_target(behaviour);
    if (behaviour->weight == 0) return PROSPECT_NO_WEIGHT;
    switch (explain_common_fate(scan)) {
    case FATE_OUT_OF_ACTION: return PROSPECT_OUT_OF_ACTION;
    case FATE_STRAYED: return PROSPECT_STRAYED;
    case FATE_RETREATING: return PROSPECT_RETREATING;
    default: break;
    }
    if (behaviour_is_in_fight(scan, explain_selected(scan))) return PROSPECT_IN_FIGHT;
    if (behaviour_is_running(scan, behaviour))
        return needs_target && prospect->other != scan->npc->state.target ? PROSPECT_OTHER_TARGET
                                                                          : judge_option(prospect);
    if (scan->world->now_ms < ready_ms(scan, behaviour)) {
        prospect->until_ms = ready_ms(scan, behaviour);
        return PROSPECT_COOLDOWN;
    }
    find_unmet(prospect);
    if (prospect->unmet) return PROSPECT_CONDITION;
    if (needs_target && !prospect->other) return PROSPECT_NOBODY;
    if (needs_target && !scan_perceives(scan->world, &prospect->encounter)) return PROSPECT_NOT_PERCEIVED;
    return judge_option(prospect);
}

struct prospect prospect_toward(const struct explanation *explanation, const struct behaviour *behaviour,
                                struct actor *other)
{
    const struct scan *scan = explanation->scan;
    struct prospect prospect = {explanation, behaviour, other,
                                .encounter = other ? scan_encounter(scan, other) : behaviour_alone(scan),
                                .until_ms = NEVER};
    prospect.reason = judge(&prospect);
    return prospect;
}

struct suitor {
    struct actor *actor;
    unsigned misfit;
    double span;
};

/* A name or a choice says who someone is, so to fail on one counts for more than all numbers and flags. */
static unsigned misfit_of(const struct behaviour *behaviour, const struct encounter *encounter)
{
    unsigned misfit = 0;
    ITEMS_EACH (struct condition, condition, behaviour->when) {
        if (!condition->needs_other || condition_holds(condition, encounter)) continue;
        misfit += condition->is_text || condition_type(condition)->type == FIELD_CHOICE ? MAX_CONDITIONS : 1;
    }
    return misfit;
}

/* As targets: a player before an NPC, then the nearer, then by id. */
static bool comes_before(const struct actor *a, double span_a, const struct actor *b, double span_b)
{
    if (actor_is_player(a) != actor_is_player(b)) return actor_is_player(a);
    return span_a != span_b ? span_a < span_b : strcmp(a->id, b->id) < 0;
}

static void consider(struct suitor *best, const struct scan *scan, const struct behaviour *behaviour,
                     struct actor *other)
{
    struct encounter encounter =
        encounter_between(scan->npc, other, &scan->world->settings, scan->world->now_ms);
    unsigned misfit = 2 * misfit_of(behaviour, &encounter);
    if (best->actor && misfit > best->misfit) return;
    if (misfit == 0 && !scan_perceives(scan->world, &encounter)) misfit = 1;

    if (!best->actor || misfit < best->misfit || comes_before(other, encounter.span, best->actor, best->span))
        *best = (struct suitor){other, misfit, encounter.span};
}

static struct actor *find_other(const struct explanation *explanation, const struct behaviour *behaviour)
{
    const struct scan *scan = explanation->scan;
    if (!behaviour_needs_target(behaviour)) return NULL;
    if (behaviour_is_running(scan, behaviour) &&
        (!explanation->target || explanation->target == scan->npc->state.target))
        return scan->npc->state.target;
    if (explanation->target) return explanation->exclusion == EXCLUSION_NONE ? explanation->target : NULL;
    if (scan->behaviour == behaviour) return scan->chosen.other;

    struct suitor best = {0};
    uint32_t players = 0;
    for (uint32_t i = 0; i < explanation->candidates->count && players < MOST_SOUGHT; i++) {
        struct actor *other = explanation->candidates->items[i];
        if (i >= MOST_SOUGHT && !actor_is_player(other)) continue;
        players += actor_is_player(other);
        consider(&best, scan, behaviour, other);
    }
    return best.actor;
}

struct prospect prospect_of(const struct explanation *explanation, const struct behaviour *behaviour)
{
    return prospect_toward(explanation, behaviour, find_other(explanation, behaviour));
}

bool prospect_has_rival_target(const struct prospect *prospect, const struct encounter *encounter)
{
    const struct world *world = prospect->explanation->scan->world;
    const struct behaviour *behaviour = prospect->behaviour;
    uint32_t sought = 0;
    LIST_EACH (other, *prospect->explanation->candidates) {
        if (*other == prospect->other) continue;
        struct encounter rival =
            encounter_between(encounter->npc, *other, encounter->settings, world->now_ms);
        if (!comes_before(*other, rival.span, prospect->other, encounter->span)) continue;
        if (++sought > MOST_SOUGHT) return true; /* in such a crowd, nothing is promised */
        if (!behaviour_unmet(behaviour, behaviour->on_other, &rival) && scan_perceives(world, &rival))
            return true;
    }
    return false;
}

/* Toward others than the encounter's, it knows only of the one that the scan has taken. */
static bool would_be_option(const struct scan *scan, const struct behaviour *behaviour,
                            const struct encounter *encounter)
{
    const struct actor *other = encounter->other ? actor_original(encounter->other) : NULL;
    bool has_another = scan->behaviour == behaviour && scan->chosen.other != other;
    bool seeks_other = behaviour_needs_target(behaviour) && !has_another;
    if (seeks_other && !other) return false;
    ITEMS_EACH (struct condition, condition, behaviour->when)
        if ((seeks_other || !condition->needs_other) && !overlay_meets(condition, encounter)) return false;
    return scan->world->now_ms >= ready_ms(scan, behaviour) &&
           (!seeks_other || scan_perceives(scan->world, encounter));
}

const struct behaviour *prospect_foresee(const struct scan *scan, const struct encounter *encounter,
                                         const struct option *option)
{
    const struct behaviour *best = NULL;
    if (behaviour_is_in_fight(scan, option)) return NULL;
    ITEMS_EACH (struct behaviour_name, name, actor_list_of(scan->npc, ACTOR_BEHAVIOURS)) {
        const struct behaviour *behaviour = behaviour_named(scan->world, name);
        bool is_running = behaviour_is_running(scan, behaviour);
        bool is_better =
            !best || behaviour->weight > best->weight || (behaviour->weight == best->weight && is_running);
        if (is_better && behaviour_displaces(behaviour, is_running, option) &&
            (is_running || would_be_option(scan, behaviour, encounter)))
            best = behaviour;
    }
    return best;
}
