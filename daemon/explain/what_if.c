#include "explain/what_if.h"

#include "sim/behaviours.h"
#include "sim/fields.h"
#include "sim/levels.h"
#include "sim/mind.h"
#include "sim/sides.h"
#include "sim/templates.h"
#include "sim/terrain.h"
#include "sim/timeline.h"

/* To *take* an actor is to list it for copying into the small world. */
enum mark {
    MARK_TAKEN = 1 << 0,
    MARK_SIDED = 1 << 1,     /* its side matters, so its leaders are taken */
    MARK_CANDIDATE = 1 << 2, /* it may be weighed, so whoever it fights is taken */
    MARK_TOUCHED = 1 << 3,   /* the update may change it, or its side */
    MARK_SCANNED = 1 << 4,
    MARK_SAMPLED = 1 << 5,        /* on a side's first member; see take_samples() */
    MARK_WATCHERS_TAKEN = 1 << 6, /* the NPCs whose target it is */
    MARK_FOLLOWERS_TAKEN = 1 << 7,
    MARK_ATTACKERS_TAKEN = 1 << 8,
};

#define AS_CANDIDATE (MARK_SIDED | MARK_CANDIDATE)

static bool is_marked(const struct what_if *what_if, const struct actor *actor, enum mark mark)
{
    return what_if->marks[actor->slot] & mark;
}

/* `actor` may be NULL. */
static void take(struct what_if *what_if, struct actor *actor, unsigned marks)
{
    if (!actor) return;
    thread_pool_yield();
    if (!is_marked(what_if, actor, MARK_TAKEN)) LIST_PUSH(what_if->actors, actor);
    what_if->marks[actor->slot] |= (uint16_t)(marks | MARK_TAKEN);
}

static bool take_remembered(void *what_if, enum memory_tag tag, const struct field *member,
                            struct actor *other)
{
    bool may_be_weighed = member->traits & BY_POINTER || tag == MEMORY_LEAD || tag == MEMORY_TO_REPORT;
    if (!(member->traits & BY_STAY)) take(what_if, other, may_be_weighed ? AS_CANDIDATE : MARK_SIDED);
    return true;
}

/* The NPC need not exist yet. */
static void take_scanned(struct what_if *what_if, const char *id)
{
    struct actor *npc = world_find(what_if->source, id);
    if (npc && (actor_is_player(npc) || is_marked(what_if, npc, MARK_SCANNED))) return;
    LIST_PUSH(what_if->scanned, id);
    if (!npc) return;
    take(what_if, npc, AS_CANDIDATE | MARK_SCANNED);
    mind_visit(what_if->source, npc, take_remembered, what_if);
}

static void take_followers(struct what_if *what_if, const char *leader)
{
    actor_list *found = &what_if->found;
    found->count = 0;
    sides_collect_followers(what_if->source, leader, found);
    for (uint32_t i = 0; i < found->count; i++) {
        struct actor *follower = found->items[i];
        if (is_marked(what_if, follower, MARK_FOLLOWERS_TAKEN)) continue;
        take(what_if, follower, MARK_SIDED | MARK_TOUCHED | MARK_FOLLOWERS_TAKEN);
        sides_collect_followers(what_if->source, follower->id, found);
    }
}

static void take_entry(struct what_if *what_if, const struct actor_entry *entry)
{
    struct actor *actor = world_find(what_if->source, entry->id);
    const union value *leader = patch_find(&entry->fields, ACTOR_LEADER);
    take(what_if, actor, AS_CANDIDATE | MARK_TOUCHED);
    if (leader) take(what_if, world_find(what_if->source, leader->name), MARK_SIDED);
    struct field_mask touched = mask_union(entry->fields.given, entry_resets(entry));
    bool may_change_side = mask_has(touched, ACTOR_LEADER) || mask_has(touched, ACTOR_PARTY) ||
                           mask_has(touched, ACTOR_TEMPLATE);
    if (actor ? may_change_side && !is_marked(what_if, actor, MARK_FOLLOWERS_TAKEN) : entry_creates(entry)) {
        take(what_if, actor, MARK_FOLLOWERS_TAKEN);
        take_followers(what_if, entry->id);
    }

    if (entry_only_moves(entry)) return;
    take_scanned(what_if, entry->id);
    if (!actor || is_marked(what_if, actor, MARK_WATCHERS_TAKEN)) return;
    take(what_if, actor, MARK_WATCHERS_TAKEN);
    LINK_EACH (link, actor->watchers) take_scanned(what_if, CONTAINER_OF(link, struct actor, watching)->id);
}

