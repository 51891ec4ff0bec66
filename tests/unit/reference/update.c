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
    actor->trail = (struct trail){0};
    actor->has_chase = false;
    LIST_EACH (other, model->actors) drop_sight(*other, actor);
}

void model_remove(struct model *model, struct figure *actor, bool expired)
{
    model_emit(model, actor, (struct event){.type = EVENT_REMOVED, .expired = expired});
    leave_space(model, actor);
    figures_drop(&model->actors, actor);
    LIST_PUSH(model->departed, actor);
    actor->is_removed = true;
    crimes_hush(actor);
    LIST_EACH (other, model->actors) {
        if ((*other)->target == actor) (*other)->target = NULL;
        figures_drop(&(*other)->greeted, actor);
        figures_drop(&(*other)->aware_of, actor);
        figures_drop(&(*other)->finders, actor);
        dates_drop(&(*other)->looks, actor);
        dates_drop(&(*other)->to_report, actor);
        letdown_drop(*other, actor);
        LIST_EACH (deed, (*other)->untold) figures_drop(&deed->witnesses, actor);
    }
}

/* Names are held for good, so that they can be compared as pointers. */
static void put(struct model *model, struct sheet *sheet, unsigned index, union value value)
{
    const struct field *field = actor_field(index);
    if (field->type == FIELD_NAME) value.name = names_hold(&model->values.names, value.name);
    if (field->type == FIELD_LIST) value.list = model_keep_list(model, field->item, value.list);
    if (field->type == FIELD_RATINGS)
        value.pairs =
            pairs_count(value.pairs)
                ? pairs_copy_to(value.pairs, arena_allocate(&model->arena, pairs_size(value.pairs), 1))
                : NULL;
    sheet_put(sheet, index, value);
}

static void merge_vars(struct model *model, struct sheet *sheet, const struct pairs *given)
{
    LIST(struct pair) vars = {0};
    for (uint32_t i = 0; i < pairs_count(sheet->vars); i++) LIST_PUSH(vars, sheet->vars->items[i]);
    for (uint32_t i = 0; i < pairs_count(given); i++) {
        uint32_t place = 0;
        while (place < vars.count && strcmp(vars.items[place].key, given->items[i].key) != 0) place++;
        if (place == vars.count) LIST_PUSH(vars, given->items[i]);
        vars.items[place] = given->items[i];
    }
    put(model, sheet, ACTOR_VARS,
        (union value){.pairs = &(struct pairs){.count = vars.count, .items = vars.items}});
    LIST_FREE(vars);
}

static union value default_of(const struct model *model, const struct sheet *is, unsigned index)
{
    if (index == ACTOR_FACING)
        return (union value){.vector = model->settings.up == UP_Y ? vec3(0, 0, 1) : vec3(0, 1, 0)};
    if (index == ACTOR_HOME) return (union value){.vector = is->position};
    if (index == ACTOR_HEIGHT) return (union value){.number = 120 / term_scale(model)};
    if (index == ACTOR_REACH) return (union value){.number = 128 / term_scale(model)};
    double metre = model->settings.units_per_metre;
    if (index == ACTOR_SPEED) return (union value){.number = 1.4 * metre};
    if (index == ACTOR_RUN_SPEED) return (union value){.number = 4.5 * metre};
    if (!term_living(model)) return actor_field(index)->initial;
    if (index == ACTOR_VIEW_RANGE || index == ACTOR_SAFE_DISTANCE) return (union value){.number = 40 * metre};
    if (index == ACTOR_HELP_RANGE) return (union value){.number = 15 * metre};
    if (index == ACTOR_FOV) return (union value){.number = 150};
    if (index == ACTOR_PATIENCE) return (union value){.number = 20};
    return actor_field(index)->initial;
}

/* Applies an entry to what has those fields of its own, and leaves the rest at their defaults. */
static void write_sheet(struct model *model, struct sheet *is, struct field_mask *own,
                        const struct actor_entry *entry)
{
    for (unsigned i = 0; i < ACTOR_FIELD_COUNT; i++) {
        const union value *given = patch_find(&entry->fields, i);
        if (given) {
            if (i == ACTOR_VARS && mask_has(*own, i) && !entry->replaces)
                merge_vars(model, is, given->pairs);
            else
                put(model, is, i, *given);
            *own = mask_with(*own, i);
        } else if (entry->replaces || mask_has(entry->unset, i)) {
            if (i != ACTOR_KIND) put(model, is, i, default_of(model, is, i));
            *own = mask_without(*own, i);
        }
    }
}

