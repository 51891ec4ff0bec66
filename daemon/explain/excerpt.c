#include "explain/excerpt.h"

#include "sim/sides.h"

enum mark {
    MARK_TAKEN = 1 << 0,
    MARK_SIDED = 1 << 1,     /* its side matters, so its leaders are taken */
    MARK_CANDIDATE = 1 << 2, /* it may be weighed, so whoever it fights is taken */
    MARK_TOUCHED = 1 << 3,   /* the update may change it, or its side */
    MARK_SCANNED = 1 << 4,
    MARK_WITNESSED = 1 << 5, /* on the first member of a side that has been seen to */
    MARK_PROMPTS = 1 << 6,   /* the NPCs whose target it is have been seen to */
    MARK_FOLLOWS = 1 << 7,   /* its followers have been */
};

#define AS_CANDIDATE (MARK_SIDED | MARK_CANDIDATE)

static bool is_marked(const struct excerpt *excerpt, const struct actor *actor, enum mark mark)
{
    return excerpt->marks[actor->slot] & mark;
}

/* Takes NULL. */
static void take(struct excerpt *excerpt, struct actor *actor, unsigned marks)
{
    if (!actor) return;
    if (!is_marked(excerpt, actor, MARK_TAKEN)) LIST_PUSH(excerpt->actors, actor);
    excerpt->marks[actor->slot] |= (uint8_t)(marks | MARK_TAKEN);
}

static void take_refs(struct excerpt *excerpt, const actor_refs *refs)
{
    LIST_EACH (ref, *refs) take(excerpt, world_resolve(excerpt->source, *ref), MARK_SIDED);
}

/* The NPC need not exist yet. */
static void take_scanned(struct excerpt *excerpt, const char *id)
{
    struct actor *npc = world_find(excerpt->source, id);
    if (npc && (actor_is_player(npc) || is_marked(excerpt, npc, MARK_SCANNED))) return;
    LIST_PUSH(excerpt->scanned, id);
    if (!npc) return;
    take(excerpt, npc, AS_CANDIDATE | MARK_SCANNED);
    take(excerpt, npc->mind.target, AS_CANDIDATE);
    LIST_EACH (opponent, npc->mind.opponents) take(excerpt, opponent->actor, AS_CANDIDATE);
    take_refs(excerpt, &npc->mind.aware_of);
    take_refs(excerpt, &npc->mind.greeted);
}

static void take_followers(struct excerpt *excerpt, const char *leader)
{
    actor_list *found = &excerpt->found;
    found->count = 0;
    sides_collect_followers(excerpt->source, leader, found);
    for (uint32_t i = 0; i < found->count; i++) {
        struct actor *follower = found->items[i];
        if (is_marked(excerpt, follower, MARK_FOLLOWS)) continue;
        take(excerpt, follower, MARK_SIDED | MARK_TOUCHED | MARK_FOLLOWS);
        sides_collect_followers(excerpt->source, follower->id, found);
    }
}

static void take_entry(struct excerpt *excerpt, const struct actor_entry *entry)
{
    struct actor *actor = world_find(excerpt->source, entry->id);
    const union value *leader = patch_find(&entry->fields, ACTOR_LEADER);
    take(excerpt, actor, AS_CANDIDATE | MARK_TOUCHED);
    if (leader) take(excerpt, world_find(excerpt->source, leader->name), MARK_SIDED);
    if (actor
            ? !is_marked(excerpt, actor, MARK_FOLLOWS) && (leader || patch_find(&entry->fields, ACTOR_PARTY))
            : patch_find(&entry->fields, ACTOR_KIND) != NULL) {
        take(excerpt, actor, MARK_FOLLOWS);
        take_followers(excerpt, entry->id);
    }

    if (!(entry->fields.given & ~(FIELD_BIT(ACTOR_POSITION) | FIELD_BIT(ACTOR_FACING)))) return;
    take_scanned(excerpt, entry->id);
    if (!actor || is_marked(excerpt, actor, MARK_PROMPTS)) return;
    take(excerpt, actor, MARK_PROMPTS);
    LINK_EACH (link, actor->filing.watchers)
        take_scanned(excerpt, CONTAINER_OF(link, struct actor, filing.watching)->id);
}

