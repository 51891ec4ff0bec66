/* The model's containers. */
#include "tests/unit/reference/model.h"

#include "tests/unit/support/describe.h"

void model_init(struct model *model)
{
    *model = (struct model){0};
    FIELDS_EACH (field, world_fields) field_put(field, &model->settings, &field->initial);
    FIELDS_EACH (field, setting_fields) field_put(field, &model->settings, &field->initial);
    day_follow(model, &(struct update){0});
    static const struct pair fines[] = {{"trespass", "", 5},
                                        {"pickpocket", "", 25},
                                        {"assault", "", 40},
                                        {"murder", "", 1000},
                                        {"theft", "", 1}};
    for (size_t i = 0; i < COUNT_OF(fines); i++) LIST_PUSH(model->fines, fines[i]);
}

void model_free(struct model *model)
{
    LIST_EACH (actor, model->actors) LIST_PUSH(model->departed, *actor);
    LIST_EACH (actor, model->departed) {
        LIST_FREE((*actor)->opponents);
        LIST_FREE((*actor)->opponents_before);
        LIST_FREE((*actor)->sights);
        LIST_FREE((*actor)->allies);
        LIST_FREE((*actor)->aware_of);
        LIST_FREE((*actor)->greeted);
        LIST_EACH (deed, (*actor)->untold) LIST_FREE(deed->witnesses);
        LIST_FREE((*actor)->untold);
        LIST_FREE((*actor)->letdowns);
        LIST_FREE((*actor)->looks);
        LIST_FREE((*actor)->to_report);
        LIST_FREE((*actor)->wanted_by);
        LIST_FREE((*actor)->finders);
        LIST_FREE((*actor)->spells);
        LIST_FREE((*actor)->ability_waits);
        LIST_FREE((*actor)->habit_waits);
    }
    LIST_EACH (region, model->regions) {
        LIST_FREE(region->boxes);
        LIST_FREE(region->doors);
    }
    LIST_FREE(model->actors);
    LIST_FREE(model->departed);
    LIST_FREE(model->regions);
    LIST_FREE(model->templates);
    LIST_FREE(model->habits);
    LIST_FREE(model->fines);
    free(model->settings.enemies);
    free(model->settings.relations);
    free(model->settings.crimes);
    map_free_all(&model->values.names);
    arena_free(&model->arena);
    buffer_free(&model->events);
}

struct figure *model_find(const struct model *model, const char *id)
{
    uint64_t hash = term_hash(id);
    LIST_EACH (actor, model->actors)
        if ((*actor)->hash == hash && strcmp((*actor)->id, id) == 0) return *actor;
    return NULL;
}

struct region *model_region(struct model *model, const char *id)
{
    LIST_EACH (region, model->regions)
        if (strcmp(region->id, id) == 0) return region;
    LIST_PUSH(model->regions, (struct region){.id = arena_copy(&model->arena, id, strlen(id))});
    return &model->regions.items[model->regions.count - 1];
}

struct pattern *model_template(const struct model *model, const char *id)
{
    LIST_EACH (pattern, model->templates)
        if (strcmp(pattern->id, id) == 0) return pattern;
    return NULL;
}

const struct item_list *model_keep_list(struct model *model, const struct item_form *form,
                                        const struct item_list *list)
{
    if (item_list_count(list) == 0) return NULL;
    return item_list_copy_to(form, list, arena_allocate(&model->arena, item_list_size(form, list), 1));
}

void model_emit(struct model *model, const struct figure *actor, struct event event)
{
    event.time_ms = model->now_ms;
    event.actor = actor->id;
    event.space = actor->is.space;
    event.authority = actor->is.authority;
    describe_event(&model->events, &event);
}

const char *figure_id(const struct figure *figure)
{
    return figure && !figure->is_removed ? figure->id : "";
}

bool figures_have(const figures *list, const struct figure *figure)
{
    LIST_EACH (member, *list)
        if (*member == figure) return true;
    return false;
}

void figures_drop(figures *list, const struct figure *figure)
{
    LIST_EACH (member, *list) {
        if (*member != figure) continue;
        LIST_REMOVE(*list, member);
        return;
    }
}

static int compare_ids(const void *a, const void *b)
{
    return strcmp((*(struct figure *const *)a)->id, (*(struct figure *const *)b)->id);
}

void figures_sort(figures *list)
{
    LIST_SORT(*list, compare_ids);
}

static int compare_spans(const void *a, const void *b, void *point)
{
    double first = term_span((*(struct figure *const *)a)->is.position, *(struct vec3 *)point);
    double second = term_span((*(struct figure *const *)b)->is.position, *(struct vec3 *)point);
    return first == second ? compare_ids(a, b) : COMPARE(first, second);
}

void figures_keep_nearest(figures *list, struct vec3 point, uint32_t count)
{
    if (list->count > 1) qsort_r(list->items, list->count, sizeof *list->items, compare_spans, &point);
    if (list->count > count) list->count = count;
}

struct packed_ids figures_pack(struct buffer *bytes, const figures *list, const figures *except)
{
    LIST_EACH (member, *list)
        if (!figures_have(except, *member)) buffer_add(bytes, (*member)->id, strlen((*member)->id) + 1);
    return (struct packed_ids){bytes->bytes, bytes->length};
}

void dates_drop(dates *list, const struct figure *figure)
{
    for (uint32_t i = list->count; i-- > 0;)
        if (list->items[i].of == figure) LIST_REMOVE(*list, &list->items[i]);
}

void dates_renew(dates *list, struct figure *figure, int64_t ms, uint32_t limit)
{
    dates_drop(list, figure);
    LIST_PUSH(*list, (struct date){figure, ms});
    if (list->count > limit) LIST_REMOVE(*list, list->items);
}

bool wait_is_over(const struct model *model, const waits *list, const char *id)
{
    LIST_EACH (wait, *list)
        if (strcmp(wait->id, id) == 0 && model->now_ms < wait->until_ms) return false;
    return true;
}

void wait_begin(const struct model *model, waits *list, const char *id, double seconds)
{
    LIST_PUSH(*list, (struct wait){id, model->now_ms + term_ms(seconds)});
}

struct grudge *grudge_find(const struct figure *actor, const struct figure *other)
{
    LIST_EACH (grudge, actor->opponents)
        if (grudge->against == other) return grudge;
    return NULL;
}

const struct grudge *grudge_held(const struct figure *actor, const struct figure *other)
{
    LIST_EACH (grudge, actor->opponents_before)
        if (grudge->against == other) return grudge;
    return grudge_find(actor, other);
}

bool grudge_drop(struct figure *actor, const struct figure *other)
{
    struct grudge *grudge = grudge_find(actor, other);
    if (grudge) LIST_REMOVE(actor->opponents, grudge);
    return grudge;
}

struct grudge *grudge_renew(const struct model *model, struct figure *actor, struct figure *other)
{
    struct grudge *grudge = grudge_find(actor, other);

    grudge->seen_ms = model->now_ms;
    grudge->seen_at = other->is.position;
    return grudge;
}

void grudges_lapse(const struct model *model, struct figure *actor)
{
    for (uint32_t i = actor->opponents.count; i-- > 0;) {
        struct grudge *grudge = &actor->opponents.items[i];
        if (model->now_ms - grudge->seen_ms >= term_ms(model->settings.forget_after))
            LIST_REMOVE(actor->opponents, grudge);
    }
}
