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

/* Names are held for good, so that they can be compared as pointers. */
static void put(struct model *model, struct sheet *sheet, unsigned index, union value value)
{
    if (actor_field(index)->type == FIELD_NAME) value.name = names_hold(&model->values.names, value.name);
    if (index == ACTOR_DISPOSITIONS)
        value.pairs =
            pairs_count(value.pairs)
                ? pairs_copy_to(value.pairs, arena_allocate(&model->arena, pairs_size(value.pairs), 1))
                : NULL;
    sheet_put(sheet, index, value);
}

static union value default_of(const struct model *model, const struct sheet *is, unsigned index)
{
    if (index == ACTOR_FACING)
        return (union value){.vector = model->settings.up == UP_Y ? vec3(0, 0, 1) : vec3(0, 1, 0)};
    if (index == ACTOR_HOME) return (union value){.vector = is->position};
    if (index == ACTOR_HEIGHT) return (union value){.number = 120 / term_scale(model)};
    if (index == ACTOR_REACH) return (union value){.number = 128 / term_scale(model)};
    return actor_field(index)->initial;
}

static struct pattern *find_template(const struct model *model, const char *id)
{
    LIST_EACH (pattern, model->templates)
        if (strcmp(pattern->id, id) == 0) return pattern;
    return NULL;
}

/* Applies an entry to what has those fields of its own, and leaves the rest at their defaults. */
static void write_sheet(struct model *model, struct sheet *is, struct field_mask *own,
                        const struct actor_entry *entry)
{
    for (unsigned i = 0; i < ACTOR_FIELD_COUNT; i++) {
        const union value *given = patch_find(&entry->fields, i);
        if (given) {
            put(model, is, i, *given);
            *own = mask_with(*own, i);
        } else if (entry->replaces || mask_has(entry->unset, i)) {
            if (i != ACTOR_KIND) put(model, is, i, default_of(model, is, i));
            *own = mask_without(*own, i);
        }
    }
}

static void write_fields(struct model *model, struct figure *actor, const struct actor_entry *entry)
{
    write_sheet(model, &actor->is, &actor->own, entry);
    const struct pattern *pattern = find_template(model, actor->is.base);
    for (unsigned i = 0; i < ACTOR_FIELD_COUNT; i++) {
        if (mask_has(actor->own, i) || actor_field(i)->traits & NOT_A_STAT) continue;
        put(model, &actor->is, i, pattern ? sheet_get(&pattern->is, i) : default_of(model, &actor->is, i));
    }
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
    write_fields(model, actor, &(struct actor_entry){.fields = entry->fields, .replaces = true});

    LIST_PUSH(model->actors, actor);
    struct figure **place = &model->actors.items[model->actors.count - 1];
    for (; place > model->actors.items && compare_figures(&place[-1], &actor) > 0; place--)
        *place = place[-1];
    *place = actor;
}

