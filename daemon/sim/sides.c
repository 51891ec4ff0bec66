#include "sim/sides.h"

#include "sim/mind.h"

/* The actors that name one leader, which need not exist. */
struct followers {
    const char *leader;
    struct link *members;
};

struct party {
    const char *name;
    struct side side;
};

enum { COUNTED_AS_PLAYER = 1, COUNTED_AS_PERSON = 2 };

static struct link *followers_of(const struct world *world, const char *leader)
{
    const struct followers *followers = map_find(&world->followers, leader);
    return followers ? followers->members : NULL;
}

static struct actor *follower_at(struct link *link)
{
    return CONTAINER_OF(link, struct allegiance, following)->self;
}

void sides_collect_followers(const struct world *world, const char *leader, actor_list *followers)
{
    LINK_EACH (link, followers_of(world, leader)) LIST_PUSH(*followers, follower_at(link));
}

const struct side *sides_find_party(const struct world *world, const char *name)
{
    const struct party *party = map_find(&world->parties, name);
    return party ? &party->side : NULL;
}

static uint32_t size_in_lane(const struct world *world, unsigned lane)
{
    return world->lanes[lane] ? world->lanes[lane]->size : 0;
}

/* A side keeps its lane until it has halved, or one without a lane is twice its size. So its members are
 * seldom tagged again. */
static uint8_t lane_due(const struct world *world, const struct side *side)
{
    uint32_t large = (world->leaf_size ? world->leaf_size : MAX_LEAF_SIZE) / 4 + 1;
    if (side->lane) return 2 * side->size > large ? side->lane : 0;
    if (side->size <= large) return 0;
    unsigned least = 1;
    for (unsigned lane = 2; lane < SIDE_LANES; lane++)
        if (size_in_lane(world, lane) < size_in_lane(world, least)) least = lane;
    return side->size >= 2 * size_in_lane(world, least) ? (uint8_t)least : 0;
}

static bool is_mistagged(const struct world *world, const struct side *side)
{
    return side->is_tagged_with_player != (side->players_in_play > 0) || side->lane != lane_due(world, side);
}

static void put_in_lane(struct world *world, struct side *side, uint8_t lane)
{
    world->lanes[side->lane] = NULL;
    side->lane = lane;
    if (lane) world->lanes[lane] = side;
    LINK_EACH (link, side->members) space_retag(sides_member_at(link));
}

static void retag(struct world *world, struct side *side)
{
    uint8_t lane = lane_due(world, side);
    if (world->lanes[lane] && world->lanes[lane] != side) put_in_lane(world, world->lanes[lane], 0);
    side->is_tagged_with_player = side->players_in_play > 0;
    put_in_lane(world, side, lane);
}

/* Tagging waits for sides_settle(), since one update may change a side many times. */
static void count_as(struct world *world, struct actor *actor, uint8_t counted)
{
    struct side *side = actor->side;
    side->players_in_play -= (actor->counted & COUNTED_AS_PLAYER) != 0;
    side->people_in_play -= (actor->counted & COUNTED_AS_PERSON) != 0;
    side->players_in_play += (counted & COUNTED_AS_PLAYER) != 0;
    side->people_in_play += (counted & COUNTED_AS_PERSON) != 0;
    actor->counted = counted;

    if (!side->members)
        retag(world, side);
    else if (is_mistagged(world, side))
        agenda_note(&world->agenda.mistagged, sides_member_at(side->members), DUTY_RETAG);
}

void sides_recount(struct world *world, struct actor *actor)
{
    uint8_t counted = 0;
    if (!actor->side) return;
    if (actor->in_play && actor->kind != KIND_CREATURE)
        counted = actor_is_player(actor) ? COUNTED_AS_PERSON | COUNTED_AS_PLAYER : COUNTED_AS_PERSON;
    count_as(world, actor, counted);
}

static struct allegiance *allegiance_of(const struct actor *actor)
{
    return actor_items(actor, MEMORY_ALLEGIANCE);
}

static void join(struct world *world, struct actor *actor, struct side *side)
{
    actor->side = side;
    link_join(&side->members, &allegiance_of(actor)->siding);
    side->size++;
    sides_recount(world, actor);
    space_retag(actor);
}