static void take_reported(struct what_if *what_if, const struct report *report)
{
    struct actor *target = report->target ? world_find(what_if->source, report->target) : NULL;
    if (report->actor) take(what_if, world_find(what_if->source, report->actor), AS_CANDIDATE);
    take(what_if, target, report->type == REPORT_CRIME ? 0 : AS_CANDIDATE);
    if (!target) return; /* one that the update creates has been seen to with its entry */
    if (report->type == REPORT_THREAT || report->type == REPORT_TAUNT) take_scanned(what_if, target->id);
    if (report->type == REPORT_EFFECT) {
        struct field_mask field = mask_of((unsigned)field_find(&actor_fields, report->field));
        take_entry(what_if, &(struct actor_entry){target->id, .unset = field});
    }
    if (report->type != REPORT_HEAL || is_marked(what_if, target, MARK_ATTACKERS_TAKEN)) return;
    take(what_if, target, MARK_ATTACKERS_TAKEN);
    MEMORY_EACH (struct actor *, attacker, target, MEMORY_ATTACKERS) take_scanned(what_if, (*attacker)->id);
}

/* A change that prompts no scan and takes nobody out of play matters only to the actors taken for other
 * reasons. */
static void take_template_users(struct what_if *what_if, const struct actor_entry *entry)
{
    struct actor_template *base = template_find(what_if->source, entry->id);
    if (!base) return;
    struct field_mask changed = entry->unset;
    const union value *value = entry->fields.values;
    MASK_EACH (index, entry->fields.given)
        if (!field_equal(actor_field(index), *value++, field_get(actor_field(index), &base->cells[index])))
            changed = mask_with(changed, index);
    if (!(actor_fields_traits(changed) & (PROMPTS_ITSELF | PROMPTS_WATCHERS | BEARS_ON_PLAY))) return;
    if (map_find(&what_if->templates, base->id)) return;
    map_insert(&what_if->templates, base);
    for (uint32_t i = 0; i < base->actors.count && what_if->actors.count <= MAX_WHAT_IF_ACTORS; i++)
        take_entry(what_if, &(struct actor_entry){base->actors.items[i]->id, .unset = mask_of(ACTOR_PARTY)});
}

/* `radius` is in game units, and `space` is of the small world. Returns false if the total is too much. */
static bool take_around(struct what_if *what_if, const struct space *space, struct vec3 centre, double radius)
{
    const struct space *original = space_find(what_if->source, space->id);
    struct tree_search search = {centre, radius, .tags = TAG_IN_PLAY | TAG_BODY};
    what_if->found.count = 0;
    if (original) space_collect(original, &search, &what_if->found);
    LIST_EACH (neighbour, what_if->found) take(what_if, *neighbour, AS_CANDIDATE);
    space_collect(space, &search, &what_if->found); /* those that the update brings count too */
    what_if->pairs += what_if->found.count;
    return what_if->pairs <= MAX_WHAT_IF_PAIRS;
}

/* A witness runs to the nearest guard, however far. */
static void take_guards(struct what_if *what_if, const char *space_id)
{
    struct space *space = space_find(what_if->source, space_id);
    if (!space || map_find(&what_if->guarded, space_id)) return;
    map_insert(&what_if->guarded, space);
    bool appoints = false;
    for (uint32_t i = 0; i < what_if->update->template_count; i++)
        appoints |= mask_has(what_if->update->templates[i].fields.given, ACTOR_GUARD);
    what_if->found.count = 0;
    space_collect_all(space, appoints ? TAG_NPC : TAG_GUARD, &what_if->found);
    LIST_EACH (guard, what_if->found) take(what_if, *guard, MARK_SIDED);
}

