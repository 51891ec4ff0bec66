/* Steps 8 and 9 of a scan: errands, and commitment. */
#include "tests/unit/reference/model.h"

struct choice trail_choice(const struct figure *npc)
{
    const struct trail *trail = &npc->trail;
    return (struct choice){trail->target && !trail->target->is_removed ? trail->target : NULL,
                           trail->action,
                           {trail->action == ACTION_RETURN ? 0 : 100, trail->reason},
                           .point = trail->point,
                           .is_lead = true};
}

static bool runs_on(struct model *model, const struct figure *npc, struct choice *choice)
{
    struct figure *other = npc->target;
    if (npc->action != ACTION_FLEE || !npc->has_chase || !term_present(npc, other) ||
        model_perceives(model, npc, other))
        return false;
    struct verdict verdict = model_weigh(model, ACTION_FLEE, npc, other);
    if (verdict.weight == 0 || model_has_escaped(model, npc, other, npc->chase.seen_ms) ||
        model->now_ms - npc->chase.seen_ms >= term_ms(model->settings.forget_after))
        return false;
    *choice = (struct choice){other, ACTION_FLEE, verdict, .point = npc->chase.seen_at};
    return true;
}

/* The guard to report to, or NULL. */
static struct figure *find_guard(const struct model *model, const struct figure *npc,
                                 struct findings *findings)
{
    struct figure *culprit = crime_to_report(model, npc);
    if (!culprit || !model_would_report(npc)) return NULL;
    struct figure *guard = NULL;
    LIST_EACH (other, model->actors)
        if (*other != npc && term_same_space(npc, *other) && model_would_enforce(*other, culprit))
            guard = term_nearer(npc, guard, *other);
    if (guard && term_dist(model, npc, guard) <= 700) {
        findings->told = guard;
        findings->culprit = culprit;
        return guard;
    }
    bool keeps_its_guard = npc->action == ACTION_REPORT && term_present(npc, npc->target) &&
                           model_would_enforce(npc->target, culprit);
    return keeps_its_guard ? npc->target : guard;
}

static struct figure *nearest_glimpsed(struct model *model, const struct figure *npc)
{
    struct figure *nearest = NULL;
    LIST_EACH (each, model->actors) {
        struct figure *other = *each;
        if (!term_player(other) || !term_present(npc, other) || !model_perceives(model, npc, other) ||
            !term_within_leash(npc, other->is.position))
            continue;
        if (model_weigh(model, ACTION_FIGHT, npc, other).reason == REASON_GLIMPSED ||
            model_weigh(model, ACTION_UPHOLD_LAW, npc, other).reason == REASON_GLIMPSED)
            nearest = term_nearer(npc, nearest, other);
    }
    return nearest;
}

bool body_draws(const struct figure *npc, const struct figure *body, uint32_t knowing)
{
    bool is_shy = npc->is.kind == KIND_CREATURE && term_flee_rating(npc) >= 100;
    return !is_shy && !term_sides_with(npc, KIND_PLAYER) && term_within_leash(npc, body->is.position) &&
           (term_guard(npc) || knowing < 8);
}

static void seek_leads(struct model *model, struct figure *npc, struct figure *glimpsed,
                       struct findings *findings)
{
    if (term_living(model) && npc->action == ACTION_UPHOLD_LAW && npc->has_chase &&
        model_wants(model, npc, npc->target) && !model_perceives(model, npc, npc->target))
        trail_take(model, npc, ACTION_SEARCH, REASON_LOST_SIGHT, npc->target, npc->chase.seen_at);
    if (glimpsed && trail_gives_way(model, npc, ACTION_INVESTIGATE, REASON_GLIMPSED))
        trail_take(model, npc, ACTION_INVESTIGATE, REASON_GLIMPSED, glimpsed, glimpsed->is.position);
    bool gives_way = trail_gives_way(model, npc, ACTION_INVESTIGATE, REASON_BODY);
    if (!gives_way && npc->trail.reason != REASON_BODY) return;
    struct figure *body = findings->body = body_nearest(model, npc, true);
    if (body && gives_way && body_draws(npc, body, body->finders.count))
        trail_take(model, npc, ACTION_INVESTIGATE, REASON_BODY, body, body->is.position);
}

