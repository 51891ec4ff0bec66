#include "sim/sides.h"

#include "base/memory.h"

/* The actors that name one leader, which need not exist. */
struct retinue {
    const char *leader;
    struct link *followers;
};

struct party {
    const char *name;
    struct side side;
};

enum { COUNTED_AS_PLAYER = 1, COUNTED_AS_PERSON = 2 };
enum { BANNERS = 4 };

/* Finds or makes a retinue or a party, which is followed in memory by its name. */
static void *obtain(struct map *map, const char *name, size_t size)
{
    void *item = map_find(map, name);
    if (item) return item;
    map_reserve(map);
    size_t name_size = strlen(name) + 1;
    item = memory_allocate(size + name_size);
    *(const char **)item = memcpy((char *)item + size, name, name_size);
    map_insert(map, item);
    return item;
}

static void discard(struct map *map, void *item)
{
    map_remove(map, item);
    free(item);
}

static struct link *followers_of(const struct world *world, const char *leader)
{
    const struct retinue *retinue = map_find(&world->retinues, leader);
    return retinue ? retinue->followers : NULL;
}

static struct actor *follower_at(struct link *link)
{
    return CONTAINER_OF(link, struct actor, allegiance.following);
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

/* A side keeps its banner until it has halved, so that its members are seldom tagged again. */
static uint8_t banner_due(const struct world *world, const struct side *side)
{
    uint32_t large = (world->leaf_size ? world->leaf_size : MAX_LEAF_SIZE) / 4 + 1;
    if (side->banner) return 2 * side->size > large ? side->banner : 0;
    for (uint8_t banner = 1; banner < BANNERS && side->size > large; banner++)
        if (!(world->banners & 1U << banner)) return banner;
    return 0;
}

static bool is_mistagged(const struct world *world, const struct side *side)
{
    return side->is_tagged_with_player != (side->players_in_play > 0) ||
           side->banner != banner_due(world, side);
}

static void retag(struct world *world, struct side *side)
{
    world->banners &= (uint8_t) ~(1U << side->banner);
    side->banner = banner_due(world, side);
    world->banners |= (uint8_t)(1U << side->banner);
    side->is_tagged_with_player = side->players_in_play > 0;
    LINK_EACH (link, side->members) space_retag(sides_member_at(link));
}

/* Tagging waits for sides_settle(), since one update may change a side many times. */
static void count_as(struct world *world, struct actor *actor, uint8_t counted)
{
    struct side *side = actor->side;
    side->players_in_play -= (actor->filing.counted & COUNTED_AS_PLAYER) != 0;
    side->people_in_play -= (actor->filing.counted & COUNTED_AS_PERSON) != 0;
    side->players_in_play += (counted & COUNTED_AS_PLAYER) != 0;
    side->people_in_play += (counted & COUNTED_AS_PERSON) != 0;
    actor->filing.counted = counted;

    if (!side->members)
        retag(world, side);
    else if (is_mistagged(world, side))
        agenda_note(&world->agenda.mistagged, sides_member_at(side->members), DUTY_RETAG);
}

void sides_recount(struct world *world, struct actor *actor)
{
    uint8_t counted = 0;
    if (actor_in_play(actor) && actor->kind != KIND_CREATURE)
        counted = actor_is_player(actor) ? COUNTED_AS_PERSON | COUNTED_AS_PLAYER : COUNTED_AS_PERSON;
    count_as(world, actor, counted);
}

static void join(struct world *world, struct actor *actor, struct side *side)
{
    actor->side = side;
    link_join(&side->members, &actor->allegiance.siding);
    side->size++;
    sides_recount(world, actor);
    space_retag(actor);
}

static void leave(struct world *world, struct actor *actor)
{
    struct side *side = actor->side;
    link_leave(&actor->allegiance.siding);
    side->size--;
    count_as(world, actor, 0);
    if (side->size == 0 && side->is_party) discard(&world->parties, CONTAINER_OF(side, struct party, side));
    actor->side = &actor->allegiance.own_side;
}

static void leave_retinue(struct world *world, struct actor *actor)
{
    struct retinue *retinue = actor->allegiance.retinue;
    if (!retinue) return;
    link_leave(&actor->allegiance.following);
    if (!retinue->followers) discard(&world->retinues, retinue);
    actor->allegiance.retinue = NULL;
    actor->follows = NULL;
}

void sides_relink(struct world *world, struct actor *actor)
{
    leave_retinue(world, actor);
    if (*actor->leader) {
        actor->allegiance.retinue = obtain(&world->retinues, actor->leader, sizeof(struct retinue));
        link_join(&actor->allegiance.retinue->followers, &actor->allegiance.following);
        actor->follows = world_find(world, actor->leader);
    }
    agenda_note(&world->agenda.sides, actor, DUTY_SIDE);
}

static void point_followers_at(struct world *world, const struct actor *named, struct actor *leader)
{
    LINK_EACH (link, followers_of(world, named->id)) {
        follower_at(link)->follows = leader;
        agenda_note(&world->agenda.sides, follower_at(link), DUTY_SIDE);
    }
}

void sides_add(struct world *world, struct actor *actor)
{
    join(world, actor, &actor->allegiance.own_side);
    point_followers_at(world, actor, actor);
    if (*actor->leader || *actor->party) sides_relink(world, actor);
}

void sides_remove(struct world *world, struct actor *actor)
{
    leave_retinue(world, actor);
    point_followers_at(world, actor, NULL);
    leave(world, actor);
}

static struct actor *root_of(struct actor *actor)
{
    struct actor *path[MAX_LEADER_LINKS];
    struct actor *end = actor;
    for (int links = 0; links < MAX_LEADER_LINKS; links++) {
        if (!end->follows) return end;
        path[links] = end;
        end = end->follows;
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
    if (!*root->party) return &root->allegiance.own_side;
    struct party *party = obtain(&world->parties, root->party, sizeof *party);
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
        agenda_stir(world, actor);
    }
    world->agenda.sides.count = 0;

    LIST_EACH (member, world->agenda.mistagged)
        if (agenda_discharge(*member, DUTY_RETAG) && is_mistagged(world, (*member)->side))
            retag(world, (*member)->side);
    world->agenda.mistagged.count = 0;
}