/* Around where each scanned NPC has got to in the small world: those that it may sense, call or run to. */
static bool take_neighbours(struct what_if *what_if)
{
    const struct settings *settings = &what_if->world->settings;
    while (what_if->surveyed < what_if->scanned.count) {
        const char *id = what_if->scanned.items[what_if->surveyed++];
        const struct actor *npc = world_find(what_if->world, id);
        const struct actor *original = world_find(what_if->source, id);
        if (!npc || actor_is_player(npc)) continue;
        if (original && actor_has_memory(original, MEMORY_TO_REPORT)) take_guards(what_if, npc->space->id);
        double radius = fmax(settings->scan_range / settings->scale, actor_number(npc, ACTOR_HELP_RANGE));
        if (!take_around(what_if, npc->space, actor_position(npc), radius)) return false;
    }
    return true;
}

/* Those who may see a player die. An NPC that dies is among the scanned. */
static bool take_onlookers(struct what_if *what_if)
{
    const struct settings *settings = &what_if->world->settings;
    if (!settings->is_living) return true;
    ACTORS_EACH (copy, what_if->world->slots) {
        const struct actor *original = world_find(what_if->source, copy->id);
        bool may_have_died = actor_is_player(copy) && actor_is_dead(copy) &&
                             (!original || is_marked(what_if, original, MARK_TOUCHED));
        if (may_have_died &&
            !take_around(what_if, copy->space, actor_position(copy), settings->scan_range / settings->scale))
            return false;
    }
    return true;
}

static bool take_hearers(struct what_if *what_if, const struct report *noise, const struct actor *maker)
{
    const char *id = noise->space ? noise->space
                     : maker      ? maker->space->id
                                  : actor_field(ACTOR_SPACE)->initial.name;
    double hearing = fmax(what_if->source->extremes.hearing, what_if->world->extremes.hearing);
    for (uint32_t i = 0; i < what_if->update->template_count; i++) {
        const struct actor_template *base = template_find(what_if->world, what_if->update->templates[i].id);
        hearing = fmax(hearing, base->cells[ACTOR_HEARING].number);
    }
    return take_around(what_if, space_obtain(what_if->world, id), noise->position, noise->range * hearing);
}

/* Those who may hear a noise, witness a crime, or be told of it. */
static bool take_disturbed(struct what_if *what_if)
{
    const struct settings *settings = &what_if->world->settings;
    for (uint32_t i = 0; i < what_if->update->report_count; i++) {
        const struct report *report = &what_if->update->reports[i];
        const struct actor *actor = report->actor ? world_find(what_if->world, report->actor) : NULL;
        if (report->type == REPORT_NOISE && !take_hearers(what_if, report, actor)) return false;
        if (report->type != REPORT_CRIME || !actor) continue;
        take_guards(what_if, actor->space->id);
        if (!take_around(what_if, actor->space, actor_position(actor),
                         settings->fAlarmRadius / settings->scale))
            return false;
    }
    return true;
}

/* The end of the living rules ends every frenzy, and so prompts the frenzied and those who fight them. */
static void take_frenzied(struct what_if *what_if)
{
    const union value *rules = patch_find(&what_if->update->settings, SETTING_RULES);
    if (!rules || rules->choice == what_if->source->settings.rules) return;
    ACTORS_EACH (actor, what_if->source->slots)
        if (actor->is_frenzied) take(what_if, actor, AS_CANDIDATE);
}

/* Who knows of an actor's crimes or of its death is in that actor's memory. */
static bool take_informed(void *what_if, enum memory_tag tag, const struct field *member, struct actor *other)
{
    (void)member;
    if (tag == MEMORY_WANTED_BY || tag == MEMORY_UNTOLD || tag == MEMORY_FINDERS) take(what_if, other, 0);
    return true;
}

static void take_combatants(struct what_if *what_if)
{
    for (uint32_t i = 0; i < what_if->actors.count; i++) {
        const struct actor *actor = what_if->actors.items[i];
        if (!is_marked(what_if, actor, MARK_CANDIDATE)) continue;
        MEMORY_EACH (struct opponent, opponent, actor, MEMORY_OPPONENTS)
            take(what_if, opponent->actor, MARK_SIDED);
        MEMORY_EACH (struct actor *, attacker, actor, MEMORY_ATTACKERS) take(what_if, *attacker, MARK_SIDED);
        mind_visit(what_if->source, actor, take_informed, what_if);
    }
}

