/* The order in which things happen at the end of an update, and in each millisecond. */
#include "tests/unit/reference/model.h"

static void scan_the_roused(struct model *model)
{
    figures wave = {0};
    do {
        wave.count = 0;
        LIST_EACH (npc, model->actors) {
            if ((*npc)->roused && !(*npc)->was_roused) LIST_PUSH(wave, *npc);
            (*npc)->was_roused |= (*npc)->roused;
        }
        LIST_EACH (npc, wave) model_scan(model, *npc);
    } while (wave.count > 0);
    if (wave.items)
        LIST_EACH (npc, model->actors) (*npc)->roused = (*npc)->was_roused = false;
    LIST_FREE(wave);
}

static void follow_storms(struct model *model)
{
    LIST_EACH (actor, model->actors) {
        if (term_shields(model, *actor) == (*actor)->shielding) continue;
        (*actor)->shielding = !(*actor)->shielding;
        model_emit(model, *actor, (struct event){.type = EVENT_STORM, .shielding = (*actor)->shielding});
    }
}

void model_finish_update(struct model *model)
{
    LIST_EACH (each, model->actors) {
        struct figure *npc = *each;
        bool wait_ends = npc->answered && npc->asked_ms != NEVER;
        if (wait_ends) npc->asked_ms = NEVER;
        if (!term_player(npc) && (npc->prompted || wait_ends)) model_scan(model, npc);
        npc->prompted = npc->answered = false;
    }
    scan_the_roused(model);
    follow_storms(model);
    LIST_EACH (actor, model->actors) model_attack_if_due(model, *actor, false);
}

static void expire_actors(struct model *model)
{
    uint32_t before = model->actors.count;
    for (uint32_t i = 0; i < model->actors.count;) {
        struct figure *actor = model->actors.items[i];
        if (actor->is.ttl != 0 && model->now_ms - actor->written_ms >= term_ms(actor->is.ttl))
            model_remove(model, actor, true);
        else
            i++;
    }
    if (model->actors.count != before) term_find_allies(model);
}

static void take_turn(struct model *model, struct figure *npc, bool due)
{
    bool timed_out = npc->asked_ms == model->now_ms - 1000;
    if (timed_out) npc->asked_ms = NEVER;
    bool scanned = timed_out || npc->prompted;
    if (scanned) model_scan(model, npc);
    npc->prompted = false;

    bool may_ask = model->settings.sight == SIGHT_ASK && term_in_action(npc);
    if (!due || (may_ask && npc->asked_ms != NEVER)) return;
    if (may_ask && model_ask(model, npc))
        npc->asked_ms = model->now_ms;
    else if (!scanned)
        model_scan(model, npc);
}

static bool is_alert(const struct model *model, const struct figure *npc)
{
    return term_in_action(npc) && (term_busy(model, npc) || model_has_player_near(model, npc));
}

/* Returns whether any effect has ended. */
static bool end_what_is_timed(struct model *model)
{
    bool effects_have_ended = false;
    LIST_EACH (each, model->actors) {
        struct figure *actor = *each;
        if (actor->spells.count > 0) effects_have_ended |= spells_end(model, actor);
        actor->prompted |= actor->habit && actor->habit_until_ms == model->now_ms;
        LIST_EACH (grudge, actor->opponents) actor->prompted |= grudge->taunts_until_ms == model->now_ms;
    }
    if (effects_have_ended) bodies_witness(model);
    return effects_have_ended;
}

static void check_routines(struct model *model)
{
    uint64_t period = day_check_period_ms(model);
    uint64_t phase = (uint64_t)model->now_ms % period;
    LIST_EACH (npc, model->actors)
        if ((*npc)->is.routine && !term_player(*npc) && (*npc)->hash % period == phase)
            rota_check(model, *npc);
}

static void tick(struct model *model)
{
    uint64_t interval = (uint64_t)term_ms(model->settings.scan_interval);
    uint64_t phase = (uint64_t)model->now_ms % interval;
    LIST_EACH (actor, model->actors)
        if (term_player(*actor)) grudges_lapse(model, *actor);
    expire_actors(model);
    bool effects_have_ended = end_what_is_timed(model);
    check_routines(model);
    uint64_t alert = (uint64_t)term_ms(model->settings.alert_interval);
    uint64_t alert_phase = alert ? (uint64_t)model->now_ms % alert : UINT64_MAX;
    LIST_EACH (each, model->actors) {
        struct figure *npc = *each;
        npc->is_due = npc->hash % interval == phase ||
                      (npc->hash % 5 * alert / 5 == alert_phase && is_alert(model, npc));
    }
    LIST_EACH (actor, model->actors)
        if (!term_player(*actor)) take_turn(model, *actor, (*actor)->is_due);
    scan_the_roused(model);
    if (effects_have_ended) follow_storms(model);
    LIST_EACH (actor, model->actors) model_attack_if_due(model, *actor, true);
}

void model_step(struct model *model, double seconds)
{
    model->elapsed_us += (int64_t)floor(seconds * 1e6 + 0.5);
    while (model->now_ms < model->elapsed_us / 1000) {
        model->now_ms++;
        tick(model);
    }
}
