/* Chases, giving up, and resets. */
#include "tests/unit/reference/model.h"

static bool within_reach(const struct figure *npc, const struct figure *other)
{
    return term_span(npc->is.position, other->is.position) <= model_distance_to_keep(npc);
}

static double rise(const struct model *model, struct vec3 a, struct vec3 b)
{
    return fabs(model->settings.up == UP_Y ? a.y - b.y : a.z - b.z) * term_scale(model);
}

bool model_has_strayed(const struct model *model, const struct figure *npc)
{
    double allowed = npc->is.leash;
    if (npc->action == ACTION_RETURN && npc->reason == REASON_LEASH)
        allowed /= 4;
    else if (npc->action == ACTION_RETURN ||
             term_hit_within(model, npc, term_ms(model->settings.forget_after)))
        allowed *= 2;
    return npc->is.leash != 0 && term_span(npc->is.position, term_home(npc)) > allowed;
}

bool model_is_retreating(const struct model *model, const struct figure *npc)
{
    if (!term_living(model) || npc->action != ACTION_RETURN) return false;
    if (npc->reason == REASON_LEASH) return model_has_strayed(model, npc);
    return npc->reason == REASON_GAVE_UP && npc->opponents.count == 0 &&
           !term_at(model, npc, term_home(npc)) && model->now_ms - npc->since_ms < 60000;
}

static struct letdown *letdown_find(const struct figure *npc, const struct figure *other)
{
    LIST_EACH (letdown, npc->letdowns)
        if (letdown->of == other) return letdown;
    return NULL;
}

void letdown_drop(struct figure *npc, const struct figure *other)
{
    struct letdown *letdown = letdown_find(npc, other);
    if (letdown) LIST_REMOVE(npc->letdowns, letdown);
}

static bool has_ended(const struct model *model, const struct figure *npc, const struct letdown *letdown)
{
    struct vec3 position = letdown->of->is.position;
    if (term_dist(model, npc, letdown->of) > model->settings.scan_range) return true;
    if (letdown->failure == FAILURE_LOST && model->now_ms - letdown->ms >= 60000) return true;
    bool is_perched = letdown->failure != FAILURE_FLED &&
                      rise(model, letdown->position, npc->is.position) > 140 &&
                      rise(model, letdown->position, position) <= 70;
    return model->now_ms - letdown->ms >= 5000 &&
           term_span(position, letdown->position) * term_scale(model) > (is_perched ? 700 : 210) &&
           (letdown->failure == FAILURE_FLED || term_within_leash(npc, position));
}

/* The memory of having given up on the other, unless that has ended. */
static const struct letdown *letdown_held(const struct model *model, const struct figure *npc,
                                          const struct figure *other)
{
    const struct letdown *letdown = letdown_find(npc, other);
    return letdown && !has_ended(model, npc, letdown) ? letdown : NULL;
}

void letdowns_lapse(const struct model *model, struct figure *npc)
{
    for (uint32_t i = npc->letdowns.count; i-- > 0;) {
        struct letdown *letdown = &npc->letdowns.items[i];
        if (!term_present(npc, letdown->of) || has_ended(model, npc, letdown))
            LIST_REMOVE(npc->letdowns, letdown);
    }
}

bool model_leaves_alone(const struct model *model, const struct figure *npc, const struct figure *other)
{
    const struct letdown *letdown = letdown_held(model, npc, other);
    return letdown && (letdown->failure == FAILURE_FLED ||
                       (letdown->failure == FAILURE_OUT_OF_REACH && !within_reach(npc, other)));
}

bool model_is_past_caring(const struct model *model, const struct figure *npc, const struct figure *other,
                          bool perceived)
{

    const struct letdown *letdown = letdown_held(model, npc, other);
    return letdown && !within_reach(npc, other) &&
           (letdown->failure == FAILURE_OUT_OF_REACH || (letdown->failure == FAILURE_LOST && !perceived));
}

void letdown_renew(const struct model *model, struct figure *npc, const struct figure *other, bool perceived)
{
    if (model_is_past_caring(model, npc, other, perceived) &&
        letdown_find(npc, other)->failure == FAILURE_LOST)
        letdown_find(npc, other)->ms = model->now_ms;
}

bool model_evades(const struct model *model, const struct figure *npc, const struct figure *other,
                  bool perceived)
{
    if (!term_living(model) || npc->opponents.count > 0) return false;
    bool goes_on = npc->reason == REASON_LEASH || term_player(other) || term_sides_with(other, KIND_PLAYER);
    return (goes_on && model_is_retreating(model, npc)) || model_is_past_caring(model, npc, other, perceived);
}

static void give_up_on(struct model *model, struct figure *npc, struct figure *other, bool has_fled)
{
    enum failure failure = model_perceives(model, npc, other) ? FAILURE_OUT_OF_REACH : FAILURE_LOST;
    letdown_drop(npc, other);
    LIST_PUSH(npc->letdowns,
              (struct letdown){other, model->now_ms, other->is.position, has_fled ? FAILURE_FLED : failure});
    if (npc->letdowns.count > 64) LIST_REMOVE(npc->letdowns, npc->letdowns.items);
}

void model_give_up(struct model *model, struct figure *npc, struct figure *target, bool has_fled)
{
    LIST_EACH (grudge, npc->opponents)
        if (grudge->against != target) give_up_on(model, npc, grudge->against, has_fled);
    if (target) give_up_on(model, npc, target, has_fled);
    npc->opponents.count = 0;
}