/* Twice as many links as are followed, so that the actor's root has its own root too. */
static void take_leaders(struct what_if *what_if)
{
    for (uint32_t i = 0; i < what_if->actors.count; i++) {
        const struct actor *actor = what_if->actors.items[i];
        if (!is_marked(what_if, actor, MARK_SIDED)) continue;
        struct actor *leader = actor_follows(actor);
        for (int links = 0; links < 2 * MAX_LEADER_LINKS && leader && !is_marked(what_if, leader, MARK_SIDED);
             links++) {
            take(what_if, leader, 0);
            leader = actor_follows(leader);
        }
    }
}

/* The rules ask whether a side has a player in play, or anyone but creatures. One of each will do. */
static void take_samples(struct what_if *what_if, const struct side *side)
{
    if (!side || is_marked(what_if, sides_member_at(side->members), MARK_SAMPLED)) return;
    what_if->marks[sides_member_at(side->members)->slot] |= MARK_SAMPLED;
    bool wants_player = side->players_in_play > 0;
    bool wants_person = side->people_in_play > 0;
    for (struct link *link = side->members; link && (wants_player || wants_person); link = link->next) {
        struct actor *member = sides_member_at(link);
        if (!member->in_play || member->kind == KIND_CREATURE || is_marked(what_if, member, MARK_TOUCHED))
            continue;
        if (wants_person || actor_is_player(member)) take(what_if, member, MARK_SIDED);
        wants_person = false;
        wants_player &= !actor_is_player(member);
    }
}

static void take_sides(struct what_if *what_if)
{
    take_leaders(what_if);
    for (uint32_t i = 0, count = what_if->actors.count; i < count; i++) {
        const struct actor *actor = what_if->actors.items[i];
        take_samples(what_if, actor->side);
        take_samples(what_if, sides_find_party(what_if->source, actor_name(actor, ACTOR_PARTY)));
    }
    /* The first build has shown which parties the update puts actors in. */
    ACTORS_EACH (copy, what_if->world->slots)
        take_samples(what_if, sides_find_party(what_if->source, actor_name(copy, ACTOR_PARTY)));
    take_leaders(what_if);
}

/* `id` may be NULL or empty. */
static void share_level(struct what_if *what_if, const char *id)
{
    const struct named_level *original = id ? levels_find(what_if->source, id) : NULL;
    if (original && !levels_find(what_if->world, id)) levels_put(what_if->world, id, original->level);
}

static void note_links(struct what_if *what_if, const struct space_entry *entry)
{
    const struct fitting_changes *links = &entry->fittings[FITTING_LINK];
    for (uint32_t i = 0; i < links->count; i++) {
        const union value *space = patch_find(&links->entries[i].fields, LINK_SPACE);
        if (space && space_find(what_if->source, space->name)) LIST_PUSH(what_if->linked, space->name);
    }
}

static void copy_space(struct what_if *what_if, const char *id, bool with_boxes)
{
    const struct space *original = space_find(what_if->source, id);
    struct space *space = space_obtain(what_if->world, id);
    if (space->declared) return;
    space->declared = true;
    if (!original) return;
    space->wind = original->wind;
    struct space_entry entry = terrain_to_entry(original, false, &what_if->arena);
    share_level(what_if, entry.level);
    terrain_apply(what_if->world, space, &entry);
    terrain_derive(what_if->world, space);
    note_links(what_if, &entry);
    if (!with_boxes) return;
    LIST_PUSH(what_if->borrowers, space);
    space->boxes = original->boxes;
    what_if->world->box_count += space->boxes.count;
}