static void leave(struct world *world, struct actor *actor)
{
    struct side *side = actor->side;
    link_leave(&allegiance_of(actor)->siding);
    side->size--;
    count_as(world, actor, 0);
    if (side->size == 0 && side->is_party)
        map_discard(&world->parties, CONTAINER_OF(side, struct party, side));
    actor->side = &allegiance_of(actor)->own_side;
}

/* It starts out on a side of its own. */
static struct allegiance *obtain_allegiance(struct world *world, struct actor *actor)
{
    struct allegiance *allegiance = mind_revise(world, actor, MEMORY_ALLEGIANCE);
    allegiance->self = actor;
    if (!actor->side) join(world, actor, &allegiance->own_side);
    return allegiance;
}

static void stop_following(struct world *world, struct allegiance *allegiance)
{
    if (!allegiance->followers) return;
    link_leave(&allegiance->following);
    if (!allegiance->followers->members) map_discard(&world->followers, allegiance->followers);
    allegiance->followers = NULL;
    allegiance->follows = NULL;
}

void sides_relink(struct world *world, struct actor *actor)
{
    struct allegiance *allegiance = obtain_allegiance(world, actor);
    const char *leader = actor_name(actor, ACTOR_LEADER);
    stop_following(world, allegiance);
    if (*leader) {
        allegiance->followers = map_obtain(&world->followers, leader, sizeof(struct followers));
        link_join(&allegiance->followers->members, &allegiance->following);
        allegiance->follows = world_find(world, leader);
    }
    agenda_note(&world->agenda.sides, actor, DUTY_SIDE);
}

static void point_followers_at(struct world *world, const struct actor *named, struct actor *leader)
{
    LINK_EACH (link, followers_of(world, named->id)) {
        allegiance_of(follower_at(link))->follows = leader;
        agenda_note(&world->agenda.sides, follower_at(link), DUTY_SIDE);
    }
}

void sides_add(struct world *world, struct actor *actor)
{
    point_followers_at(world, actor, actor);
    if (*actor_name(actor, ACTOR_LEADER) || *actor_name(actor, ACTOR_PARTY)) sides_relink(world, actor);
}

void sides_remove(struct world *world, struct actor *actor)
{
    point_followers_at(world, actor, NULL);
    if (!actor->side) return;
    stop_following(world, allegiance_of(actor));
    leave(world, actor);
}

static struct actor *root_of(struct actor *actor)
{
    struct actor *path[MAX_LEADER_LINKS];
    struct actor *end = actor;
    for (int links = 0; links < MAX_LEADER_LINKS; links++) {
        if (!actor_follows(end)) return end;
        path[links] = end;
        end = actor_follows(end);
    }

    /* If the end was passed on the way, the links in between are a loop. */
    struct actor *first = end;
    for (int back = MAX_LEADER_LINKS - 1; back >= 0; back--) {
        if (path[back] == end) return first;
        if (strcmp(path[back]->id, first->id) < 0) first = path[back];
    }
    return end;
}

static struct side *side_of(struct world *world, struct actor *root)
{
    const char *name = actor_name(root, ACTOR_PARTY);
    if (!*name) return &obtain_allegiance(world, root)->own_side;
    struct party *party = map_obtain(&world->parties, name, sizeof *party);
    party->side.is_party = true;
    return &party->side;
}

/* Adds everyone who follows a noted actor closely enough for it to matter to their root. */
static void note_followers(struct world *world)
{
    actor_list *noted = &world->agenda.sides;
    uint32_t next = 0;
    for (int links = 0; links < MAX_LEADER_LINKS && next < noted->count; links++)
        for (uint32_t end = noted->count; next < end; next++)
            LINK_EACH (link, followers_of(world, noted->items[next]->id))
                agenda_note(noted, follower_at(link), DUTY_SIDE);
}

void sides_settle(struct world *world)
{
    note_followers(world);
    LIST_EACH (noted, world->agenda.sides) {
        struct actor *actor = *noted;
        if (!agenda_discharge(actor, DUTY_SIDE)) continue;
        struct side *side = side_of(world, root_of(actor));
        if (side == actor->side) continue;
        leave(world, actor);
        join(world, actor, side);
        agenda_check_attacks(&world->agenda, actor);
    }
    world->agenda.sides.count = 0;

    LIST_EACH (member, world->agenda.mistagged)
        if (agenda_discharge(*member, DUTY_RETAG) && is_mistagged(world, (*member)->side))
            retag(world, (*member)->side);
    world->agenda.mistagged.count = 0;
}
