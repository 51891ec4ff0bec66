/* What reports do. */
#include "tests/unit/reference/model.h"

static struct grudge *engage(const struct model *model, struct figure *actor, struct figure *other,
                             enum cause cause)
{
    actor->truce_end_ms = other->truce_end_ms = 0;
    letdown_drop(actor, other);
    return model_oppose(model, actor, other, cause);
}

static bool in_earshot(const struct model *model, const struct figure *actor, const char *space,
                       struct vec3 position)
{
    return actor->is.space == space &&
           term_span(actor->is.position, position) * term_scale(model) <= model->settings.fAlarmRadius;
}

static void raise_alarm(struct model *model, struct figure *actor)
{
    actor->prompted = true;
    LIST_EACH (other, model->actors)
        if (in_earshot(model, *other, actor->is.space, actor->is.position) &&
            ((*other)->is.guard || term_on_one_side(*other, actor)))
            (*other)->prompted = true;
}

static struct feud feud_between(const struct model *model, const struct figure *actor,
                                const struct figure *target)
{
    const struct grudge *theirs = grudge_find(target, actor);
    return (struct feud){.is_on = theirs || grudge_find(actor, target),
                         .is_aggressor = model_is_aggressor(actor, target),
                         .has_struck = theirs && theirs->has_struck,
                         .target_is_outlaw = model_is_outlaw(model, target)};
}

static bool is_stray(const struct model *model, const struct figure *actor, struct feud feud)
{
    return term_living(model) && !term_player(actor) && !feud.is_on;
}

/* NULL for a blow that is no crime. */
static const char *crime_of(const struct model *model, const struct figure *actor,
                            const struct figure *target, struct feud feud, bool kills)
{
    if (!term_living(model) || actor->is.kind == KIND_CREATURE || actor->frenzied) return NULL;
    if (kills && model_writ(target, actor)) return "murder";
    if (!(feud.is_on ? feud.is_aggressor : model_wrongs(model, actor, target, feud.target_is_outlaw)))
        return NULL;
    return kills ? "murder" : feud.has_struck ? NULL : "assault";
}

static void apply_hit(struct model *model, struct figure *actor, struct figure *target, double damage)
{
    if (!term_player(actor) && term_either_in_truce(model, actor, target)) return;
    target->prompted |= model_wake(model, target, REASON_BLOW);
    struct feud feud = feud_between(model, actor, target);
    if (is_stray(model, actor, feud)) return;
    const char *crime = crime_of(model, actor, target, feud, false);
    bool is_perceived = model_perceives(model, target, actor);
    if (model_evades(model, target, actor, is_perceived)) {
        letdown_renew(model, target, actor, is_perceived);
        model_reset(model, target, (struct reset){REASON_BLOW, actor});
        if (!crime || !term_player(actor) || grudge_find(actor, target)) return;
        engage(model, actor, target, UNPROVOKED);
        crime_commit(model, actor, target, crime, 1);
        return;
    }
    bool actor_calls = term_player(actor) && !grudge_find(actor, target);
    bool target_calls = term_player(target) && !grudge_find(target, actor);
    if (term_player(actor)) engage(model, actor, target, UNPROVOKED);
    struct grudge *grudge = engage(model, target, actor, FORCED);
    grudge->threat += damage;
    grudge->has_struck |= model_notes_parts(model);
    target->hit_ms = model->now_ms;
    hunt_note_blow(model, actor);
    raise_alarm(model, target);
    if (term_living(model)) raise_alarm(model, actor);
    if (term_living(model) && !term_player(target) && !model_perceives(model, target, actor))
        grudge->seen_at = model_guess(model, target, actor);
    if (actor_calls) model_call(model, actor, target);
    if (target_calls) model_call(model, target, actor);
    if (crime) crime_commit(model, actor, target, crime, 1);
}

static bool stays(const struct figure *actor, const char *space)
{
    return term_in_play(actor) && !actor->is_leaving && actor->is.space == space;
}

static bool was_there(const struct figure *actor, const char *space)
{
    return stays(actor, space) ||
           (actor->old_space && (actor->old_space == space || actor->is.space == space));
}

struct blow blow_foresee(const struct model *model, const struct report *report)
{
    struct blow blow = {0};
    const struct figure *target = report->type == REPORT_HIT ? model_find(model, report->target) : NULL;
    if (!target) return blow;
    const struct figure *actor = model_find(model, report->actor);
    blow.feud.target_is_outlaw = model_is_outlaw(model, target);
    if (actor) blow.feud = feud_between(model, actor, target);
    LIST_EACH (ally, target->allies) LIST_PUSH(blow.allies, *ally);
    return blow;
}

void blow_place(const struct model *model, const struct report *report, struct blow *blow)
{
    struct figure *actor = report->type == REPORT_HIT ? model_find(model, report->actor) : NULL;
    struct figure *target = actor ? model_find(model, report->target) : NULL;
    if (!target || actor == target) return;
    bool keeps_side = actor->is.leader == actor->old_leader && actor->is.party == actor->old_party;
    if (keeps_side && term_allies(actor, target)) return;
    bool is_here = was_there(actor, target->is.space);
    blow->space = is_here ? target->is.space : target->old_space;
    blow->position = is_here ? target->is.position : target->old_position;
    if (!was_there(actor, blow->space) || !was_there(target, blow->space) ||
        (stays(actor, blow->space) && stays(target, blow->space)))
        return;
    blow->actor = actor;
    blow->target = target;
    blow->crime = crime_of(model, actor, target, blow->feud, term_dead(target) || target->is_leaving);
}