static void note_frenzy(struct model *model, struct figure *npc)
{
    bool was_frenzied = npc->frenzied;
    npc->frenzied = term_living(model) && !term_player(npc) && npc->is.frenzy > 0 && npc->is.calm == 0;
    if (!was_frenzied || npc->frenzied) return;
    npc->prompted = true;
    LIST_EACH (other, model->actors) {
        const struct grudge *own = grudge_find(npc, *other);
        const struct grudge *theirs = grudge_find(*other, npc);
        if (own && own->in_frenzy) grudge_drop(npc, *other);
        if (theirs && theirs->in_frenzy) (*other)->prompted |= grudge_drop(*other, npc);
    }
}

static void inherit(struct model *model, struct figure *actor)
{
    const struct pattern *pattern = model_template(model, actor->told.base);
    for (unsigned i = 0; i < ACTOR_FIELD_COUNT; i++) {
        if (mask_has(actor->own, i) || actor_field(i)->traits & NOT_A_STAT) continue;
        put(model, &actor->told, i,
            pattern ? sheet_get(&pattern->is, i) : default_of(model, &actor->told, i));
    }
    spells_work_out(actor);
}

static void write_fields(struct model *model, struct figure *actor, const struct actor_entry *entry)
{
    write_sheet(model, &actor->told, &actor->own, entry);
    inherit(model, actor);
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
    actor->hit_ms = actor->asked_ms = actor->last_look_ms = NEVER;
    write_fields(model, actor, &(struct actor_entry){.fields = entry->fields, .replaces = true});

    LIST_PUSH(model->actors, actor);
    struct figure **place = &model->actors.items[model->actors.count - 1];
    for (; place > model->actors.items && compare_figures(&place[-1], &actor) > 0; place--)
        *place = place[-1];
    *place = actor;
    note_frenzy(model, actor);
    actor->is_news = term_living(model) && term_dead(actor);
}

static void calm_down(struct model *model, struct figure *actor)
{
    actor->opponents.count = 0;
    actor->trail = (struct trail){0};
    actor->has_chase = false;
    crimes_hush(actor);
    if (!term_living(model) || term_player(actor)) return;
    LIST_EACH (other, model->actors) (*other)->prompted |= grudge_drop(*other, actor);
}

/* For the game's values, and for those with effects. */
static void prompt_for_change(struct model *model, struct figure *actor, const struct sheet *is,
                              const struct sheet *was)
{
    bool changed_sides = is->leader != was->leader || is->party != was->party;
    if (is->space != was->space || changed_sides || is->incapacitated != was->incapacitated ||
        is->calm != was->calm || is->frenzy != was->frenzy || is->rally != was->rally ||
        is->demoralize != was->demoralize || !item_list_equal(&ability_form, is->abilities, was->abilities))
        actor->prompted = true;
    if (changed_sides || is->bounty != was->bounty || is->resisting_arrest != was->resisting_arrest)
        prompt_watchers(model, actor);
}

void model_follow_change(struct model *model, struct figure *actor, const struct sheet *was)
{
    const struct sheet *is = &actor->is;
    bool was_in_play = !was->dead && was->health > 0 && !was->suspended;
    bool went_out = was_in_play && !term_in_play(actor);

    if (!term_dead(actor)) body_forget(actor);
    if (is->asleep != was->asleep) {
        actor->woken = false;
        actor->prompted = true;
    }
    if (went_out && term_dead(actor)) body_fall(model, actor);
    if (went_out) {
        withdraw(model, actor);
        crimes_hush(actor);
    }
    if (is->calm > was->calm) calm_down(model, actor);
    note_frenzy(model, actor);
    rota_follow_change(model, actor, was, went_out);

    actor->prompted |= was_in_play != term_in_play(actor);
    if (went_out) prompt_watchers(model, actor);
    prompt_for_change(model, actor, is, was);
}

static void merge(struct model *model, struct figure *actor, const struct actor_entry *entry)
{
    struct sheet was = actor->is;
    struct sheet was_told = actor->told;
    write_fields(model, actor, entry);
    prompt_for_change(model, actor, &actor->told, &was_told);
    if (actor->is.space != was.space) {
        leave_space(model, actor);
        actor->needs_home = true;
    }
    bool is_told_again = actor->woken && patch_find(&entry->fields, ACTOR_ASLEEP) &&
                         !(term_in_action(actor) && term_busy(model, actor));
    if (actor->told.asleep && (!was_told.asleep || is_told_again)) {
        actor->woken = false;
        actor->prompted = true;
    }
    if (patch_find(&entry->fields, ACTOR_HOME)) {
        actor->needs_home = false;
        if (!vec3_equal(actor->is.home, was.home)) rota_move_home(actor);
    }
    model_follow_change(model, actor, &was);
    if (actor->is.authority != was.authority)
        model_emit(model, actor,
                   (struct event){.type = EVENT_AUTHORITY,
                                  .previous = was.authority,
                                  .action = actor->action,
                                  .target = actor->target ? actor->target->id : "",
                                  .behaviour = actor->habit,
                                  .range = actor->range});
}

