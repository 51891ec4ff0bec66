/* Routines, for NPCs that the game moves. */
#include "tests/unit/reference/model.h"

const char *rota_activity(const struct figure *npc)
{
    return npc->rota.entry ? npc->rota.entry->activity : "";
}

static const char *space_of(const struct rota *rota)
{
    return *rota->entry->space ? rota->entry->space : rota->home_space;
}

static struct vec3 centre_of(const struct rota *rota)
{
    return item_has(rota->entry, ROUTINE_AT) ? rota->entry->at : rota->home;
}

static bool roams(const struct routine_entry *entry)
{
    return entry->patrol || entry->wander > 0;
}

static struct vec3 patrol_point(const struct rota *rota)
{
    return ((const struct patrol_point *)rota->entry->patrol->items)[rota->leg].point;
}

static bool is_there(const struct model *model, const struct figure *npc)
{
    return strcmp(npc->is.space, space_of(&npc->rota)) == 0 && term_at(model, npc, npc->rota.point);
}

static bool leaves_free(enum action action)
{
    return term_casual(action) || action == ACTION_CUSTOM;
}

static bool is_free(const struct model *model, const struct figure *npc)
{
    const struct figure *leader = *npc->is.leader ? model_find(model, npc->is.leader) : NULL;
    return term_in_play(npc) && !npc->is.incapacitated && !(npc->is.asleep && !npc->woken) &&
           !(leader && term_player(leader)) && npc->opponents.count == 0 && leaves_free(npc->action);
}

static void get_up(struct model *model, struct figure *npc)
{
    npc->rota.sleeps = false;
    npc->prompted = true;
    if (!term_asleep(npc))
        model_emit(model, npc, (struct event){.type = EVENT_WOKE, .reason = REASON_ROUTINE});
}

static void announce(struct model *model, struct figure *npc, bool resumed)
{
    struct rota *rota = &npc->rota;
    rota->is_interrupted = rota->has_arrived = rota->has_lingered = false;
    rota->set_out_ms = model->now_ms;
    rota->has_post &= resumed && !roams(rota->entry) && vec3_equal(rota->post, rota->point);
    bool is_elsewhere = strcmp(npc->is.space, space_of(rota)) != 0;
    model_emit(model, npc,
               (struct event){.type = EVENT_ACTIVITY,
                              .activity = rota->entry->activity,
                              .point = rota->point,
                              .to_space = is_elsewhere ? space_of(rota) : NULL,
                              .resumed = resumed});
}

static void begin(struct model *model, struct figure *npc, const struct routine_entry *entry)
{
    struct rota *rota = &npc->rota;
    rota->entry = entry;
    rota->leg = 0;
    rota->rests_until_ms = 0;
    rota->point = entry->patrol ? patrol_point(rota) : centre_of(rota);
    announce(model, npc, false);
}

static void send_to(struct model *model, struct figure *npc, struct vec3 point)
{
    npc->rota.point = point;
    npc->rota.has_lingered = false;
    npc->rota.set_out_ms = model->now_ms;
    model_emit(model, npc, (struct event){.type = EVENT_WAYPOINT, .point = point});
}

static void wander(struct model *model, struct figure *npc)
{
    struct rota *rota = &npc->rota;
    uint64_t now = (uint64_t)model->now_ms;
    if (!rota->has_lingered && is_there(model, npc)) {
        rota->has_lingered = true;
        rota->rests_until_ms = model->now_ms + 5000 + (int64_t)150 * term_roll(model, npc, npc, now);
        return;
    }
    double u = (term_roll(model, npc, npc, now + 1) - 49.5) / 50;
    double v = (term_roll(model, npc, npc, now + 2) - 49.5) / 50 * sqrt(1 - u * u);
    struct vec3 point = centre_of(rota);
    point.x += rota->entry->wander * u;
    *(model->settings.up == UP_Y ? &point.z : &point.y) += rota->entry->wander * v;
    send_to(model, npc, point);
}

static void arrive(struct model *model, struct figure *npc)
{
    struct rota *rota = &npc->rota;
    const struct routine_entry *entry = rota->entry;
    rota->has_arrived = true;
    if (!roams(entry)) {
        rota->has_post = true;
        rota->post = rota->point;
    }
    if (model->now_ms < rota->rests_until_ms) return;
    if (item_list_count(entry->patrol) > 1) {
        rota->leg = (rota->leg + 1) % entry->patrol->count;
        send_to(model, npc, patrol_point(rota));
    } else if (entry->wander > 0) {
        wander(model, npc);
    } else if (entry->asleep && !rota->sleeps) {
        rota->sleeps = npc->prompted = true;
        model_emit(model, npc, (struct event){.type = EVENT_FELL_ASLEEP});
    }
}

void rota_check(struct model *model, struct figure *npc)
{
    struct rota *rota = &npc->rota;
    if (!rota->home_space) *rota = (struct rota){.home = npc->is.home, .home_space = npc->is.space};
    const struct routine_entry *due = day_entry_due(model, npc->is.routine);
    bool is_another = !rota->entry || due->from != rota->entry->from;
    if (rota->sleeps && (is_another || !is_there(model, npc))) get_up(model, npc);
    if (!is_free(model, npc)) {
        rota->is_interrupted = true;
        return;
    }
    if (rota->is_interrupted && model->now_ms < rota->rests_until_ms) return;
    if (is_another)
        begin(model, npc, due);
    else if (rota->is_interrupted)
        announce(model, npc, true);
    if (is_there(model, npc))
        arrive(model, npc);
    else if (due->wander > 0 && strcmp(npc->is.space, space_of(rota)) == 0 &&
             model->now_ms >= MAX(rota->set_out_ms, rota->rests_until_ms) + 30000)
        wander(model, npc);
}

void rota_follow_scan(const struct model *model, struct figure *npc, enum action decided)
{
    struct rota *rota = &npc->rota;
    if (!rota->home_space) return;
    if (!leaves_free(decided)) {
        if (!rota->is_interrupted) rota->rests_until_ms = 0;
        rota->is_interrupted = true;
        if (!rota->has_post) {
            rota->has_post = true;
            rota->post = npc->is.position;
        }
    }
    if (npc->action == ACTION_FLEE && decided != ACTION_FLEE) rota->rests_until_ms = model->now_ms + 10000;
}

void rota_follow_waking(const struct model *model, struct figure *npc)
{
    if (!npc->rota.sleeps) return;
    npc->rota.sleeps = false;
    npc->rota.is_interrupted = true;
    npc->rota.rests_until_ms = model->now_ms + 15000;
}

void rota_follow_change(struct model *model, struct figure *npc, const struct sheet *was, bool went_out)
{
    struct rota *rota = &npc->rota;
    if (went_out) rota->sleeps = false;
    if (went_out || npc->is.space != was->space) rota->has_post = rota->has_arrived = false;
    if (item_list_equal(&routine_entry_form, npc->is.routine, was->routine)) return;
    rota->entry = NULL;
    if (npc->is.routine) return;
    if (rota->sleeps) get_up(model, npc);
    *rota = (struct rota){0};
}

void rota_move_home(struct figure *npc)
{
    struct rota *rota = &npc->rota;
    if (!rota->home_space || vec3_equal(rota->home, npc->is.home)) return;
    rota->home = npc->is.home;
    rota->home_space = npc->is.space;
    rota->entry = NULL;
}
