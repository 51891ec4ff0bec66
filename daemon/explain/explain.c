#include "explain/explain.h"

#include "rules/ability.h"
#include "sim/decide.h"
#include "sim/errands.h"
#include "sim/melee.h"
#include "sim/neighbours.h"
#include "sim/sight.h"

struct viewpoint {
    const struct actor *from, *first; /* `first` may be NULL */
};

static int compare_nearness(const void *left, const void *right, void *context)
{
    thread_pool_yield();
    const struct viewpoint *viewpoint = context;
    const struct actor *a = *(struct actor *const *)left;
    const struct actor *b = *(struct actor *const *)right;
    if (a != b && (a == viewpoint->first || b == viewpoint->first)) return a == viewpoint->first ? -1 : 1;
    double to_a = vec3_span(actor_position(viewpoint->from), actor_position(a));
    double to_b = vec3_span(actor_position(viewpoint->from), actor_position(b));
    return to_a != to_b ? COMPARE(to_a, to_b) : strcmp(a->id, b->id);
}

static void sort_by_nearness(actor_list *actors, struct viewpoint viewpoint)
{
    if (actors->count > 1)
        qsort_r(actors->items, actors->count, sizeof *actors->items, compare_nearness, &viewpoint);
}

const char *const exclusion_names[] = {
    [EXCLUSION_ITSELF] = "itself",       [EXCLUSION_OTHER_SPACE] = "other_space",   [EXCLUSION_DEAD] = "dead",
    [EXCLUSION_SUSPENDED] = "suspended", [EXCLUSION_OUT_OF_RANGE] = "out_of_range",
};

const char *const sense_names[] = {
    [SENSE_CLOSE_QUARTERS] = "close_quarters",
    [SENSE_TRACKED] = "tracked",
    [SENSE_IN_VIEW] = "in_view",
    [SENSE_HEARD] = "heard",
    [SENSE_ASLEEP] = "asleep",
    [SENSE_CONCEALED] = "concealed",
    [SENSE_BEYOND_VIEW] = "beyond_view",
    [SENSE_OUTSIDE_VIEW] = "outside_view",
};

static enum exclusion find_exclusion(const struct actor *npc, const struct actor *other)
{
    if (other == npc) return EXCLUSION_ITSELF;
    if (other->space != npc->space) return EXCLUSION_OTHER_SPACE;
    if (actor_is_dead(other)) return EXCLUSION_DEAD;
    return actor_flag(other, ACTOR_SUSPENDED) ? EXCLUSION_SUSPENDED : EXCLUSION_OUT_OF_RANGE;
}

struct explanation explain_npc(struct world *world, const struct actor *npc, struct actor *target,
                               uint32_t limit)
{
    struct scan *scan = &world->scan;
    decide(scan, world, npc);
    scan->nearby.count = 0;
    neighbours_list(scan, TAG_IN_PLAY);
    sort_by_nearness(&scan->nearby, (struct viewpoint){npc, scan->decision.target});

    struct explanation explanation = {scan, scan->decision, &scan->nearby, target,
                                      .shown = scan->nearby.items};
    if (!target) explanation.shown_count = MIN(scan->nearby.count, limit);
    LIST_EACH (candidate, scan->nearby) {
        if (*candidate != target) continue;
        explanation.shown = candidate;
        explanation.shown_count = 1;
    }
    if (target && explanation.shown_count == 0) explanation.exclusion = find_exclusion(npc, target);
    return explanation;
}

static struct appraisal perceive(const struct scan *scan, struct actor *other)
{
    struct appraisal appraisal = {.other = other, .encounter = scan_encounter(scan, other)};
    bool is_in_range = encounter_in_range(&appraisal.encounter);
    appraisal.sense = is_in_range ? senses_check(&appraisal.encounter) : SENSE_BEYOND_VIEW;
    appraisal.sight_is_clear = sight_is_clear(scan->world, scan->npc, other);
    appraisal.perceived = scan_perceives(scan->world, &appraisal.encounter);
    appraisal.awareness = awareness_check(&appraisal.encounter);

    /* Under the classic rules, an opponent beyond the scan's range shows the bare roll. */
    if (appraisal.sense >= SENSE_ASLEEP && (is_in_range || scan->world->settings.is_living)) {
        appraisal.awareness.notice_chance = 0;
        appraisal.awareness.noticed = false;
    }
    return appraisal;
}

