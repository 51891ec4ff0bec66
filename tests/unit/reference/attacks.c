/* When an NPC attacks, and taking turns. */
#include "tests/unit/reference/model.h"

static bool holds_place(const struct model *model, const struct figure *npc, const struct figure *target)
{
    const struct grudge *grudge = grudge_find(npc, target);
    bool fights_on = npc->action == ACTION_FIGHT && npc->target == target;
    return grudge && model->now_ms < (fights_on ? grudge->place.until_ms : grudge->place.attack_end_ms);
}

static bool has_had_turn(const struct model *model, const struct turn *place, const struct figure *comer)
{
    int64_t longest_ms = term_ms(fmax(model->settings.longest_chase, comer->is.patience));
    bool is_overdue =
        comer->is.patience > 0 && comer->has_chase && model->now_ms >= comer->chase.blow_ms + longest_ms / 2;
    return (is_overdue || model->now_ms >= place->taken_ms + 10000) && model->now_ms >= place->attack_end_ms;
}

bool model_is_surrounded(const struct model *model, const struct figure *target)
{
    unsigned holders = 0;
    LIST_EACH (other, model->actors) holders += holds_place(model, *other, target);
    return holders >= model->settings.max_attackers;
}

bool model_has_room(struct model *model, const struct figure *npc, const struct figure *target)
{
    if (model->settings.max_attackers == 0 || holds_place(model, npc, target)) return true;
    unsigned holders = 0;
    LIST_EACH (other, model->actors)
        holders += holds_place(model, *other, target) &&
                   !has_had_turn(model, &grudge_find(*other, target)->place, npc);
    model->turns_waited += holders >= model->settings.max_attackers;
    return holders < model->settings.max_attackers;
}

/* Returns whether one had to give way. */
static bool end_a_turn(struct model *model, const struct figure *npc, const struct figure *target)
{
    unsigned holders = 0;
    struct turn *first = NULL;
    LIST_EACH (other, model->actors) {
        if (!holds_place(model, *other, target)) continue;
        holders++;
        struct turn *place = &grudge_find(*other, target)->place;
        if (has_had_turn(model, place, npc) && (!first || place->order < first->order)) first = place;
    }
    if (holders < model->settings.max_attackers || !first) return false;
    *first = (struct turn){0};
    return true;
}

static void take_place(struct model *model, struct figure *npc, const struct figure *target)
{
    struct grudge *own = grudge_find(npc, target);
    if (model->settings.max_attackers == 0 || !own) return;
    bool is_new = !holds_place(model, npc, target);
    LIST_EACH (other, model->actors) {
        struct grudge *theirs = grudge_find(*other, target);
        if (is_new && theirs && !holds_place(model, *other, target)) theirs->place = (struct turn){0};
    }
    if (is_new) {
        while (end_a_turn(model, npc, target)) model->turns_ended++;
        own->place = (struct turn){.taken_ms = model->now_ms, .order = model->places_taken++};
    }
    own->place.attack_end_ms = npc->attack_end_ms;
    own->place.until_ms = npc->ready_ms + 1000;
}

/* `ability` is NULL for a plain attack. */
static void strike(struct model *model, struct figure *npc, const struct figure *target,
                   const struct ability *ability)
{
    bool is_melee = ability ? model_is_melee(model, npc, ability) : !npc->is.ranged;
    bool has_duration = ability && item_has(ability, ABILITY_DURATION);
    int64_t delay_ms = term_delay_ms(model, npc);
    npc->attack_end_ms = model->now_ms + term_ms(has_duration ? ability->duration : npc->is.attack_duration);
    npc->ready_ms = npc->attack_end_ms + delay_ms;
    if (!ability || ability->on == ON_ENEMY) {
        if (is_melee) take_place(model, npc, target);
        hunt_note_blow(model, npc);
    }
    model_emit(model, npc,
               (struct event){.type = EVENT_ATTACK,
                              .target = target->id,
                              .missile = !is_melee,
                              .delay_ms = delay_ms,
                              .ability = ability ? ability->id : NULL});
}

static void try_abilities(struct model *model, struct figure *npc)
{
    ITEMS_EACH (struct ability, ability, npc->is.abilities) {
        if (!wait_is_over(model, &npc->ability_waits, ability->id)) continue;
        const struct figure *target = model_fit(model, npc, ability);
        if (!target) continue;
        wait_begin(model, &npc->ability_waits, ability->id, ability->cooldown);
        model->uses[ability->on]++;
        model->uses_at_peace += npc->action != ACTION_FIGHT;
        strike(model, npc, target, ability);
        return;
    }
}

void model_attack_if_due(struct model *model, struct figure *npc, bool time_has_passed)
{
    bool has_scanned = npc->has_scanned;
    npc->has_scanned = false;
    if (model->now_ms < npc->ready_ms) return;
    if (npc->is.abilities) {
        if (has_scanned ||
            (time_has_passed && npc->action == ACTION_FIGHT && (model->now_ms - npc->ready_ms) % 250 == 0))
            try_abilities(model, npc);
        return;
    }
    if (npc->action != ACTION_FIGHT || term_allies(npc, npc->target) ||
        term_span(npc->is.position, npc->target->is.position) > npc->is.reach ||
        !term_sight_is_clear(model, npc, npc->target))
        return;
    if (npc->is.ranged || model_has_room(model, npc, npc->target))
        strike(model, npc, npc->target, NULL);
    else
        npc->ready_ms = model->now_ms + 500;
}
