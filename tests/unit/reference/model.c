/* The model's containers. */
#include "tests/unit/reference/model.h"

#include "tests/unit/support/describe.h"

void model_init(struct model *model)
{
    *model = (struct model){0};
    FIELDS_EACH (field, world_fields) field_put(field, &model->settings, &field->initial);
    FIELDS_EACH (field, setting_fields) field_put(field, &model->settings, &field->initial);
}

void model_free(struct model *model)
{
    LIST_EACH (actor, model->actors) LIST_PUSH(model->departed, *actor);
    LIST_EACH (actor, model->departed) {
        LIST_FREE((*actor)->opponents);
        LIST_FREE((*actor)->sights);
        LIST_FREE((*actor)->allies);
        LIST_FREE((*actor)->aware_of);
        LIST_FREE((*actor)->greeted);
    }
    LIST_EACH (region, model->regions) LIST_FREE(region->boxes);
    LIST_FREE(model->actors);
    LIST_FREE(model->departed);
    LIST_FREE(model->regions);
    LIST_FREE(model->templates);
    free(model->settings.enemies);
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

void model_emit(struct model *model, const struct figure *actor, struct event event)
{
    event.time_ms = model->now_ms;
    event.actor = actor->id;
    event.space = actor->is.space;
    event.authority = actor->is.authority;
    describe_event(&model->events, &event);
}

static void describe_figure(struct buffer *out, const struct model *model, const struct figure *actor)
{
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
    };
    LIST_EACH (grudge, actor->opponents)
        LIST_PUSH(portrait.opponents, (struct portrait_opponent){grudge->against->id, grudge->threat,
                                                                 grudge->seen_ms, grudge->seen_at});
    LIST_EACH (player, actor->aware_of) LIST_PUSH(portrait.aware_of, (*player)->id);
    LIST_EACH (player, actor->greeted) LIST_PUSH(portrait.greeted, (*player)->id);
    describe_portrait(out, &portrait);
}

void model_describe(struct buffer *out, const struct model *model)
{
    buffer_printf(out, "time %lld\n", (long long)model->now_ms);
    LIST_EACH (actor, model->actors) describe_figure(out, model, *actor);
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

struct grudge *grudge_find(const struct figure *actor, const struct figure *other)
{
    LIST_EACH (grudge, actor->opponents)
        if (grudge->against == other) return grudge;
    return NULL;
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
    if (!grudge) {
        LIST_PUSH(actor->opponents, (struct grudge){.against = other});
        grudge = &actor->opponents.items[actor->opponents.count - 1];
    }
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