static void merge(struct model *model, struct figure *actor, const struct actor_entry *entry)
{
    const struct sheet *is = &actor->is;
    struct sheet was = *is;
    bool was_in_play = term_in_play(actor);
    write_fields(model, actor, entry);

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

static void apply_template(struct model *model, const struct actor_entry *entry)
{
    struct pattern *pattern = find_template(model, entry->id);
    if (!pattern) {
        LIST_PUSH(model->templates, (struct pattern){.id = arena_text(&model->arena, entry->id)});
        pattern = find_template(model, entry->id);
        write_sheet(model, &pattern->is, &pattern->given, &(struct actor_entry){.replaces = true});
        pattern->was = pattern->is;
    }
    write_sheet(model, &pattern->is, &pattern->given, entry);
}

static void write_heirs(struct model *model)
{
    LIST_EACH (pattern, model->templates) {
        bool has_changed = mask_has(pattern->given, ACTOR_KIND) != pattern->gave_kind;
        for (unsigned i = 0; i < ACTOR_FIELD_COUNT; i++)
            has_changed |= i != ACTOR_KIND && !field_equal(actor_field(i), sheet_get(&pattern->is, i),
                                                           sheet_get(&pattern->was, i));
        pattern->was = pattern->is;
        pattern->gave_kind = mask_has(pattern->given, ACTOR_KIND);
        LIST_EACH (actor, model->actors)
            if (has_changed && strcmp((*actor)->is.base, pattern->id) == 0)
                merge(model, *actor, &(struct actor_entry){0});
    }
}

static void apply_entry(struct model *model, const struct actor_entry *entry, const char *client)
{
    struct figure *actor = model_find(model, entry->id);
    /* The generator leaves the kind to the template only for an NPC, which is the default too. */
    bool has_template =
        patch_find(&entry->fields, ACTOR_TEMPLATE) && patch_find(&entry->fields, ACTOR_POSITION);
    if (!actor && (patch_find(&entry->fields, ACTOR_KIND) || has_template)) create(model, entry);
    if (actor && (may_write(actor, client) || patch_find(&entry->fields, ACTOR_AUTHORITY) ||
                  mask_has(entry->unset, ACTOR_AUTHORITY)))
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

static bool in_earshot(const struct model *model, const struct figure *actor, const char *space,
                       struct vec3 position)
{
    return actor->is.space == space &&
           term_span(actor->is.position, position) * term_scale(model) <= model->settings.fAlarmRadius;
}

static void suffer_hit(struct model *model, struct figure *target)
{
    target->hit_ms = model->now_ms;
    target->prompted = true;
    LIST_EACH (other, model->actors)
        if (in_earshot(model, *other, target->is.space, target->is.position) &&
            ((*other)->is.guard || term_allies(*other, target)))
            (*other)->prompted = true;
}

static void apply_hit(struct model *model, struct figure *actor, struct figure *target, double damage)
{
    if (!term_player(actor) && term_either_in_truce(model, actor, target)) return;
    engage(model, target, actor)->threat += damage;
    if (term_player(actor)) engage(model, actor, target);
    suffer_hit(model, target);
}

/* A hit that is a last blow, or all zeroes for any other report. */
struct blow {
    struct figure *actor, *target;
    const char *space;
    struct vec3 position;
    figures allies; /* of the target, as the update began */
};

static bool stays(const struct figure *actor, const char *space)
{
    return term_in_play(actor) && !actor->is_leaving && actor->is.space == space;
}

static bool was_there(const struct figure *actor, const char *space)
{
    return stays(actor, space) ||
           (actor->old_space && (actor->old_space == space || actor->is.space == space));
}

static struct blow find_last_blow(const struct model *model, const struct report *report)
{
    struct blow blow = {.actor = model_find(model, report->actor)};
    blow.target = report->type == REPORT_HIT ? model_find(model, report->target) : NULL;
    if (!blow.actor || !blow.target || blow.actor == blow.target) return (struct blow){0};
    bool keeps_side =
        blow.actor->is.leader == blow.actor->old_leader && blow.actor->is.party == blow.actor->old_party;
    if (keeps_side && figures_have(&blow.target->allies, blow.actor)) return (struct blow){0};
    bool is_here = was_there(blow.actor, blow.target->is.space);
    blow.space = is_here ? blow.target->is.space : blow.target->old_space;
    blow.position = is_here ? blow.target->is.position : blow.target->old_position;
    if (!was_there(blow.actor, blow.space) || !was_there(blow.target, blow.space) ||
        (stays(blow.actor, blow.space) && stays(blow.target, blow.space)))
        return (struct blow){0};
    LIST_EACH (ally, blow.target->allies) LIST_PUSH(blow.allies, *ally);
    return blow;
}

static void apply_last_blow(struct model *model, const struct blow *blow)
{
    struct figure *actor = blow->actor;
    if (!term_player(actor) && term_either_in_truce(model, actor, blow->target)) return;
    bool has_actor = stays(actor, blow->space) && figures_have(&model->actors, actor);
    bool has_target = stays(blow->target, blow->space);
    if (has_actor) actor->truce_end_ms = 0;
    if (has_target && figures_have(&model->actors, blow->target)) suffer_hit(model, blow->target);

    LIST_EACH (other, model->actors) {
        struct figure *npc = *other;
        if (term_player(npc) || !in_earshot(model, npc, blow->space, blow->position)) continue;
        bool is_witness = !has_target && figures_have(&blow->allies, npc);
        if (is_witness || npc->is.guard) npc->prompted = true;
        if (is_witness && has_actor && term_in_play(npc) && !npc->is.incapacitated && npc->is.calm == 0 &&
            !term_allies(npc, actor) && model_perceives(model, npc, actor)) {
            engage(model, npc, actor);
            model->witnesses++;
        }
    }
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
}

static void apply_sight(struct figure *npc, const struct figure *other, bool clear)
{
    drop_sight(npc, other);
    LIST_PUSH(npc->sights, (struct glimpse){other, clear});
    struct glimpse *oldest = &npc->sights.items[npc->sights.items[0].of == npc->target];
    if (npc->sights.count > 64) LIST_REMOVE(npc->sights, oldest);
    npc->answered = true;
}

static void apply_sights(struct model *model, const struct update *update, const char *client)
{
    for (uint32_t i = 0; i < update->report_count; i++) {
        const struct report *report = &update->reports[i];
        if (report->type != REPORT_SIGHT) continue;
        struct figure *actor = model_find(model, report->actor);
        struct figure *target = model_find(model, report->target);
        if (target && may_write(actor, client)) apply_sight(actor, target, report->clear);
    }
}

static void apply_report(struct model *model, const struct report *report)
{
    struct figure *actor = model_find(model, report->actor);
    struct figure *target = report->target ? model_find(model, report->target) : NULL;
    if (actor && report->type == REPORT_TRUCE) apply_truce(model, actor, report);
    if (!actor || !target) return;

    if (actor == target || term_allies(actor, target) || !term_same_space(actor, target) ||
        !term_in_play(actor) || !term_in_play(target))
        return;
    if (report->type == REPORT_HIT) apply_hit(model, actor, target, report->damage);
    if (report->type == REPORT_ENGAGE) {
        engage(model, actor, target);
        actor->prompted = true;
    }
}

static void note_beginning(struct model *model)
{
    term_find_allies(model);
    LIST_EACH (actor, model->actors) {
        (*actor)->old_space = term_in_play(*actor) ? (*actor)->is.space : NULL;
        (*actor)->old_leader = (*actor)->is.leader;
        (*actor)->old_party = (*actor)->is.party;
        (*actor)->old_position = (*actor)->is.position;
    }
}

static void apply_removals_and_reports(struct model *model, const struct update *update, const char *client)
{
    for (uint32_t i = 0; i < update->remove.count; i++) {
        struct figure *actor = model_find(model, update->remove.items[i]);
        if (may_write(actor, client)) actor->is_leaving = true;
    }
    LIST(struct blow) blows = {0};
    for (uint32_t i = 0; i < update->report_count; i++)
        LIST_PUSH(blows, find_last_blow(model, &update->reports[i]));

    for (uint32_t i = 0; i < update->remove.count; i++) {
        struct figure *actor = model_find(model, update->remove.items[i]);
        if (may_write(actor, client)) model_remove(model, actor, false);
    }
    for (uint32_t i = 0; i < update->remove_spaces.count; i++)
        remove_space(model, update->remove_spaces.items[i], client);
    term_find_allies(model);

    apply_sights(model, update, client);
    LIST_EACH (blow, blows) {
        if (blow->actor)
            apply_last_blow(model, blow);
        else
            apply_report(model, &update->reports[blow - blows.items]);
        LIST_FREE(blow->allies);
    }
    LIST_FREE(blows);
}

void model_update(struct model *model, const struct update *update, const char *client)
{
    note_beginning(model);
    patch_apply(&update->world, &world_fields, &model->settings, &model->values);
    patch_apply(&update->settings, &setting_fields, &model->settings, &model->values);
    for (uint32_t i = 0; i < update->space_count; i++) apply_space(model, &update->spaces[i]);
    for (uint32_t i = 0; i < update->template_count; i++) apply_template(model, &update->templates[i]);
    write_heirs(model);
    for (uint32_t i = 0; i < update->actor_count; i++) apply_entry(model, &update->actors[i], client);
    apply_moves(model, &update->moves, client);
    apply_removals_and_reports(model, update, client);
    for (uint32_t i = 0; i < update->scan.count; i++) {
        struct figure *actor = model_find(model, update->scan.items[i]);
        if (actor) actor->prompted = true;
    }
    LIST_EACH (actor, model->actors) (*actor)->prompted |= update->scan_all;
    model_finish_update(model);
    if (update->has_step) model_step(model, update->step);
}
