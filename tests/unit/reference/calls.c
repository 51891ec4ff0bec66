/* Calls for help. */
#include "tests/unit/reference/model.h"

static bool hears(const struct figure *npc, const struct figure *caller)
{
    return !term_player(npc) && npc != caller && term_present(caller, npc) &&
           term_span(npc->is.position, caller->is.position) <= caller->is.help_range &&
           !npc->is.incapacitated && npc->is.hearing > 0 && !npc->frenzied && npc->opponents.count == 0 &&
           npc->is.calm == 0;
}

static bool comes_to_look(const struct model *model, struct figure *guard, const struct figure *caller)
{
    if (!trail_is_free(model, guard, ACTION_INVESTIGATE, REASON_CALL_FOR_HELP)) return false;
    trail_take(model, guard, ACTION_INVESTIGATE, REASON_CALL_FOR_HELP, NULL, caller->is.position);
    return true;
}

static bool joins(const struct model *model, struct figure *npc, const struct figure *caller,
                  const struct grudge *cause)
{
    struct figure *foe = cause->against;
    bool is_kin = !term_player(caller) && term_same_faction(npc, caller) && !term_same_faction(npc, foe);
    is_kin |= term_living(model) && term_guard(npc) && term_guard(caller) && !*npc->is.faction &&
              !*caller->is.faction;
    if (!term_allies(npc, caller) && !is_kin) return false;
    if (npc == foe || term_allies(npc, foe) || model->now_ms < npc->truce_end_ms ||
        model_stance(model, npc, foe) == STANCE_IGNORE || model_is_retreating(model, npc) ||
        model_is_past_caring(model, npc, foe, false) ||
        (model_is_afraid(model, npc, foe) && model_is_far_enough(model, npc, foe)))
        return false;
    model_oppose(model, npc, foe, WITH_CAUSE)->seen_at = cause->seen_at;
    if (!term_pursuit(npc->action) || !npc->has_chase) hunt_begin(model, npc, foe);
    npc->chase.has_called = true;
    return true;
}

void model_call(struct model *model, const struct figure *caller, const struct figure *foe)
{
    const struct grudge *cause = grudge_find(caller, foe);
    if (!cause || caller->frenzied || caller->is.help_range == 0) return;
    LIST_EACH (each, model->actors) {
        struct figure *npc = *each;
        if (!hears(npc, caller)) continue;
        bool only_looks =
            term_living(model) && term_guard(npc) && caller->is.kind == KIND_NPC && !caller->is.guard;
        if (!term_within_leash(npc, (only_looks ? caller : foe)->is.position)) continue;
        if (!(only_looks ? comes_to_look(model, npc, caller) : joins(model, npc, caller, cause))) continue;
        model_wake(model, npc, REASON_CALL_FOR_HELP);
        npc->roused = true;
    }
}
