/* What updates do. */
#include "tests/unit/reference/model.h"

static void prompt_watchers(struct model *model, const struct figure *actor)
{
    LIST_EACH (npc, model->actors)
        if ((*npc)->target == actor) (*npc)->prompted = true;
}

static void withdraw(struct model *model, struct figure *actor)
{
    actor->opponents.count = 0;
    LIST_EACH (other, model->actors) grudge_drop(*other, actor);
}

static void drop_sight(struct figure *npc, const struct figure *other)
{
    for (uint32_t i = npc->sights.count; i-- > 0;)
        if (npc->sights.items[i].of == other) LIST_REMOVE(npc->sights, &npc->sights.items[i]);
}

static void leave_space(struct model *model, struct figure *actor)
{
    withdraw(model, actor);
    prompt_watchers(model, actor);
    actor->sights.count = 0;
    LIST_EACH (other, model->actors) drop_sight(*other, actor);
}

void model_remove(struct model *model, struct figure *actor, bool expired)
{
    model_emit(model, actor, (struct event){.type = EVENT_REMOVED, .expired = expired});
    leave_space(model, actor);
    figures_drop(&model->actors, actor);
    LIST_PUSH(model->departed, actor);
    LIST_EACH (other, model->actors) {
        figures_drop(&(*other)->greeted, actor);
        figures_drop(&(*other)->aware_of, actor);
    }
}

static void write_fields(struct model *model, struct figure *actor, const struct patch *patch, bool whole)
{
    struct actor *is = &actor->is;
    if (whole) {
        fields_reset(&actor_fields, UINT64_MAX, is, &model->names);
        is->facing = model->settings.up == UP_Y ? vec3(0, 0, 1) : vec3(0, 1, 0);
        is->height = 120 / term_scale(model);
        is->reach = 128 / term_scale(model);
    }
    patch_apply(patch, &actor_fields, is, &model->names);
    if (whole && !patch_find(patch, ACTOR_HOME)) is->home = is->position;
    actor->written_ms = model->now_ms;
}

static int compare_figures(const void *a, const void *b)
{
    return strcmp((*(struct figure *const *)a)->id, (*(struct figure *const *)b)->id);
}

static void create(struct model *model, const struct actor_entry *entry)
{
    struct figure *actor = arena_allocate(&model->arena, 1, sizeof *actor);
    actor->id = arena_copy(&model->arena, entry->id, strlen(entry->id));
    actor->hash = term_hash(entry->id);
    actor->since_ms = model->now_ms;
    actor->hit_ms = actor->asked_ms = NEVER;
    write_fields(model, actor, &entry->fields, true);

    LIST_PUSH(model->actors, actor);
    struct figure **place = &model->actors.items[model->actors.count - 1];
    for (; place > model->actors.items && compare_figures(&place[-1], &actor) > 0; place--)
        *place = place[-1];
    *place = actor;
}

static void merge(struct model *model, struct figure *actor, const struct actor_entry *entry)
{
    const struct actor *is = &actor->is;
    struct actor was = *is;
    bool was_in_play = term_in_play(actor);
    /* Held for good, so that the old names can still be read and compared as pointers. */
    const char *old_names[] = {was.space, was.leader, was.party, was.authority};
    for (int i = 0; i < 4; i++) names_hold(&model->names, old_names[i]);
    write_fields(model, actor, &entry->fields, entry->replaces);

    bool changed_sides = is->leader != was.leader || is->party != was.party;
    bool went_out = was_in_play && !term_in_play(actor);
    if (is->space != was.space) {
        leave_space(model, actor);
        actor->needs_home = true;
    }
    if (patch_find(&entry->fields, ACTOR_HOME)) actor->needs_home = false;
    if (went_out) withdraw(model, actor);
    if (is->calm > was.calm) actor->opponents.count = 0;

    if (was_in_play != term_in_play(actor) || is->space != was.space || changed_sides ||
        is->incapacitated != was.incapacitated || is->calm != was.calm || is->frenzy != was.frenzy ||
        is->rally != was.rally || is->demoralize != was.demoralize)
        actor->prompted = true;
    if (went_out || changed_sides || is->bounty != was.bounty || is->resisting_arrest != was.resisting_arrest)
        prompt_watchers(model, actor);
    if (is->authority != was.authority)
        model_emit(model, actor,
                   (struct event){.type = EVENT_AUTHORITY,
                                  .previous = was.authority,
                                  .action = actor->action,
                                  .target = actor->target ? actor->target->id : ""});
}

static bool may_write(const struct figure *actor, const char *client)
{
    return actor && (!*actor->is.authority || strcmp(actor->is.authority, client) == 0);
}

static void apply_space(struct model *model, const struct space_entry *entry)
{
    struct region *region = model_region(model, entry->id);
    if (entry->has_wind) region->wind = entry->wind;
    if (entry->has_boxes) region->boxes.count = 0;
    for (uint32_t i = 0; i < entry->box_count; i++) LIST_PUSH(region->boxes, entry->boxes[i]);
}