void blows_relate(const struct model *model, const struct update *update, struct blow *blows)
{
    for (uint32_t i = 0; i < update->report_count; i++) {
        struct blow *blow = &blows[i];
        for (uint32_t j = 0; blow->actor && j < i; j++) {
            const struct report *earlier = &update->reports[j];
            blow->was_ordered |= earlier->type == REPORT_ENGAGE &&
                                 model_find(model, earlier->actor) == blow->actor &&
                                 model_find(model, earlier->target) == blow->target;
            blow->is_repeat |= blows[j].actor == blow->actor && blows[j].target == blow->target &&
                               (blows[j].was_ordered || !is_stray(model, blow->actor, blows[j].feud));
        }
    }
}

static bool avenges(const struct model *model, const struct figure *npc, const struct figure *killer,
                    const struct figure *victim)
{
    if (npc->is.calm > 0 || npc->frenzied || model_stance(model, npc, killer) == STANCE_IGNORE) return false;
    if (!term_living(model) || !term_guard(npc)) return model_stance(model, npc, victim) == STANCE_PROTECT;
    return killer->is.kind == KIND_CREATURE && victim->is.kind != KIND_CREATURE &&
           !term_sides_with(killer, KIND_NPC) && !term_sides_with(killer, KIND_PLAYER);
}

static void answer_killing(struct model *model, struct figure *killer, struct figure *victim)
{
    figures onlookers = body_onlookers(model, victim);
    for (uint32_t i = 0; i < onlookers.count; i++) {
        struct figure *npc = onlookers.items[i];
        if (npc == killer || term_allies(npc, killer)) continue;
        bool sees_killer = model_perceives(model, npc, killer);
        if (sees_killer && avenges(model, npc, killer, victim)) {
            engage(model, npc, killer, FORCED);
            npc->prompted = true;
        } else if (!sees_killer && term_living(model) && body_matters(npc, victim) &&
                   body_draws(npc, victim, i) && trail_is_free(model, npc, ACTION_INVESTIGATE, REASON_BODY)) {
            trail_take(model, npc, ACTION_INVESTIGATE, REASON_BODY, victim, victim->is.position);
            npc->prompted = true;
        }
    }
    LIST_FREE(onlookers);
}

static void apply_last_blow(struct model *model, const struct blow *blow)
{
    struct figure *actor = blow->actor;
    struct figure *target = blow->target;
    if (!term_player(actor) && term_either_in_truce(model, actor, target)) return;
    if (is_stray(model, actor, blow->feud) && !blow->was_ordered) return;
    bool has_actor = stays(actor, blow->space) && !actor->is_removed;
    bool has_target = stays(target, blow->space);
    if (has_actor) actor->truce_end_ms = 0;
    if (has_target && !target->is_removed) {
        model_wake(model, target, REASON_BLOW);
        target->hit_ms = model->now_ms;
        raise_alarm(model, target);
    }
    if (has_actor && blow->crime && !blow->is_repeat)
        crime_commit(model, actor, target->is_removed ? NULL : target, blow->crime, 1);

    LIST_EACH (other, model->actors) {
        struct figure *npc = *other;
        if (term_player(npc) || !in_earshot(model, npc, blow->space, blow->position)) continue;
        bool is_witness = !has_target && figures_have(&blow->allies, npc);
        if (is_witness || npc->is.guard) npc->prompted = true;
        if (is_witness && has_actor && npc != actor && term_in_action(npc) && npc->is.calm == 0 &&
            !term_allies(npc, actor) && !npc->frenzied && !target->frenzied &&
            model_perceives(model, npc, actor)) {
            engage(model, npc, actor, FORCED);
            model->witnesses++;
        }
    }
    if (has_actor && !blow->is_repeat && model_notes_parts(model) && !target->is_removed &&
        term_dead(target) && term_same_space(actor, target))
        answer_killing(model, actor, target);
}

static void apply_truce(struct model *model, struct figure *actor, const struct report *report)
{
    actor->opponents.count = 0;
    actor->truce_end_ms =
        model->now_ms + term_ms(report->given & REPORT_KEY(REPORT_DURATION) ? report->duration
                                                                            : model->settings.forget_after);
    actor->prompted = true;
    LIST_EACH (other, model->actors)
        if (grudge_drop(*other, actor)) (*other)->prompted = true;
    crimes_forgive(actor);
}

static void apply_engage(struct model *model, struct figure *actor, struct figure *target)
{

    model_wake(model, actor, REASON_OPPONENT);
    engage(model, actor, target, UNPROVOKED);
    actor->prompted = true;
}

void model_report(struct model *model, const struct report *report, const struct blow *blow)
{
    struct figure *actor = report->actor ? model_find(model, report->actor) : NULL;
    struct figure *target = report->target ? model_find(model, report->target) : NULL;
    if (blow->actor) {
        apply_last_blow(model, blow);
        return;
    }
    if (report->type == REPORT_NOISE) model_noise(model, report);
    if (!actor) return;
    if (report->type == REPORT_TRUCE) apply_truce(model, actor, report);
    if (report->type == REPORT_CRIME && term_in_play(actor))
        crime_commit(model, actor, target, report->crime,
                     report->given & REPORT_KEY(REPORT_VALUE) ? report->value : 1);
    if (report->type == REPORT_THREAT && target) model_threaten(model, actor, target, report->amount);
    if (report->type == REPORT_TAUNT && target) model_taunt(model, actor, target, report->duration);
    if (report->type == REPORT_HEAL && target) model_heal(model, actor, target, report->amount);

    if (!target || actor == target || term_allies(actor, target) || !term_present(actor, target) ||
        !term_in_play(actor))
        return;
    if (report->type == REPORT_HIT) apply_hit(model, actor, target, report->damage);
    if (report->type == REPORT_ENGAGE) apply_engage(model, actor, target);
}