static bool may_write(const struct figure *actor, const char *client)
{
    return actor && (!*actor->is.authority || strcmp(actor->is.authority, client) == 0);
}

static void prompt_near(struct model *model, const struct region *region, const struct door *door)
{
    if (door->is_open) return;
    struct vec3 centre;
    for (int axis = 0; axis < 3; axis++)
        centre.along[axis] = (door->box.min.along[axis] + door->box.max.along[axis]) / 2;
    double range = model->settings.scan_range / term_scale(model) + term_span(centre, door->box.max);
    LIST_EACH (actor, model->actors)
        if (term_in_play(*actor) && strcmp((*actor)->is.space, region->id) == 0 &&
            term_span((*actor)->is.position, centre) <= range)
            (*actor)->prompted = true;
}

static struct door *find_door(struct region *region, const char *id)
{
    LIST_EACH (door, region->doors)
        if (strcmp(door->id, id) == 0) return door;
    return NULL;
}

static void apply_door(struct model *model, struct region *region, const struct fitting_entry *entry)
{
    struct door *door = find_door(region, entry->id);
    struct door before = door ? *door : (struct door){.is_open = true};
    if (!door) {
        LIST_PUSH(region->doors, (struct door){.id = arena_text(&model->arena, entry->id)});
        door = &region->doors.items[region->doors.count - 1];
    }
    bool has_changed = mask_any(patch_apply(&entry->fields, &fitting_forms[FITTING_DOOR].fields, door, NULL));
    if (before.id && !has_changed) return;
    prompt_near(model, region, &before);
    prompt_near(model, region, door);
}

static void apply_space(struct model *model, const struct space_entry *entry)
{
    struct region *region = model_region(model, entry->id);
    if (entry->has_wind) region->wind = entry->wind;
    if (entry->has_boxes) region->boxes.count = 0;
    for (uint32_t i = 0; i < entry->box_count; i++)
        LIST_PUSH(region->boxes, (struct door){.box = entry->boxes[i], .yaw = entry->yaws[i]});
    const struct fitting_changes *doors = &entry->fittings[FITTING_DOOR];
    for (uint32_t i = 0; i < doors->count; i++) apply_door(model, region, &doors->entries[i]);
    for (uint32_t i = 0; i < doors->remove.count; i++) {
        struct door *door = find_door(region, doors->remove.items[i]);
        if (!door) continue;
        prompt_near(model, region, door);
        LIST_REMOVE(region->doors, door);
    }
}

static void apply_template(struct model *model, const struct actor_entry *entry)
{
    struct pattern *pattern = model_template(model, entry->id);
    if (!pattern) {
        LIST_PUSH(model->templates, (struct pattern){.id = arena_text(&model->arena, entry->id)});
        pattern = model_template(model, entry->id);
        write_sheet(model, &pattern->is, &pattern->given, &(struct actor_entry){.replaces = true});
        pattern->was = pattern->is;
    }
    write_sheet(model, &pattern->is, &pattern->given, entry);
}

