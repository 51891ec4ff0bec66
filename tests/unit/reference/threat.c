/* Threat without a blow: the reports `threat`, `taunt` and `heal`. */
#include "tests/unit/reference/model.h"

/* Returns NULL if it does not count. */
static struct grudge *provoke(struct model *model, struct figure *npc, struct figure *by)
{
    if (term_player(npc) || npc == by || !term_in_play(npc) || !term_present(npc, by) || term_allies(npc, by))
        return NULL;
    if (!grudge_find(npc, by) &&
        (term_either_in_truce(model, npc, by) || npc->is.calm > 0 || model_is_retreating(model, npc)))
        return NULL;
    letdown_drop(npc, by);
    struct grudge *grudge = model_oppose(model, npc, by, FORCED);
    grudge->is_marked = npc->prompted = true;
    return grudge;
}

void model_threaten(struct model *model, struct figure *actor, struct figure *npc, double amount)
{
    if (amount > 0 && provoke(model, npc, actor)) model_wake(model, npc, REASON_OPPONENT);
    struct grudge *grudge = grudge_find(npc, actor);
    if (!grudge || term_player(npc)) return;
    grudge->threat = fmax(0, grudge->threat + amount);
    npc->prompted = true;
}

void model_taunt(struct model *model, struct figure *actor, struct figure *npc, double duration)
{
    struct grudge *grudge = provoke(model, npc, actor);
    if (!grudge) return;
    model_wake(model, npc, REASON_OPPONENT);
    LIST_EACH (other, npc->opponents) {
        grudge->threat = fmax(grudge->threat, other->threat);
        other->taunts_until_ms = 0;
    }
    grudge->taunts_until_ms = model->now_ms + MAX(term_ms(duration), 1);
}

void model_heal(struct model *model, struct figure *healer, const struct figure *patient, double amount)
{
    LIST_EACH (npc, model->actors) {
        if (amount == 0 || !grudge_find(*npc, patient)) continue;
        struct grudge *grudge = provoke(model, *npc, healer);
        if (grudge) grudge->threat += amount;
    }
}

const struct grudge *model_taunter(const struct model *model, const struct figure *npc)
{
    LIST_EACH (grudge, npc->opponents)
        if (model->now_ms < grudge->taunts_until_ms) return grudge;
    return NULL;
}
