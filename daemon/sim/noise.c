#include "sim/noise.h"

#include "sim/attention.h"
#include "sim/nearest.h"
#include "sim/terrain.h"

#include <stdio.h>

/* A noise is mostly made on a floor or a wall, which must not count as being in the way. */
#define SURFACE_MARGIN METRES(0.2)

struct noise {
    const struct world *world;
    const struct report *report;
    const struct actor *maker;
};

static bool is_behind_a_wall(const struct noise *noise, const struct actor *npc)
{
    const struct settings *settings = &noise->world->settings;
    if (!terrain_has_obstacles(npc->space) || settings->sight == SIGHT_ASK) return false;
    struct vec3 head = actor_head(npc, settings);
    struct vec3 end = noise->report->position;
    double share = SURFACE_MARGIN / distance_between(head, end, settings);
    if (share >= 1) return false;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        end.along[axis] += share * (head.along[axis] - end.along[axis]);
    return terrain_blocks(npc->space, head, end);
}

static bool hears(const struct noise *noise, const struct actor *npc)
{
    if (noise->maker && (npc == noise->maker || actors_are_allies(npc, noise->maker))) return false;
    if (actor_flag(npc, ACTOR_INCAPACITATED) || actor_number(npc, ACTOR_HEARING) == 0) return false;
    double span = vec3_span(actor_position(npc), noise->report->position);
    return span <= senses_noise_range(npc, noise->report->range, true) ||
           (span <= senses_noise_range(npc, noise->report->range, false) && !is_behind_a_wall(noise, npc));
}

static bool would_investigate(const struct actor *npc, const void *context)
{
    const struct noise *noise = context;
    const struct lead *lead = lead_of(npc);
    /* One that has just set out for a sound takes up a place, so that a run of noises draws no crowd. */
    bool has_set_out = lead->action == ACTION_INVESTIGATE && lead->reason == REASON_NOISE;
    return lead_would_walk(npc, noise->report->position) &&
           (has_set_out || attention_is_free(noise->world, npc, ACTION_INVESTIGATE, REASON_NOISE));
}

static void draw(struct world *world, struct actor *npc, enum action action, struct vec3 point)
{
    if (!attention_is_free(world, npc, action, REASON_NOISE)) return;
    attention_draw(world, npc, action, REASON_NOISE, NULL, point);
    agenda_prompt(&world->agenda, npc);
}

/* Those with keen ears are sought apart, so that a few of them don't widen the search for all. */
static void collect_in_range(const struct world *world, const struct space *space,
                             const struct report *report, actor_list *found)
{
    space_collect(space, &(struct tree_search){report->position, report->range, .tags = TAG_NPC}, found);
    uint32_t kept = 0;
    LIST_EACH (npc, *found)
        if (actor_number(*npc, ACTOR_HEARING) <= 1) found->items[kept++] = *npc;
    found->count = kept;
    double farthest = report->range * world->extremes.hearing;
    space_collect(space, &(struct tree_search){report->position, farthest, .tags = TAG_KEEN_EARED}, found);
}

static void log_noise(struct world *world, const struct noise *noise, const struct space *space)
{
    struct logged_noise *logged = noise_log_add(&world->noises);
    *logged = (struct logged_noise){world->now_ms, noise->report->position, .range = noise->report->range};
    snprintf(logged->space, sizeof logged->space, "%s", space->id);
    snprintf(logged->maker, sizeof logged->maker, "%s", noise->maker ? noise->maker->id : "");
}

void noise_make(struct world *world, const struct report *report, const struct actor *maker)
{
    const char *main_space = actor_field(ACTOR_SPACE)->initial.name;
    const struct space *space = space_find(world, report->space ? report->space
                                                  : maker       ? maker->space->id
                                                                : main_space);
    if (!space) return;
    struct noise noise = {world, report, maker};
    log_noise(world, &noise, space);
    actor_list *hearers = &world->found;
    actor_list *sleepers = &world->named;
    hearers->count = sleepers->count = 0;
    collect_in_range(world, space, report, hearers);

    struct nearest nearest;
    nearest_init(&nearest, NOISE_INVESTIGATORS, would_investigate, &noise);
    uint32_t kept = 0;
    LIST_EACH (npc, *hearers) {
        if (!hears(&noise, *npc)) continue;
        if (actor_is_asleep(*npc)) LIST_PUSH(*sleepers, *npc);
        nearest_offer(&nearest, *npc, vec3_span(actor_position(*npc), report->position));
        hearers->items[kept++] = *npc;
    }
    hearers->count = kept;

    LIST_SORT(*sleepers, actor_compare_ids);
    LIST_EACH (npc, *sleepers) {
        attention_wake(world, *npc, REASON_NOISE);
        agenda_prompt(&world->agenda, *npc);
    }
    for (uint32_t i = 0; i < nearest.count; i++)
        draw(world, nearest.actors[i], ACTION_INVESTIGATE, report->position);
    LIST_EACH (npc, *hearers) draw(world, *npc, ACTION_LOOK_AT, report->position);
}