static void copy_spaces(struct what_if *what_if)
{
    const struct update *update = what_if->update;
    for (uint32_t i = 0; i < update->space_count; i++)
        if (update->spaces[i].has_boxes) copy_space(what_if, update->spaces[i].id, false);
    for (uint32_t i = 0; i < update->space_count; i++) {
        copy_space(what_if, update->spaces[i].id, true);
        share_level(what_if, update->spaces[i].level);
        note_links(what_if, &update->spaces[i]);
    }
    for (uint32_t i = 0; i < update->actor_count; i++) {
        const union value *space = patch_find(&update->actors[i].fields, ACTOR_SPACE);
        copy_space(what_if, (space ? space : &actor_field(ACTOR_SPACE)->initial)->name, true);
    }
    LIST_EACH (actor, what_if->actors) copy_space(what_if, (*actor)->space->id, true);
    /* A walker's way may lead through any of these. */
    while (what_if->linked.count > 0)
        copy_space(what_if, what_if->linked.items[--what_if->linked.count], true);
}

static void copy_behaviour(struct what_if *what_if, const char *id)
{
    const struct behaviour *original = behaviour_find(what_if->source, id);
    if (!original || behaviour_find(what_if->world, id)) return;
    struct behaviour_entry entry = behaviour_to_entry(original, &what_if->arena);
    behaviour_write(what_if->world, &entry);
}

static void copy_behaviours_in(struct what_if *what_if, const struct actor_entry *entry)
{
    const union value *names = patch_find(&entry->fields, ACTOR_BEHAVIOURS);
    ITEMS_EACH (struct behaviour_name, name, names ? names->list : NULL) copy_behaviour(what_if, name->id);
}

/* Those that the update names. The others come with the templates and actors that list them. */
static void copy_behaviours(struct what_if *what_if)
{
    const struct update *update = what_if->update;
    for (uint32_t i = 0; i < update->behaviour_count; i++) copy_behaviour(what_if, update->behaviours[i].id);
    for (uint32_t i = 0; i < update->template_count; i++) copy_behaviours_in(what_if, &update->templates[i]);
    for (uint32_t i = 0; i < update->actor_count; i++) copy_behaviours_in(what_if, &update->actors[i]);
}

static void copy_template(struct what_if *what_if, const char *id)
{
    const struct actor_template *original = template_find(what_if->source, id);
    if (!original || template_find(what_if->world, id)) return;
    struct actor_entry entry = template_to_entry(original, &what_if->arena);
    copy_behaviours_in(what_if, &entry);
    templates_write(what_if->world, &entry, 1);
}

static void copy_templates(struct what_if *what_if)
{
    const struct update *update = what_if->update;
    for (uint32_t i = 0; i < update->template_count; i++) copy_template(what_if, update->templates[i].id);
    for (uint32_t i = 0; i < update->actor_count; i++) {
        const union value *base = patch_find(&update->actors[i].fields, ACTOR_TEMPLATE);
        if (base) copy_template(what_if, base->name);
    }
    LIST_EACH (actor, what_if->actors) copy_template(what_if, (*actor)->base->id);
}

static void copy_actor(struct what_if *what_if, const struct actor *actor)
{
    struct actor_copy copy = actor_copy_of(what_if->source, actor, &what_if->scratch, &what_if->arena);
    copy_behaviours_in(what_if, &copy.entry);
    struct actor *restored = copy_loader_add(&what_if->loader, &copy);

    /* Where a chain has been cut, its end must not pass for a root and bring the rest into its party. */
    if (actor_follows(actor) && !is_marked(what_if, actor_follows(actor), MARK_TAKEN))
        actor_put(what_if->world, restored, ACTOR_PARTY, (union value){.name = ""});
}

static void drop_world(struct what_if *what_if)
{
    LIST_EACH (space, what_if->borrowers) (*space)->boxes = (struct box_tree){0};
    what_if->borrowers.count = 0;
    world_destroy(what_if->world);
    what_if->world = NULL;
    copy_loader_free(&what_if->loader);
    skipped_free(&what_if->skipped);
    arena_free(&what_if->arena);
}

static bool fail_too_wide(struct error *error)
{
    return fail(
        error, ERROR_LIMIT_EXCEEDED,
        "a what-if may bear on %d actors at most, and the NPCs that it would have scanned may have %d "
        "neighbours in all; change fewer actors, or lower scan_range in it",
        MAX_WHAT_IF_ACTORS, MAX_WHAT_IF_PAIRS);
}

