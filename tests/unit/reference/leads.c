/* Leads, and the noises that give them. */
#include "tests/unit/reference/model.h"

static int rank_of(enum action action, enum reason reason)
{
    switch (action) {
    case ACTION_SEARCH: return 6;
    case ACTION_INVESTIGATE: return reason == REASON_GLIMPSED ? 5 : reason == REASON_BODY ? 4 : 3;
    case ACTION_RETURN: return 2;
    case ACTION_LOOK_AT: return 1;
    default: return 0;
    }
}

bool trail_gives_way(const struct model *model, const struct figure *npc, enum action action,
                     enum reason reason)
{
    int held = rank_of(npc->trail.action, npc->trail.reason);
    int offered = rank_of(action, reason);
    if (offered > held || offered == 6) return true;
    return held <= 4 && model->now_ms - npc->trail.since_ms >= term_ms(model->settings.commitment) &&
           ((offered == held && held != 4) || offered == 3);
}

static bool is_unoccupied(const struct model *model, const struct figure *npc)
{
    return npc->opponents.count == 0 && npc->action != ACTION_FIGHT && npc->action != ACTION_FLEE &&
           npc->action != ACTION_UPHOLD_LAW && npc->action != ACTION_REPORT &&
           !model_has_strayed(model, npc) && !model_is_retreating(model, npc);
}

bool trail_is_free(const struct model *model, const struct figure *npc, enum action action,
                   enum reason reason)
{
    return trail_gives_way(model, npc, action, reason) && is_unoccupied(model, npc);
}

void trail_take(const struct model *model, struct figure *npc, enum action action, enum reason reason,
                struct figure *target, struct vec3 point)
{
    struct vec3 post = npc->trail.post;
    if (npc->trail.action == ACTION_NONE || npc->trail.action == ACTION_LOOK_AT)
        post = term_pursuit(npc->action) ? term_home(npc) : npc->is.position;
    int64_t lasts_ms = action == ACTION_LOOK_AT ? 3000 : term_ms(model->settings.investigate_time);
    npc->trail = (struct trail){action, reason, target, point, post, model->now_ms, model->now_ms + lasts_ms};
}

void trail_go_back(const struct model *model, struct figure *npc, struct vec3 post)
{
    npc->trail = (struct trail){0};
    if (term_at(model, npc, post) || term_sides_with(npc, KIND_PLAYER)) return;
    if (npc->rota.home_space && !(npc->rota.has_post && vec3_equal(npc->rota.post, npc->rota.point))) return;
    trail_take(model, npc, ACTION_RETURN, REASON_GOING_BACK, NULL, post);
    npc->trail.post = post;
}

void trail_age(const struct model *model, struct figure *npc)
{
    struct trail *trail = &npc->trail;
    bool is_there = term_at(model, npc, trail->point);
    bool is_over = model->now_ms >= trail->until_ms;
    if (trail->action == ACTION_INVESTIGATE || trail->action == ACTION_SEARCH) {
        if (is_over || (trail->action == ACTION_SEARCH && !model_wants(model, npc, trail->target)))
            trail_go_back(model, npc, npc->rota.home_space ? term_home(npc) : trail->post);
        else if (is_there && trail->until_ms > model->now_ms + 4000)
            trail->until_ms = model->now_ms + 4000;
    } else if (is_over || (is_there && trail->action == ACTION_RETURN)) {
        *trail = (struct trail){0};
    }
}

static bool hears(struct model *model, const struct figure *npc, const struct report *noise)
{
    double span = term_span(npc->is.position, noise->position);
    double range = noise->range * npc->is.hearing;
    if (npc->is.hearing == 0 || npc->is.incapacitated || span > range) return false;
    if (span <= range / 2 || model->settings.sight == SIGHT_ASK) return true;

    struct vec3 head = term_head(model, npc);
    double share = 14 / (term_span(head, noise->position) * term_scale(model));
    if (share >= 1) return true;
    struct vec3 end = noise->position;
    for (int axis = 0; axis < 3; axis++) end.along[axis] += share * (head.along[axis] - end.along[axis]);
    return !term_is_walled(model, npc->is.space, head, end);
}

static bool would_walk(const struct figure *npc, struct vec3 point)
{
    return term_flee_rating(npc) < 100 && !term_sides_with(npc, KIND_PLAYER) && term_within_leash(npc, point);
}

static void offer_noise(const struct model *model, struct figure *npc, enum action action, struct vec3 point)
{
    if (!trail_is_free(model, npc, action, REASON_NOISE)) return;
    trail_take(model, npc, action, REASON_NOISE, NULL, point);
    npc->prompted = true;
}

void model_noise(struct model *model, const struct report *noise)
{
    const struct figure *maker = noise->actor ? model_find(model, noise->actor) : NULL;

    const char *space = noise->space ? noise->space : maker ? maker->is.space : "main";
    figures hearers = {0};
    figures walkers = {0};
    LIST_EACH (each, model->actors) {
        struct figure *npc = *each;
        if (term_player(npc) || !term_in_play(npc) || strcmp(npc->is.space, space) != 0 || npc == maker ||
            (maker && term_allies(npc, maker)) || !hears(model, npc, noise))
            continue;
        LIST_PUSH(hearers, npc);
        npc->prompted |= model_wake(model, npc, REASON_NOISE);
        bool is_on_its_way = npc->trail.action == ACTION_INVESTIGATE && npc->trail.reason == REASON_NOISE;
        if (would_walk(npc, noise->position) &&
            (is_on_its_way || trail_is_free(model, npc, ACTION_INVESTIGATE, REASON_NOISE)))
            LIST_PUSH(walkers, npc);
    }
    figures_keep_nearest(&walkers, noise->position, 3);
    LIST_EACH (npc, walkers) offer_noise(model, *npc, ACTION_INVESTIGATE, noise->position);
    LIST_EACH (npc, hearers) offer_noise(model, *npc, ACTION_LOOK_AT, noise->position);
    LIST_FREE(hearers);
    LIST_FREE(walkers);
}
