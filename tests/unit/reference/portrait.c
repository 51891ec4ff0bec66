/* The model's state as text. */
#include "tests/unit/reference/model.h"

#include "tests/unit/support/describe.h"

static void add_roles(struct portrait *portrait, const struct model *model, const struct figure *actor)
{
    LIST_EACH (spell, actor->spells)
        LIST_PUSH(portrait->effects, (struct portrait_effect){spell->field, spell->amount, spell->until_ms,
                                                              figure_id(spell->source)});
    LIST_EACH (grudge, actor->opponents) {
        if (grudge->is_marked)
            LIST_PUSH(portrait->notes, (struct portrait_note){grudge->against->id, "has marked", 0, 0});
        portrait_add_timer(portrait, "taunted by", grudge->against->id,
                           grudge->taunts_until_ms - model->now_ms);
    }
    LIST_EACH (wait, actor->ability_waits)
        portrait_add_timer(portrait, "waits to use", wait->id, wait->until_ms - model->now_ms);
    LIST_EACH (wait, actor->habit_waits)
        portrait_add_timer(portrait, "waits to do", wait->id, wait->until_ms - model->now_ms);
    if (actor->habit)
        portrait_add_timer(portrait, "does", actor->habit, actor->habit_until_ms - model->now_ms);
    const struct rota *rota = &actor->rota;
    if (rota->home_space)
        portrait->routine = (struct portrait_routine){.home_space = rota->home_space,
                                                      .activity = rota_activity(actor),
                                                      .home = rota->home,
                                                      .point = rota->point,
                                                      .post = term_home(actor),
                                                      .rest_left_ms = rota->rests_until_ms - model->now_ms,
                                                      .is_interrupted = rota->is_interrupted,
                                                      .has_arrived = rota->has_arrived,
                                                      .is_asleep = rota->sleeps};
}

static void describe_figure(struct buffer *out, const struct model *model, const struct figure *actor)
{
    const struct trail *trail = &actor->trail;
    struct portrait portrait = {
        .id = actor->id,
        .target = actor->target ? actor->target->id : "",
        .action = actor->action,
        .reason = actor->reason,
        .weight = actor->weight,
        .shielding = actor->shielding,
        .since_ms = actor->since_ms,
        .ready_ms = actor->ready_ms,
        .hit_ms = actor->hit_ms,
        .sight_deadline_ms = actor->asked_ms == NEVER ? NEVER : actor->asked_ms + 1000,
        .truce_left_ms = actor->truce_end_ms - model->now_ms,
        .home = actor->is.home,
        .woken = actor->woken,
        .is_news = actor->is_news,
        .chase = actor->has_chase ? &actor->chase : NULL,
        .lead = {trail->action, trail->reason, .point = trail->point, trail->post, trail->since_ms,
                 trail->until_ms},
        .lead_target = figure_id(trail->target),
    };
    LIST_EACH (grudge, actor->opponents)
        LIST_PUSH(portrait.opponents,
                  (struct portrait_opponent){grudge->against->id, grudge->threat, grudge->seen_ms,
                                             grudge->seen_at, grudge->part, grudge->has_struck,
                                             grudge->in_frenzy});
    LIST_EACH (letdown, actor->letdowns)
        if (!letdown->of->is_removed)
            LIST_PUSH(portrait.notes,
                      (struct portrait_note){letdown->of->id, "gave up on", letdown->failure, letdown->ms});
    LIST_EACH (writ, actor->wanted_by)
        if (!writ->guard->is_removed)
            LIST_PUSH(portrait.notes,
                      (struct portrait_note){writ->guard->id, "wanted by", writ->is_violent, 0});
    LIST_EACH (finder, actor->finders)
        LIST_PUSH(portrait.notes, (struct portrait_note){(*finder)->id, "found by", 0, 0});
    LIST_EACH (player, actor->aware_of) LIST_PUSH(portrait.aware_of, (*player)->id);
    LIST_EACH (player, actor->greeted) LIST_PUSH(portrait.greeted, (*player)->id);
    add_roles(&portrait, model, actor);
    describe_portrait(out, &portrait);
}

void model_describe(struct buffer *out, const struct model *model)
{
    buffer_printf(out, "time %lld\n", (long long)model->now_ms);
    LIST_EACH (actor, model->actors) describe_figure(out, model, *actor);
}