enum fate explain_common_fate(const struct scan *scan)
{
    if (scan->idle) return FATE_OUT_OF_ACTION;
    if (scan->decision.reason == REASON_LEASH) return FATE_STRAYED;
    return patience_is_retreating(scan->npc, &scan->world->settings, scan->world->now_ms) ? FATE_RETREATING
                                                                                          : FATE_CHOSEN;
}

enum action explain_weight_behind(const struct scan *scan)
{
    const struct decision *decision = &scan->decision;
    if (!decision->target || scan->plan.lead.action != ACTION_NONE) return ACTION_NONE;
    if (decision->action == ACTION_SEARCH || decision->reason == REASON_AFRAID) return ACTION_FIGHT;
    return actions[decision->action].weigh ? decision->action : ACTION_NONE;
}

bool explain_is_errand(const struct scan *scan)
{
    const struct decision *decision = &scan->decision;
    bool runs_on = decision->reason == REASON_FEARED && !decision->perceived && !scan->plan.is_committed;
    return runs_on || decision->action == ACTION_REPORT || scan->plan.lead.action != ACTION_NONE;
}

bool explain_has_errand(const struct scan *scan)
{
    if (explain_is_errand(scan)) return true;
    if (!scan->has_plan || action_is_idle(scan->decision.action)) return false;
    struct scan at_leisure = *scan;
    at_leisure.decision = (struct decision){0};
    at_leisure.plan.lead = errands_standing_lead(scan);
    errands_choose(&at_leisure);
    return at_leisure.decision.action != ACTION_NONE;
}

int64_t explain_taunt_end_ms(const struct scan *scan)
{
    if (scan->chosen.verdict.reason != REASON_TAUNTED) return NEVER;
    return ((const struct taunt *)actor_recall(scan->npc, MEMORY_TAUNT))->until_ms;
}

int64_t explain_behaviour_end_ms(const struct scan *scan)
{
    if (!scan->is_running) return scan->world->now_ms + seconds_to_ms(scan->behaviour->duration);
    return ((const struct dated_name *)actor_recall(scan->npc, MEMORY_CUSTOM))->until_ms;
}

bool explain_waits_for_place(const struct scan *scan)
{
    const struct actor *npc = scan->npc;
    return scan->decision.action == ACTION_FIGHT && !actor_has_abilities(npc) &&
           !actor_flag(npc, ACTOR_RANGED) && !melee_has_place(scan->world, npc, scan->decision.target);
}

struct field_mask explain_affected_fields(const struct actor *actor)
{
    struct field_mask touched = {{0}};
    MEMORY_EACH (struct effect, effect, actor, MEMORY_EFFECTS) touched = mask_with(touched, effect->field);
    struct field_mask changed = {{0}};
    MASK_EACH (field, touched) {
        const union cell *given = actor_cell(actor, field);
        if (actor_field(field)->type == FIELD_FLAG ? !given->flag
                                                   : given->number != actor_number(actor, field))
            changed = mask_with(changed, field);
    }
    return changed;
}

/* Of the option that the selection has taken, if the decision is another. */
static enum fate fate_of_selected(const struct scan *scan)
{
    if (scan->behaviour) return FATE_BEHAVIOUR;
    if (scan->plan.is_committed) return FATE_COMMITTED;
    return scan->plan.retreat == REASON_GAVE_UP ? FATE_GAVE_UP : FATE_ERRAND;
}

static enum fate find_fate(const struct appraisal *appraisal, enum action action, struct weighing *weighing)
{
    const struct scan *scan = appraisal->scan;
    const struct encounter *encounter = &appraisal->encounter;
    if (weighing->verdict.weight == 0) return FATE_WEIGHTLESS;
    if (explain_common_fate(scan) != FATE_CHOSEN) return explain_common_fate(scan);
    if (scan->decision.target == appraisal->other && explain_weight_behind(scan) == action)
        return FATE_CHOSEN;
    if (!appraisal->perceived && !encounter->is_opponent) return FATE_NOT_PERCEIVED;
    if (leash_forbids(encounter, action)) return FATE_BEYOND_LEASH;
    if (!scan_find_option(scan, appraisal->other, encounter, action, &weighing->option))
        return FATE_NOT_PERCEIVED;