static void write_heirs(struct model *model, const struct update *update)
{
    for (uint32_t entry = 0; entry < update->template_count; entry++) {
        struct pattern *pattern = model_template(model, update->templates[entry].id);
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
        actor->is.position = actor->told.position = moves->positions[i];
        if (moves->facings) actor->is.facing = actor->told.facing = moves->facings[i];
        actor->written_ms = model->now_ms;
    }
    LIST_EACH (actor, model->actors) {
        if ((*actor)->needs_home) (*actor)->is.home = (*actor)->told.home = (*actor)->is.position;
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
    if (!emptied) return;
    apply_space(model, &(struct space_entry){.id = id, .has_wind = true, .has_boxes = true});
    model_region(model, id)->doors.count = 0;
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

static void apply_removals_and_reports(struct model *model, const struct update *update, struct blow *blows,
                                       const char *client)
{
    for (uint32_t i = 0; i < update->remove.count; i++) {
        struct figure *actor = model_find(model, update->remove.items[i]);
        if (may_write(actor, client)) actor->is_leaving = true;
    }
    for (uint32_t i = 0; i < update->report_count; i++) blow_place(model, &update->reports[i], &blows[i]);
    blows_relate(model, update, blows);

    for (uint32_t i = 0; i < update->remove.count; i++) {
        struct figure *actor = model_find(model, update->remove.items[i]);
        if (may_write(actor, client)) model_remove(model, actor, false);
    }
    for (uint32_t i = 0; i < update->remove_spaces.count; i++)
        remove_space(model, update->remove_spaces.items[i], client);
    for (uint32_t i = 0; i < update->remove_behaviours.count; i++)
        habit_remove(model, update->remove_behaviours.items[i]);
    term_find_allies(model);

    apply_sights(model, update, client);
    bodies_witness(model);
    for (uint32_t i = 0; i < update->report_count; i++) {
        model_report(model, &update->reports[i], &blows[i]);
        LIST_FREE(blows[i].allies);
    }
}

static void set_fine(struct model *model, const struct pair *given)
{
    LIST_EACH (fine, model->fines) {
        if (strcmp(fine->key, given->key) != 0) continue;
        fine->number = given->number;
        return;
    }
    LIST_PUSH(model->fines, (struct pair){arena_text(&model->arena, given->key), "", given->number});
}

static void apply_settings(struct model *model, const struct update *update)
{
    struct settings *settings = &model->settings;
    bool was_living = term_living(model);
    patch_apply(&update->world, &world_fields, settings, &model->values);
    patch_apply(&update->settings, &setting_fields, settings, &model->values);
    const union value *fines = patch_find(&update->settings, SETTING_CRIMES);
    for (uint32_t i = 0; fines && i < pairs_count(fines->pairs); i++)
        set_fine(model, &fines->pairs->items[i]);
    settings->given = mask_union(settings->given, update->settings.given);
    bool is_living = term_living(model);
    if (is_living == was_living) return;

    if (!mask_has(settings->given, SETTING_ALERT_INTERVAL)) settings->alert_interval = is_living ? 0.5 : 0;
    if (!mask_has(settings->given, SETTING_COMMITMENT)) settings->commitment = is_living ? 3 : 0;
    if (!mask_has(settings->given, SETTING_LOOK_DURATION)) settings->look_duration = is_living ? 4 : 0;
    if (!mask_has(settings->given, SETTING_GLIMPSE_RANGE)) settings->glimpse_range = is_living ? 700 : 0;
    if (!mask_has(settings->given, SETTING_CONCEALED_RANGE)) settings->concealed_range = is_living ? 140 : 0;
    if (!mask_has(settings->given, SETTING_MAX_ATTACKERS)) settings->max_attackers = is_living ? 4 : 0;
    LIST_EACH (pattern, model->templates) {
        write_sheet(
            model, &pattern->is, &pattern->given,
            &(struct actor_entry){.unset = mask_minus(mask_below(ACTOR_FIELD_COUNT), pattern->given)});
        pattern->was = pattern->is;
    }
    LIST_EACH (actor, model->actors) {
        inherit(model, *actor);
        note_frenzy(model, *actor);
    }
}

void model_update(struct model *model, const struct update *update, const char *client)
{
    note_beginning(model);
    struct blow *blows = arena_allocate(&model->arena, update->report_count + 1, sizeof *blows);
    for (uint32_t i = 0; i < update->report_count; i++) blows[i] = blow_foresee(model, &update->reports[i]);
    apply_settings(model, update);
    day_follow(model, update);
    for (uint32_t i = 0; i < update->space_count; i++) apply_space(model, &update->spaces[i]);
    for (uint32_t i = 0; i < update->behaviour_count; i++) habit_write(model, &update->behaviours[i]);
    for (uint32_t i = 0; i < update->template_count; i++) apply_template(model, &update->templates[i]);
    write_heirs(model, update);
    for (uint32_t i = 0; i < update->actor_count; i++) apply_entry(model, &update->actors[i], client);
    apply_moves(model, &update->moves, client);
    for (uint32_t i = 0; i < update->report_count; i++)
        if (update->reports[i].type == REPORT_EFFECT) spell_begin(model, &update->reports[i]);
    apply_removals_and_reports(model, update, blows, client);
    for (uint32_t i = 0; i < update->scan.count; i++) {
        struct figure *actor = model_find(model, update->scan.items[i]);
        if (actor) actor->prompted = true;
    }
    LIST_EACH (actor, model->actors) (*actor)->prompted |= update->scan_all;
    model_finish_update(model);
    if (update->has_step) model_step(model, update->step);
}
