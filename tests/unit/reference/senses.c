/* Whom an NPC senses and perceives; sleep, glimpses and looks. */
#include "tests/unit/reference/model.h"

static double sight_of(const struct model *model, const struct figure *npc, const struct figure *other)
{
    double range = model->settings.scan_range;
    if (npc->is.view_range < 1e9) range = fmin(npc->is.view_range * term_scale(model), range);
    return range * other->is.visibility;
}

static bool within_earshot(const struct figure *npc, double dist)
{
    return npc->is.hearing > 0 && dist <= 350 * npc->is.hearing;
}

static bool in_field_of_view(const struct model *model, const struct figure *npc, const struct figure *other)
{
    if (npc->is.fov == 360) return true;
    double dot = 0;
    double facing = 0;
    double offset = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (axis == (model->settings.up == UP_Y ? 1 : 2)) continue;
        double f = npc->is.facing.along[axis];
        double o = other->is.position.along[axis] - npc->is.position.along[axis];
        dot += f * o;
        facing += f * f;
        offset += o * o;
    }
    return dot >= round(cos(npc->is.fov * M_PI / 360) * 1e9) / 1e9 * sqrt(facing) * sqrt(offset);
}

enum sensing { UNSENSED, BY_A_ROLL, SURELY };

static enum sensing sense(const struct model *model, const struct figure *npc, const struct figure *other)
{
    double dist = term_dist(model, npc, other);
    double sight = sight_of(model, npc, other);
    bool chases = npc->target == other && term_pursuit(npc->action) && npc->action != ACTION_SEARCH;
    double close = model->settings.concealed_range * (chases ? 1.25 : 1);
    if (dist > model->settings.scan_range || term_asleep(npc)) return UNSENSED;
    if (close > 0 && dist <= close && grudge_held(npc, other)) return SURELY;
    if (close > 0 && dist > close && term_concealed(other)) return UNSENSED;
    const struct grudge *grudge = grudge_held(npc, other);
    if ((chases || (grudge && grudge->is_marked)) && !term_concealed(other) && dist <= 1.25 * sight)
        return SURELY;
    if (dist <= sight && in_field_of_view(model, npc, other)) return BY_A_ROLL;
    return within_earshot(npc, dist) ? BY_A_ROLL : UNSENSED;
}

bool model_senses(const struct model *model, const struct figure *npc, const struct figure *other)
{
    return sense(model, npc, other) != UNSENSED;
}

bool model_notices(const struct model *model, const struct figure *npc, const struct figure *other)
{
    enum sensing sensing = sense(model, npc, other);
    return sensing == SURELY || (sensing == BY_A_ROLL && term_noticed(model, npc, other));
}

bool model_perceives(struct model *model, const struct figure *npc, const struct figure *other)
{
    return term_same_space(npc, other) && model_notices(model, npc, other) &&
           term_sight_is_clear(model, npc, other);
}

bool model_has_player_near(const struct model *model, const struct figure *npc)
{
    LIST_EACH (each, model->actors) {
        const struct figure *other = *each;
        if (!term_player(other) || !term_in_play(other) || !term_same_space(npc, other)) continue;
        double dist = term_dist(model, npc, other);
        if (dist <= model->settings.scan_range &&
            (dist <= sight_of(model, npc, other) || within_earshot(npc, dist)))
            return true;
    }
    return false;
}

bool model_only_glimpses(const struct model *model, const struct figure *npc, const struct figure *other)
{
    const struct settings *settings = &model->settings;
    if (settings->glimpse_range == 0 || !term_player(other) || !other->is.sneaking ||
        term_dist(model, npc, other) <= settings->glimpse_range)
        return false;
    if (term_pursuit(npc->action) && npc->target == other) return false;
    if (npc->trail.action == ACTION_SEARCH && npc->trail.target == other) return false;
    return npc->trail.reason != REASON_GLIMPSED ||
           model->now_ms - npc->trail.since_ms < term_ms(settings->awareness_interval);
}

struct vec3 model_guess(const struct model *model, const struct figure *npc, const struct figure *other)
{
    struct vec3 o;
    for (int axis = 0; axis < 3; axis++)
        o.along[axis] = other->is.position.along[axis] - npc->is.position.along[axis];
    struct vec3 s = model->settings.up == UP_Y ? vec3(-o.z, 0, o.x) : vec3(-o.y, o.x, 0);
    double e = (term_roll(model, npc, other, (uint64_t)model->now_ms) - 49.5) / 250;
    struct vec3 guess;
    for (int axis = 0; axis < 3; axis++)
        guess.along[axis] =
            fmax(-1e9, fmin(1e9, npc->is.position.along[axis] + 0.9 * o.along[axis] + e * s.along[axis]));
    return guess;
}

bool model_wake(struct model *model, struct figure *npc, enum reason reason)
{
    if (term_player(npc) || !term_asleep(npc)) return false;
    npc->woken = npc->is.asleep;
    rota_follow_waking(model, npc);
    model_emit(model, npc, (struct event){.type = EVENT_WOKE, .reason = reason});
    return true;
}

bool model_look_is_recent(const struct model *model, int64_t began_ms)
{
    return began_ms != NEVER && model->now_ms - began_ms < term_ms(model->settings.look_duration) +
                                                               term_ms(model->settings.look_pause);
}