    const struct option *selected = explain_selected(scan);
    if (selected->other == appraisal->other && selected->action == action) return fate_of_selected(scan);
    if (explain_taunt_end_ms(scan) != NEVER) return FATE_TAUNTED;
    if (scan->world->settings.selection == SELECTION_FIRST) return FATE_PASSED_OVER;
    weighing->criterion = selection_rank(selected, &weighing->option, scan->npc->state.target).criterion;
    return FATE_OUTRANKED;
}

struct appraisal explain_candidate(const struct explanation *explanation, struct actor *other)
{
    struct appraisal appraisal = perceive(explanation->scan, other);
    appraisal.scan = explanation->scan;
    bool is_taunter = explain_taunt_end_ms(appraisal.scan) != NEVER && appraisal.scan->chosen.other == other;
    WEIGHED_EACH (action, CONCERNS_ANY) {
        struct weighing *weighing = &appraisal.weights[action];
        weighing->verdict = actions[action].weigh(&appraisal.encounter);
        if (action == ACTION_FIGHT && is_taunter) weighing->verdict = appraisal.scan->chosen.verdict;
        weighing->fate = find_fate(&appraisal, action, weighing);
    }
    return appraisal;
}

double explain_view_range(const struct actor *npc, double visibility, const struct settings *settings)
{
    return senses_view_range(actor_number(npc, ACTOR_VIEW_RANGE), visibility, settings) / settings->scale;
}

double explain_earshot(const struct actor *npc, const struct settings *settings)
{
    return senses_hearing_range(npc) / settings->scale;
}

static bool weighs_at(struct encounter *encounter, enum action action, double distance)
{
    encounter->distance = distance;
    encounter->span = distance / encounter->settings->scale;
    return senses_reach(encounter) && actions[action].weigh(encounter).weight > 0;
}

/* By halving, with the rule itself as the judge. */
double explain_range(const struct explanation *explanation, enum action action)
{
    enum { HALVINGS = 100 };
    const struct scan *scan = explanation->scan;
    const struct settings *settings = &scan->world->settings;
    struct actor player = {.id = "",
                           .spot.position = actor_position(scan->npc),
                           .base = (struct actor_template *)&scan->world->defaults,
                           .kind = KIND_PLAYER};
    struct encounter encounter = encounter_between(scan->npc, &player, settings, scan->world->now_ms);

    double near = 0;
    double far = settings->scan_range;
    if (weighs_at(&encounter, action, far)) return far / settings->scale;
    if (!weighs_at(&encounter, action, near)) return 0;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (near + far) / 2;
        *(weighs_at(&encounter, action, middle) ? &near : &far) = middle;
    }
    return round(far * 1e6) / 1e6 / settings->scale;
}

static bool is_watching(const struct world *world, const struct actor *npc, const struct actor *actor)
{
    if (actor_is_player(npc) || scan_idle_reason(npc) != REASON_NONE || actors_are_allies(npc, actor))
        return false;
    struct encounter encounter = encounter_between(npc, actor, &world->settings, world->now_ms);
    const struct opponent *opponent = actor_find_opponent(npc, actor);
    bool perceived;
    return encounter_in_range(&encounter) ||
           (opponent && scan_keeps(&(struct scan){.world = world, .npc = npc}, opponent, actor, &perceived));
}

const actor_list *explain_watchers(struct world *world, const struct actor *actor)
{
    actor_list *found = &world->found;
    found->count = 0;
    if (!actor->in_play) return found;
    struct tree_search search =
        space_search_around(actor, world->settings.scan_range / world->settings.scale, TAG_NPC);
    space_collect(actor->space, &search, found);
    MEMORY_EACH (struct actor *, attacker, actor, MEMORY_ATTACKERS) LIST_PUSH(*found, *attacker);
    sort_by_nearness(found, (struct viewpoint){actor, NULL});

    uint32_t kept = 0;
    LIST_EACH (npc, *found)
        if ((kept == 0 || *npc != found->items[kept - 1]) && is_watching(world, *npc, actor))
            found->items[kept++] = *npc;
    found->count = kept;
    return found;
}

struct appraisal explain_watcher(const struct world *world, const struct actor *npc, struct actor *actor)
{
    return perceive(&(struct scan){.world = world, .npc = npc}, actor);
}