/* Around where each scanned NPC has got to in the excerpt as it stands. Returns false if that is too much. */
static bool take_neighbours(struct excerpt *excerpt)
{
    const struct settings *settings = &excerpt->world->settings;
    uint64_t found = 0;
    LIST_EACH (id, excerpt->scanned) {
        const struct actor *npc = world_find(excerpt->world, *id);
        if (!npc || actor_is_player(npc)) continue;
        const struct space *space = space_find(excerpt->source, npc->space);
        struct tree_search search = {npc->position, settings->scan_range / settings->scale,
                                     .tags = TAG_IN_PLAY};
        excerpt->found.count = 0;
        if (space) space_collect(space, &search, &excerpt->found);
        LIST_EACH (neighbour, excerpt->found) take(excerpt, *neighbour, AS_CANDIDATE);
        space_collect(npc->filing.space, &search,
                      &excerpt->found); /* those that the update brings count too */
        found += excerpt->found.count;
        if (found > MAX_EXCERPT_PAIRS) return false;
    }
    return true;
}

static void take_combatants(struct excerpt *excerpt)
{
    for (uint32_t i = 0; i < excerpt->actors.count; i++) {
        const struct actor *actor = excerpt->actors.items[i];
        if (!is_marked(excerpt, actor, MARK_CANDIDATE)) continue;
        LIST_EACH (opponent, actor->mind.opponents) take(excerpt, opponent->actor, MARK_SIDED);
        LIST_EACH (attacker, actor->attackers) take(excerpt, *attacker, MARK_SIDED);
    }
}

/* Twice as many links as are followed, so that the actor's root has its own root too. */
static void take_leaders(struct excerpt *excerpt)
{
    for (uint32_t i = 0; i < excerpt->actors.count; i++) {
        const struct actor *actor = excerpt->actors.items[i];
        if (!is_marked(excerpt, actor, MARK_SIDED)) continue;
        struct actor *leader = actor->follows;
        for (int links = 0; links < 2 * MAX_LEADER_LINKS && leader && !is_marked(excerpt, leader, MARK_SIDED);
             links++) {
            take(excerpt, leader, 0);
            leader = leader->follows;
        }
    }
}

/* The rules ask whether a side has a player in play, or anyone but creatures. One of each will do. */
static void take_witnesses(struct excerpt *excerpt, const struct side *side)
{
    if (!side || is_marked(excerpt, sides_member_at(side->members), MARK_WITNESSED)) return;
    excerpt->marks[sides_member_at(side->members)->slot] |= MARK_WITNESSED;
    bool wants_player = side->players_in_play > 0;
    bool wants_person = side->people_in_play > 0;
    for (struct link *link = side->members; link && (wants_player || wants_person); link = link->next) {
        struct actor *member = sides_member_at(link);
        if (!actor_in_play(member) || member->kind == KIND_CREATURE ||
            is_marked(excerpt, member, MARK_TOUCHED))
            continue;
        if (wants_person || actor_is_player(member)) take(excerpt, member, MARK_SIDED);
        wants_person = false;
        wants_player &= !actor_is_player(member);
    }
}

static void take_sides(struct excerpt *excerpt)
{
    take_leaders(excerpt);
    for (uint32_t i = 0, count = excerpt->actors.count; i < count; i++) {
        const struct actor *actor = excerpt->actors.items[i];
        take_witnesses(excerpt, actor->side);
        take_witnesses(excerpt, sides_find_party(excerpt->source, actor->party));
    }
    for (uint32_t i = 0; i < excerpt->update->actor_count; i++) {
        const union value *party = patch_find(&excerpt->update->actors[i].fields, ACTOR_PARTY);
        if (party) take_witnesses(excerpt, sides_find_party(excerpt->source, party->name));
    }
    take_leaders(excerpt);
}

static void copy_space(struct excerpt *excerpt, const char *id, bool with_boxes)
{
    const struct space *original = space_find(excerpt->source, id);
    struct space *space = space_obtain(excerpt->world, id);
    if (space->declared) return;
    space->declared = true;
    if (!original) return;
    space->wind = original->wind;
    if (!with_boxes) return;
    LIST_PUSH(excerpt->borrowers, space);
    space->boxes = original->boxes;
}