void hunt_begin(const struct model *model, struct figure *npc, const struct figure *target)
{
    npc->has_chase = true;
    npc->chase = (struct chase){.blow_ms = model->now_ms,
                                .gain_ms = model->now_ms,
                                .seen_ms = model->now_ms,
                                .seen_at = target->is.position,
                                .mark = term_span(npc->is.position, target->is.position)};
}

void hunt_note_blow(const struct model *model, struct figure *npc)
{
    npc->chase.blow_ms = npc->chase.gain_ms = model->now_ms;
    npc->chase.is_closing = false;
}

static void go_on(const struct model *model, struct figure *npc, const struct choice *choice)
{
    struct chase *chase = &npc->chase;
    bool is_new = choice->other != npc->target;
    double span = term_span(npc->is.position, choice->other->is.position);
    bool stands_still = !is_new && vec3_equal(chase->seen_at, choice->other->is.position);
    if (choice->perceived || is_new) {
        chase->seen_ms = model->now_ms;
        chase->seen_at = choice->other->is.position;
    }
    if (is_new) chase->is_closing = false;
    if (is_new || (!chase->is_closing && span > chase->mark)) chase->mark = span;
    if ((chase->mark - span) * term_scale(model) >= 70) {
        chase->gain_ms = model->now_ms;
        chase->mark = span;
        chase->is_closing = true;
    }
    if (choice->action == ACTION_FLEE ||
        (choice->action == ACTION_UPHOLD_LAW && choice->perceived && span * term_scale(model) <= 700))
        chase->gain_ms = model->now_ms;
    bool parleys = choice->action == ACTION_UPHOLD_LAW && choice->perceived &&
                   span * term_scale(model) <= 700 && stands_still &&
                   rise(model, npc->is.position, choice->other->is.position) <= 140;
    int64_t blow_ms = chase->blow_ms;
    if (parleys || (choice->action != ACTION_FLEE && choice->perceived && within_reach(npc, choice->other)))
        hunt_note_blow(model, npc);
    if (choice->action != ACTION_FIGHT || model->settings.max_attackers == 0) return;
    if (choice->perceived && span * term_scale(model) <= 700 && model_is_surrounded(model, choice->other))
        chase->gain_ms = model->now_ms;
    const struct ability *main = model_main_ability(npc);
    if (model->now_ms >= npc->attack_end_ms &&
        (!npc->is.abilities || (main && main->on == ON_ENEMY && !item_has(main, ABILITY_BELOW) &&
                                main->cooldown <= 5 && model_is_melee(model, npc, main))))
        chase->blow_ms = blow_ms;
}

static bool is_out_of_patience(const struct model *model, const struct figure *npc, enum action action)
{
    if (npc->is.patience == 0) return false;
    int64_t longest_ms = term_ms(fmax(model->settings.longest_chase, npc->is.patience));
    bool is_too_long = model->now_ms >= npc->chase.blow_ms + longest_ms;
    if (action == ACTION_FLEE) return is_too_long && !term_hit_within(model, npc, longest_ms);
    return is_too_long || model->now_ms >= npc->chase.gain_ms + term_ms(npc->is.patience);
}

static bool fights_on(struct model *model, struct figure *npc, struct choice *choice)
{
    LIST_EACH (grudge, npc->opponents) {
        struct figure *other = grudge->against;
        if (other == choice->other || !within_reach(npc, other) || !model_perceives(model, npc, other))
            continue;
        give_up_on(model, npc, choice->other, false);
        grudge_drop(npc, choice->other);
        *choice = (struct choice){
            other, ACTION_FIGHT, {100, REASON_OPPONENT}, .perceived = true, .point = term_head(model, other)};
        hunt_note_blow(model, npc);
        return true;
    }
    return false;
}

void model_try_patience(struct model *model, struct figure *npc, struct choice *choice,
                        struct findings *findings)
{
    bool keeps_one = term_living(model) || npc->is.patience > 0 || npc->is.help_range > 0 ||
                     model->settings.commitment > 0 || choice->verdict.reason == REASON_FEARED;
    if (!term_pursuit(choice->action) || !keeps_one) {
        npc->has_chase = false;
        return;
    }
    if (npc->has_chase)
        go_on(model, npc, choice);
    else
        hunt_begin(model, npc, choice->other);
    bool is_flight = choice->action == ACTION_FLEE;
    if (!is_out_of_patience(model, npc, choice->action) || (!is_flight && fights_on(model, npc, choice))) {
        letdown_drop(npc, choice->other);
        return;
    }

    bool retreats = term_living(model) && model_perceives(model, npc, choice->other) &&
                    !term_sides_with(npc, KIND_PLAYER);
    model_give_up(model, npc, choice->other, is_flight);
    npc->has_chase = false;
    if (!is_flight) findings->reset = (struct reset){REASON_GAVE_UP, choice->other};
    *choice = (struct choice){.verdict.reason = REASON_GAVE_UP, .point = term_home(npc)};
    if (is_flight) return;
    if (retreats) {
        choice->action = ACTION_RETURN;
        return;
    }
    trail_go_back(model, npc, term_home(npc));
    if (npc->trail.action != ACTION_NONE) *choice = trail_choice(npc);
}

void model_reset(struct model *model, const struct figure *npc, struct reset reset)
{
    if (!term_living(model) || reset.reason == REASON_NONE) return;
    model_emit(model, npc,
               (struct event){.type = EVENT_RESET,
                              .reason = reset.reason,
                              .target = reset.target ? reset.target->id : ""});
}
