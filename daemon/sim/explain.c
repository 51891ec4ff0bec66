#include "sim/explain.h"

#include "sim/sight.h"

static int compare_candidates(const void *left, const void *right, void *context)
{
    const struct scan *scan = context;
    const struct actor *a = *(struct actor *const *)left;
    const struct actor *b = *(struct actor *const *)right;
    if (a == scan->decision.target || b == scan->decision.target) return a == scan->decision.target ? -1 : 1;
    double to_a = vec3_span(scan->npc->position, a->position);
    double to_b = vec3_span(scan->npc->position, b->position);
    return to_a != to_b ? COMPARE(to_a, to_b) : strcmp(a->id, b->id);
}

struct explanation explain_npc(struct world *world, const struct actor *npc)
{
    struct scan *scan = &world->scan;
    scan_decide(scan, world, npc);
    actor_list *candidates = scan_candidates(scan);
    if (candidates->count > 1)
        qsort_r(candidates->items, candidates->count, sizeof *candidates->items, compare_candidates, scan);
    return (struct explanation){scan, scan->decision, candidates};
}

struct appraisal explain_candidate(const struct explanation *explanation, const struct actor *other)
{
    const struct scan *scan = explanation->scan;
    struct appraisal appraisal = {.encounter = scan_encounter(scan, other)};
    appraisal.sight_is_clear = sight_is_clear(scan->world, scan->npc, other);
    appraisal.perceived = scan_perceives(scan, &appraisal.encounter);
    appraisal.awareness = awareness_check(&appraisal.encounter);
    for (enum action action = ACTION_LOOK_AT; action <= ACTION_UPHOLD_LAW; action++)
        appraisal.weights[action] = action_weight(action, &appraisal.encounter);
    return appraisal;
}
