/* Deaths, and who knows of them. */
#include "tests/unit/reference/model.h"

void body_forget(struct figure *body)
{
    body->is_news = false;
    body->finders.count = 0;
}

void body_make_known(struct figure *body, struct figure *npc)
{
    if (!body->is_news || term_player(npc) || figures_have(&body->finders, npc)) return;
    LIST_PUSH(body->finders, npc);
    if (body->finders.count == 32) body_forget(body);
}

void body_fall(struct model *model, struct figure *body)
{
    if (!term_living(model)) return;
    body->is_news = body->has_just_died = true;
    LIST_EACH (other, model->actors)
        if (grudge_find(body, *other) || grudge_find(*other, body)) body_make_known(body, *other);
}

figures body_onlookers(struct model *model, const struct figure *body)
{
    figures onlookers = {0};
    LIST_EACH (npc, model->actors)
        if (!term_player(*npc) && term_in_action(*npc) && term_same_space(*npc, body) &&
            model_senses(model, *npc, body) && term_sight_is_clear(model, *npc, body))
            LIST_PUSH(onlookers, *npc);
    figures_keep_nearest(&onlookers, body->is.position, 32);
    return onlookers;
}

bool body_matters(const struct figure *npc, const struct figure *body)
{
    return term_allies(npc, body) || term_same_faction(npc, body) ||
           (npc->is.kind != KIND_CREATURE && body->is.kind != KIND_CREATURE);
}

void bodies_witness(struct model *model)
{
    LIST_EACH (each, model->actors) {
        struct figure *body = *each;
        if (!body->has_just_died) continue;
        body->has_just_died = false;
        figures onlookers = body_onlookers(model, body);
        LIST_EACH (npc, onlookers) body_make_known(body, *npc);
        LIST_FREE(onlookers);
    }
}

struct figure *body_nearest(struct model *model, const struct figure *npc, bool needs_sight)
{
    if (!term_living(model)) return NULL;
    struct figure *nearest = NULL;
    LIST_EACH (each, model->actors) {
        struct figure *body = *each;
        if (!body->is_news || body->is.suspended || !term_same_space(npc, body) ||
            figures_have(&body->finders, npc))
            continue;
        if (body_matters(npc, body) && model_senses(model, npc, body) &&
            (!needs_sight || term_sight_is_clear(model, npc, body)))
            nearest = term_nearer(npc, nearest, body);
    }
    return nearest;
}