/* Copies what has been taken, and applies the update. */
static bool build(struct what_if *what_if, struct error *error)
{
    const struct world *source = what_if->source;
    const struct author anyone = {0};
    if (what_if->actors.count > MAX_WHAT_IF_ACTORS) return fail_too_wide(error);
    drop_world(what_if);
    world_create(&what_if->world, 0);
    struct world *world = what_if->world;
    world->is_what_if = true;
    struct update settings = settings_copy_of(source, mask_below(setting_fields.count), &what_if->arena);
    update_apply(world, &settings, &anyone, &what_if->skipped);
    world->now_ms = source->now_ms;

    world->settings.day = source->settings.day;
    copy_spaces(what_if);
    copy_behaviours(what_if);
    copy_templates(what_if);
    what_if->loader = (struct copy_loader){world, .is_partial = true};
    LIST_EACH (actor, what_if->actors) copy_actor(what_if, *actor);
    if (!copy_loader_finish(&what_if->loader, error)) return false;
    update_apply(world, what_if->update, &anyone, &what_if->skipped);
    return true;
}

/* Takes all that bears on the NPCs that are now known to be scanned, and builds again. */
static bool widen(struct what_if *what_if, struct error *error)
{
    if (!take_neighbours(what_if)) return fail_too_wide(error);
    take_combatants(what_if);
    take_sides(what_if);
    return build(what_if, error);
}

bool what_if_make(struct what_if *what_if, const struct world *source, const struct update *update,
                  const char *npc_id, const char *target_id, struct error *error)
{
    what_if->source = source;
    what_if->update = update;
    what_if->marks = memory_allocate((source->slots.count + 1) * sizeof *what_if->marks);
    take(what_if, world_find(source, npc_id), AS_CANDIDATE);
    take_scanned(what_if, npc_id);
    if (target_id) take(what_if, world_find(source, target_id), AS_CANDIDATE);
    for (uint32_t i = 0; i < update->template_count; i++) take_template_users(what_if, &update->templates[i]);
    for (uint32_t i = 0; i < update->actor_count; i++) take_entry(what_if, &update->actors[i]);
    for (uint32_t i = 0; i < update->moves.ids.count; i++)
        take(what_if, world_find(source, update->moves.ids.items[i]), AS_CANDIDATE);
    for (uint32_t i = 0; i < update->report_count; i++) take_reported(what_if, &update->reports[i]);
    take_frenzied(what_if);

    /* A first build, of these few, shows where the update leaves them. */
    if (!build(what_if, error)) return false;
    if (!take_onlookers(what_if) || !take_disturbed(what_if)) return fail_too_wide(error);
    return widen(what_if, error);
}

/* Lists as scanned those in the round under way that were not, if the next is one of them. */
static bool take_unforeseen(struct what_if *what_if)
{
    const struct agenda *agenda = &what_if->world->agenda;
    if (agenda->is_steering || agenda->is_attacking) return false;
    const struct actor *next = world_find(what_if->source, agenda->scans.items[agenda->scans_done]->id);
    if (!next || is_marked(what_if, next, MARK_SCANNED)) return false;
    for (uint32_t i = agenda->scans_done; i < agenda->scans.count; i++) {
        const struct actor *npc = world_find(what_if->source, agenda->scans.items[i]->id);
        if (npc) take_scanned(what_if, npc->id);
    }
    return true;
}

bool what_if_work(struct what_if *what_if, struct error *error)
{
    if (timeline_work(what_if->world, 0)) return true;
    if (take_unforeseen(what_if)) {
        what_if->pairs += what_if->actors.count; /* so that there is an end to building again */
        widen(what_if, error);
        return false;
    }
    timeline_work(what_if->world, 1);
    struct event_log *log = &what_if->world->log;
    event_log_trim(log, log->newest + 1); /* nobody reads these, and no quota counts them */
    return false;
}

void what_if_free(struct what_if *what_if)
{
    drop_world(what_if);
    free(what_if->marks);
    buffer_free(&what_if->scratch);
    map_free(&what_if->templates);
    map_free(&what_if->guarded);
    LIST_FREE(what_if->actors);
    LIST_FREE(what_if->found);
    LIST_FREE(what_if->scanned);
    LIST_FREE(what_if->borrowers);
    LIST_FREE(what_if->linked);
    *what_if = (struct what_if){0};
}
