#include "sim/space.h"

#include "rules/rules.h"

uint64_t space_faction_tag(const char *faction)
{
    return UINT64_C(1) << (FIRST_FACTION_TAG + hash_mix(hash_text(faction)) % (64 - FIRST_FACTION_TAG));
}

uint64_t space_body_tags_for(const struct actor *actor)
{
    const char *faction = actor_name(actor, ACTOR_FACTION);
    return (actor->kind != KIND_CREATURE ? TAG_BODY_OF_PERSON : 0) | (actor->side ? TAG_BODY_OF_ALLY : 0) |
           (*faction ? (uint64_t)TAG_BODY_OF_FACTION << hash_mix(hash_text(faction)) % 7 : 0);
}

/* Only the first of each list counts, so that retagging is quick however many fight one. */
static unsigned lane_fought(const struct actor *npc)
{
    const struct opponent *opponents = actor_items(npc, MEMORY_OPPONENTS);
    struct actor *const *attackers = actor_items(npc, MEMORY_ATTACKERS);
    unsigned lane = opponents ? space_lane_of(opponents->actor) : 0;
    return lane == 0 && attackers ? space_lane_of(*attackers) : lane;
}

uint64_t space_tags_of(const struct actor *actor)
{
    uint64_t tags = (actor_is_moving(actor) ? TAG_MOVING : TAG_STANDING) |
                    (actor_flag(actor, ACTOR_GUARD) ? TAG_GUARD : 0);
    if (!actor->in_play)
        return actor_has_memory(actor, MEMORY_BODY) && !actor_flag(actor, ACTOR_SUSPENDED)
                   ? tags | TAG_BODY | space_body_tags_for(actor)
                   : tags;

    if (actor_is_fighter(actor)) tags |= TAG_FIGHTER & space_lane_tags(actor);
    if (actor_is_player(actor)) return tags | TAG_PLAYER;
    tags |= TAG_NPC | (uint64_t)TAG_ALERT_GROUP << alertness_group(actor);
    tags |= space_engagement_tag(space_lane_of(actor), lane_fought(actor));
    if (actor_number(actor, ACTOR_HEARING) > 1) tags |= TAG_KEEN_EARED;
    if (tags & TAG_GUARD && crime_is_enforcer(actor)) tags |= TAG_ENFORCER;
    if (actor_has_memory(actor, MEMORY_WANTED_BY)) tags |= TAG_CULPRIT;
    if (actor->side && actor->side->is_tagged_with_player) tags |= TAG_COMPANION & space_lane_tags(actor);
    if (actor_flag(actor, ACTOR_WEREWOLF)) tags |= TAG_WEREWOLF;
    if (*actor_name(actor, ACTOR_FACTION)) tags |= space_faction_tag(actor_name(actor, ACTOR_FACTION));
    return tags;
}

void space_destroy(struct space *space)
{
    point_tree_free(&space->index);
    point_tree_free(&space->path_end_index);
    map_free_all(&space->path_ends);
    LIST_FREE(space->entrances);
    box_tree_free(&space->boxes);
    FITTING_KINDS_EACH (kind) {
        map_free_all(&space->fittings[kind]);
        map_free_all(&space->unsaved_fittings[kind]);
    }
    LIST_FREE(space->doors);
    LIST_FREE(space->passages);
    box_tree_free(&space->door_boxes);
    LIST_FREE(space->changed_doors);
    ground_destroy(space->ground);
    free(space);
}

static void retag_engagement(struct actor *actor)
{
    uint64_t tags = actor->spot.leaf ? point_tree_tags(&actor->spot) : 0;
    if (tags & TAG_NPC)
        point_tree_retag(&actor->spot, (tags & ~TAG_ANY_ENGAGEMENT) |
                                           space_engagement_tag(space_lane_of(actor), lane_fought(actor)));
}

void space_retag(struct actor *actor)
{
    if (!actor->spot.leaf) return;
    uint64_t before = point_tree_tags(&actor->spot) & TAG_FIGHTER;
    point_tree_retag(&actor->spot, space_tags_of(actor));
    if (!before || before & space_lane_tags(actor)) return;
    /* It has changed lanes in mid-fight. */
    MEMORY_EACH (struct opponent, opponent, actor, MEMORY_OPPONENTS) retag_engagement(opponent->actor);
    MEMORY_EACH (struct actor *, attacker, actor, MEMORY_ATTACKERS) retag_engagement(*attacker);
}

static void tag_motion(struct actor *actor, uint64_t tag)
{
    point_tree_retag(&actor->spot, (point_tree_tags(&actor->spot) & ~TAG_ANYONE) | tag);
}

static const char *path_end_id_at(const struct tree_spot *spot)
{
    return CONTAINER_OF(spot, struct path_end, spot)->id;
}

void space_note_moving(struct actor *actor, struct vec3 end)
{
    struct space *space = actor->space;
    tag_motion(actor, TAG_MOVING);
    struct path_end *path_end = map_obtain(&space->path_ends, actor->id, sizeof *path_end);
    path_end->actor = actor;
    path_end->spot.position = end;
    space->path_end_index.name_of = path_end_id_at;
    if (path_end->spot.leaf)
        point_tree_move(&space->path_end_index, &path_end->spot);
    else
        point_tree_insert(&space->path_end_index, &path_end->spot, TAG_STANDING);
}

void space_note_standing(struct space *space, struct actor *actor)
{
    tag_motion(actor, TAG_STANDING);
    struct path_end *path_end = space->path_ends.count > 0 ? map_find(&space->path_ends, actor->id) : NULL;
    if (!path_end) return;
    point_tree_remove(&space->path_end_index, &path_end->spot);
    map_discard(&space->path_ends, path_end);
    map_shrink(&space->path_ends);
}

static void collect_one(struct tree_search *search, struct tree_spot *spot)
{
    actor_list *found = search->context;
    actor_prefetch_outside(space_actor_at(spot));
    LIST_PUSH(*found, space_actor_at(spot));
}

void space_collect(const struct space *space, struct tree_search *search, actor_list *found)
{
    search->visit = collect_one;
    search->context = found;
    point_tree_search(&space->index, search);
}

void space_collect_all(const struct space *space, uint64_t tags, actor_list *found)
{
    space_collect(space, &(struct tree_search){.radius = INFINITY, .tags = tags}, found);
}