static void apply_entry(struct model *model, const struct actor_entry *entry, const char *client)
{
    struct figure *actor = model_find(model, entry->id);
    if (!actor && patch_find(&entry->fields, ACTOR_KIND)) create(model, entry);
    if (actor && (may_write(actor, client) || patch_find(&entry->fields, ACTOR_AUTHORITY)))
        merge(model, actor, entry);
}

static void apply_moves(struct model *model, const struct moves *moves, const char *client)
{
    for (uint32_t i = 0; i < moves->ids.count; i++) {
        struct figure *actor = model_find(model, moves->ids.items[i]);
        if (!may_write(actor, client)) continue;
        actor->is.position = moves->positions[i];
        if (moves->facings) actor->is.facing = moves->facings[i];
        actor->written_ms = model->now_ms;
    }
    LIST_EACH (actor, model->actors) {
        if ((*actor)->needs_home) (*actor)->is.home = (*actor)->is.position;
        (*actor)->needs_home = false;
    }
}

static void remove_space(struct model *model, const char *id, const char *client)
{
    bool emptied = true;
    for (uint32_t i = 0; i < model->actors.count;) {
        struct figure *actor = model->actors.items[i];
        bool inside = strcmp(actor->is.space, id) == 0;
        if (inside && may_write(actor, client)) {
            model_remove(model, actor, false);
            continue;
        }
        if (inside) emptied = false;
        i++;
    }
    if (emptied) apply_space(model, &(struct space_entry){.id = id, .has_wind = true, .has_boxes = true});
}

static struct grudge *engage(const struct model *model, struct figure *actor, struct figure *other)
{
    actor->truce_end_ms = other->truce_end_ms = 0;
    return grudge_renew(model, actor, other);
}

static void apply_hit(struct model *model, struct figure *actor, struct figure *target, double damage)
{
    if (!term_player(actor) && term_either_in_truce(model, actor, target)) return;
    engage(model, target, actor)->threat += damage;
    if (term_player(actor)) engage(model, actor, target);
    target->hit_ms = model->now_ms;
    target->prompted = true;
    LIST_EACH (other, model->actors)
        if (term_same_space(*other, target) &&
            term_dist(model, *other, target) <= model->settings.fAlarmRadius &&
            ((*other)->is.guard || term_allies(*other, target)))
            (*other)->prompted = true;
}

static void apply_truce(struct model *model, struct figure *actor, const struct report *report)
{
    actor->opponents.count = 0;
    actor->truce_end_ms =
        model->now_ms + term_ms(report->has_duration ? report->duration : model->settings.forget_after);
    actor->prompted = true;
    LIST_EACH (other, model->actors)
        if (grudge_drop(*other, actor)) (*other)->prompted = true;
}

static void apply_sight(struct figure *npc, const struct figure *other, bool clear)
{
    drop_sight(npc, other);
    LIST_PUSH(npc->sights, (struct glimpse){other, clear});
    if (npc->sights.count > 64) LIST_REMOVE(npc->sights, npc->sights.items);
    npc->answered = true;
}

static void apply_report(struct model *model, const struct report *report, const char *client)
{
    struct figure *actor = model_find(model, report->actor);
    struct figure *target = report->target ? model_find(model, report->target) : NULL;
    if (actor && report->type == REPORT_TRUCE) apply_truce(model, actor, report);
    if (!actor || !target) return;
    if (report->type == REPORT_SIGHT && may_write(actor, client)) apply_sight(actor, target, report->clear);

    if (actor == target || term_allies(actor, target) || !term_same_space(actor, target) ||
        !term_in_play(actor) || !term_in_play(target))
        return;
    if (report->type == REPORT_HIT) apply_hit(model, actor, target, report->damage);
    if (report->type == REPORT_ENGAGE) {
        engage(model, actor, target);
        actor->prompted = true;
    }
}

void model_update(struct model *model, const struct update *update, const char *client)
{
    patch_apply(&update->world, &world_fields, &model->settings, NULL);
    patch_apply(&update->settings, &setting_fields, &model->settings, NULL);
    for (uint32_t i = 0; i < update->space_count; i++) apply_space(model, &update->spaces[i]);
    for (uint32_t i = 0; i < update->actor_count; i++) apply_entry(model, &update->actors[i], client);
    apply_moves(model, &update->moves, client);
    for (uint32_t i = 0; i < update->remove.count; i++) {
        struct figure *actor = model_find(model, update->remove.items[i]);
        if (may_write(actor, client)) model_remove(model, actor, false);
    }
    for (uint32_t i = 0; i < update->remove_spaces.count; i++)
        remove_space(model, update->remove_spaces.items[i], client);
    term_find_allies(model);
    for (uint32_t i = 0; i < update->report_count; i++) apply_report(model, &update->reports[i], client);
    for (uint32_t i = 0; i < update->scan.count; i++) {
        struct figure *actor = model_find(model, update->scan.items[i]);
        if (actor) actor->prompted = true;
    }
    LIST_EACH (actor, model->actors) (*actor)->prompted |= update->scan_all;
    model_finish_update(model);
    if (update->has_step) model_step(model, update->step);
}
