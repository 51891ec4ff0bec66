/* Which ability fits, and the distance to keep. */
#include "tests/unit/reference/model.h"

bool model_is_melee(const struct model *model, const struct figure *npc, const struct ability *ability)
{
    return ability->range * term_scale(model) <= 280 || (!npc->is.ranged && ability->range <= npc->is.reach);
}

static bool is_hurt_enough(const struct ability *ability, const struct figure *actor)
{
    return !item_has(ability, ABILITY_BELOW) || term_health(actor) < ability->below;
}

static bool is_within_ranges(const struct ability *ability, const struct figure *npc,
                             const struct figure *other)
{
    double span = term_span(npc->is.position, other->is.position);
    return span >= ability->min_range && span <= ability->range;
}

static bool is_friend(const struct figure *npc, const struct figure *other)
{
    return term_allies(npc, other) ||
           (other != npc && term_same_faction(npc, other) && !npc->frenzied && !other->frenzied &&
            !grudge_find(npc, other) && !grudge_find(other, npc));
}

static bool sees_friend(struct model *model, const struct figure *npc, const struct figure *friend)
{
    LIST_EACH (glimpse, npc->sights)
        if (glimpse->of == friend) return glimpse->clear;
    return model->settings.sight == SIGHT_ASK || term_sight_is_clear(model, npc, friend);
}

static struct figure *neediest_friend(struct model *model, const struct figure *npc,
                                      const struct ability *ability)
{
    struct figure *neediest = NULL;
    LIST_EACH (each, model->actors) {
        struct figure *other = *each;
        if (!term_present(npc, other) || !is_friend(npc, other) || !is_hurt_enough(ability, other) ||
            !is_within_ranges(ability, npc, other) ||
            term_dist(model, npc, other) > model->settings.scan_range || !sees_friend(model, npc, other))
            continue;
        if (!neediest || term_health(other) < term_health(neediest))
            neediest = other;
        else if (term_health(other) == term_health(neediest))
            neediest = term_nearer(npc, neediest, other);
    }
    return neediest;
}

struct figure *model_fit(struct model *model, struct figure *npc, const struct ability *ability)
{
    if (npc->action != ACTION_FIGHT &&
        (ability->on == ON_ENEMY || !item_has(ability, ABILITY_BELOW) || !term_in_action(npc) ||
         npc->action == ACTION_FLEE || npc->action == ACTION_RETURN))
        return NULL;
    if (ability->on == ON_SELF) return is_hurt_enough(ability, npc) ? npc : NULL;
    if (ability->on == ON_ALLY) return neediest_friend(model, npc, ability);
    struct figure *enemy = npc->target;
    bool fits = is_hurt_enough(ability, enemy) && is_within_ranges(ability, npc, enemy) &&
                term_sight_is_clear(model, npc, enemy) && !term_allies(npc, enemy) &&
                (!model_is_melee(model, npc, ability) || model_has_room(model, npc, enemy));
    return fits ? enemy : NULL;
}

/* The row of the table of main abilities that it comes under, from 0; or -1. */
static int row_of(const struct figure *npc, const struct ability *ability)
{
    if (ability->on != ON_ENEMY) return ability->on == ON_ALLY ? 3 : -1;
    if (npc->is.ranged) return 0;
    return !item_has(ability, ABILITY_BELOW) && ability->cooldown <= 5 ? 1 : 2;
}

const struct ability *model_main_ability(const struct figure *npc)
{
    for (int row = 0; row < 4; row++) {
        const struct ability *held = NULL;
        ITEMS_EACH (struct ability, ability, npc->is.abilities)
            if (row_of(npc, ability) == row &&
                (!held || (row == 2 ? ability->cooldown < held->cooldown : ability->range > held->range)))
                held = ability;
        if (held) return held;
    }
    return NULL;
}

double model_distance_to_keep(const struct figure *npc)
{
    const struct ability *main = model_main_ability(npc);
    return main ? main->range : npc->is.reach;
}