void model_run_errands(struct model *model, struct figure *npc, struct choice *choice,
                       struct findings *findings)
{
    struct figure *guard = find_guard(model, npc, findings);
    if (!term_casual(choice->action) && choice->action != ACTION_CUSTOM) return;
    struct figure *glimpsed = nearest_glimpsed(model, npc);
    trail_age(model, npc);
    if (findings->search_has_failed && npc->is.patience > 0) {
        model_give_up(model, npc, npc->target, false);
        trail_go_back(model, npc, term_home(npc));
        findings->reset = (struct reset){REASON_LOST_SIGHT, npc->target};
    }
    if (runs_on(model, npc, choice)) return;
    if (guard && term_within_leash(npc, guard->is.position)) {
        *choice =
            (struct choice){guard, ACTION_REPORT, {100, REASON_WITNESS}, .point = term_head(model, guard)};
        return;
    }
    seek_leads(model, npc, glimpsed, findings);
    if (npc->trail.action != ACTION_NONE) *choice = trail_choice(npc);
}

static int urgency_of(enum action action, enum reason reason)
{
    static const enum action rising[] = {ACTION_NONE,   ACTION_LOOK_AT,     ACTION_GREET,  ACTION_CUSTOM,
                                         ACTION_RETURN, ACTION_INVESTIGATE, ACTION_REPORT, ACTION_SEARCH,
                                         ACTION_FIGHT,  ACTION_UPHOLD_LAW,  ACTION_FLEE};
    if (reason == REASON_NOISE) action = ACTION_INVESTIGATE;
    int urgency = 0;
    while (rising[urgency] != action) urgency++;
    return urgency;
}

static bool still_makes_sense(const struct model *model, const struct figure *npc, const struct figure *other)
{
    switch (npc->action) {
    case ACTION_LOOK_AT:
    case ACTION_GREET: return !term_concealed(other);
    case ACTION_FIGHT: return grudge_find(npc, other) && !term_concealed(other);
    case ACTION_UPHOLD_LAW: return model_weigh(model, ACTION_UPHOLD_LAW, npc, other).weight > 0;
    case ACTION_FLEE:
        return grudge_find(npc, other) || model_weigh(model, ACTION_FLEE, npc, other).weight > 0 ||
               model_is_far_enough(model, npc, other);
    case ACTION_REPORT: return npc->is.calm == 0;
    case ACTION_SEARCH: return grudge_find(npc, other);
    default: return false;
    }
}

void model_keep_commitment(struct model *model, const struct figure *npc, struct choice *choice)
{
    struct figure *other = npc->target;
    int64_t commitment_ms = term_ms(model->settings.commitment);
    int urgency = urgency_of(choice->action, choice->verdict.reason);
    if (commitment_ms == 0 || (choice->action == npc->action && choice->other == other) ||
        !term_present(npc, other) || urgency > urgency_of(npc->action, npc->reason))
        return;
    if (npc->action != ACTION_FIGHT && npc->hit_ms != NEVER && npc->hit_ms >= npc->since_ms) return;
    bool perceived = model_perceives(model, npc, other);
    bool is_behind_a_pillar = term_pursuit(npc->action) && npc->action != ACTION_SEARCH && !perceived &&
                              npc->has_chase && 2 * (model->now_ms - npc->chase.seen_ms) <= commitment_ms &&
                              urgency < urgency_of(ACTION_FIGHT, REASON_NONE);
    if ((model->now_ms - npc->since_ms >= commitment_ms && !is_behind_a_pillar) ||
        !still_makes_sense(model, npc, other))
        return;
    *choice = (struct choice){other,     npc->action,     {npc->weight, npc->reason},
                              perceived, .is_kept = true, .point = npc->point};
    /* Only a fight can be announced again while it stands, for its range. */
    if (npc->action == ACTION_FIGHT) choice->point = perceived ? term_head(model, other) : npc->chase.seen_at;
}