static void copy_spaces(struct excerpt *excerpt)
{
    const struct update *update = excerpt->update;
    for (uint32_t i = 0; i < update->space_count; i++)
        if (update->spaces[i].has_boxes) copy_space(excerpt, update->spaces[i].id, false);
    for (uint32_t i = 0; i < update->actor_count; i++) {
        const union value *space = patch_find(&update->actors[i].fields, ACTOR_SPACE);
        copy_space(excerpt, (space ? space : &actor_fields.fields[ACTOR_SPACE].initial)->name, true);
    }
    LIST_EACH (actor, excerpt->actors) copy_space(excerpt, (*actor)->space, true);
}

static void copy_actor(struct excerpt *excerpt, const struct actor *actor)
{
    struct dossier dossier = dossier_of(excerpt->source, actor, &excerpt->arena);
    struct actor *copy = restoration_add(&excerpt->restoration, &dossier);

    /* Where a chain has been cut, its end must not pass for a root and bring the rest into its party. */
    if (actor->follows && !is_marked(excerpt, actor->follows, MARK_TAKEN))
        fields_reset(&actor_fields, FIELD_BIT(ACTOR_PARTY), copy, &excerpt->world->names);
}

static void drop_world(struct excerpt *excerpt)
{
    LIST_EACH (space, excerpt->borrowers) (*space)->boxes = (struct box_tree){0};
    excerpt->borrowers.count = 0;
    world_destroy(excerpt->world);
    excerpt->world = NULL;
    restoration_free(&excerpt->restoration);
    leftovers_free(&excerpt->leftovers);
    arena_free(&excerpt->arena);
}

static bool fail_too_wide(struct error *error)
{
    return fail(
        error, ERROR_LIMIT_EXCEEDED,
        "a what-if may bear on %d actors at most, and the NPCs that it would have scanned may have %d "
        "neighbours in all; change fewer actors, or lower scan_range in it",
        MAX_EXCERPT_ACTORS, MAX_EXCERPT_PAIRS);
}

/* Copies what has been taken, and applies the update. */
static bool build(struct excerpt *excerpt, struct error *error)
{
    const struct world *source = excerpt->source;
    const struct author anyone = {0};
    if (excerpt->actors.count > MAX_EXCERPT_ACTORS) return fail_too_wide(error);
    drop_world(excerpt);
    world_create(&excerpt->world, 0);
    struct world *world = excerpt->world;
    struct update settings = dossier_of_settings(source, &excerpt->arena);
    update_apply(world, &settings, &anyone, &excerpt->leftovers);
    world->now_ms = source->now_ms;

    copy_spaces(excerpt);
    excerpt->restoration = (struct restoration){world, .is_partial = true};
    LIST_EACH (actor, excerpt->actors) copy_actor(excerpt, *actor);
    if (!restoration_tie(&excerpt->restoration, error)) return false;
    update_apply(world, excerpt->update, &anyone, &excerpt->leftovers);
    return true;
}

bool excerpt_make(struct excerpt *excerpt, const struct world *source, const struct update *update,
                  const char *npc_id, const char *target_id, struct error *error)
{
    excerpt->source = source;
    excerpt->update = update;
    excerpt->marks = memory_allocate(source->slots.count + 1);
    take(excerpt, world_find(source, npc_id), AS_CANDIDATE);
    take_scanned(excerpt, npc_id);
    if (target_id) take(excerpt, world_find(source, target_id), AS_CANDIDATE);
    for (uint32_t i = 0; i < update->actor_count; i++) take_entry(excerpt, &update->actors[i]);
    for (uint32_t i = 0; i < update->moves.ids.count; i++)
        take(excerpt, world_find(source, update->moves.ids.items[i]), AS_CANDIDATE);

    /* A first build, of these few, shows where the update leaves them. */
    if (!build(excerpt, error)) return false;
    if (!take_neighbours(excerpt)) return fail_too_wide(error);
    take_combatants(excerpt);
    take_sides(excerpt);
    return build(excerpt, error);
}

void excerpt_free(struct excerpt *excerpt)
{
    drop_world(excerpt);
    free(excerpt->marks);
    LIST_FREE(excerpt->actors);
    LIST_FREE(excerpt->found);
    LIST_FREE(excerpt->scanned);
    LIST_FREE(excerpt->borrowers);
    *excerpt = (struct excerpt){0};
}
